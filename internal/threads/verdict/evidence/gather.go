// Package evidence gathers what speaks for and against a thread's having been
// addressed. It decides nothing, and knows nothing of the weights.
package evidence

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/prose"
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
	Exchange prose.Exchange
	// Err says why nothing could be gathered.
	Err error

	*pullRequest
	thread *record.Thread
	// inPlace follows the commented lines through their file. seen is the same,
	// unless they moved: then it has them where they went. Both are nil if the
	// file cannot be read.
	inPlace, seen *history.ThreadChange
	// edits are the pull request's own in seen, less those that answer nothing.
	edits diff.Edits
	// terms returns the comment's telling words.
	terms func() []term
	// answer is the first commit that changed something at the thread.
	answer version
}

// pullRequest is what the threads of one pull request share.
type pullRequest struct {
	pr     *history.PR
	window int
	// byFile has the threads on each merged file, in the order of their places there.
	byFile map[string][]*Thread
	later  map[git.ID]*laterWork
	// breadths counts the files that a commit changes.
	breadths map[git.ID]int
}

func newPullRequest(pr *history.PR, window int) *pullRequest {
	return &pullRequest{
		pr: pr, window: window,
		byFile: map[string][]*Thread{}, later: map[git.ID]*laterWork{}, breadths: map[git.ID]int{},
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
			all[i] = shared.newThread(&threads[i])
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

func (p *pullRequest) newThread(thread *record.Thread) *Thread {
	t := &Thread{pullRequest: p, thread: thread, Request: prose.ReadRequest(thread.Comment)}
	t.terms = sync.OnceValue(func() []term { return termsOf(t.Request.Prose) })
	return t
}

func (t *Thread) follow() error {
	t.Exchange = prose.ReadReplies(&t.thread.Mined)
	t.Request.Layout = t.Request.Layout || t.Exchange.Layout
	t.Request.Test = t.Request.Test || t.Exchange.Test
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
	if t.hasMoved() && t.seen.To.Path != t.inPlace.To.Path {
		// Of course the lines have other neighbours there. What was put in among them still counts.
		t.edits = slices.DeleteFunc(slices.Clone(t.edits), func(edit diff.Edit) bool {
			return edit.Old.Len() > 0 && edit.Old.Distance(t.seen.Range) > 0
		})
	}
	t.byFile[t.seen.To.Path] = append(t.byFile[t.seen.To.Path], t)
	return nil
}

func (t *Thread) hasMoved() bool { return t.seen != t.inPlace }

func (t *Thread) mergedLine() int {
	line, _ := t.seen.Edits.Carry(t.seen.Range.Last())
	return line
}

// IsTelling reports whether the evidence is worth a verdict: the code could be read, or something else speaks.
func (t *Thread) IsTelling() bool {
	return t.seen != nil || t.Exchange.Stance >= prose.Objected || t.Evidence.Has(Remark, LinesChanged, Unchanged)
}

func (t *Thread) note(kind, detail string) { t.noteCommit(kind, "", detail) }

func (t *Thread) noteCommit(kind string, commit git.ID, detail string) {
	if !t.Evidence.Has(kind) {
		t.Evidence = append(t.Evidence, record.Evidence{Kind: kind, Commit: string(commit), Detail: detail})
	}
}

// least is the degree below which evidence is next to none.
const least = 0.05

// noteDegree notes evidence that holds to a degree, unless that is next to none. It reports whether it did.
func (t *Thread) noteDegree(kind string, degree float64, detail string) bool {
	return t.noteChange(kind, degree, "", detail, nil)
}

// noteChange is noteDegree with the change that the evidence is of.
func (t *Thread) noteChange(kind string, degree float64, commit git.ID, detail string, change *record.Excerpt) bool {
	if degree < least {
		return false
	}
	if t.Evidence.Has(kind) {
		return true
	}
	value := math.Round(100*min(degree, 1)) / 100
	t.Evidence = append(t.Evidence, record.Evidence{
		Kind: kind, Commit: string(commit), Detail: detail, Value: value, Change: change,
	})
	return true
}

// near is the edits that may be an answer by their place alone.
func (t *Thread) near() diff.Edits { return t.edits.Within(t.seen.Range, t.window) }
