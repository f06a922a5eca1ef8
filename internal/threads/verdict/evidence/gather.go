// Package evidence gathers what speaks for and against a thread's having been
// addressed. It decides nothing, and knows nothing of the weights.
package evidence

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/history"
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

// Thread is the evidence on one thread, and what it was gathered from.
type Thread struct {
	Evidence List
	Request  prose.Request
	// Err says why nothing could be gathered.
	Err error

	*pullRequest
	thread   *record.Thread
	exchange prose.Exchange
	// inPlace follows the commented lines through their file. seen is the same,
	// unless they moved: then it has them where they went. Both are nil if the
	// file cannot be read.
	inPlace, seen *history.ThreadChange
	// edits are the pull request's own in seen, less those that only change
	// layout, unless that was asked for.
	edits diff.Edits
	// terms are the comment's telling words.
	terms []term
	// fix is the first commit that changed something at the thread, and atFix the lines as it left them.
	fix   git.ID
	atFix *history.ThreadChange
	// swept is how far the lines went with all around them, from 0 to 1.
	swept float64
}

// pullRequest is what the threads of one pull request share.
type pullRequest struct {
	pr     *history.PR
	window int
	// byFile has the threads on each merged file, in the order of their places there.
	byFile map[string][]*Thread
	// rounds counts, for each reviewed commit, the threads and those whose lines changed.
	rounds map[record.Optional]round
	later  map[git.ID]*laterWork
	logs   map[git.ID][]news
	// breadths counts the files that a commit changes.
	breadths map[git.ID]int
}

type round struct{ threads, changed int }

func newPullRequest(pr *history.PR, window int) *pullRequest {
	return &pullRequest{
		pr: pr, window: window, byFile: map[string][]*Thread{}, rounds: map[record.Optional]round{},
		later: map[git.ID]*laterWork{}, logs: map[git.ID][]news{}, breadths: map[git.ID]int{},
	}
}

// Gather returns the evidence on each thread of a pull request, or nil for a
// skipped one. A change within window lines is near.
func Gather(pr *history.PR, threads []record.Thread, window int) []*Thread {
	shared := newPullRequest(pr, window)
	all := make([]*Thread, len(threads))
	// All are followed first, since a change near two threads belongs to one.
	for i := range threads {
		if threads[i].Skip == "" {
			all[i] = &Thread{pullRequest: shared, thread: &threads[i]}
			all[i].Err = all[i].follow()
		}
	}
	for _, inFile := range shared.byFile {
		slices.SortStableFunc(inFile, func(a, b *Thread) int { return a.mergedLine() - b.mergedLine() })
	}
	for _, t := range all {
		if t != nil && t.Err == nil {
			t.Err = t.observe()
		}
	}
	return all
}

func (t *Thread) follow() error {
	t.Request, t.exchange = prose.ReadRequest(t.thread.Comment), prose.ReadReplies(&t.thread.Mined)
	t.Request.Layout = t.Request.Layout || t.exchange.Layout
	t.Request.Test = t.Request.Test || t.exchange.Test
	t.terms = termsOf(t.Request.Prose)
	if t.pr.Final() == "" {
		t.note(CommitMissing, "the clone has neither the merge commit nor the head")
		return nil
	}
	seen, err := t.pr.FollowThread(t.thread, t.pr.Final())
	switch {
	case history.IsUnreadable(err):
		t.note(Unreadable, err.Error())
		return nil
	case err != nil:
		return err
	case seen == nil:
		t.note(Unreadable, cmp.Or(t.thread.Problem, "the thread has no anchor"))
		return nil
	}
	t.inPlace, t.seen = seen, seen
	if !seen.Restored && !seen.Removed && len(t.substantial(seen).Within(seen.Range, 0)) > 0 {
		moved, err := t.pr.Relocate(seen.Change, seen.Range)
		if err != nil {
			return err
		}
		t.seen = cmp.Or(moved, seen)
	}
	t.edits = t.substantial(t.seen)
	t.byFile[t.seen.To.Path] = append(t.byFile[t.seen.To.Path], t)
	r := t.rounds[t.thread.Commit]
	t.rounds[t.thread.Commit] = round{r.threads + 1, r.changed + t.countIfChanged()}
	return nil
}

func (t *Thread) countIfChanged() int {
	if len(t.edits.Within(t.seen.Range, 1)) > 0 {
		return 1
	}
	return 0
}

func (t *Thread) hasMoved() bool { return t.seen != t.inPlace }

func (t *Thread) mergedLine() int {
	line, _ := t.seen.Edits.Carry(t.seen.Range.Last())
	return line
}

// IsSeen reports whether the thread's code could be read.
func (t *Thread) IsSeen() bool { return t.seen != nil }

func (t *Thread) note(kind, detail string) { t.noteCommit(kind, "", detail) }

func (t *Thread) noteCommit(kind string, commit git.ID, detail string) {
	if !t.has(kind) {
		t.Evidence = append(t.Evidence, record.Evidence{Kind: kind, Commit: string(commit), Detail: detail})
	}
}

// noteDegree notes evidence that holds to a degree, unless that is next to none.
func (t *Thread) noteDegree(kind string, degree float64, detail string) {
	const least = 0.05
	if degree >= least {
		t.Evidence = append(t.Evidence, record.Evidence{Kind: kind, Detail: detail, Value: math.Round(100*min(degree, 1)) / 100})
	}
}

// noteAimed notes evidence that a rewrite or a deletion would give of any
// comment, and so only as far as the change was aimed at these lines.
func (t *Thread) noteAimed(kind string, degree float64, detail string) {
	t.noteDegree(kind, degree*(1-t.swept), detail)
}

func (t *Thread) has(kinds ...string) bool { return t.Evidence.Has(kinds...) }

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
	for _, observe := range []func() error{
		t.observePlace, t.observeUndoing, t.observeProposal, t.observeContent, t.observeElsewhere, t.observeCommits, t.observeHunk,
	} {
		if err := observe(); err != nil {
			return err
		}
	}
	t.observeRound()
	t.observeSilence()
	return nil
}

// observeSilence notes a change near the thread, or a move, in which nothing bears on the comment.
func (t *Thread) observeSilence() {
	bearsOnIt := t.has(WordsEchoed, NamesChanged, ReplyNamesChanged, NewNamesAdded, ProposalAdded, ProposalRemoved, QuoteGone, CommitEchoes)
	switch {
	case t.has(AddedBeside, ChangedNearby):
		if !bearsOnIt {
			t.note(UnrelatedChange, "")
		}
	case t.has(MovedOnly) && !t.has(NamesElsewhere, EchoedElsewhere):
		t.note(Unchanged, "")
	}
}

var stanceKinds = map[prose.Stance]string{
	prose.Done: ReplyDone, prose.Promised: ReplyPromised, prose.Agreed: ReplyAgreed,
	prose.Unread: ReplyUnread, prose.Discussed: ReplyDiscussed, prose.Objected: ReplyObjected,
	prose.Declined: ReplyDeclined, prose.Deferred: ReplyDeferred, prose.Withdrawn: Withdrawn,
}

func (t *Thread) observeWords() {
	stance := t.exchange.Stance
	for _, sign := range []struct {
		kind  string
		holds bool
	}{
		{Remark, t.Request.Tone == prose.Remark},
		{Question, t.Request.Asks && stance != prose.Done && stance != prose.Promised},
		{Demand, t.Request.Tone == prose.Demand && !t.thread.Bot},
		{ForLater, t.Request.Later},
		{ByBot, t.thread.Bot},
		{AnswerAccepted, t.exchange.Accepted},
		{ReviewerInsisted, t.exchange.Insisted},
		{Resolved, t.thread.IsResolved()},
	} {
		if sign.holds {
			t.note(sign.kind, "")
		}
	}
	if kind, says := stanceKinds[stance]; says {
		var commit git.ID
		for _, abbreviated := range t.exchange.Commits {
			commit = cmp.Or(t.pr.Repo.Expand(abbreviated), commit)
		}
		t.noteCommit(kind, commit, text.OneLine(t.exchange.Quote, 100))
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

// near is the edits that may be an answer by their place alone.
func (t *Thread) near() diff.Edits { return t.edits.Within(t.seen.Range, t.window) }

// observeRound notes how the other threads on the same commit fared: an author
// tends to work through a review, or to pass it over.
func (t *Thread) observeRound() {
	r := t.rounds[t.thread.Commit]
	others, changed := r.threads-1, r.changed-t.countIfChanged()
	t.noteAimed(OthersChanged, (float64(changed)+1)/(float64(others)+2), fmt.Sprintf("%d of %d", changed, others))
}
