package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// Soundness is what makes the figures less than they seem.
type Soundness struct {
	// Planned counts the answers that the run was to make, where it says, and Missing those that did not arrive.
	Planned int      `json:"planned_answers"`
	Missing int      `json:"missing_answers"`
	NotRun  []string `json:"not_run"`
	// Questions counts the comments that were set against an answer's findings, and Unjudged those on
	// which the judge failed.
	Questions int `json:"questions"`
	Unjudged  int `json:"unjudged"`
	// UnjudgedVerdicts counts the threads on which it failed.
	UnjudgedVerdicts int `json:"unjudged_verdicts"`
	// Repeated counts the comments that are gold in more than one task.
	Repeated int      `json:"repeated_comments"`
	Warnings []string `json:"warnings"`

	// judged counts the questions that the judge answered. The two texts are the commonest words of a failure.
	judged                  int
	reviewerSaid, judgeSaid string
	// lacksPoints says that some grade is by place alone.
	lacksPoints bool
}

func (g *Grades) soundness(r *Replay, options Options) Soundness {
	s := Soundness{
		NotRun: append([]string{}, slices.Compact(slices.Sorted(slices.Values(g.NotRun)))...), Warnings: []string{},
	}
	s.Planned, s.Missing = g.planned()
	if options.Threads != nil {
		s.UnjudgedVerdicts = options.Threads.Unjudged
	}
	s.Repeated = repeated(r.Comments)
	failures := text.Tally{}
	for grade := range g.all {
		s.countQuestions(grade)
		s.lacksPoints = s.lacksPoints || isByPlaceAlone(grade)
		if !grade.IsWhole() {
			failures[cmp.Or(grade.Failed(), grade.Partial, "it printed no list of findings")]++
		}
	}
	if len(failures) > 0 {
		s.reviewerSaid = failures.Names()[0]
	}
	s.warn(g, r, options)
	return s
}

func (s *Soundness) countQuestions(grade *record.Grade) {
	if len(grade.Findings) == 0 {
		return
	}
	s.Questions += len(grade.Gold)
	s.Unjudged += min(grade.Unjudged, len(grade.Gold))
	s.judgeSaid = cmp.Or(s.judgeSaid, grade.JudgeError)
	if grade.PointsBy == record.ByJudge || grade.Unjudged > 0 {
		s.judged += max(len(grade.Gold)-grade.Unjudged, 0)
	}
}

func (s *Soundness) warn(g *Grades, r *Replay, options Options) {
	warn := func(format string, args ...any) { s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...)) }
	if s.Missing > 0 {
		warn("The run was cut short, or a shard is absent. The same command resumes it.")
	}
	for _, arm := range r.Arms {
		if failed := arm.Failures.Total(); failed > 0 {
			warn("%d of the %s of %s failed. They score 0 in recall_addressed, and --retry-failed runs them again.",
				failed, text.Count(arm.Answers, "answer"), arm.Name)
		}
	}
	if len(s.NotRun) > 0 {
		warn("%s could not be run, such as %s.", text.Count(len(s.NotRun), "task"), s.NotRun[0])
	}
	if s.Repeated > 0 {
		warn("%s counted in more than one task. Does the folder hold old tasks?", text.Count(s.Repeated, "comment"))
	}
	if models := g.differingModels(); models != "" {
		warn("The answers name different models, which may account for a difference: %s.", models)
	}
	ofTasks, tasks, misread := text.Tally{}, map[string]bool{}, text.Tally{}
	for grade := range g.all {
		if grade.Warning != "" {
			misread[grade.Warning]++
		}
		for _, warning := range grade.Warnings {
			ofTasks[warning] += int(oneIf(!tasks[grade.Task]))
		}
		tasks[grade.Task] = true
	}
	for _, warning := range ofTasks.Names() {
		warn("In %d of %s, %s.", max(ofTasks[warning], 1), text.Count(len(tasks), "task"), warning)
	}
	if len(misread) > 0 {
		warn("In %s, the place of some findings was not read: %s.",
			text.Count(misread.Total(), "answer"), misread.Names()[0])
	}
	if idle := options.Overrides.Idle(); idle != "" {
		warn("Some overrides do nothing: %s.", idle)
	} else if r.Basis == BasisPlace && options.Overrides.HasCredits() {
		warn("The credit overrides do nothing, since these findings have no text and are compared by place.")
	}
}

// differingModels lists the models of each arm, unless all answers that name one name the same.
func (g *Grades) differingModels() string {
	var ofArms []string
	all := text.Tally{}
	for _, arm := range g.arms {
		own := text.Tally{}
		for grade := range arm.all {
			if grade.Model != "" {
				own[grade.Model]++
				all[grade.Model]++
			}
		}
		if len(own) > 0 {
			ofArms = append(ofArms, strings.Join(own.Names(), " and ")+" for "+arm.name)
		}
	}
	if len(all) < 2 {
		return ""
	}
	return strings.Join(ofArms, "; ")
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
