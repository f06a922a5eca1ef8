package verdict

import (
	"errors"
	"iter"

	"dokimi/internal/record"
	"dokimi/internal/stream"
	"dokimi/internal/threads"
	"dokimi/internal/threads/overrides"
	"dokimi/internal/threads/verdict/evidence"
)

// ErrNoCases says that no thread has both a label and evidence to weigh.
var ErrNoCases = errors.New("no thread has both a label and a weighed verdict; " +
	"give --labels or --overrides for these threads, and verdicts as this version of dokimi-addressed writes them")

// ReadCases returns the threads that have a label, and whose evidence was
// weighed. A person's decision counts as a label, and beats one.
func ReadCases(groups iter.Seq2[stream.Group, error], known threads.Labels, decisions *overrides.Set) ([]Case, error) {
	var cases []Case
	for group, err := range groups {
		if err != nil {
			return nil, err
		}
		all, err := threads.Decode(group)
		if err != nil {
			return nil, err
		}
		for _, thread := range all {
			if c, ok := caseOf(decisions.Thread(thread), known); ok {
				cases = append(cases, c)
			}
		}
	}
	if len(cases) == 0 {
		return nil, ErrNoCases
	}
	return cases, nil
}

func caseOf(thread record.Thread, known threads.Labels) (Case, bool) {
	addressed, labelled := known.Of(&thread)
	if thread.IsOverridden() {
		addressed, labelled = thread.IsAddressed(), true
	}
	weighed := evidence.List(thread.Evidence).Has(evidence.BaseRate)
	thread.Code, thread.Hunk = nil, "" // which are most of a record, and of no use here
	return Case{Thread: &thread, Addressed: addressed}, labelled && weighed && thread.Skip == ""
}
