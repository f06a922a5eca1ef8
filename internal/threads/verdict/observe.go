package verdict

import (
	"cmp"
	"fmt"
	"slices"

	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/history/suggestion"
	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// Distances in lines.
const (
	// shownAbove is how many lines GitHub shows above a commented one. A
	// comment is often about those.
	shownAbove = 3
	// sameBlock is about the reach of a function or a section.
	sameBlock = 25
)

// observer gathers the evidence on one thread.
type observer struct {
	pr       *history.PR
	thread   *record.Thread
	window   int
	request  prose.Request
	exchange prose.Exchange
	// seen is nil if the thread's file cannot be read.
	seen *history.ThreadChange
	// edits are the pull request's own, less those that only change layout or
	// move lines, unless that was asked for.
	edits diff.Edits
	// others are the observers into the pull request's other threads.
	others   []*observer
	evidence Observations
}

func newObserver(pr *history.PR, thread *record.Thread, window int) (*observer, error) {
	q := &observer{
		pr: pr, thread: thread, window: window,
		request: prose.ReadRequest(thread.Comment), exchange: prose.ReadReplies(&thread.Mined),
	}
	q.request.Layout = q.request.Layout || q.exchange.Layout
	q.request.Test = q.request.Test || q.exchange.Test
	if pr.Final() == "" {
		q.note(kindCommitMissing, "the clone has neither the merge commit nor the head")
		return q, nil
	}
	seen, err := pr.FollowThread(thread, pr.Final())
	switch {
	case history.IsUnreadable(err):
		q.note(kindUnreadable, err.Error())
	case err != nil:
		return nil, err
	case seen == nil:
		q.note(kindUnreadable, cmp.Or(thread.Problem, "the thread has no anchor"))
	default:
		q.seen, q.edits = seen, q.substantial(seen)
	}
	return q, nil
}

func (q *observer) note(kind, detail string) { q.noteCommit(kind, "", detail) }

func (q *observer) noteCommit(kind string, commit git.ID, detail string) {
	q.evidence = append(q.evidence, record.Evidence{Kind: kind, Commit: string(commit), Detail: detail})
}

func (q *observer) has(kinds ...string) bool { return q.evidence.has(kinds...) }

// observe notes all the evidence.
func (q *observer) observe() error {
	q.observeWords()
	if q.seen == nil {
		q.observeOutdated()
		return nil
	}
	if q.nothingFollowed() {
		q.note(kindNothingFollowed, "")
		return nil
	}
	if err := q.observeSuggestion(); err != nil {
		return err
	}
	if q.has(kindSuggestionApplied) {
		return nil
	}
	for _, observe := range []func() error{q.observePlace, q.observeContent, q.observeUndoing} {
		if err := observe(); err != nil {
			return err
		}
	}
	return nil
}

func (q *observer) observeWords() {
	if q.request.Tone == prose.Remark {
		q.note(kindRemark, "")
	}
	if stance := q.exchange.Stance; q.request.Asks && stance != prose.Done && stance != prose.Promised {
		q.note(kindQuestion, "")
	}
	if q.thread.Bot {
		q.note(kindByBot, "")
	}
	if kind, says := stanceKinds[q.exchange.Stance]; says {
		var commit git.ID
		for _, abbreviated := range q.exchange.Commits {
			commit = cmp.Or(q.pr.Repo.Expand(abbreviated), commit)
		}
		q.noteCommit(kind, commit, text.OneLine(q.exchange.Quote, 100))
	}
	if q.exchange.Accepted {
		q.note(kindAnswerAccepted, "")
	} else if q.exchange.Insisted {
		q.note(kindReviewerInsisted, "")
	}
	if q.thread.IsResolved() {
		q.note(kindResolved, "")
	}
}

// nothingFollowed reports whether the thread was on the pull request's last
// commit, and the merge changed nothing of its own near it.
func (q *observer) nothingFollowed() bool {
	if q.pr.Head == "" {
		return git.ParseID(q.thread.Commit) == q.pr.Merge
	}
	if len(q.near()) > 0 {
		return false
	}
	if q.seen.Restored {
		head, err := q.pr.Repo.Commit(q.pr.Head)
		return err == nil && head.CommitTime < unix(q.thread.CreatedAt)
	}
	return q.seen.From.Commit == q.pr.Head
}

// near is the edits that may be an answer by their place alone.
func (q *observer) near() diff.Edits { return q.edits.Within(q.seen.Range, q.window) }

func (q *observer) observeSuggestion() error {
	if q.seen.Blind {
		return nil
	}
	progress := 0.0
	for _, suggested := range slices.Concat(q.request.Suggestions, q.exchange.Suggestions) {
		if suggestion.Applied(q.seen, suggested) {
			commit, err := q.firstCommit(func(s *history.ThreadChange) bool { return suggestion.Applied(s, suggested) })
			q.noteCommit(kindSuggestionApplied, commit, "")
			return err
		}
		if q.appliedElsewhere(suggested) {
			progress = 1
		}
		progress = max(progress, suggestion.Progress(q.seen, q.near(), suggested))
	}
	if progress >= 0.6 {
		q.note(kindSuggestionAdapted, fmt.Sprintf("%.0f%% of it", 100*progress))
	} else if len(q.request.Suggestions) > 0 {
		q.note(kindSuggestionNotApplied, "")
	}
	return nil
}

// appliedElsewhere reports whether the pull request added a suggestion of some
// length to another place in the file.
func (q *observer) appliedElsewhere(suggested string) bool {
	const telling = 10
	wanted := diff.Split(suggested)
	return len(diff.Squeeze(suggested)) > telling && keeps(q.edits.Added(q.seen.After), wanted) && !keeps(q.edits.Removed(q.seen.Before), wanted)
}
