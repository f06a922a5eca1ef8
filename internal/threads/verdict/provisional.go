package verdict

import (
	"slices"

	"dokimi/internal/git"
	"dokimi/internal/judge"
	"dokimi/internal/record"
)

// Provisional is a pull request's threads with their offline verdicts. Finish completes it.
type Provisional struct {
	// Questions are for a judge.
	Questions []judge.Question[Ruling]

	threads []record.Thread
	// asked says what each question is about.
	asked []topic
}

type topic struct {
	thread int
	isKind bool
}

// Examine gives a verdict on each thread of one pull request. A person's
// decision stands, and is not put to the judge.
func Examine(repo *git.Repo, threads []record.Thread, options Options) Provisional {
	s := Provisional{threads: slices.Clone(threads)}
	for i, thread := range threads {
		s.threads[i] = options.Overrides.Restored(thread)
	}
	for i, result := range decideAll(repo, s.threads, options) {
		thread := &s.threads[i]
		thread.Verdict = result.Verdict
		*thread = options.Overrides.Thread(*thread)
		if thread.Skip != "" {
			continue
		}
		if options.Judged && thread.Confidence == record.Low {
			s.ask(topic{thread: i}, askOutcome(thread, result.gathered))
		}
		if options.ProposeKinds && (thread.Kind == "" || thread.Kind == record.UnknownKind) {
			s.ask(topic{thread: i, isKind: true}, askKind(thread))
		}
	}
	return s
}

func (s *Provisional) ask(about topic, question judge.Question[Ruling]) {
	s.asked, s.Questions = append(s.asked, about), append(s.Questions, question)
}

// Finish returns the threads as the answers to its Questions leave them.
func (s Provisional) Finish(answers []judge.Answer[Ruling]) []record.Thread {
	threads := slices.Clone(s.threads)
	for i, answer := range answers {
		switch thread := &threads[s.asked[i].thread]; {
		case !s.asked[i].isKind:
			thread.Verdict = overrule(thread.Verdict, answer)
		case answer.Err == nil:
			thread.Kinded = record.Kinded{Kind: answer.Value.Kind, KindBy: record.ByJudge}
		}
	}
	return threads
}
