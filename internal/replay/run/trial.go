package run

import (
	"fmt"
	"slices"

	"dokimi/internal/record"
	"dokimi/internal/replay/grade"
)

// Trials returns the attempts that show what each rule of an attempt's guidance is worth: one without
// each rule, and one more with all. A first answer that was lucky would flatter every rule.
func (r *Runner) Trials(a Attempt) ([]Attempt, error) {
	lessened, err := a.source.WithoutEachRule(a.guidance)
	if err != nil || len(lessened) == 0 {
		return nil, err
	}
	again := a
	again.Arm, again.Trial = a.Arm+": again", &record.Trial{Arm: a.Arm}
	trials := []Attempt{again}
	for _, less := range lessened {
		without := a
		without.Arm = fmt.Sprintf("%s: without %q", a.Arm, less.Rule)
		without.Trial = &record.Trial{Arm: a.Arm, Rule: less.Rule}
		without.guidance, without.Headings = less.Guidance, less.RuleNames()
		without.key = key(a.reviewer, a.source, less.Files)
		trials = append(trials, without)
	}
	return trials, nil
}

// CaughtSomething reports whether an answer may have caught an addressed comment, by its point or by its place.
func CaughtSomething(answer record.Answer) (bool, error) {
	source, err := grade.LoadSource(answer.Dir)
	if err != nil {
		return false, err
	}
	metrics := grade.Grade(source, answer, grade.Options{}).Finish(nil).Metrics
	recalls := []*float64{metrics.RecallSamePoint, metrics.RecallAddressed}
	return slices.ContainsFunc(recalls, func(recall *float64) bool {
		return recall != nil && *recall > 0
	}), nil
}
