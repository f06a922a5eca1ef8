package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/report/audit"
	"dokimi/internal/report/replay"
	"dokimi/internal/stream"
	"dokimi/internal/threads/overrides"
)

// records gathers the input. A person's decisions and the choice of kinds are
// applied here, once, so that every figure follows them.
type records struct {
	Audit     *audit.Audit
	Grades    replay.Grades
	Overrides *overrides.Set
	// Kinds, if any, are the only ones that count.
	Kinds []string

	// Rules and Coverage are from dokimi-draft.
	Rules    []record.Rule
	Coverage *record.Coverage

	// count is of those that a report is made of, chosen or not.
	count     int
	kindsSeen map[string]bool
}

// Add takes one record. One that is not chosen only counts as having arrived.
func (in *records) Add(object stream.Object, chosen bool) error {
	switch object.Type() {
	case record.TypeThread:
		in.count++
		if chosen {
			return in.addThread(object)
		}
	case record.TypePR:
		in.count++
	case record.TypeGrade:
		in.count++
		return in.addGrade(object, chosen)
	case record.TypeCheck:
		var check record.Check
		err := object.Decode(&check)
		if chosen && !check.OK {
			in.Grades.NotRun = append(in.Grades.NotRun, check.Task)
		}
		return err
	case record.TypeRule:
		in.count++
		var rule record.Rule
		err := object.Decode(&rule)
		in.Rules = append(in.Rules, rule)
		return err
	case record.TypeCoverage:
		in.count++
		in.Coverage = &record.Coverage{}
		return object.Decode(in.Coverage)
	case record.TypeEstimate:
		if chosen {
			return object.Errorf("a dry run has no answers to report on")
		}
	case record.TypeProbe:
		return object.Errorf("a probe has no answers to report on")
	case record.TypeAnswer:
		return object.Errorf("this answer is not graded; pass it through dokimi-grade first")
	}
	return nil
}

func (in *records) counts(kind string) bool {
	if in.kindsSeen == nil {
		in.kindsSeen = map[string]bool{}
	}
	kind = cmp.Or(kind, record.UnknownKind)
	in.kindsSeen[strings.ToLower(kind)] = true
	return len(in.Kinds) == 0 || slices.ContainsFunc(in.Kinds, func(wanted string) bool { return strings.EqualFold(wanted, kind) })
}

func (in *records) addThread(object stream.Object) error {
	var thread record.Thread
	if err := object.Decode(&thread); err != nil {
		return err
	}
	thread = in.Overrides.Thread(thread)
	if in.counts(thread.Kind) {
		in.Audit.Add(thread)
	}
	return nil
}

func (in *records) addGrade(object stream.Object, chosen bool) error {
	var grade record.Grade
	if err := object.Decode(&grade); err != nil || grade.Trial != nil {
		return err
	}
	in.Grades.Arrived(grade)
	if !chosen {
		return nil
	}
	gold, dropped := in.Overrides.Gold(grade.Gold)
	grade.Gold, grade.Dropped = gold, append(grade.Dropped, dropped...)
	if grade.Points != nil {
		in.Overrides.Credit(&grade.Grading)
	}
	grade.Gold = slices.DeleteFunc(grade.Gold, func(thread record.GoldThread) bool { return !in.counts(thread.Kind) })
	if err := in.Grades.Add(grade); err != nil {
		return object.Errorf("%w", err)
	}
	return nil
}

// Validate keeps the stream of a stage that failed from passing for an empty result.
func (in *records) Validate() error {
	if notRun := in.Grades.NotRun; in.Grades.Empty() && len(notRun) > 0 {
		return fmt.Errorf("there is no answer to report on: %s could not be run, such as %s",
			text.Count(len(notRun), "task"), notRun[0])
	}
	if in.count == 0 {
		return errors.New("the input holds no thread and no grade, so an earlier stage failed or had nothing to work on")
	}
	return nil
}

// AbsentKinds lists the chosen kinds that no comment has.
func (in *records) AbsentKinds() []string {
	return slices.DeleteFunc(slices.Clone(in.Kinds), func(kind string) bool { return in.kindsSeen[strings.ToLower(kind)] })
}
