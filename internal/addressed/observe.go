package addressed

import (
	"cmp"
	"fmt"
	"slices"

	"dokimi/internal/conversation"
	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/lines"
	"dokimi/internal/record"
	"dokimi/internal/suggestion"
	"dokimi/internal/text"
)

// Distances in lines.
const (
	// shownAbove is how many lines GitHub shows above a commented one. A
	// comment is often about those.
	shownAbove = 3
	// sameBlock is about the reach of a function or a section.
	sameBlock = 25
)

// inquiry gathers the evidence on one thread.
type inquiry struct {
	pr       *history.PR
	thread   *record.Thread
	window   int
	request  conversation.Request
	exchange conversation.Exchange
	// seen is nil if the thread's file cannot be read.
	seen *history.Sighting
	// edits are the pull request's own, less those that only change layout or
	// move lines, unless that was asked for.
	edits lines.Edits
	// others are the inquiries into the pull request's other threads.
	others   []*inquiry
	evidence Dossier
}

func newInquiry(pr *history.PR, thread *record.Thread, window int) (*inquiry, error) {
	q := &inquiry{
		pr: pr, thread: thread, window: window,
		request: conversation.ReadRequest(thread.Comment), exchange: conversation.ReadReplies(&thread.Mined),
	}
	q.request.Layout = q.request.Layout || q.exchange.Layout
	q.request.Test = q.request.Test || q.exchange.Test
	if pr.Final() == "" {
		q.note(kindCommitMissing, "the clone has neither the merge commit nor the head")
		return q, nil
	}
	seen, err := pr.Trace(thread, pr.Final())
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

func (q *inquiry) note(kind, detail string) { q.noteCommit(kind, "", detail) }

func (q *inquiry) noteCommit(kind string, commit git.ID, detail string) {
	q.evidence = append(q.evidence, record.Evidence{Kind: kind, Commit: string(commit), Detail: detail})
}

func (q *inquiry) has(kinds ...string) bool { return q.evidence.has(kinds...) }

// observe notes all the evidence.
func (q *inquiry) observe() error {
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

func (q *inquiry) observeWords() {
	if q.request.Tone == conversation.Remark {
		q.note(kindRemark, "")
	}
	if stance := q.exchange.Stance; q.request.Asks && stance != conversation.Done && stance != conversation.Promised {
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
func (q *inquiry) nothingFollowed() bool {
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
func (q *inquiry) near() lines.Edits { return q.edits.Within(q.seen.Range, q.window) }

func (q *inquiry) observeSuggestion() error {
	if q.seen.Blind {
		return nil
	}
	progress := 0.0
	for _, suggested := range slices.Concat(q.request.Suggestions, q.exchange.Suggestions) {
		if suggestion.Applied(q.seen, suggested) {
			commit, err := q.firstCommit(func(s *history.Sighting) bool { return suggestion.Applied(s, suggested) })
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
func (q *inquiry) appliedElsewhere(suggested string) bool {
	const telling = 10
	wanted := lines.Split(suggested)
	return len(lines.Squeeze(suggested)) > telling && keeps(q.edits.Added(q.seen.After), wanted) && !keeps(q.edits.Removed(q.seen.Before), wanted)
}
