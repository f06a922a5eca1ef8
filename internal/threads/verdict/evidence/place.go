package evidence

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"dokimi/internal/diff"
	"dokimi/internal/history"
	"dokimi/internal/prose/text"
	"dokimi/internal/prose/words"
)

// observePlace notes how close the pull request's changes came to the thread.
func (t *Thread) observePlace() error {
	s := t.seen
	switch {
	case !s.To.Exists() && (len(s.Own) > 0 || s.Blind):
		return t.observeDeletion()
	case s.Blind:
		t.note(CommitMissing, "with no hunk either, the code cannot be compared")
		t.observeOutdated()
		return nil
	case t.asksForThisMove():
		return t.observeAskedMove()
	}
	switch t.fate(s, t.edits) {
	case rewritten:
		return t.observeRewrite()
	case relaidOut:
		if !t.hasMoved() {
			t.note(WhitespaceOnly, "")
		}
	case untouched:
		if len(s.Edits.Within(s.Range, 0)) > 0 {
			t.note(NotOwnChange, "")
		}
	}
	if t.hasMoved() {
		t.note(MovedOnly, t.newPlace())
	}
	return t.observeSurroundings()
}

func (t *Thread) newPlace() string { return fmt.Sprintf("to %s:%d", t.seen.To.Path, t.mergedLine()) }

// asksForThisMove reports whether the lines, or their file, went elsewhere as the comment asks.
func (t *Thread) asksForThisMove() bool {
	if t.hasMoved() {
		return t.Request.Move || t.Request.Removal && t.seen.Range.Len() == t.seen.Known.Len()
	}
	renamed := t.seen.From.Path != t.seen.To.Path
	return renamed && (t.Request.RenameFile && !t.quotesItsLines() || t.Request.Move && len(t.near()) == 0)
}

func (t *Thread) observeAskedMove() error {
	if !t.hasMoved() {
		t.note(FileRenamed, t.seen.To.Path)
		return nil
	}
	err := t.findFix(func(version *history.ThreadChange) bool { return len(version.Own.Within(version.Range, 0)) > 0 })
	t.noteCommit(LinesChanged, t.fix, "moved as asked, "+t.newPlace())
	return err
}

// observeDeletion tells a file that went in answer from one that was dropped later on.
func (t *Thread) observeDeletion() error {
	t.note(FileDeleted, "")
	t.swept = 1
	if t.Request.Removal {
		t.note(RemovedAsAsked, "")
	}
	err := t.findFix(func(version *history.ThreadChange) bool { return t.fate(version, t.substantial(version)) == rewritten })
	if t.atFix != nil && t.atFix.To.Exists() {
		t.noteCommit(LinesChanged, t.fix, "before the file was deleted")
		t.observeExtent(t.atFix)
	}
	return err
}

// observeOutdated takes GitHub's word, where there is no code to compare.
func (t *Thread) observeOutdated() {
	if outdated := t.thread.Outdated; outdated != nil && *outdated {
		t.note(Outdated, "")
	} else if outdated != nil {
		t.note(NoChangeSeen, "GitHub does not show the thread as outdated")
	}
}

func (t *Thread) observeRewrite() error {
	s := t.seen
	err := t.findFix(func(version *history.ThreadChange) bool { return t.fate(version, t.substantial(version)) == rewritten })
	if err != nil {
		return err
	}
	t.noteCommit(LinesChanged, t.fix, "")
	if t.hasMoved() {
		t.note(MovedAndChanged, t.newPlace())
	}
	touching := t.edits.Within(s.Range, 0)
	if other := t.answeredInstead(touching); other != nil {
		t.note(AnswersOther, other.thread.ID)
	}
	if added := touching.Added(s.After); len(added) == 0 && t.Request.Removal {
		t.note(RemovedAsAsked, "")
	} else if isTouchUp(s.Before.Slice(s.Range), added) {
		t.note(TouchedUp, "")
	}
	changed := 0
	for _, edit := range touching {
		changed += max(edit.Old.Intersect(s.Range).Len(), 1)
	}
	t.noteDegree(LinesKept, 1-float64(changed)/float64(s.Range.Len()), "")
	t.observeExtent(cmp.Or(t.atFix, s))
	return nil
}

// observeExtent notes how much went together with the commented lines. A rewrite
// of all that is around a comment says little of the comment.
func (t *Thread) observeExtent(s *history.ThreadChange) {
	const fewLines, manyLines = 6.0, 120.0
	removed := 0
	for _, edit := range s.Own.Within(s.Range, 2*sameBlock) {
		removed += edit.Old.Len() - edit.Old.Intersect(s.Range).Len()
	}
	t.swept = min(max(math.Log(float64(removed)/fewLines)/math.Log(manyLines/fewLines), 0), 1)
	t.noteDegree(RewrittenAround, t.swept, text.Count(removed, "other line"))
}

func (t *Thread) observeSurroundings() error {
	s, distance := t.seen, math.MaxInt
	for _, edit := range t.edits {
		if other := t.answeredInstead(diff.Edits{edit}); other == nil {
			distance = min(distance, edit.Old.Distance(s.Range))
		} else if edit.Old.Distance(s.Range) <= t.window {
			t.note(AnswersOther, other.thread.ID)
		}
	}
	switch {
	case distance <= t.window:
		return t.observeNearby(distance)
	case s.Restored:
		t.note(NoChangeSeen, "only the hunk shows the reviewed code, and nothing below the comment")
	case !t.hasMoved():
		t.note(Unchanged, "")
	}
	if distance <= sameBlock {
		t.noteDegree(ChangedFurther, 1-float64(distance-t.window)/sameBlock, text.Count(distance, "line")+" away")
	} else if len(s.Own) == 0 && !s.Restored && !t.hasMoved() {
		t.note(FileUnchanged, "")
	}
	return nil
}

func (t *Thread) observeNearby(distance int) error {
	err := t.findFix(func(version *history.ThreadChange) bool {
		return len(t.substantial(version).Within(version.Range, distance)) > 0
	})
	inserts := func(edit diff.Edit) bool { return edit.New.Len() > edit.Old.Len() }
	if distance <= 1 && slices.ContainsFunc(t.edits.Within(t.seen.Range, 1), inserts) {
		t.noteCommit(AddedBeside, t.fix, "")
	} else {
		t.noteCommit(ChangedNearby, t.fix, text.Count(distance, "line")+" away")
	}
	return err
}

// quotesItsLines reports whether the comment names something on the commented lines, and not the file.
func (t *Thread) quotesItsLines() bool {
	s := t.seen
	commented := s.Before.Slice(s.Range).String()
	namesNewFile := func(name string) bool { return words.Count(s.To.Path, name) > words.Count(s.From.Path, name) }
	isCommented := func(name string) bool { return words.Count(commented, name) > 0 }
	return slices.ContainsFunc(t.Request.Names, isCommented) && !slices.ContainsFunc(t.Request.Names, namesNewFile)
}
