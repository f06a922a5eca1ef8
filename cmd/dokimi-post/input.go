package main

import (
	"errors"
	"slices"

	"dokimi/internal/bot/workflow"
	"dokimi/internal/cli"
	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// endsPipe reports whether the plan comes from standard input. A shell then
// looks only at this command's status, which must stand for dokimi-dedup's too.
func endsPipe(call *cli.Call) bool { return slices.Contains(call.Inputs(), "-") }

// readPlan reads all the input first, so that a broken plan is not half carried out.
func readPlan(call *cli.Call) (all stream.Group, outcome workflow.Outcome, err error) {
	for object, err := range call.Objects(call.Inputs()...) {
		if err == nil {
			err = readRecord(object, &outcome)
		}
		if err != nil {
			return all, outcome, err
		}
		all.Objects = append(all.Objects, object)
	}
	if len(all.Objects) == 0 && endsPipe(call) {
		err = errors.New("the input is empty, so the stage before has failed: even a plan with nothing to do ends in a plan record")
	}
	return all, outcome, err
}

func readRecord(object stream.Object, outcome *workflow.Outcome) error {
	switch object.Type() {
	case "", record.TypePR:
		return object.Errorf("this is no plan; dokimi-dedup makes one")
	case record.TypeAction:
		var action record.Action
		err := object.Decode(&action)
		outcome.Steps = append(outcome.Steps, workflow.Step{Action: action})
		return err
	case record.TypeDuplicate:
		return appendDecoded(&outcome.Duplicates, object)
	case record.TypeUnplaced:
		return appendDecoded(&outcome.Unplaced, object)
	case record.TypePlan:
		var plan record.Plan
		err := object.Decode(&plan)
		outcome.AddPlan(plan)
		return err
	}
	return nil
}

func appendDecoded[T any](to *[]T, object stream.Object) error {
	var value T
	err := object.Decode(&value)
	*to = append(*to, value)
	return err
}
