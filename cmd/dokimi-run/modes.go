package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"dokimi/internal/cli"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/run"
	"dokimi/internal/sys/parallel"
)

// progress counts what came of the attempts so far.
type progress struct {
	call                         *cli.Call
	made, stored, storedFailures int
	errors                       int
	failures                     *cli.Warnings
	cost                         float64
	preparing                    time.Duration
	// notStarted counts the attempts that the budget kept back, and why says so.
	notStarted int
	why        error
}

func (p *progress) add(outcome run.Outcome, of int) error {
	switch {
	case outcome.NotStarted != nil:
		p.notStarted, p.why = p.notStarted+1, outcome.NotStarted
		return nil
	case outcome.Stored:
		p.stored++
	default:
		p.made, p.preparing = p.made+1, p.preparing+outcome.Preparing
		if outcome.CostUSD != nil {
			p.cost += *outcome.CostUSD
		}
	}
	if failure := outcome.Failed(); failure != "" {
		p.failures.Add("%s, %s: %s failed: %s", outcome.Task, outcome.Arm, outcome.Reviewer, failure)
		if outcome.Stored {
			p.storedFailures++
		}
	}
	if outcome.Error != "" {
		p.errors++
	}
	p.call.Progress(fmt.Sprintf("%d of %s, at %s", p.made+p.stored, text.Count(of, "answer"), outcome.Task))
	return p.call.Write(outcome.Answer)
}

func (p *progress) finish(outage error) error {
	warnOfStoredFailures(p.call, p.storedFailures)
	spent := ""
	if p.cost > 0 {
		spent = fmt.Sprintf(" for $%.2f", p.cost)
	}
	p.call.Say("%s: %s%s, %d stored earlier, %d failed",
		text.Count(p.made+p.stored, "answer"), text.Count(p.made, "reviewer call"), spent, p.stored, p.failures.Count)
	if p.made > 0 {
		p.call.Say("a workspace took %s to prepare", (p.preparing / time.Duration(p.made)).Round(time.Millisecond))
	}
	switch {
	case p.notStarted > 0:
		return fmt.Errorf("%s not made: %w; the same command goes on from here",
			text.Count(p.notStarted, "call"), p.why)
	case outage != nil:
		return fmt.Errorf("%w; the same command goes on from here", outage)
	case p.errors > 0 && p.errors == p.made+p.stored:
		return errors.New("every call of the reviewer failed")
	}
	return nil
}

func answer(call *cli.Call, runner *run.Runner, attempts []run.Attempt) error {
	p := progress{call: call, failures: call.Warnings()}
	due := parallel.Each(runner.OutagesLast(attempts))
	err := parallel.Map(call.Ctx, call.Jobs(), due, runner.Run, func(outcome run.Outcome) error {
		return p.add(outcome, len(attempts))
	})
	if err != nil {
		return err
	}
	return p.finish(runner.Meter.Outage())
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
