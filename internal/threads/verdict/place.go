package verdict

import (
	"math"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/history"
	"dokimi/internal/prose/text"
	"dokimi/internal/prose/words"
)

// substantial returns the pull request's own edits, less the ones that alter no
// token, unless the comment asks for such a change.
func (q *observer) substantial(s *history.ThreadChange) diff.Edits {
	if q.wantsLayout(s) {
		return s.Own
	}
	return slices.DeleteFunc(slices.Clone(s.Own), func(edit diff.Edit) bool {
		return edit.Old.Distance(s.Range) <= sameBlock &&
			diff.SameButForSpace(s.Before.Slice(edit.Old).String(), s.After.Slice(edit.New).String())
	})
}

func (q *observer) wantsLayout(s *history.ThreadChange) bool {
	return q.request.Layout || q.request.Move || slices.ContainsFunc(q.request.Suggestions, func(suggested string) bool {
		return diff.SameButForSpace(suggested, s.Before.Slice(s.Range).String())
	})
}

// fate is what became of the commented lines themselves.
type fate int

const (
	untouched fate = iota
	relaidOut
	moved
	rewritten
)

func (q *observer) fate(s *history.ThreadChange, edits diff.Edits) fate {
	if s.Removed {
		// The removal is undone, or replaced, by lines added in its place.
		if slices.ContainsFunc(edits.Within(s.Range, 1), func(edit diff.Edit) bool { return edit.New.Len() > 0 }) {
			return rewritten
		}
		return untouched
	}
	commented, reach := diff.Squeeze(s.Before.Slice(s.Range).String()), 0
	if commented == "" { // a diff cannot tell which of two blank lines went
		reach = 1
	}
	if len(edits.Within(s.Range, reach)) == 0 {
		if len(s.Own.Within(s.Range, 0)) > 0 {
			return relaidOut
		}
		return untouched
	}
	switch {
	case q.wantsLayout(s) || diff.IsTrivial(commented):
	case keeps(s.After.Slice(s.Edits.CarryRange(s.Range)), s.Before.Slice(s.Range)):
		return relaidOut
	case isMoved(s):
		return moved
	}
	return rewritten
}

// isMoved reports whether the commented lines stand elsewhere, with nothing new
// around them.
func isMoved(s *history.ThreadChange) bool {
	at := slices.IndexFunc(s.Edits, func(edit diff.Edit) bool { return keeps(s.After.Slice(edit.New), s.Before.Slice(s.Range)) })
	if at < 0 {
		return false
	}
	old := map[string]bool{}
	for _, line := range s.Edits.Removed(s.Before) {
		old[diff.Squeeze(line)] = true
	}
	return !slices.ContainsFunc(s.After.Slice(s.Edits[at].New), func(line string) bool {
		return !diff.IsTrivial(line) && !old[diff.Squeeze(line)]
	})
}

// keeps reports whether text has the run of lines, white space aside.
func keeps(text, run diff.Text) bool {
	run = slices.DeleteFunc(slices.Clone(run), isBlank)
	for start := range text {
		matched := 0
		for _, line := range text[start:] {
			if matched == len(run) || !isBlank(line) && !diff.SameButForSpace(line, run[matched]) {
				break
			} else if !isBlank(line) {
				matched++
			}
		}
		if matched == len(run) {
			return true
		}
	}
	return false
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// observePlace notes how close the pull request's changes came to the thread.
func (q *observer) observePlace() error {
	switch s := q.seen; {
	case !s.To.Exists() && (len(s.Own) > 0 || s.Blind):
		q.note(kindFileDeleted, "")
		return nil
	case s.Blind:
		q.note(kindCommitMissing, "with no hunk either, the code cannot be compared")
		q.observeOutdated()
		return nil
	case s.From.Path != s.To.Path && (q.request.Rename || q.request.Move && len(q.near()) == 0):
		q.note(kindFileRenamed, s.To.Path)
		return nil
	}
	switch q.fate(q.seen, q.edits) {
	case rewritten:
		return q.observeRewrite()
	case moved:
		q.note(kindMovedOnly, "")
		return nil
	case relaidOut:
		q.note(kindWhitespaceOnly, "")
	case untouched:
		if len(q.seen.Edits.Within(q.seen.Range, 0)) > 0 {
			q.note(kindNotOwnChange, "")
		}
	}
	return q.observeSurroundings()
}

// observeOutdated takes GitHub's word, where there is no code to compare.
func (q *observer) observeOutdated() {
	if outdated := q.thread.Outdated; outdated != nil && *outdated {
		q.note(kindOutdated, "")
	} else if outdated != nil {
		q.note(kindNoChangeSeen, "GitHub does not show the thread as outdated")
	}
}

func (q *observer) observeRewrite() error {
	s := q.seen
	touching := q.edits.Within(s.Range, 0)
	if elsewhere, err := q.movedToOtherFile(touching); err != nil || elsewhere != "" {
		q.note(kindMovedOnly, "to "+elsewhere)
		return err
	}
	commit, err := q.firstCommit(func(version *history.ThreadChange) bool { return q.fate(version, q.substantial(version)) == rewritten })
	if err != nil {
		return err
	}
	q.noteCommit(kindLinesChanged, commit, "")
	if other := q.answeredInstead(touching); other != nil {
		q.note(kindAnswersOther, other.thread.ID)
	}
	if added := touching.Added(s.After); len(added) == 0 && q.request.Removal {
		q.note(kindRemovedAsAsked, "")
	} else if isTouchUp(s.Before.Slice(s.Range), added) {
		q.note(kindTouchedUp, "")
	}
	return q.observeTiming(commit)
}

// movedToOtherFile names the file that now has the removed lines as they were,
// unless that may have been the request.
func (q *observer) movedToOtherFile(touching diff.Edits) (string, error) {
	s := q.seen
	commented := s.Before.Slice(s.Range)
	if s.Restored || q.request.Move || q.request.Removal || len(touching.Added(s.After)) > 0 || diff.IsTrivial(commented.String()) {
		return "", nil
	}
	removed := touching.Removed(s.Before)
	words := words.Split(removed.String())
	files, err := q.pr.ChangedSince(s.From.Commit, q.pr.Final())
	for _, file := range files {
		if file.Path == s.To.Path {
			continue
		}
		if gained, err := q.gained(file, removed, words); gained {
			return file.Path, nil
		} else if err != nil && !history.IsUnreadable(err) {
			return "", err
		}
	}
	return "", err
}

// gained reports whether the pull request added a run of lines, which has those
// words, to a file after the thread's commit.
func (q *observer) gained(file history.File, run diff.Text, words []string) (bool, error) {
	if text, err := q.pr.Text(file); err != nil || !text.MayHold(words) {
		return false, err
	}
	change, err := q.pr.ChangeInto(q.seen.From.Commit, file)
	return err == nil && keeps(change.Own.Added(change.After), run), err
}

// isTouchUp reports whether some of the added lines are the old ones, edited a little.
func isTouchUp(old, added diff.Text) bool {
	const alike, maxTried = 0.7, 200
	tokens := words.Tokens(old.String())
	for i := range min(len(added), maxTried) {
		if words.Similarity(tokens, words.Tokens(added[i:min(i+len(old), len(added))].String())) > alike {
			return true
		}
	}
	return false
}

func (q *observer) observeSurroundings() error {
	s, distance := q.seen, math.MaxInt
	for _, edit := range q.near() {
		if other := q.answeredInstead(diff.Edits{edit}); other == nil {
			distance = min(distance, edit.Old.Distance(s.Range))
		} else if !q.has(kindAnswersOther) {
			q.note(kindAnswersOther, other.thread.ID)
		}
	}
	switch {
	case distance <= q.window:
		commit, err := q.firstCommit(func(version *history.ThreadChange) bool {
			return len(q.substantial(version).Within(version.Range, distance)) > 0
		})
		if err != nil {
			return err
		}
		inserts := func(edit diff.Edit) bool { return edit.New.Len() > edit.Old.Len() }
		if distance <= 1 && slices.ContainsFunc(q.edits.Within(s.Range, 1), inserts) {
			q.noteCommit(kindAddedBeside, commit, "")
		} else {
			q.noteCommit(kindChangedNearby, commit, text.Count(distance, "line")+" away")
		}
		return q.observeTiming(commit)
	case s.Restored:
		q.note(kindNoChangeSeen, "only the hunk shows the reviewed code, and nothing below the comment")
	default:
		q.note(kindUnchanged, "")
	}
	return nil
}

// answeredInstead returns another thread that the edits belong to: one that
// they are closer to or fit better, while nothing in them fits this one.
func (q *observer) answeredInstead(edits diff.Edits) *observer {
	if len(edits) == 0 || q.fit(edits) > 0 {
		return nil
	}
	place := edits[0].New
	for _, other := range q.others {
		if other == q || other.seen == nil || other.seen.To != q.seen.To {
			continue
		}
		// The other thread may be on another commit, so only the merged side compares.
		theirs := slices.DeleteFunc(other.edits.Within(other.seen.Range, shownAbove), func(edit diff.Edit) bool {
			return edit.New != place && edit.New.Distance(place) > 0
		})
		if len(theirs) == 0 {
			continue
		}
		onTheirs, onOurs := len(theirs.Within(other.seen.Range, 0)) > 0, len(edits.Within(q.seen.Range, 0)) > 0
		small := edits[0].Old.Len() <= max(other.seen.Range.Len(), 1) && len(edits) == 1
		if onTheirs && !onOurs || other.fit(theirs) > 0 && (!onOurs || onTheirs && small && other.seen.From == q.seen.From) {
			return other
		}
	}
	return nil
}
