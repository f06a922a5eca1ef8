package history

import (
	"cmp"
	"slices"

	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/record"
)

const (
	// firmSupport is the support at which a hunk's place needs no second look.
	firmSupport = 1.0
	// foreignSupport is the support that it takes to believe that a hunk is
	// in a file of another name.
	foreignSupport = 1.5
	// maxSearched is how many of a pull request's files are searched for a hunk.
	maxSearched = 60
)

func (p *PR) followByHunk(thread *record.Thread, to git.ID) (*ThreadChange, error) {
	followed, err := p.restoreThread(thread, to)
	if err != nil {
		return nil, err
	}
	followed.Own, err = p.ownInRestored(followed, diff.ParseHunk(string(thread.Hunk)))
	followed.Branch = followed.Own
	return followed, err
}

// AnchorByHunk finds a thread in a revision without the help of its own commit.
func (p *PR) AnchorByHunk(thread *record.Thread, commit git.ID) (*record.Anchor, error) {
	followed, err := p.restoreThread(thread, commit)
	if err != nil {
		return nil, err
	}
	place := followed.Edits.CarryRange(followed.Range)
	anchor := &record.Anchor{
		Method: record.ByHunk, File: followed.To.Path, Removed: followed.Removed,
		Line: followed.After.Clamp(max(place.Last(), place.Start)),
	}
	if followed.Range.Len() > 1 && place.Start < anchor.Line {
		anchor.StartLine = place.Start
	}
	return anchor, nil
}

// restoreThread restores a thread's hunk into a revision, and leaves open whose the edits are.
func (p *PR) restoreThread(thread *record.Thread, commit git.ID) (*ThreadChange, error) {
	file, nameErr := p.finalName(thread.Path, commit)
	text, err := p.Text(file)
	if err := cmp.Or(nameErr, err); err != nil {
		return nil, err
	}
	shown := diff.ParseHunk(string(thread.Hunk))
	if len(shown.Rows) == 0 {
		at := text.Clamp(int(cmp.Or(thread.CurrentLine, thread.Line)))
		change := &Change{To: file, Before: text, After: text}
		return &ThreadChange{Change: change, Range: diff.Span(at, at), Restored: true, Blind: true}, nil
	}
	restored := fragmentOf(shown).restore(text)
	if restored.Support < firmSupport {
		if other, otherText, err := p.Search(shown, commit); err != nil {
			return nil, err
		} else if other.Exists() {
			file, text, restored = other, otherText, fragmentOf(shown).restore(otherText)
		}
	}
	last := restored.Fragment.Last()
	lines := diff.Span(last, last)
	if shown.OnRemoved() {
		lines = diff.Span(last+1, last+1)
	} else if above := thread.LinesAbove(); above > 0 {
		lines.Start = max(last-above, 1)
	}
	change := &Change{From: File{Path: file.Path}, To: file, Before: restored.File, After: text}
	change.Edits = diff.Compare(change.Before, change.After)
	return &ThreadChange{Change: change, Range: lines, Removed: shown.OnRemoved(), Restored: true, Known: restored.Fragment}, nil
}

// finalName finds a path in a commit, or the name that the pull request gave it.
func (p *PR) finalName(path string, commit git.ID) (File, error) {
	file, err := p.File(commit, path)
	if err != nil || file.Exists() {
		return file, err
	}
	atFork, err := p.AtFork(file)
	if err != nil || !atFork.Exists() {
		return file, err
	}
	return p.Follow(atFork, commit)
}

// Search looks for a hunk in the files that the pull request has changed as of
// a commit. The result does not exist unless one clearly holds it.
func (p *PR) Search(shown diff.Hunk, commit git.ID) (best File, bestText *diff.File, err error) {
	files, err := p.ChangedFiles(commit)
	if err != nil || len(shown.Rows) == 0 {
		return File{}, nil, err
	}
	sought, most := fragmentOf(shown), 0.0
	for _, file := range files[:min(len(files), maxSearched)] {
		text, err := p.Text(file)
		if IsUnreadable(err) {
			continue
		} else if err != nil {
			return File{}, nil, err
		}
		if _, support := sought.exactEnd(text.Lines(), sought.end); support > most && support >= foreignSupport {
			best, bestText, most = file, text, support
		}
	}
	return best, bestText, nil
}

// ownInRestored drops the edits that the base branch must have made: those that
// replace lines which the hunk shows as context and the final base lacks, by
// lines which the final base has.
func (p *PR) ownInRestored(s *ThreadChange, shown diff.Hunk) (diff.Edits, error) {
	if len(s.Edits) == 0 {
		return nil, nil
	}
	patch, err := p.Patch(s.To)
	if err != nil || !patch.From.Exists() {
		return s.Edits, err
	}
	hasRow := func(mark byte, line string) bool {
		return slices.ContainsFunc(shown.Rows, func(row diff.Row) bool {
			return row.Mark == mark && sameAsRecorded(line, row.Text)
		})
	}
	removedByPR := patch.Edits.Removed(patch.Before)
	own := subtract(s.Change, s.Edits,
		func(_ int, text string) bool {
			return !hasRow(diff.Added, text) && !slices.Contains(removedByPR, text)
		},
		func(line int, text string) bool { return !patch.Edits.Adds(line) && !hasRow(diff.Removed, text) },
	)
	// Only the pull request can change a line that it added, however trivial.
	if shown.Rows[len(shown.Rows)-1].Mark == diff.Added && len(own.Within(s.Range, 0)) == 0 {
		own = append(own, s.Edits.Within(diff.Span(0, s.Range.Last()), 0)...)
		slices.SortFunc(own, func(a, b diff.Edit) int { return cmp.Or(a.Old.Start-b.Old.Start, a.Old.End-b.Old.End) })
	}
	return own, nil
}
