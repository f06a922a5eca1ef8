package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/run"
)

// estimator counts the calls that a run would make.
type estimator struct {
	record.Estimate
	runner   *run.Runner
	failures int
	// costs has those of each reviewer's stored answers, and due its calls to make.
	costs map[string][]float64
	due   text.Tally
}

func (e *estimator) add(attempt run.Attempt) error {
	answer, stored, err := e.runner.Stored(attempt)
	if err != nil {
		return err
	}
	e.Pairings += attempt.Comments()
	if answer.CostUSD != nil && answer.Failed() == "" {
		e.costs[attempt.Reviewer] = append(e.costs[attempt.Reviewer], *answer.CostUSD)
	}
	if !stored {
		e.Calls++
		e.due[attempt.Reviewer]++
		return nil
	}
	e.Stored++
	if answer.Failed() != "" {
		e.failures++
	}
	return nil
}

// cost is nil unless each reviewer that has calls to make has a stored answer with a cost.
func (e *estimator) cost() *float64 {
	total := 0.0
	for _, reviewer := range e.due.Names() {
		costs := e.costs[reviewer]
		if len(costs) == 0 {
			return nil
		}
		for _, cost := range costs {
			total += cost * float64(e.due[reviewer]) / float64(len(costs))
		}
	}
	return &total
}

func estimate(call *cli.Call, runner *run.Runner, start record.Estimate, attempts []run.Attempt) error {
	e := estimator{Estimate: start, runner: runner, costs: map[string][]float64{}, due: text.Tally{}}
	for _, attempt := range attempts {
		if err := e.add(attempt); err != nil {
			return err
		}
	}
	warnOfStoredFailures(call, e.failures)
	call.Say("%s to make, %d stored", text.Count(e.Calls, "reviewer call"), e.Stored)
	if e.Calls > 0 {
		e.CostUSD = e.cost()
	}
	if e.CostUSD != nil {
		call.Say("by the stored answers, that is about $%.2f", *e.CostUSD)
	}
	return call.Write(e.Estimate)
}
