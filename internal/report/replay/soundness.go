package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/threads/overrides"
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

	// judged counts the questions that the judge answered. judgeSaid is its first failure.
	judged    int
	judgeSaid string
	// notWhole counts the answers that failed or are partial, by what went wrong.
	notWhole text.Tally
	// lacksPoints says that some grade is by place alone.
	lacksPoints bool
}

func (r *Replay) setSoundness(g *Grades, options Options) {
	r.NotRun = append([]string{}, slices.Compact(slices.Sorted(slices.Values(g.NotRun)))...)
	r.UnjudgedVerdicts, r.lacksPoints = options.Threads.Unjudged, slices.ContainsFunc(g.all, isByPlaceAlone)
	for _, run := range g.runs {
		r.Planned += run.planned
		r.Missing += max(run.planned-len(run.arrived), 0)
	}
	tasksOf := text.Tally{}
	for _, c := range r.Comments {
		url := string(c.Thread.URL)
		tasksOf[url]++
		countIf(&r.Repeated, url != "" && tasksOf[url] == 2)
	}
	r.notWhole = text.Tally{}
	for _, grade := range g.all {
		r.count(grade)
	}
	r.PointsBy = record.ByText
	if r.Unjudged == 0 && 2*r.judged > r.Questions { // some answers have nothing to put to a judge
		r.PointsBy = record.ByJudge
	}
	r.addWarnings(g, options.Overrides)
}

func (s *Soundness) count(grade *record.Grade) {
	if !grade.IsWhole() {
		s.notWhole[cmp.Or(grade.Failed(), grade.Partial, "it printed no list of findings")]++
	}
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

func (r *Replay) addWarnings(g *Grades, decisions *overrides.Set) {
	r.Warnings = []string{}
	warn := func(format string, args ...any) { r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...)) }
	if r.Missing > 0 {
		warn("The run was cut short, or a shard is absent. The same command resumes it.")
	}
	for _, arm := range r.Arms {
		if failed := arm.Failures.Total(); failed > 0 {
			warn("%d of the %s of %s failed. They score 0 in recall_addressed, and --retry-failed runs them again.",
				failed, text.Count(arm.Answers, "answer"), arm.Name)
		}
	}
	if len(r.NotRun) > 0 {
		warn("%s could not be run, such as %s.", text.Count(len(r.NotRun), "task"), r.NotRun[0])
	}
	if r.Repeated > 0 {
		warn("%s counted in more than one task. Does the folder hold old tasks?", text.Count(r.Repeated, "comment"))
	}
	if models := g.differingModels(); models != "" {
		warn("The answers name different models, which may account for a difference: %s.", models)
	}
	ofTasks, tasks := text.Tally{}, map[string]bool{}
	for _, grade := range g.all {
		for _, warning := range grade.Warnings {
			ofTasks[warning] += int(oneIf(!tasks[grade.Task]))
		}
		tasks[grade.Task] = true
	}
	for _, warning := range ofTasks.Names() {
		warn("In %d of %s, %s.", max(ofTasks[warning], 1), text.Count(len(tasks), "task"), warning)
	}
	if misread := tally(g.all, func(grade *record.Grade) string { return grade.Warning }); len(misread) > 0 {
		warn("In %s, the place of some findings was not read: %s.", text.Count(misread.Total(), "answer"), misread.Names()[0])
	}
	if idle := decisions.Idle(); idle != "" {
		warn("Some overrides do nothing: %s.", idle)
	} else if r.Basis == BasisPlace && decisions.HasCredits() {
		warn("The credit overrides do nothing, since these findings have no text and are compared by place.")
	}
}

// differingModels lists the models of each arm, unless all answers that name one name the same.
func (g *Grades) differingModels() string {
	modelOf := func(grade *record.Grade) string { return grade.Model }
	if len(tally(g.all, modelOf)) < 2 {
		return ""
	}
	var ofArms []string
	for _, arm := range g.arms {
		if own := tally(arm.all(), modelOf); len(own) > 0 {
			ofArms = append(ofArms, strings.Join(own.Names(), " and ")+" for "+arm.name)
		}
	}
	return strings.Join(ofArms, "; ")
}

// tally counts what some grades say in one field, where they say anything.
func tally(grades reps, field func(*record.Grade) string) text.Tally {
	said := text.Tally{}
	for _, grade := range grades {
		said[field(grade)]++
	}
	delete(said, "")
	return said
}
