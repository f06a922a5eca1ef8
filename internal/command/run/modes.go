package run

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
	why        string
}

func (p *progress) add(outcome run.Outcome, of int) error {
	switch {
	case outcome.NotStarted != "":
		p.notStarted, p.why = p.notStarted+1, outcome.NotStarted
		return nil
	case outcome.Stored:
		p.stored++
	default:
		p.made, p.preparing = p.made+1, p.preparing+outcome.Preparing
		p.cost += *cmp.Or(outcome.CostUSD, new(0.0))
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

func (p *progress) finish() error {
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
		return fmt.Errorf("%s not made: %s; the same command goes on from here",
			text.Count(p.notStarted, "call"), p.why)
	case p.errors > 0 && p.errors == p.made+p.stored:
		return errors.New("every call of the reviewer failed")
	}
	return nil
}

func answer(call *cli.Call, runner *run.Runner, attempts []run.Attempt) error {
	p := progress{call: call, failures: call.Warnings()}
	var trials []run.Attempt
	next := 0
	err := parallel.Map(call.Ctx, call.Jobs(), parallel.Each(attempts), runner.Run, func(outcome run.Outcome) error {
		attempt := attempts[next]
		next++
		if call.Flags.Bool("leave-one-out") && outcome.NotStarted == "" {
			more, err := trialsAfter(runner, attempt, outcome.Answer)
			if err != nil {
				return err
			}
			trials = append(trials, more...)
		}
		return p.add(outcome, len(attempts))
	})
	if err == nil && len(trials) > 0 {
		numbered := parallel.Each(run.Numbered(trials))
		err = parallel.Map(call.Ctx, call.Jobs(), numbered, runner.Run, func(outcome run.Outcome) error {
			return p.add(outcome, len(attempts)+len(trials))
		})
	} else if err == nil && call.Flags.Bool("leave-one-out") {
		call.Warn("no arm that has rules caught anything, so no rule is left out")
	}
	if err != nil {
		return err
	}
	return p.finish()
}

// trialsAfter saves the calls on a task where the full guidance caught nothing, and so has nothing to lose.
func trialsAfter(runner *run.Runner, attempt run.Attempt, answer record.Answer) ([]run.Attempt, error) {
	if caught, err := run.CaughtSomething(answer); err != nil || !caught {
		return nil, err
	}
	return runner.Trials(attempt)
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
