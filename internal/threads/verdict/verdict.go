// Package verdict decides whether a pull request, as merged, holds a change
// made in response to each of its threads. A model weighs the evidence, a few
// rules come before it, and a Learner fits it to labelled threads.
package verdict

import (
	"slices"

	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/record"
	"dokimi/internal/threads/overrides"
	"dokimi/internal/threads/verdict/evidence"
)

// The rules.
const (
	RuleEvidence = "evidence"
	RuleWindow   = "window"
)

// Options choose the rule.
type Options struct {
	Rule string
	// Window is how many lines away a change is still near.
	Window int
	// Model weighs the evidence. Nil means the shipped one.
	Model *Model
	// Judged asks for questions on the doubtful verdicts, and ProposeKinds on the threads with no kind.
	Judged, ProposeKinds bool
	Overrides            *overrides.Set
}

func unknown(kind, detail string) record.Verdict {
	return record.NewVerdict(record.Unknown, record.Low, record.Evidence{Kind: kind, Detail: detail})
}

// result is a verdict, with the evidence that it was made of if there is any.
type result struct {
	record.Verdict
	gathered *evidence.Thread
}

// decideAll gives a verdict on each thread of one pull request. Trouble with a
// thread becomes its evidence.
func decideAll(repo *git.Repo, threads []record.Thread, options Options) []result {
	var (
		pr       *history.PR
		loadErr  error
		gathered = make([]*evidence.Thread, len(threads))
	)
	if slices.ContainsFunc(threads, func(t record.Thread) bool { return t.Skip == "" }) {
		pr, loadErr = history.LoadThreads(repo, threads)
	}
	if pr != nil && loadErr == nil && options.Rule == RuleEvidence {
		gathered = evidence.Gather(pr, threads, options.Window)
	}
	results := make([]result, len(threads))
	for i, thread := range threads {
		var verdict record.Verdict
		err := loadErr
		switch {
		case thread.Skip != "":
			verdict, err = unknown(evidence.Skipped, string(thread.Skip)), nil
		case err != nil:
		case options.Rule == RuleWindow:
			verdict, err = byWindow(pr, &thread, options.Window)
		default:
			verdict, err = byEvidence(gathered[i], &thread, options.Model)
		}
		results[i] = result{verdict, gathered[i]}
		if err != nil {
			results[i] = result{Verdict: unknown(evidence.Unreadable, err.Error())}
		}
	}
	return results
}

func byEvidence(gathered *evidence.Thread, thread *record.Thread, m *Model) (record.Verdict, error) {
	if gathered.Err != nil {
		return record.Verdict{}, gathered.Err
	}
	if !gathered.IsTelling() {
		return record.NewVerdict(record.Unknown, record.Low, gathered.Evidence...), nil
	}
	if m == nil {
		m = Shipped()
	}
	weighed := m.Weigh(gathered.Evidence, &thread.Mined)
	outcome, confidence := record.Fixed, record.Low
	if !weighed.IsAddressed() {
		outcome = whyNot(gathered, &thread.Mined)
	}
	if m.IsSure(weighed.Probability) {
		confidence = record.High
	}
	verdict := record.NewVerdict(outcome, confidence, weighed.Evidence...)
	verdict.Probability = &weighed.Probability
	code, err := gathered.Excerpt()
	verdict.Code = code
	return verdict, err
}
