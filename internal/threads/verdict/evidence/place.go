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
	fate   fate
	answer version
	// movedTo says where the lines went, if they only moved.
	movedTo string
	// distance is that of the nearest change which is no other thread's, where the lines themselves stayed.
	distance                 int
	changedNear, addedBeside bool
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
		return t.observeSurroundings(t.move(s.To.Path, t.newPlace()))
	}
	return t.observeSurroundings(place{fate: fate})
}

func (t *Thread) newPlace() string { return fmt.Sprintf("to %s:%d", t.seen.To.Path, t.mergedLine()) }

// move tells a move within the file, which is often what a comment implies, from one to another file.
func (t *Thread) move(file, detail string) place {
	at := place{fate: movedAway, movedTo: detail, distance: math.MaxInt}
	if file == t.inPlace.To.Path {
		at.fate = moved
	}
	return at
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
		t.note(LinesChanged, "the file was renamed as asked, to "+t.seen.To.Path)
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
		return t.move(file, "to "+file), err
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

func (t *Thread) observeRewrite() (place, error) {
	const nearlySame = 0.8
	s := t.seen
	added := t.edits.Within(s.Range, 0).Added(s.After)
	if likenessOf(s.Before.Slice(s.Range), added) < nearlySame {
		if file, err := t.movedTo(); file != "" || err != nil {
			return t.move(file, "to "+file), err
		}
	}
	found, err := t.findAnswer(t.isRewritten)
	t.noteCommit(LinesChanged, found.commit, "")
	if t.hasMoved() {
		t.note(MovedAndChanged, t.newPlace())
	}
	if len(added) == 0 && t.Request.Removal {
		t.note(RemovedAsAsked, "")
	}
	return place{fate: rewritten, answer: found, rewrittenAround: t.observeExtent(cmp.Or(found.lines, s))}, err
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
	files = slices.DeleteFunc(slices.Clone(files[:min(len(files), maxOtherFiles)]), func(file history.File) bool {
		return file.Path == s.To.Path || path.Ext(file.Path) != path.Ext(s.From.Path)
	})
	longest := slices.MaxFunc(lines, func(a, b string) int { return len(a) - len(b) })
	changes, err := t.pr.Gaining(s.From.Commit, files, []string{longest})
	for _, change := range changes {
		if strings.Contains(diff.Squeeze(deltaOf(change, change.Own).added), commented) {
			return change.To.Path, nil
		}
	}
	return "", err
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

// observeSurroundings looks around lines that stayed as they were.
func (t *Thread) observeSurroundings(at place) (place, error) {
	at.distance = math.MaxInt
	for _, edit := range t.edits {
		if distance := edit.Old.Distance(t.seen.Range); distance < at.distance && !t.isAnothers(edit) {
			at.distance = distance
		}
	}
	switch {
	case at.distance <= t.window:
		return t.observeNearby(at)
	case t.hasMoved():
	case t.seen.Restored:
		t.note(Unchanged, "only the hunk shows the reviewed code, and nothing below the comment")
	case at.fate == relaidOut:
		t.note(Unchanged, "only their layout changed")
	case at.fate == untouched && len(t.seen.Edits.Within(t.seen.Range, 0)) > 0:
		t.note(Unchanged, "only the base branch or a formatter changed them")
	default:
		t.note(Unchanged, "")
	}
	return at, nil
}

func (t *Thread) observeNearby(at place) (_ place, err error) {
	inserts := func(edit diff.Edit) bool { return edit.New.Len() > edit.Old.Len() }
	at.changedNear = true
	at.addedBeside = at.distance <= 1 && slices.ContainsFunc(t.edits.Within(t.seen.Range, 1), inserts)
	// Where the fix is put off, a change beside the lines is not it, however promptly it came.
	if t.Exchange.Stance != prose.Deferred {
		at.answer, err = t.findAnswer(func(version *history.ThreadChange) bool {
			return len(t.substantial(version).Within(version.Range, at.distance)) > 0
		})
	}
	t.noteCommit(ChangedNearby, at.answer.commit, text.Count(at.distance, "line")+" away")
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
