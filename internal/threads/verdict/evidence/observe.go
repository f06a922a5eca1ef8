package evidence

import (
	"cmp"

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
	if applied, err := t.observeApplied(); applied || err != nil {
		return err
	}
	at, err := t.observePlace()
	t.answer = at.answer
	if err != nil || t.seen.Blind {
		return err
	}
	if t.seen.Restored {
		t.note(FromHunk, "the reviewed commit is gone")
	}
	bears, contentErr := t.observeContent(at)
	return cmp.Or(contentErr, t.observeCommit(at), t.observeStanding(at, bears))
}

var stanceKinds = map[prose.Stance]string{
	prose.Done:      ReplyDone,
	prose.Promised:  ReplyPromised,
	prose.Discussed: ReplyDiscussed,
	prose.Objected:  ReplyDiscussed,
	prose.Declined:  ReplyDeclined,
	prose.Deferred:  ReplyDeferred,
	prose.Withdrawn: Withdrawn,
}

func (t *Thread) observeWords() {
	if t.Request.Tone == prose.Remark {
		t.note(Remark, "")
	}
	if t.Request.Asks && !t.Exchange.Stance.Acts() {
		t.note(Question, "")
	}
	if t.thread.Bot {
		t.note(ByBot, "")
	}
	if kind, isWeighed := stanceKinds[t.Exchange.Stance]; isWeighed {
		t.noteCommit(kind, t.citedCommit(), text.OneLine(t.Exchange.Quote, 100))
	}
	if t.Exchange.Accepted {
		t.note(Withdrawn, "")
	}
}

// observeOutdated takes the forge's word, where there is no code to compare.
func (t *Thread) observeOutdated() {
	switch outdated := t.thread.Outdated; {
	case outdated == nil:
	case *outdated:
		t.note(LinesChanged, "the thread is shown as outdated")
	default:
		t.note(Unchanged, "the thread is not shown as outdated")
	}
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
