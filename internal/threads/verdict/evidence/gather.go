// Package evidence gathers what speaks for and against a thread's having been
// addressed. It decides nothing, and knows nothing of the weights.
package evidence

import (
	"cmp"
	"math"
	"slices"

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
	// terms are the comment's telling words.
	terms  []term
	answer answer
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
	logs   map[git.ID][]stems
	// breadths counts the files that a commit changes.
	breadths map[git.ID]int
}

type round struct{ threads, changed int }

func newPullRequest(pr *history.PR, window int) *pullRequest {
	return &pullRequest{
		pr: pr, window: window, byFile: map[string][]*Thread{}, rounds: map[record.Optional]round{},
		later: map[git.ID]*laterWork{}, logs: map[git.ID][]stems{}, breadths: map[git.ID]int{},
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
	t.Request, t.Exchange = prose.ReadRequest(t.thread.Comment), prose.ReadReplies(&t.thread.Mined)
	t.Request.Layout = t.Request.Layout || t.Exchange.Layout
	t.Request.Test = t.Request.Test || t.Exchange.Test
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
	if t.hasMoved() && t.seen.To.Path != t.inPlace.To.Path {
		// Of course the lines have other neighbours there. What was put in among them still counts.
		t.edits = slices.DeleteFunc(slices.Clone(t.edits), func(edit diff.Edit) bool {
			return edit.Old.Len() > 0 && edit.Old.Distance(t.seen.Range) > 0
		})
	}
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
	if !t.Evidence.Has(kind) {
		t.Evidence = append(t.Evidence, record.Evidence{Kind: kind, Commit: string(commit), Detail: detail})
	}
}

// noteDegree notes evidence that holds to a degree, unless that is next to none. It reports whether it did.
func (t *Thread) noteDegree(kind string, degree float64, detail string) bool {
	return t.noteChange(kind, degree, "", detail, nil)
}

// noteChange is noteDegree with the change that the evidence is of.
func (t *Thread) noteChange(kind string, degree float64, commit git.ID, detail string, change *record.Excerpt) bool {
	const least = 0.05
	if !(degree >= least) {
		return false
	}
	value := math.Round(100*min(degree, 1)) / 100
	t.Evidence = append(t.Evidence, record.Evidence{
		Kind: kind, Commit: string(commit), Detail: detail, Value: value, Change: change,
	})
	return true
}

// near is the edits that may be an answer by their place alone.
func (t *Thread) near() diff.Edits { return t.edits.Within(t.seen.Range, t.window) }
