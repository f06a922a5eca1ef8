package overrides

import (
	"cmp"
	"slices"
	"strings"

	"dokimi/internal/record"
)

// Restored returns a stored thread without the decisions that the set replaces or takes back.
func (s *Set) Restored(thread record.Thread) record.Thread {
	if s == nil {
		return thread
	}
	s.sawThreads.Store(true)
	ds := s.on(thread.URL, thread.ID)
	if ds.mention(Drop) && thread.Skip == record.SkipDropped {
		thread.Skip = ""
		ds.markStale(Drop)
	}
	if ds.mention(Kind) && thread.KindBy == record.ByOverride {
		thread.Kinded = record.Kinded{}
	}
	if ds.mention(Addressed) && thread.IsOverridden() {
		thread.Verdict = beforeOverride(thread.Verdict)
	}
	return thread
}

// Thread returns a thread with the decisions on it.
func (s *Set) Thread(thread record.Thread) record.Thread {
	thread = s.Restored(thread)
	ds := s.on(thread.URL, thread.ID)
	if ds.last(Drop).drops() && thread.Skip == "" {
		thread.Skip = record.SkipDropped
	}
	if kind := ds.last(Kind).Kind; kind != "" {
		thread.Kinded = record.Kinded{Kind: kind, KindBy: record.ByOverride}
	}
	if decided := ds.last(Addressed); decided != (Override{}) {
		thread.Verdict = overrule(thread.Verdict, decided)
	}
	return thread
}

const overruledDetail = "a person decided; the outcome was "

func overrule(verdict record.Verdict, decided Override) record.Verdict {
	detail := overruledDetail + string(cmp.Or(decided.Was, verdict.Outcome, record.Unknown))
	noted := record.Evidence{Kind: record.OverrideEvidence, Detail: detail}
	verdict.Evidence = append(slices.Clip(verdict.Evidence), noted)
	verdict.Outcome, verdict.Confidence = decided.outcomeOver(verdict.Outcome), record.High
	verdict.Addressed = new(verdict.Outcome == record.Fixed)
	verdict.Probability = new(0.0)
	if verdict.IsAddressed() {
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
		ds := s.on(thread.URL, thread.ID)
		if ds.mention(Addressed) {
			ds.decideVerdict(&thread)
		}
		if ds.mention(Kind) {
			ds.decideKind(&thread)
		}
		if ds.last(Drop).drops() {
			dropped = append(dropped, thread)
		} else {
			kept = append(kept, thread)
		}
	}
	return kept, dropped
}

func (ds decisions) decideVerdict(thread *record.GoldThread) {
	decided := ds.last(Addressed)
	isUndone := decided == Override{}
	if isUndone && thread.OutcomeBefore == "" {
		if slices.Contains(thread.Overridden, Addressed) {
			ds.markStale(Addressed)
		}
		return
	}
	before := thread.UndecidedOutcome()
	thread.Outcome, thread.OutcomeBefore = before, ""
	if !isUndone {
		thread.Outcome, thread.OutcomeBefore = decided.outcomeOver(before), before
	}
	thread.Addressed = thread.Outcome == record.Fixed
	thread.Overridden = marked(thread.Overridden, Addressed, !isUndone)
}

func (ds decisions) decideKind(thread *record.GoldThread) {
	decided, before := ds.last(Kind).Kind, thread.UndecidedKind()
	thread.Kind, thread.KindBefore = before, ""
	if decided != "" {
		thread.Kind, thread.KindBefore = decided, before
	}
	thread.Overridden = marked(thread.Overridden, Kind, decided != "")
}

// marked returns the matters with or without one.
func marked(matters []string, matter string, isDecided bool) []string {
	matters = slices.DeleteFunc(slices.Clone(matters), func(other string) bool { return other == matter })
	if isDecided {
		matters = append(matters, matter)
	}
	return matters
}
