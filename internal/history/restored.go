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
	followed.Own, err = p.ownInRestored(followed)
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
	shown := diff.ParseHunk(string(thread.Hunk))
	file, err := p.finalName(thread.Path, commit)
	if err != nil {
		return nil, err
	}
	if len(shown.Rows) == 0 {
		text, err := p.Text(file)
		if err != nil {
			return nil, err
		}
		at := text.Clamp(int(cmp.Or(thread.CurrentLine, thread.Line)))
		return &ThreadChange{
			Change: &Change{To: file, Before: text, After: text}, Range: diff.Span(at, at), Restored: true, Blind: true,
		}, nil
	}
	followed, err := p.restore(shown, file)
	if err != nil {
		return nil, err
	}
	if followed.support < firmSupport {
		elsewhere, err := p.Search(shown, commit)
		if err != nil {
			return nil, err
		}
		if elsewhere != nil {
			followed = elsewhere
		}
	}
	if above := thread.LinesAbove(); above > 0 && !followed.Removed {
		followed.Range.Start = max(followed.Range.Start-above, 1)
	}
	followed.Edits = diff.Compare(followed.Before, followed.After)
	return followed, nil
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

func (p *PR) restore(shown diff.Hunk, file File) (*ThreadChange, error) {
	text, err := p.Text(file)
	if err != nil {
		return nil, err
	}
	restored := restoreHunk(shown, text)
	line := restored.Fragment.Last()
	if shown.OnRemoved() {
		line++
	}
	return &ThreadChange{
		Change: &Change{From: File{Path: file.Path}, To: file, Before: restored.File, After: text},
		Range:  diff.Span(line, line), Removed: shown.OnRemoved(), Restored: true,
		Known: restored.Fragment, hunk: shown, support: restored.Support,
	}, nil
}

// Search looks for a hunk in the files that the pull request has changed as of
// a commit. It returns nil unless one clearly holds it.
func (p *PR) Search(shown diff.Hunk, commit git.ID) (*ThreadChange, error) {
	files, err := p.ChangedFiles(commit)
	if err != nil || len(shown.Rows) == 0 {
		return nil, err
	}
	var best File
	support := 0.0
	for _, file := range files[:min(len(files), maxSearched)] {
		text, err := p.Text(file)
		if IsUnreadable(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		if found := supportOf(shown, text); found > support {
			best, support = file, found
		}
	}
	if support < foreignSupport {
		return nil, nil
	}
	return p.restore(shown, best)
}

// ownInRestored drops the edits that the base branch must have made: those that
// replace lines which the hunk shows as context and the final base lacks, by
// lines which the final base has.
func (p *PR) ownInRestored(s *ThreadChange) (diff.Edits, error) {
	if len(s.Edits) == 0 {
		return nil, nil
	}
	base, err := p.AtFork(s.To)
	if err != nil || !base.Exists() {
		return s.Edits, err
	}
	baseText, err := p.Text(base)
	if err != nil {
		return nil, err
	}
	patch, err := p.Diff(base, s.To)
	if err != nil {
		return nil, err
	}
	hasRow := func(mark byte, line string) bool {
		return slices.ContainsFunc(s.hunk.Rows, func(row diff.Row) bool {
			return row.Mark == mark && sameAsRecorded(line, row.Text)
		})
	}
	removedByPR := patch.Removed(baseText)
	own := subtract(s.Change, s.Edits,
		func(_ int, text string) bool {
			return !hasRow(diff.Added, text) && !slices.Contains(removedByPR, text)
		},
		func(line int, text string) bool { return !patch.Adds(line) && !hasRow(diff.Removed, text) },
	)
	// Only the pull request can change a line that it added, however trivial.
	if s.hunk.Rows[len(s.hunk.Rows)-1].Mark == diff.Added && len(own.Within(s.Range, 0)) == 0 {
		own = append(own, s.Edits.Within(diff.Span(0, s.Range.Last()), 0)...)
		slices.SortFunc(own, func(a, b diff.Edit) int { return cmp.Or(a.Old.Start-b.Old.Start, a.Old.End-b.Old.End) })
	}
	return own, nil
}
