package history

import (
	"path"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/prose/words"
)

const (
	// A passage is some lines with those around them, by which it is known elsewhere.
	passageAbove, passageBelow = 12, 4
	// movedSupport is the support that it takes to believe that a passage has moved.
	movedSupport = 0.95
	// maxDestinations is how many files are searched for a passage.
	maxDestinations = 30
)

// Relocate finds lines that left their place between two revisions, in what the
// later one added: further off in the file, or in another. The result sets the
// lines as they were against what they have become there. It is nil if they
// are still at their place, or are found nowhere.
func (p *PR) Relocate(change *Change, lines diff.Range) (*ThreadChange, error) {
	passage, gone := passageAround(change, lines)
	if len(gone.Rows) == 0 {
		return nil, nil
	}
	home, err := p.destination(change, gone, change.Edits.CarryRange(lines))
	if home == nil {
		return nil, err
	}
	restored := restoreHunk(asHunk(change.Before.Slice(passage), home.line), home.change.After)
	shift := restored.Fragment.End - passage.End
	moved := &Change{From: change.From, To: home.change.To, Before: restored.File, After: home.change.After}
	moved.Edits = diff.Compare(moved.Before, moved.After)
	moved.Branch, moved.Own = moved.Edits, moved.Edits
	span := diff.Range{Start: lines.Start + shift, End: lines.End + shift}.Intersect(restored.Fragment)
	if span.Len() == 0 || restored.Fragment.Distance(diff.Span(0, home.line)) > passageAbove {
		return nil, nil
	}
	return &ThreadChange{Change: moved, Range: span, Known: restored.Fragment}, nil
}

// passageAround returns the lines around some that went with them, as a range and
// as a hunk. The hunk is empty if the lines, or a likeness of them, have stayed.
func passageAround(change *Change, lines diff.Range) (diff.Range, diff.Hunk) {
	const longest = 25
	touching := change.Edits.Within(lines, 0)
	if len(touching) == 0 {
		return diff.Range{}, diff.Hunk{}
	}
	// A diff leaves the blank lines and braces of a moved passage behind.
	near := change.Edits.Within(lines, 2)
	passage := diff.Range{Start: near[0].Old.Start, End: near[len(near)-1].Old.End}
	passage = passage.Intersect(diff.Range{
		Start: min(lines.Start, lines.End-passageAbove), End: lines.End + passageBelow,
	})
	passage = diff.Range{
		Start: max(min(passage.Start, lines.Start), lines.End-longest), End: max(passage.End, lines.End),
	}
	old := change.Before.Slice(passage)
	inPlace := change.After.Slice(change.Edits.CarryRange(passage))
	if len(inPlace) < 4*longest && words.Similarity(words.Split(old.String()), words.Split(inPlace.String())) >= 0.5 {
		return diff.Range{}, diff.Hunk{}
	}
	return passage, asHunk(old, passage.Last())
}

// asHunk returns lines as a hunk that is expected to end at a line.
func asHunk(lines diff.Text, last int) diff.Hunk {
	h := diff.Hunk{New: diff.Range{Start: last + 1 - len(lines), End: last + 1}}
	for _, line := range lines {
		h.Rows = append(h.Rows, diff.Row{Mark: diff.Context, Text: diff.TrimEnding(line)})
	}
	return h
}

// home is the line of a file at which a moved passage ends.
type home struct {
	change  *Change
	line    int
	support float64
}

func (p *PR) destination(from *Change, passage diff.Hunk, oldPlace diff.Range) (*home, error) {
	best := &home{support: movedSupport}
	consider := func(change *Change) {
		// Only new lines count, so that a look-alike which was there before is passed over.
		for _, edit := range change.Branch {
			isInPlace := change == from && edit.New.Distance(oldPlace) <= 1
			if isInPlace && edit.New.Len() < 4*len(passage.Rows) {
				continue
			}
			if end, support := placeHunk(passage, change.After.Slice(edit.New)); support > best.support {
				best = &home{change, edit.New.Start - 1 + end, support}
			}
		}
	}
	consider(from)
	files, err := p.ChangedSince(from.From.Commit, from.To.Commit)
	if err != nil {
		return nil, err
	}
	for _, file := range nearestFirst(files, from.From.Path, maxDestinations) {
		if file.Path == from.To.Path {
			continue
		}
		added, err := p.AddedSince(from.From.Commit, file)
		if err != nil && !IsUnreadable(err) {
			return nil, err
		} else if !mayBeIn(passage, added) {
			continue
		}
		change, err := p.ChangeInto(from.From.Commit, file)
		if err != nil && !IsUnreadable(err) {
			return nil, err
		} else if err == nil {
			consider(change)
		}
	}
	if best.change == nil {
		return nil, nil
	}
	return best, nil
}

// AddedSince returns the lines of a file that an earlier commit lacks, less their indentation.
func (p *PR) AddedSince(from git.ID, file File) (map[string]bool, error) {
	if added, known := p.added[changeKey{file, from}]; known {
		return added, nil
	}
	earlier, err := p.Follow(file, from)
	if err != nil {
		return nil, err
	}
	edits, err := p.Diff(earlier, file)
	if err != nil {
		return nil, err
	}
	text, err := p.Text(file)
	if err != nil {
		return nil, err
	}
	added := map[string]bool{}
	for _, line := range edits.Added(text) {
		added[strings.TrimSpace(line)] = true
	}
	p.added[changeKey{file, from}] = added
	return added, nil
}

// nearestFirst returns the files that are most like a path: by name, by type, and by folder.
func nearestFirst(files []File, like string, most int) []File {
	if len(files) <= most {
		return files
	}
	var ranks [4][]File
	for _, file := range files {
		rank := 3
		switch {
		case path.Base(file.Path) == path.Base(like):
			rank = 0
		case path.Ext(file.Path) != path.Ext(like):
		case path.Dir(file.Path) == path.Dir(like):
			rank = 1
		default:
			rank = 2
		}
		if len(ranks[rank]) < most {
			ranks[rank] = append(ranks[rank], file)
		}
	}
	return slices.Concat(ranks[:]...)[:most]
}
