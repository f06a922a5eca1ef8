package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/cli"
	"dokimi/internal/cli/verdicts"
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

	hasSubject bool
	kindsSeen  map[string]bool
}

// readRecords applies --where to the input, and not to the report.
func readRecords(call *cli.Call, options audit.Options) (*records, error) {
	decisions, err := verdicts.ReadOverrides(call)
	if err != nil {
		return nil, err
	}
	in := &records{Audit: audit.New(options), Overrides: decisions, Kinds: call.List("kind"), kindsSeen: map[string]bool{}}
	where := call.Out.Where
	call.Out.Where = nil
	for object, err := range call.Objects(call.Inputs()...) {
		if err != nil {
			return nil, err
		}
		chosen := true
		if where != nil {
			if chosen, err = where.Holds(call.Ctx, object.JSON); err != nil {
				return nil, object.Errorf("--where: %w", err)
			}
		}
		if err := in.add(object, chosen); err != nil {
			return nil, err
		}
	}
	for _, kind := range in.Kinds {
		if !in.kindsSeen[strings.ToLower(kind)] {
			call.Warn("no comment is of the kind %q; set kinds in the page, or with dokimi-addressed --propose-kinds", kind)
		}
	}
	// The stream of a stage that failed must not pass for an empty result.
	switch notRun := in.Grades.NotRun; {
	case in.Grades.Empty() && len(notRun) > 0:
		return nil, fmt.Errorf("there is no answer to report on: %s could not be run, such as %s", text.Count(len(notRun), "task"), notRun[0])
	case !in.hasSubject:
		return nil, errors.New("the input holds no thread and no grade, so an earlier stage failed or had nothing to work on")
	}
	return in, nil
}

// subjects are the types of record that a report is made of.
var subjects = []string{record.TypeThread, record.TypePR, record.TypeGrade, record.TypeRule, record.TypeCoverage}

// add takes one record. One that is not chosen only counts as having arrived.
func (in *records) add(object stream.Object, chosen bool) error {
	kind := object.Type()
	in.hasSubject = in.hasSubject || slices.Contains(subjects, kind)
	switch {
	case kind == record.TypeThread && chosen:
		return in.addThread(object)
	case kind == record.TypeGrade:
		return in.addGrade(object, chosen)
	case kind == record.TypeCheck && chosen:
		var check record.Check
		err := object.Decode(&check)
		if !check.OK {
			in.Grades.NotRun = append(in.Grades.NotRun, check.Task)
		}
		return err
	case kind == record.TypeRule:
		in.Rules = append(in.Rules, record.Rule{})
		return object.Decode(&in.Rules[len(in.Rules)-1])
	case kind == record.TypeCoverage:
		in.Coverage = &record.Coverage{}
		return object.Decode(in.Coverage)
	case kind == record.TypeEstimate && chosen:
		return object.Errorf("a dry run has no answers to report on")
	case kind == record.TypeProbe:
		return object.Errorf("a probe has no answers to report on")
	case kind == record.TypeAnswer:
		return object.Errorf("this answer is not graded; pass it through dokimi-grade first")
	}
	return nil
}

func (in *records) counts(kind string) bool {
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
	if !chosen {
		in.Grades.Arrived(grade)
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
