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

func answer(call *cli.Call, runner *run.Runner, attempts []run.Attempt) error {
	var (
		made, stored, storedFailures int
		preparing                    time.Duration
		failures                     = call.Warnings()
	)
	err := parallel.Map(call.Ctx, call.Jobs(), parallel.Each(attempts), runner.Run, func(outcome run.Outcome) error {
		if outcome.Stored {
			stored++
		} else {
			made, preparing = made+1, preparing+outcome.Preparing
		}
		if outcome.Error != "" {
			failures.Add("%s, %s: the reviewer failed: %s", outcome.Task, outcome.Arm, outcome.Error)
			if outcome.Stored {
				storedFailures++
			}
		}
		call.Progress(fmt.Sprintf("%d of %s, at %s", made+stored, text.Count(len(attempts), "answer"), outcome.Task))
		return call.Write(outcome.Answer)
	})
	if err != nil {
		return err
	}
	warnOfStoredFailures(call, storedFailures)
	call.Say("%s: %s, %d stored earlier, %d failed", text.Count(made+stored, "answer"), text.Count(made, "reviewer call"), stored, failures.Count)
	if made > 0 {
		call.Say("a workspace took %s to prepare", (preparing / time.Duration(made)).Round(time.Millisecond))
	}
	if failures.Count > 0 && failures.Count == len(attempts) {
		return errors.New("every call of the reviewer failed")
	}
	return nil
}

func warnOfStoredFailures(call *cli.Call, failures int) {
	if failures > 0 {
		call.Warn("%d of the stored answers are failures; --retry-failed runs them again", failures)
	}
}

func estimate(call *cli.Call, runner *run.Runner, tasks int, attempts []run.Attempt) error {
	total, failures := record.Estimate{Type: record.TypeEstimate, Tasks: tasks}, 0
	for _, attempt := range attempts {
		answer, stored, err := runner.Stored(attempt)
		if err != nil {
			return err
		}
		if !stored {
			total.Calls++
			continue
		}
		total.Stored++
		if answer.Error != "" {
			failures++
		}
	}
	warnOfStoredFailures(call, failures)
	call.Say("%s to make, %d stored", text.Count(total.Calls, "reviewer call"), total.Stored)
	return call.Write(total)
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
