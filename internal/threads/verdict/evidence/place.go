package evidence

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/history"
	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/prose/words"
)

// place is how close the pull request's changes came to the thread.
type place struct {
	fate fate
	answer
	// distance is that of the nearest change which is no other thread's, where the lines themselves stayed.
	distance    int
	changedNear bool
	// answersOther says that a change here fits another thread better.
	answersOther bool
	// rewrittenAround is how far the lines went with all around them, from 0 to 1.
	rewrittenAround float64
}

// aimed lessens a sign that a rewrite or a deletion would give of any comment.
func (p place) aimed(degree float64) float64 { return degree * (1 - p.rewrittenAround) }

func (t *Thread) observePlace() (place, error) {
	s := t.seen
	switch {
	case !s.To.Exists() && (len(s.Own) > 0 || s.Blind):
		return t.observeDeletion()
	case s.Blind:
		t.note(CommitMissing, "with no hunk either, the code cannot be compared")
		t.observeOutdated()
		return place{}, nil
	case t.asksForThisMove():
		return t.observeAskedMove()
	}
	fate := t.fate(s, t.edits)
	switch {
	case fate == rewritten:
		return t.observeRewrite()
	case t.hasMoved():
		fate = t.noteMove(s.To.Path, t.newPlace())
	case fate == relaidOut:
		t.note(WhitespaceOnly, "")
	case fate == changedAside:
		t.note(ChangedAside, "")
	case len(s.Edits.Within(s.Range, 0)) > 0:
		t.note(NotOwnChange, "")
	}
	return t.observeSurroundings(fate)
}

func (t *Thread) newPlace() string { return fmt.Sprintf("to %s:%d", t.seen.To.Path, t.mergedLine()) }

// noteMove tells a move within the file, which is often what a comment implies, from one to another file.
func (t *Thread) noteMove(file, detail string) fate {
	t.note(MovedOnly, detail)
	if file == t.inPlace.To.Path {
		return moved
	}
	t.note(MovedAway, "")
	return movedAway
}

// asksForThisMove reports whether the lines, or their file, went elsewhere as the comment asks.
func (t *Thread) asksForThisMove() bool {
	if t.hasMoved() {
		movedAlone := t.seen.Range.Len() == t.seen.Known.Len()
		return t.Request.Move || t.Request.Removal && movedAlone
	}
	if t.seen.From.Path == t.seen.To.Path {
		return false
	}
	asksForNewName := t.Request.RenameFile && !t.quotesItsLines()
	return asksForNewName || t.Request.Move && len(t.near()) == 0
}

func (t *Thread) observeAskedMove() (place, error) {
	if !t.hasMoved() {
		t.note(FileRenamed, t.seen.To.Path)
		return place{fate: renamed}, nil
	}
	found, err := t.findAnswer(func(version *history.ThreadChange) bool {
		return len(version.Own.Within(version.Range, 0)) > 0
	})
	t.noteCommit(LinesChanged, found.commit, "moved as asked, "+t.newPlace())
	return place{fate: rewritten, answer: found}, err
}

func (t *Thread) isRewritten(version *history.ThreadChange) bool {
	return t.fate(version, t.substantial(version)) == rewritten
}

// observeDeletion tells a file that went in answer from one that was dropped later on.
func (t *Thread) observeDeletion() (place, error) {
	if file, err := t.movedTo(); file != "" || err != nil {
		return place{fate: t.noteMove(file, "to "+file), distance: math.MaxInt}, err
	}
	t.note(FileDeleted, "")
	if t.Request.Removal {
		t.note(RemovedAsAsked, "")
	}
	found, err := t.findAnswer(t.isRewritten)
	if found.lines == nil || !found.lines.To.Exists() {
		return place{fate: deleted, answer: found, rewrittenAround: 1}, err
	}
	t.noteCommit(LinesChanged, found.commit, "before the file was deleted")
	return place{fate: rewritten, answer: found, rewrittenAround: t.observeExtent(found.lines)}, err
}

// observeOutdated takes GitHub's word, where there is no code to compare.
func (t *Thread) observeOutdated() {
	if outdated := t.thread.Outdated; outdated != nil && *outdated {
		t.note(Outdated, "")
	} else if outdated != nil {
		t.note(NoChangeSeen, "GitHub does not show the thread as outdated")
	}
}

func (t *Thread) observeRewrite() (place, error) {
	s := t.seen
	touching := t.edits.Within(s.Range, 0)
	added := touching.Added(s.After)
	const alike, nearlySame = 0.7, 0.8
	likeness := likenessOf(s.Before.Slice(s.Range), added)
	if likeness < nearlySame {
		if file, err := t.movedTo(); file != "" || err != nil {
			return place{fate: t.noteMove(file, "to "+file), distance: math.MaxInt}, err
		}
	}
	found, err := t.findAnswer(t.isRewritten)
	at := place{fate: rewritten, answer: found}
	t.noteCommit(LinesChanged, found.commit, "")
	if t.hasMoved() {
		t.note(MovedAndChanged, t.newPlace())
	}
	if other := t.answeredInstead(touching); other != nil {
		at.answersOther = true
		t.note(AnswersOther, other.thread.ID)
	}
	if len(added) == 0 && t.Request.Removal {
		t.note(RemovedAsAsked, "")
	} else if likeness > alike {
		t.note(TouchedUp, "")
	}
	changed := 0
	for _, edit := range touching {
		changed += max(edit.Old.Intersect(s.Range).Len(), 1)
	}
	t.noteDegree(LinesKept, 1-float64(changed)/float64(s.Range.Len()), "")
	at.rewrittenAround = t.observeExtent(cmp.Or(found.lines, s))
	return at, err
}

// movedTo returns another file that has gained the commented lines without those around them, or "".
// It finds none where the thread would be content with a move.
func (t *Thread) movedTo() (string, error) {
	const telling = 20
	s := t.seen
	lines := s.Before.Slice(s.Range)
	commented := diff.Squeeze(lines.String())
	isContent := t.Request.Move || t.Request.Removal || t.Exchange.Stance.Acts()
	if isContent || s.Restored || s.Removed || t.hasMoved() || len(commented) < telling {
		return "", nil
	}
	files, err := t.pr.ChangedSince(s.From.Commit, t.pr.Final())
	if err != nil {
		return "", readable(err)
	}
	longest := slices.MaxFunc(lines, func(a, b string) int { return len(a) - len(b) })
	for _, file := range files[:min(len(files), maxOtherFiles)] {
		if file.Path == s.To.Path || path.Ext(file.Path) != path.Ext(s.From.Path) {
			continue
		}
		var change *history.Change
		added, err := t.pr.AddedSince(s.From.Commit, file)
		if added[strings.TrimSpace(longest)] {
			change, err = t.pr.ChangeInto(s.From.Commit, file)
		}
		if readable(err) != nil {
			return "", err
		} else if change != nil && strings.Contains(diff.Squeeze(deltaOf(change, change.Own).added), commented) {
			return file.Path, nil
		}
	}
	return "", nil
}

// observeExtent notes how much went together with the commented lines, from 0 to 1.
// A rewrite of all that is around a comment says little of the comment.
func (t *Thread) observeExtent(s *history.ThreadChange) float64 {
	const fewLines, manyLines = 6.0, 120.0
	removed := 0
	for _, edit := range s.Own.Within(s.Range, 2*sameBlock) {
		removed += edit.Old.Len() - edit.Old.Intersect(s.Range).Len()
	}
	extent := min(max(math.Log(float64(removed)/fewLines)/math.Log(manyLines/fewLines), 0), 1)
	t.noteDegree(RewrittenAround, extent, text.Count(removed, "other line"))
	return extent
}

func (t *Thread) observeSurroundings(fate fate) (place, error) {
	s, at := t.seen, place{fate: fate, distance: math.MaxInt}
	var nearest diff.Edit
	for _, edit := range t.edits {
		distance, other := edit.Old.Distance(s.Range), t.answeredInstead(diff.Edits{edit})
		if other == nil && distance < at.distance {
			at.distance, nearest = distance, edit
		} else if other != nil && distance <= t.window {
			at.answersOther = true
			t.note(AnswersOther, other.thread.ID)
		}
	}
	switch {
	case at.distance <= t.window:
		return t.observeNearby(at)
	case s.Restored:
		t.note(NoChangeSeen, "only the hunk shows the reviewed code, and nothing below the comment")
	case !t.hasMoved():
		t.note(Unchanged, "")
	}
	if at.distance <= sameBlock {
		nearness := 1 - float64(at.distance-t.window)/sameBlock
		t.noteChange(ChangedFurther, nearness, "",
			text.Count(at.distance, "line")+" away", excerptOfEdit(s.Change, nearest))
	} else if len(s.Own) == 0 && !s.Restored && !t.hasMoved() {
		t.note(FileUnchanged, "")
	}
	return at, nil
}

func (t *Thread) observeNearby(at place) (_ place, err error) {
	at.changedNear = true
	// Where the fix is put off, a change beside the lines is not it, however promptly it came.
	if t.Exchange.Stance != prose.Deferred {
		at.answer, err = t.findAnswer(func(version *history.ThreadChange) bool {
			return len(t.substantial(version).Within(version.Range, at.distance)) > 0
		})
	}
	inserts := func(edit diff.Edit) bool { return edit.New.Len() > edit.Old.Len() }
	if at.distance <= 1 && slices.ContainsFunc(t.edits.Within(t.seen.Range, 1), inserts) {
		t.noteCommit(AddedBeside, at.commit, "")
	} else {
		t.noteCommit(ChangedNearby, at.commit, text.Count(at.distance, "line")+" away")
	}
	return at, err
}

// quotesItsLines reports whether the comment names something on the commented lines, and not the file.
func (t *Thread) quotesItsLines() bool {
	s := t.seen
	commented := s.Before.Slice(s.Range).String()
	namesNewFile := func(name string) bool { return words.Count(s.To.Path, name) > words.Count(s.From.Path, name) }
	isCommented := func(name string) bool { return words.Count(commented, name) > 0 }
	return slices.ContainsFunc(t.Request.Names, isCommented) && !slices.ContainsFunc(t.Request.Names, namesNewFile)
}
