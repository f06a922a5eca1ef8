package evidence

import (
	"cmp"
	"fmt"

	"dokimi/internal/git"
	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
)

// observe runs the observers. Each reads the thread and its code, and of the others' results only what it is handed.
func (t *Thread) observe() error {
	t.observeWords()
	if t.seen == nil {
		t.observeOutdated()
		return nil
	}
	if t.nothingFollowed() {
		t.note(NothingFollowed, "")
		return nil
	}
	// Where the very text of a suggestion stands, no other sign of a change says more.
	applied, isApplied, err := t.observeApplied()
	if isApplied || err != nil {
		t.answer = applied
		return err
	}
	at, err := t.observePlace()
	if err != nil {
		return err
	}
	t.answer = at.answer
	suggestionLost, undoingErr := t.observeUndoing(at)
	proposed, proposalErr := t.observeProposal(at, suggestionLost)
	near, contentErr := t.observeContent(at)
	elsewhere, elsewhereErr := t.observeElsewhere(at)
	committed, commitsErr := t.observeCommits(at)
	hunkErr := t.observeHunk()
	t.observeRound(at)
	t.observeSilence(at, proposed || near || committed, elsewhere)
	claimErr := t.observeClaim(at, proposed || near || elsewhere == related)
	return cmp.Or(undoingErr, proposalErr, contentErr, elsewhereErr, commitsErr, hunkErr, claimErr)
}

// observeSilence notes a change near the thread, or a move, in which nothing bears on the comment.
func (t *Thread) observeSilence(at place, bearsOnIt bool, elsewhere relation) {
	switch {
	case at.changedNear && !bearsOnIt:
		t.note(UnrelatedChange, "")
	case !at.changedNear && at.fate == moved && elsewhere == unrelated:
		t.note(Unchanged, "")
	}
}

var stanceKinds = map[prose.Stance]string{
	prose.Done: ReplyDone, prose.Promised: ReplyPromised, prose.Agreed: ReplyAgreed,
	prose.Unread: ReplyUnread, prose.Discussed: ReplyDiscussed, prose.Objected: ReplyObjected,
	prose.Declined: ReplyDeclined, prose.Deferred: ReplyDeferred, prose.Withdrawn: Withdrawn,
}

func (t *Thread) observeWords() {
	for _, kind := range Spoken(t.Request, t.Exchange, t.thread.Bot) {
		if kind == stanceKinds[t.Exchange.Stance] {
			t.noteCommit(kind, t.citedCommit(), text.OneLine(t.Exchange.Quote, 100))
		} else {
			t.note(kind, "")
		}
	}
	if t.thread.IsResolved() {
		t.note(Resolved, "")
	}
}

// Spoken lists the kinds of evidence that a thread's words give.
func Spoken(request prose.Request, exchange prose.Exchange, byBot bool) []string {
	stanceKind, hasStance := stanceKinds[exchange.Stance]
	var kinds []string
	for _, sign := range []struct {
		kind  string
		holds bool
	}{
		{Remark, request.Tone == prose.Remark},
		{Question, request.Asks && !exchange.Stance.Acts()},
		{Demand, request.Tone == prose.Demand && !byBot},
		{ForLater, request.Later},
		{ByBot, byBot},
		{AnswerAccepted, exchange.Accepted},
		{ReviewerInsisted, exchange.Insisted},
		{stanceKind, hasStance},
	} {
		if sign.holds {
			kinds = append(kinds, sign.kind)
		}
	}
	return kinds
}

// nothingFollowed reports whether the thread was on the pull request's last
// commit, and the merge changed nothing of its own near it.
func (t *Thread) nothingFollowed() bool {
	if t.pr.Head == "" {
		return git.ParseID(t.thread.Commit) == t.pr.Merge
	}
	if len(t.near()) > 0 {
		return false
	}
	if t.seen.Restored {
		head, err := t.pr.Repo.Commit(t.pr.Head)
		return err == nil && head.CommitTime < unix(t.thread.CreatedAt)
	}
	return t.seen.From.Commit == t.pr.Head
}

// observeRound notes how the other threads on the same commit fared: an author
// tends to work through a review, or to pass it over.
func (t *Thread) observeRound(at place) {
	r := t.rounds[t.thread.Commit]
	others, changed := r.threads-1, r.changed-t.countIfChanged()
	share := (float64(changed) + 1) / (float64(others) + 2)
	t.noteDegree(OthersChanged, at.aimed(share), fmt.Sprintf("%d of %d", changed, others))
}
