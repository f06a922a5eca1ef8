package overrides

import (
	"cmp"
	"slices"
	"strings"

	"dokimi/internal/record"
)

// Restored returns a stored thread without the decisions that have since been taken back.
func (s *Set) Restored(thread record.Thread) record.Thread {
	d := s.on(thread.URL, thread.ID)
	if d.undone[Drop] && thread.Skip == record.SkipDropped {
		thread.Skip = ""
	}
	if d.undone[Kind] && thread.KindBy == record.ByOverride {
		thread.Kinded = record.Kinded{}
	}
	if d.undone[Addressed] && thread.IsOverridden() {
		thread.Verdict = beforeOverride(thread.Verdict)
	}
	return thread
}

// Thread returns a thread with the decisions on it.
func (s *Set) Thread(thread record.Thread) record.Thread {
	thread = s.Restored(thread)
	d := s.on(thread.URL, thread.ID)
	if d.last(Drop).drops() && thread.Skip == "" {
		thread.Skip = record.SkipDropped
	}
	if kind := d.last(Kind).Kind; kind != "" {
		thread.Kinded = record.Kinded{Kind: kind, KindBy: record.ByOverride}
	}
	if decided := d.last(Addressed); decided != (Override{}) {
		thread.Verdict = overrule(thread.Verdict, decided)
	}
	return thread
}

const overruledDetail = "a person decided; the outcome was "

func overrule(verdict record.Verdict, decided Override) record.Verdict {
	addressed, fallback := decided.saysAddressed(), verdict.Outcome
	if addressed {
		fallback = record.Fixed
	} else if fallback == "" || fallback == record.Fixed || fallback == record.Unknown {
		fallback = record.Ignored
	}
	if !verdict.IsOverridden() {
		detail := overruledDetail + string(cmp.Or(decided.Was, verdict.Outcome, record.Unknown))
		verdict.Evidence = append(slices.Clip(verdict.Evidence), record.Evidence{
			Kind: record.OverrideEvidence, Detail: detail,
		})
	}
	verdict.Addressed, verdict.Outcome, verdict.Confidence = &addressed, cmp.Or(decided.Outcome, fallback), record.High
	verdict.Probability = new(0.0)
	if addressed {
		verdict.Probability = new(1.0)
	}
	return verdict
}

// OutcomeBefore is what a verdict was before a person's decision.
func OutcomeBefore(verdict record.Verdict) record.Outcome {
	for _, e := range verdict.Evidence {
		if outcome, noted := strings.CutPrefix(e.Detail, overruledDetail); noted && e.Kind == record.OverrideEvidence {
			return record.Outcome(outcome)
		}
	}
	return verdict.Outcome
}

// beforeOverride undoes overrule. How sure the verdict was is no longer known.
func beforeOverride(verdict record.Verdict) record.Verdict {
	isOverride := func(e record.Evidence) bool { return e.Kind == record.OverrideEvidence }
	evidence := slices.DeleteFunc(slices.Clone(verdict.Evidence), isOverride)
	before := record.NewVerdict(OutcomeBefore(verdict), record.Low, evidence...)
	before.Code, before.Judge = verdict.Code, verdict.Judge
	return before
}

// Gold returns a task's threads with the decisions on them, and the dropped ones apart.
func (s *Set) Gold(gold []record.GoldThread) (kept, dropped []record.GoldThread) {
	kept = gold[:0:0]
	for _, thread := range gold {
		d := s.on(thread.URL, thread.ID)
		if decided := d.last(Addressed); decided != (Override{}) {
			verdict := overrule(record.Verdict{Outcome: thread.Outcome}, decided)
			thread.Addressed, thread.Outcome = verdict.IsAddressed(), verdict.Outcome
			thread.Overridden = with(thread.Overridden, Addressed)
		}
		if kind := d.last(Kind).Kind; kind != "" {
			thread.Kind, thread.Overridden = kind, with(thread.Overridden, Kind)
		}
		if d.last(Drop).drops() {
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
