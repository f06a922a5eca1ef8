package evidence

import (
	"cmp"

	"dokimi/internal/diff"
	"dokimi/internal/history"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// Excerpt is the code around the thread as reviewed, and as merged where it went.
func (t *Thread) Excerpt() (*record.Excerpt, error) {
	if t.seen == nil {
		return nil, nil
	}
	excerpt := ExcerptOf(t.inPlace)
	moved, err := t.movedOn()
	excerpt.After = ExcerptOf(cmp.Or(moved, t.seen)).After
	return excerpt, readable(err)
}

// movedOn returns where lines went that were fixed and then moved, or nil. They are known by their fixed form.
func (t *Thread) movedOn() (*history.ThreadChange, error) {
	first := t.answer.lines
	if t.hasMoved() || first == nil || !first.To.Exists() || first.To.Blob == t.seen.To.Blob {
		return nil, nil
	}
	fixed := first.Edits.CarryRange(first.Range)
	inPlace := t.seen.After.Slice(t.seen.Edits.CarryRange(t.seen.Range).Grow(t.window))
	if keeps(inPlace, first.After.Slice(fixed)) {
		return nil, nil
	}
	onward, err := t.pr.Change(first.To, t.pr.Final())
	if err != nil {
		return nil, err
	}
	return t.pr.Relocate(onward, fixed)
}

// ExcerptOf is the code around some lines before and after a change.
func ExcerptOf(s *history.ThreadChange) *record.Excerpt {
	const margin, maxLines, maxBytes = 5, 40, 4000
	snippet := func(file string, content *diff.File, r diff.Range) record.Snippet {
		r.Start = max(r.Start, r.End-maxLines)
		return record.Snippet{File: file, Line: r.Start, Text: text.Cut(content.Slice(r).String(), maxBytes)}
	}
	before := s.Range.Grow(margin).Intersect(s.Before.All())
	after := s.Edits.CarryRange(before)
	if after.Len() > maxLines {
		place, _ := s.Edits.Carry(s.Range.Last())
		after = after.Intersect(diff.Span(0, place).Grow(maxLines/2 - 1))
	}
	if s.Restored { // only the hunk's own lines are known
		before = before.Intersect(s.Known)
	}
	return &record.Excerpt{
		Before: snippet(s.From.Path, s.Before, before), After: snippet(s.To.Path, s.After, after), Partial: s.Restored,
	}
}

// excerptOfEdit is the start of each side of an edit.
func excerptOfEdit(change *history.Change, edit diff.Edit) *record.Excerpt {
	const maxLines, maxBytes = 12, 1000
	snippet := func(file string, content *diff.File, r diff.Range) record.Snippet {
		r.End = min(r.End, r.Start+maxLines)
		return record.Snippet{File: file, Line: r.Start, Text: text.Cut(content.Slice(r).String(), maxBytes)}
	}
	return &record.Excerpt{
		Before: snippet(change.From.Path, change.Before, edit.Old),
		After:  snippet(change.To.Path, change.After, edit.New),
	}
}
