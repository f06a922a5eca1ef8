package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"dokimi/internal/cli"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/run"
	"dokimi/internal/sys/parallel"
)

// answer makes the calls, or recalls their answers.
func answer(call *cli.Call, runner *run.Runner, attempts []run.Attempt) error {
	var (
		answers, stored, storedFailures, errored int
		cost                                     float64
		notStarted                               error
	)
	failures := call.Warnings()
	err := parallel.Map(call.Ctx, call.Jobs(), parallel.Each(runner.OutagesLast(attempts)), runner.Run, func(outcome run.Outcome) error {
		switch {
		case outcome.NotStarted != nil:
			notStarted = outcome.NotStarted
			return nil
		case outcome.Stored:
			stored++
		case outcome.CostUSD != nil:
			cost += *outcome.CostUSD
		}
		answers++
		if failure := outcome.Failed(); failure != "" {
			failures.Add("%s, %s: %s failed: %s", outcome.Task, outcome.Arm, outcome.Reviewer, failure)
			if outcome.Stored {
				storedFailures++
			}
		}
		if outcome.Error != "" {
			errored++
		}
		call.Progress(fmt.Sprintf("%d of %s, at %s", answers, text.Count(len(attempts), "answer"), outcome.Task))
		return call.Write(outcome.Answer)
	})
	if err != nil {
		return err
	}
	warnOfStoredFailures(call, storedFailures)
	calls := text.Count(answers-stored, "reviewer call")
	if cost > 0 {
		calls += fmt.Sprintf(" for $%.2f", cost)
	}
	call.Say("%s: %s, %d stored earlier, %d failed", text.Count(answers, "answer"), calls, stored, failures.Count)
	switch outage := runner.Meter.Outage(); {
	case notStarted != nil:
		return fmt.Errorf("%s not made: %w; the same command goes on from here", text.Count(len(attempts)-answers, "call"), notStarted)
	case outage != nil:
		return fmt.Errorf("%w; the same command goes on from here", outage)
	case errored > 0 && errored == answers:
		return errors.New("every call of the reviewer failed")
	}
	return nil
}

// estimate counts the calls that a run would make. Their cost is known if each reviewer has a stored answer with one.
func estimate(call *cli.Call, runner *run.Runner, total record.Estimate, attempts []run.Attempt) error {
	failures, due, costs := 0, text.Tally{}, map[string][]float64{}
	for _, attempt := range attempts {
		answer, stored, err := runner.Stored(attempt)
		if err != nil {
			return err
		}
		total.Pairings += attempt.Comments()
		switch {
		case !stored:
			due[attempt.Reviewer]++
		case answer.Failed() != "":
			failures++
		case answer.CostUSD != nil:
			costs[attempt.Reviewer] = append(costs[attempt.Reviewer], *answer.CostUSD)
		}
	}
	total.Calls, total.Stored = due.Total(), len(attempts)-due.Total()
	warnOfStoredFailures(call, failures)
	call.Say("%s to make, %d stored", text.Count(total.Calls, "reviewer call"), total.Stored)
	cost := 0.0
	for _, reviewer := range due.Names() {
		cost += floats.Sum(costs[reviewer]) * float64(due[reviewer]) / float64(len(costs[reviewer]))
	}
	if total.Calls > 0 && !math.IsNaN(cost) {
		total.CostUSD = &cost
		call.Say("by the stored answers, that is about $%.2f", cost)
	}
	return call.Write(total)
}

func warnOfStoredFailures(call *cli.Call, failures int) {
	if failures > 0 {
		call.Warn("%d of the stored answers are failures; --retry-failed runs them again", failures)
	}
}

func probe(call *cli.Call, runner *run.Runner, attempts []run.Attempt) error {
	var failures []error
	err := parallel.Map(call.Ctx, call.Jobs(), parallel.Each(attempts), runner.Probe, func(probe record.Probe) error {
		if probe.Error != "" {
			failures = append(failures, fmt.Errorf("%s: the reviewer failed: %s", probe.Arm, probe.Error))
			return call.Write(probe)
		}
		if len(probe.Files) == 0 {
			call.Say("%s: there is no guidance file", probe.Arm)
		}
		for _, file := range probe.Files {
			if file.Reached {
				call.Say("%s: %s reached the reviewer", probe.Arm, file.Path)
			} else {
				call.Say("%s: %s did not reach the reviewer", probe.Arm, file.Path)
			}
		}
		return call.Write(probe)
	})
	return cmp.Or(err, errors.Join(failures...))
}
