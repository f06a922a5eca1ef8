package overrides

import (
	"cmp"
	"slices"

	"dokimi/internal/record"
)

// What a person can have decided of a gold thread.
const (
	Addressed = "addressed"
	Kind      = "kind"
	Credit    = "credit"
)

// Thread returns a thread with the decisions on it.
func (s *Set) Thread(thread record.Thread) record.Thread {
	d := s.on(thread.URL, thread.ID)
	if d.drop {
		thread.Skip = record.SkipDropped
	}
	if d.kind != "" {
		thread.Kinded = record.Kinded{Kind: d.kind, KindBy: record.ByOverride}
	}
	if d.addressed != nil {
		thread.Verdict = overrule(thread.Verdict, *d.addressed, d.outcome)
	}
	return thread
}

func overrule(verdict record.Verdict, addressed bool, outcome record.Outcome) record.Verdict {
	fallback := verdict.Outcome
	if addressed {
		fallback = record.Fixed
	} else if fallback == "" || fallback == record.Fixed || fallback == record.Unknown {
		fallback = record.Ignored
	}
	if !verdict.IsOverridden() {
		detail := "a person decided; the outcome was " + string(cmp.Or(verdict.Outcome, record.Unknown))
		verdict.Evidence = append(slices.Clip(verdict.Evidence), record.Evidence{Kind: record.OverrideEvidence, Detail: detail})
	}
	verdict.Addressed, verdict.Outcome, verdict.Confidence = &addressed, cmp.Or(outcome, fallback), record.High
	verdict.Probability = new(0.0)
	if addressed {
		verdict.Probability = new(1.0)
	}
	return verdict
}

// Gold returns a task's threads with the decisions on them, and the dropped ones apart.
func (s *Set) Gold(gold []record.GoldThread) (kept, dropped []record.GoldThread) {
	kept = gold[:0:0]
	for _, thread := range gold {
		d := s.on(thread.URL, thread.ID)
		if d.addressed != nil {
			thread.Addressed, thread.Overridden = *d.addressed, with(thread.Overridden, Addressed)
		}
		if d.kind != "" {
			thread.Kind, thread.Overridden = d.kind, with(thread.Overridden, Kind)
		}
		if len(d.credits) > 0 {
			thread.Overridden = with(thread.Overridden, Credit)
		}
		if d.drop {
			dropped = append(dropped, thread)
		} else {
			kept = append(kept, thread)
		}
	}
	return kept, dropped
}

func with(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(slices.Clip(names), name)
}

// Points returns the credits of some gold, in its order, as a person has given and refused them.
func (s *Set) Points(gold []record.GoldThread, found []record.Finding, points []record.Point) []record.Point {
	decided := []record.Point{}
	for _, thread := range gold {
		d := s.on(thread.URL, thread.ID)
		given := slices.IndexFunc(found, func(finding record.Finding) bool { return d.says(finding, true) })
		earlier := slices.IndexFunc(points, func(point record.Point) bool { return point.Thread == thread.ID })
		switch {
		case given >= 0:
			decided = append(decided, record.Point{Thread: thread.ID, Finding: found[given], By: record.ByOverride})
		case earlier >= 0 && !d.says(points[earlier].Finding, false):
			decided = append(decided, points[earlier])
		}
	}
	return decided
}

// says reports whether the last word on a finding is samePoint.
func (d *decisions) says(finding record.Finding, samePoint bool) bool {
	for _, credit := range slices.Backward(d.credits) {
		if credit.Finding.names(finding) {
			return *credit.SamePoint == samePoint
		}
	}
	return false
}
