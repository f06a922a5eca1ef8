// Package verdict decides whether a pull request, as merged, holds a change
// made in response to each of its threads. A model weighs the evidence, a few
// rules come before it, and a Learner fits it to labelled threads.
package verdict

import (
	"slices"

	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/judge"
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

// Provisional is a pull request's threads with their offline verdicts. Finish completes it.
type Provisional struct {
	// Questions are for a judge. The i-th is about the thread asked[i].
	Questions []judge.Question[Ruling]
	asked     []int
	threads   []record.Thread
}

// Examine gives a verdict on each thread of one pull request. Trouble with a thread
// becomes its evidence. A person's decision stands, and is not put to the judge.
func Examine(repo *git.Repo, threads []record.Thread, options Options) Provisional {
	var s Provisional
	for _, thread := range threads {
		s.threads = append(s.threads, options.Overrides.Restored(thread))
	}
	pr, loadErr := history.LoadThreads(repo, s.threads)
	gathered := make([]*evidence.Thread, len(threads))
	if pr != nil && options.Rule == RuleEvidence {
		gathered = evidence.Gather(pr, s.threads, options.Window)
	}
	for i := range s.threads {
		thread, err := &s.threads[i], loadErr
		switch {
		case thread.Skip != "":
			thread.Verdict, err = unknown(evidence.Skipped, string(thread.Skip)), nil
		case err != nil:
		case options.Rule == RuleWindow:
			thread.Verdict, err = byWindow(pr, thread, options.Window)
		default:
			thread.Verdict, err = byEvidence(gathered[i], thread, options.Model)
		}
		if err != nil {
			thread.Verdict, gathered[i] = unknown(evidence.Unreadable, err.Error()), nil
		}
		*thread = options.Overrides.Thread(*thread)
		if options.Judged && thread.Skip == "" && thread.Confidence == record.Low {
			s.ask(i, askOutcome(thread, gathered[i]))
		}
		hasKind := thread.Kind != "" && thread.Kind != record.UnknownKind
		if options.ProposeKinds && thread.Skip == "" && !hasKind {
			s.ask(i, askKind(thread))
		}
	}
	return s
}

func (s *Provisional) ask(thread int, question judge.Question[Ruling]) {
	s.asked, s.Questions = append(s.asked, thread), append(s.Questions, question)
}

// Finish returns the threads as the answers to its Questions leave them.
func (s Provisional) Finish(answers []judge.Answer[Ruling]) []record.Thread {
	threads := slices.Clone(s.threads)
	for i, answer := range answers {
		switch thread := &threads[s.asked[i]]; {
		case s.Questions[i].Task != kindTask:
			thread.Verdict = overrule(thread.Verdict, answer)
		case answer.Err == nil:
			thread.Kinded = record.Kinded{Kind: answer.Value.Kind, KindBy: record.ByJudge}
		}
	}
	return threads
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
