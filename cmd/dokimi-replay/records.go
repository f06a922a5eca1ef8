package main

import (
	"errors"
	"fmt"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// recordsIn returns the records of one type in a file of this run.
func recordsIn[Record any](j *job, name, recordType string) ([]Record, error) {
	var records []Record
	for object, err := range j.Objects(j.pending(name)) {
		if err == nil && object.Type() == recordType {
			var decoded Record
			err = object.Decode(&decoded)
			records = append(records, decoded)
		}
		if err != nil {
			return nil, err
		}
	}
	return records, nil
}

// holds reports whether a file of this run has a record of some type.
func (j *job) holds(name, recordType string) bool {
	for object, err := range j.Objects(j.pending(name)) {
		if err != nil || object.Type() == recordType {
			return err == nil
		}
	}
	return false
}

// mayBeAddressed is true also of a thread in a task whose verdict a judge may overrule.
func mayBeAddressed(thread *record.Thread) bool {
	return thread.IsAddressed() || thread.Task != nil && thread.Confidence == record.Low
}

// requireAddressed stops a replay that has nothing to measure.
func (j *job) requireAddressed(name string, isAddressed func(*record.Thread) bool) error {
	leftOut := text.Tally{}
	for object, err := range j.Objects(j.pending(name)) {
		var thread record.Thread
		if err == nil && object.Type() == record.TypeThread {
			err = object.Decode(&thread)
		}
		switch {
		case err != nil:
			return err
		case thread.Skip != "" || !isAddressed(&thread):
		case thread.Task != nil:
			return nil
		default:
			leftOut[string(thread.LeftOut)]++
		}
	}
	if len(leftOut) == 0 {
		return errors.New("no comment was addressed, so there is nothing to replay; take more pull requests")
	}
	return fmt.Errorf("none of the %d addressed comments is in a task (%s), so nothing is paid for; "+
		"--fetch gets missing commits, and --per revision takes comments on later pushes", leftOut.Total(), leftOut)
}
