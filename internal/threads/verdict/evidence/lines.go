package evidence

import (
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/history"
	"dokimi/internal/prose/words"
)

// This file says what became of the commented lines themselves.

// substantial returns the pull request's own edits in the thread's block, less those that
// only change the layout or something aside from the point, unless the comment asks for that.
func (t *Thread) substantial(s *history.ThreadChange) diff.Edits {
	edits := s.Own.Within(s.Range, max(sameBlock, t.window))
	if t.wantsLayout(s) || len(edits) == 0 {
		return edits
	}
	edits = slices.DeleteFunc(slices.Clone(edits), func(edit diff.Edit) bool { return isLayout(s, edit) })
	if isAside := t.asideTest(s); isAside != nil {
		return slices.DeleteFunc(edits, isAside)
	}
	return edits
}

func isLayout(s *history.ThreadChange, edit diff.Edit) bool {
	return diff.SameButForSpace(s.Before.Slice(edit.Old).String(), s.After.Slice(edit.New).String())
}

func (t *Thread) wantsLayout(s *history.ThreadChange) bool {
	return t.Request.Layout || t.Request.Move || slices.ContainsFunc(t.Request.Suggestions, func(suggested string) bool {
		return diff.SameButForSpace(suggested, s.Before.Slice(s.Range).String())
	})
}

// fate is what became of the commented lines themselves.
type fate int

const (
	untouched fate = iota
	relaidOut
	changedAside
	// They moved within their file, or away to another, and are otherwise the same.
	moved
	movedAway
	// From here on, something was done to them or their file that may be the answer.
	rewritten
	deleted
	renamed
)

func (f fate) isChange() bool { return f >= rewritten }

func (t *Thread) fate(s *history.ThreadChange, edits diff.Edits) fate {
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
		touching := s.Own.Within(s.Range, 0)
		if slices.ContainsFunc(touching, func(edit diff.Edit) bool { return !isLayout(s, edit) }) {
			return changedAside
		}
		if len(touching) > 0 {
			return relaidOut
		}
		return untouched
	}
	if t.wantsLayout(s) || diff.IsTrivial(commented) {
		return rewritten
	}
	if keeps(s.After.Slice(s.Edits.CarryRange(s.Range)), s.Before.Slice(s.Range)) {
		return relaidOut
	}
	return rewritten
}

// keeps reports whether text has the run of lines, white space aside.
func keeps(text, run diff.Text) bool {
	squeezed := func(lines diff.Text) string {
		joined := []string{""}
		for _, line := range lines {
			if !isBlank(line) {
				joined = append(joined, diff.Squeeze(line))
			}
		}
		return strings.Join(joined, "\n") + "\n"
	}
	return strings.Contains(squeezed(text), squeezed(run))
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// likenessOf says how much the likest run of the added lines has of the old ones, from 0 to 1.
func likenessOf(old, added diff.Text) float64 {
	const maxTried = 200
	tokens, best := words.Tokens(old.String()), 0.0
	for i := range min(len(added), maxTried) {
		best = max(best, words.Similarity(tokens, words.Tokens(added[i:min(i+len(old), len(added))].String())))
	}
	return best
}
