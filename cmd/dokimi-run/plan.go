package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"dokimi/internal/cli"
	"dokimi/internal/cli/tasks"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/run"
	"dokimi/internal/sys/parallel"
)

// plan is a whole run. Its Estimate counts the tasks that have attempts.
type plan struct {
	record.Estimate
	attempts []run.Attempt
	broken   int
	// These count tasks.
	warnings, leftOut text.Tally
}

// planned is one record of the input.
type planned struct {
	tasks.Input
	attempts []run.Attempt
	problem  error
}

// readPlan reads all the tasks before any call is paid for.
func readPlan(call *cli.Call, runner *run.Runner) (*plan, error) {
	p := &plan{warnings: text.Tally{}, leftOut: text.Tally{}}
	p.Type, p.Arms = record.TypeEstimate, len(runner.Arms)*len(runner.Reviewers)
	jobs := runtime.GOMAXPROCS(0)
	err := parallel.Map(call.Ctx, jobs, tasks.Checked(call, runner.Repo, jobs),
		func(ctx context.Context, in tasks.Input) (planned, error) {
			task := planned{Input: in}
			if in.OK && in.FailedEarlier != "" {
				task.problem = errors.New("it failed its check: " + in.FailedEarlier)
			} else if in.OK {
				task.attempts, task.problem = runner.Attempts(in.Source)
			}
			return task, ctx.Err()
		},
		func(task planned) error { return p.add(call, task) })
	if err != nil {
		return nil, err
	}
	for _, warning := range p.warnings.Names() {
		call.Warn("in %d of %s, %s", p.warnings[warning], text.Count(p.Tasks, "task"), warning)
	}
	for _, why := range p.leftOut.Names() {
		leftOut := fmt.Sprintf("%s left out, since %s", text.Count(p.leftOut[why], "task"), why)
		if p.Tasks == 0 {
			return nil, errors.New(leftOut + ", and none remains; take more or later pull requests")
		}
		call.Say("%s", leftOut)
	}
	if p.Tasks+p.broken == 0 {
		call.Warn("the input holds no task; dokimi-emit writes them")
	}
	return p, nil
}

// add writes a check record for a broken task. It passes on the records of other types, but for the
// estimate of an earlier stage, which a dry run goes on from.
func (p *plan) add(call *cli.Call, task planned) error {
	var why run.LeftOut
	switch {
	case task.Foreign != nil && task.Foreign.Type() == record.TypeEstimate && call.Flags.Bool("dry-run"):
		var earlier record.Estimate
		err := task.Foreign.Decode(&earlier)
		p.JudgeCalls = earlier.JudgeCalls
		return err
	case task.Foreign != nil:
		return call.Write(*task.Foreign)
	case errors.As(task.problem, &why):
		p.leftOut[string(why)]++
		return nil
	case task.problem != nil:
		task.Fail("%v", task.problem)
	}
	if !task.OK {
		p.broken++
		call.Warn("%s is not run: %s", task.Task, strings.Join(task.Problems, "; "))
		return call.Write(task.Check)
	}
	p.Tasks++
	p.Comments += task.attempts[0].Comments()
	p.attempts = append(p.attempts, task.attempts...)
	for _, warning := range task.attempts[0].Warnings {
		p.warnings[warning]++
	}
	return nil
}
