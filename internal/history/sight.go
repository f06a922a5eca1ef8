package history

import (
	"cmp"
	"slices"

	"dokimi/internal/git"
	"dokimi/internal/lines"
	"dokimi/internal/marker"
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

// Sighting is a thread's lines and what became of them by a later revision.
type Sighting struct {
	*Change
	// Range is the commented lines of Before.
	Range lines.Range
	// Removed says that the comment is about lines removed just above Range.
	Removed bool
	// Restored says that the thread's commit is gone, and that Before is made
	// from the thread's hunk: it knows nothing of the lines below the comment.
	Restored bool
	// Blind says that there is no hunk either, so that no edit can be seen.
	Blind bool

	// hunk and support are of a restored sighting.
	hunk    lines.Hunk
	support float64
}

// Trace follows an anchored thread to a later revision. It returns nil for a
// thread that has no anchor.
func (p *PR) Trace(thread *record.Thread, to git.ID) (*Sighting, error) {
	anchor, commit := thread.Anchor, p.Present(thread.Commit)
	switch {
	case anchor == nil:
		return nil, nil
	case anchor.Method != record.ByCommit || commit == "":
		return p.traceByHunk(thread, to)
	}
	file, err := p.File(commit, anchor.File)
	if err != nil {
		return nil, err
	}
	change, err := p.Change(file, to)
	return &Sighting{Change: change, Range: lines.Span(anchor.StartLine, anchor.Line), Removed: anchor.Removed}, err
}

func (p *PR) traceByHunk(thread *record.Thread, to git.ID) (*Sighting, error) {
	sighting, err := p.sight(thread, to)
	if err != nil {
		return nil, err
	}
	sighting.Own, err = p.ownInRestored(sighting)
	sighting.Branch = sighting.Own
	return sighting, err
}

// AnchorByHunk finds a thread in a revision without the help of its own commit.
func (p *PR) AnchorByHunk(thread *record.Thread, commit git.ID) (*record.Anchor, error) {
	sighting, err := p.sight(thread, commit)
	if err != nil {
		return nil, err
	}
	place := sighting.Edits.CarryRange(sighting.Range)
	anchor := &record.Anchor{
		Method: record.ByHunk, File: sighting.To.Path, Removed: sighting.Removed,
		Line: sighting.After.Clamp(max(place.Last(), place.Start)),
	}
	if sighting.Range.Len() > 1 && place.Start < anchor.Line {
		anchor.StartLine = place.Start
	}
	return anchor, nil
}

// sight restores a thread's hunk into a revision, and leaves open whose the edits are.
func (p *PR) sight(thread *record.Thread, commit git.ID) (*Sighting, error) {
	recorded := marker.Unpinned(thread.Mined)
	hunk := lines.ParseCommentHunk(string(recorded.Hunk))
	file, err := p.finalName(recorded.Path, commit)
	if err != nil {
		return nil, err
	}
	if len(hunk.Rows) == 0 {
		text, err := p.Text(file)
		if err != nil {
			return nil, err
		}
		at := text.Clamp(int(cmp.Or(recorded.CurrentLine, recorded.Line)))
		return &Sighting{Change: &Change{To: file, Before: text, After: text}, Range: lines.Span(at, at), Restored: true, Blind: true}, nil
	}
	sighting, err := p.restore(hunk, file)
	if err != nil {
		return nil, err
	}
	if sighting.support < firmSupport {
		elsewhere, err := p.Search(hunk, commit)
		if err != nil {
			return nil, err
		}
		if elsewhere != nil {
			sighting = elsewhere
		}
	}
	if above := recorded.LinesAbove(); above > 0 && !sighting.Removed {
		sighting.Range.Start = max(sighting.Range.Start-above, 1)
	}
	sighting.Edits = lines.Diff(sighting.Before, sighting.After)
	return sighting, nil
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

func (p *PR) restore(hunk lines.Hunk, file File) (*Sighting, error) {
	text, err := p.Text(file)
	if err != nil {
		return nil, err
	}
	restored := hunk.Restore(text)
	line := restored.Fragment.Last()
	if hunk.OnRemoved() {
		line++
	}
	return &Sighting{
		Change: &Change{From: File{Path: file.Path}, To: file, Before: restored.File, After: text},
		Range:  lines.Span(line, line), Removed: hunk.OnRemoved(), Restored: true, hunk: hunk, support: restored.Support,
	}, nil
}

// Search looks for a hunk in the files that the pull request has changed as of
// a commit. It returns nil unless one clearly holds it.
func (p *PR) Search(hunk lines.Hunk, commit git.ID) (*Sighting, error) {
	files, err := p.ChangedFiles(commit)
	if err != nil || len(hunk.Rows) == 0 {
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
		if found := hunk.Support(text); found > support {
			best, support = file, found
		}
	}
	if support < foreignSupport {
		return nil, nil
	}
	return p.restore(hunk, best)
}

// ChangedFiles lists the files that a commit has added or changed since its fork.
func (p *PR) ChangedFiles(commit git.ID) ([]File, error) {
	fork, err := p.Fork(commit)
	if err != nil || fork == "" {
		return nil, err
	}
	changes, err := p.Repo.Changes(fork, commit)
	var files []File
	for _, change := range changes {
		if change.New.IsBlob() {
			files = append(files, File{commit, change.Path, change.New.ID})
		}
	}
	return files, err
}

// ownInRestored drops the edits that the base branch must have made: those that
// replace lines which the hunk shows as context and the final base lacks, by
// lines which the final base has.
func (p *PR) ownInRestored(s *Sighting) (lines.Edits, error) {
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
		return slices.ContainsFunc(s.hunk.Rows, func(row lines.Row) bool { return row.Mark == mark && lines.SameAsRecorded(line, row.Text) })
	}
	removedByPR := patch.Removed(baseText)
	own := subtract(s.Change, s.Edits,
		func(_ int, text string) bool {
			return !hasRow(lines.Added, text) && !slices.Contains(removedByPR, text)
		},
		func(line int, text string) bool { return !adds(patch, line) && !hasRow(lines.Removed, text) },
	)
	// Only the pull request can change a line that it added, however trivial.
	if s.hunk.Rows[len(s.hunk.Rows)-1].Mark == lines.Added && len(own.Within(s.Range, 0)) == 0 {
		own = append(own, s.Edits.Within(lines.Span(0, s.Range.Last()), 0)...)
		slices.SortFunc(own, func(a, b lines.Edit) int { return a.Old.Start - b.Old.Start })
	}
	return own, nil
}
