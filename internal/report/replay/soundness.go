package replay

import (
	"fmt"
	"slices"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// Soundness is what makes the figures less than they seem.
type Soundness struct {
	// Planned counts the answers that the run was to make, where it says, and Missing those that did not arrive.
	Planned int      `json:"planned_answers"`
	Missing int      `json:"missing_answers"`
	NotRun  []string `json:"not_run"`
	// Repeated counts the comments that are gold in more than one task.
	Repeated int      `json:"repeated_comments"`
	Warnings []string `json:"warnings"`
}

func (g *Grades) soundness(r *Replay) Soundness {
	s := Soundness{NotRun: append([]string{}, slices.Compact(slices.Sorted(slices.Values(g.NotRun)))...), Warnings: []string{}}
	s.Planned, s.Missing = g.planned()
	warn := func(format string, args ...any) { s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...)) }
	if s.Missing > 0 {
		warn("%d of the %d planned answers are missing: the run was cut short, or a shard is absent. The same command resumes it.", s.Missing, s.Planned)
	}
	for _, arm := range r.Arms {
		if failed := arm.Failures.Total(); failed > 0 {
			warn("%d of the %s of %s failed, and score 0.", failed, text.Count(arm.Answers, "answer"), arm.Arm)
		}
	}
	if len(s.NotRun) > 0 {
		warn("%s could not be run, such as %s.", text.Count(len(s.NotRun), "task"), s.NotRun[0])
	}
	s.Repeated = repeated(r.Comments)
	if s.Repeated > 0 {
		warn("%s counted in more than one task. Does the folder hold old tasks?", text.Count(s.Repeated, "comment"))
	}
	ofTasks, tasks, unjudged, misread := text.Tally{}, map[string]bool{}, 0, 0
	for _, arm := range g.arms {
		for grade := range arm.all {
			unjudged += grade.Unjudged
			misread += min(len(grade.Warning), 1)
			if !tasks[grade.Task] {
				for _, warning := range grade.Warnings {
					ofTasks[warning]++
				}
			}
			tasks[grade.Task] = true
		}
	}
	for _, warning := range ofTasks.Names() {
		warn("In %d of %s, %s.", ofTasks[warning], text.Count(len(tasks), "task"), warning)
	}
	if unjudged > 0 {
		warn("The judge gave no answer %s, and the text decided there.", text.Count(unjudged, "time"))
	}
	if misread > 0 {
		warn("In %s, the place of some findings was not read; dokimi-grade says why.", text.Count(misread, "answer"))
	}
	return s
}

func repeated(comments []*Comment) int {
	n, tasks := 0, map[record.Optional]int{}
	for _, c := range comments {
		tasks[c.Thread.URL]++
		if tasks[c.Thread.URL] == 2 && c.Thread.URL != "" {
			n++
		}
	}
	return n
}

// withheld says why nothing may be concluded, or is empty.
func (r *Replay) withheld() string {
	if r.Missing > 0 {
		return fmt.Sprintf("%d of the %d planned answers are missing", r.Missing, r.Planned)
	}
	if !slices.ContainsFunc(r.Arms, func(arm Arm) bool { return !arm.allFailed() }) {
		return "every answer failed"
	}
	return ""
}

// broken says why the run can pass no gate, or is empty.
func (r *Replay) broken() string {
	if len(r.NotRun) > 0 {
		return text.Count(len(r.NotRun), "task") + " could not be run"
	}
	return r.withheld()
}
