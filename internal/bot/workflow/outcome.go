// Package workflow tells a run of GitHub Actions what came of a plan: as
// annotations, as a job summary, and as step outputs.
package workflow

import (
	"cmp"
	"fmt"
	"slices"

	"dokimi/internal/record"
)

// Step is an action, and what came of it.
type Step struct {
	record.Action
	record.Result
}

// Outcome is a plan that has been carried out, or only checked.
type Outcome struct {
	Steps      []Step
	Duplicates []record.Duplicate
	Unplaced   []record.Unplaced
	// Plan is empty for one that a script made.
	Plan record.Plan
	// Annotated says that the findings are shown as annotations, and not as comments.
	Annotated bool
}

func where[T any](all []T, holds func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !holds(item) })
}

// steps returns those of a kind and a status.
func (o Outcome) steps(kind, status string) []Step {
	return where(o.Steps, func(s Step) bool { return s.Action.Action == kind && s.Status == status })
}

// done leaves out what an earlier run had done.
func (o Outcome) done(kind string) []Step { return o.steps(kind, record.ResultDone) }

// leftOpen has the threads that the plan left open, and those that it failed to resolve.
func (o Outcome) leftOpen() []record.OpenThread {
	threads := slices.Clone(o.Plan.LeftOpen)
	for _, s := range o.steps(record.ActionResolve, record.ResultFailed) {
		threads = append(threads, record.OpenThread{
			URL: s.URL, Path: s.Path, Line: record.Line(s.Line),
			About: s.About, Reason: s.Reason + ", but it could not be resolved",
		})
	}
	return threads
}

// dropped counts the repeats that the pull request does not show at all.
func (o Outcome) dropped() int {
	return len(where(o.Duplicates, func(d record.Duplicate) bool { return !d.Listed }))
}

// Outputs returns the counts, as lines for the file that GITHUB_OUTPUT names.
func (o Outcome) Outputs() string {
	return fmt.Sprintf("posted=%d\nresolved=%d\nreopened=%d\nleft-open=%d\ndropped=%d\nstanding=%d\nrun=%s\n",
		len(o.done(record.ActionComment)), len(o.done(record.ActionResolve)), len(o.done(record.ActionReopen)),
		len(o.leftOpen()), o.dropped(), o.Plan.Standing, escapeData(string(o.Plan.Run.State)))
}

// Standing counts the findings that stand, and returns the worst. Of a script's plan, those are its comments.
func (o Outcome) Standing() (count int, worst []record.Finding) {
	if o.Plan.Type != "" {
		return o.Plan.Standing, o.Plan.Worst
	}
	for _, s := range where(o.Steps, func(s Step) bool { return s.Action.Action == record.ActionComment }) {
		worst = append(worst, record.Finding{File: s.Path, Line: record.Line(s.Line), Message: s.Body})
	}
	return len(worst), worst
}

// AddPlan takes in a plan's last record. The plans of several tools may be carried out together.
func (o *Outcome) AddPlan(plan record.Plan) {
	if earlier := o.Plan; earlier.Type != "" {
		plan.Name, plan.Run = "", earlier.Run.And(plan.Run)
		plan.Standing += earlier.Standing
		plan.GateFailure = cmp.Or(earlier.GateFailure, plan.GateFailure)
		plan.GateRemedy = cmp.Or(earlier.GateRemedy, plan.GateRemedy)
		plan.Failing = append(earlier.Failing, plan.Failing...)
		plan.Worst = append(earlier.Worst, plan.Worst...)
		plan.LeftOpen = append(earlier.LeftOpen, plan.LeftOpen...)
		plan.Warnings = append(earlier.Warnings, plan.Warnings...)
		record.SortWorstFirst(plan.Worst)
	}
	o.Plan = plan
}
