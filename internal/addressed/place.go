package addressed

import (
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/history"
	"dokimi/internal/lines"
)

// substantial returns the pull request's own edits, less the ones that alter no
// token, unless the comment asks for such a change.
func (q *inquiry) substantial(s *history.Sighting) lines.Edits {
	if q.wantsLayout(s) {
		return s.Own
	}
	return slices.DeleteFunc(slices.Clone(s.Own), func(edit lines.Edit) bool {
		return edit.Old.Distance(s.Range) <= sameBlock &&
			lines.Squeeze(s.Before.Slice(edit.Old).String()) == lines.Squeeze(s.After.Slice(edit.New).String())
	})
}

func (q *inquiry) wantsLayout(s *history.Sighting) bool {
	commented := lines.Squeeze(s.Before.Slice(s.Range).String())
	return q.request.Layout || q.request.Move ||
		slices.ContainsFunc(q.request.Suggestions, func(suggested string) bool { return lines.Squeeze(suggested) == commented })
}

// fate is what became of the commented lines themselves.
type fate int

const (
	untouched fate = iota
	relaidOut
	moved
	rewritten
)

func (q *inquiry) fate(s *history.Sighting, edits lines.Edits) fate {
	if s.Removed {
		// The removal is undone, or replaced, by lines added in its place.
		if slices.ContainsFunc(edits.Within(s.Range, 1), func(edit lines.Edit) bool { return edit.New.Len() > 0 }) {
			return rewritten
		}
		return untouched
	}
	touching := edits.Within(s.Range, 0)
	if len(touching) == 0 {
		if len(s.Own.Within(s.Range, 0)) > 0 {
			return relaidOut
		}
		return untouched
	}
	commented := lines.Squeeze(s.Before.Slice(s.Range).String())
	switch {
	case q.wantsLayout(s) || lines.IsTrivial(commented):
	case keeps(s.After.Slice(s.Edits.CarryRange(s.Range)), s.Before.Slice(s.Range)):
		return relaidOut
	case slices.ContainsFunc(s.Edits, func(edit lines.Edit) bool { return keeps(s.After.Slice(edit.New), s.Before.Slice(s.Range)) }):
		return moved
	}
	return rewritten
}

// keeps reports whether text has the run of lines, white space aside.
func keeps(text, run lines.Text) bool {
	squeezed := func(t lines.Text) string {
		var all strings.Builder
		for _, line := range t {
			if line = lines.Squeeze(line); line != "" {
				all.WriteString("\n" + line)
			}
		}
		return all.String() + "\n"
	}
	return strings.Contains(squeezed(text), squeezed(run))
}

// observePlace notes how close the pull request's changes came to the thread.
func (q *inquiry) observePlace() error {
	s := q.seen
	if s.Restored && q.thread.Outdated != nil {
		if *q.thread.Outdated {
			q.note(kindOutdated, "")
		} else {
			q.note(kindNotOutdated, "")
		}
	}
	switch {
	case s.Blind:
		q.note(kindCommitMissing, "with no hunk either, the code cannot be compared")
		return nil
	case !s.To.Exists() && len(s.Own) > 0:
		q.note(kindFileDeleted, "")
		return nil
	case q.request.Rename && s.From.Path != s.To.Path:
		q.note(kindFileRenamed, s.To.Path)
		return nil
	}
	switch q.fate(s, q.edits) {
	case rewritten:
		if other := q.answeredInstead(q.edits.Within(s.Range, 0)); other != nil {
			q.note(kindAnswersOther, other.thread.ID)
		}
		commit, err := q.firstCommit(func(step *history.Sighting) bool { return q.fate(step, q.substantial(step)) == rewritten })
		q.noteCommit(kindLinesChanged, commit, "")
		q.observeExtent()
		return err
	case relaidOut:
		q.note(kindWhitespaceOnly, "")
	case moved:
		q.note(kindMovedOnly, "")
		return nil
	case untouched:
		if len(s.Edits.Within(s.Range, 0)) > 0 {
			q.note(kindNotOwnChange, "the base branch or a bot changed the lines")
		}
	}
	return q.observeSurroundings()
}

func (q *inquiry) observeExtent() {
	touching := q.edits.Within(q.seen.Range, 0)
	size := len(touching.Removed(q.seen.Before))
	if size > q.seen.Range.Len()+15 {
		q.note("x_sweeping", "")
	}
	if len(touching.Added(q.seen.After)) == 0 {
		q.note("x_removed", "")
	}
	if q.seen.Restored {
		q.note("x_restored_changed", "")
	}
}

func (q *inquiry) observeSurroundings() error {
	s, distance := q.seen, -1
	var claimant *inquiry
	for _, edit := range q.edits {
		d := edit.Old.Distance(s.Range)
		if d > sameBlock && distance >= 0 {
			continue
		}
		if other := q.answeredInstead(lines.Edits{edit}); other != nil {
			if d <= q.window {
				claimant = other
			}
		} else if distance < 0 || d < distance {
			distance = d
		}
	}
	if claimant != nil {
		q.note(kindAnswersOther, claimant.thread.ID)
	}
	away := fmt.Sprintf("%d lines away", distance)
	switch {
	case distance >= 0 && distance <= 1:
		q.note(kindChangedBeside, "")
	case distance >= 0 && distance <= q.window:
		q.note(kindChangedNearby, away)
	case s.Restored:
		return q.observeHunkSize()
	case distance >= 0 && distance <= sameBlock:
		q.note(kindChangedInBlock, away)
	case distance >= 0:
		q.note(kindChangedInFile, away)
	default:
		q.note(kindUnchanged, "")
	}
	return nil
}

// answeredInstead returns another thread that the edits belong to: one that
// they are closer to or fit better, while nothing in them fits this one.
func (q *inquiry) answeredInstead(edits lines.Edits) *inquiry {
	if len(edits) == 0 || q.fit(edits) > 0 {
		return nil
	}
	place := edits[0].New
	for _, other := range q.others {
		if other == q || other.seen == nil || other.seen.To != q.seen.To {
			continue
		}
		// The other thread may be on another commit, so only the merged side compares.
		theirs := slices.DeleteFunc(other.edits.Within(other.seen.Range, shownAbove), func(edit lines.Edit) bool {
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

// observeHunkSize looks below the commented line, which a hunk does not show.
// Its header tells how much the hunk grew the file, and the merged diff tells
// whether that still holds.
func (q *inquiry) observeHunkSize() error {
	s, hunk := q.seen, lines.ParseCommentHunk(string(q.thread.Hunk))
	base, err := q.pr.AtFork(s.To)
	if err != nil || base.Commit == "" {
		return err
	}
	patch, err := q.pr.Diff(base, s.To)
	if err != nil {
		return err
	}
	line, _ := s.Edits.Carry(s.Range.Last())
	merged := patch.HunkAt(line)
	if len(merged) == 0 {
		q.note("x_no_hunk", "")
		return nil
	}
	growth := len(merged.Added(s.After))
	for _, edit := range merged {
		growth -= edit.Old.Len()
	}
	switch grew := growth - (hunk.New.Len() - hunk.Old.Len()); {
	case grew == 0:
		q.note(kindHunkSame, "")
	case hunk.New.Len() < 60:
		q.note(kindHunkResized, fmt.Sprintf("by %+d lines", grew))
	default:
		q.note("x_big_resized", fmt.Sprintf("by %+d lines", grew))
	}
	return nil
}
