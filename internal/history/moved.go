package history

import (
	"cmp"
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
	passage := passageAround(change, lines)
	gone := newFragment(change.Before.Slice(passage), passage.Last())
	if len(gone.rows) == 0 {
		return nil, nil
	}
	home, end, err := p.destination(change, gone, change.Edits.CarryRange(lines))
	if home == nil {
		return nil, err
	}
	gone.end = end
	restored := gone.restore(home.After)
	shift := restored.Fragment.End - passage.End
	span := diff.Range{Start: lines.Start + shift, End: lines.End + shift}.Intersect(restored.Fragment)
	if span.Len() == 0 || restored.Fragment.Distance(diff.Span(0, end)) > passageAbove {
		return nil, nil
	}
	moved := &Change{From: change.From, To: home.To, Before: restored.File, After: home.After}
	moved.Edits = diff.Compare(moved.Before, moved.After)
	moved.Branch, moved.Own = moved.Edits, moved.Edits
	return &ThreadChange{Change: moved, Range: span, Known: restored.Fragment}, nil
}

// passageAround returns the lines around some that went with them.
// It is empty if the lines, or a likeness of them, have stayed.
func passageAround(change *Change, lines diff.Range) diff.Range {
	const longest = 25
	if len(change.Edits.Within(lines, 0)) == 0 {
		return diff.Range{}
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
		return diff.Range{}
	}
	return passage
}

// destination returns the change that brings a passage, and the line at which that ends. It is nil if none does.
func (p *PR) destination(from *Change, passage fragment, oldPlace diff.Range) (home *Change, end int, err error) {
	files, err := p.ChangedSince(from.From.Commit, from.To.Commit)
	if err != nil {
		return nil, 0, err
	}
	files = slices.DeleteFunc(slices.Clone(nearestFirst(files, from.From.Path, maxDestinations)),
		func(file File) bool { return file.Path == from.To.Path })
	others, err := p.Gaining(from.From.Commit, files, slices.DeleteFunc(slices.Clone(passage.rows), diff.IsTrivial))
	if err != nil {
		return nil, 0, err
	}
	best := movedSupport
	for _, change := range append([]*Change{from}, others...) {
		// Only new lines count, so that a look-alike which was there before is passed over.
		for _, edit := range change.Branch {
			isInPlace := change == from && edit.New.Distance(oldPlace) <= 1
			if isInPlace && edit.New.Len() < 4*len(passage.rows) {
				continue
			}
			added := change.After.Slice(edit.New)
			if line, support := passage.exactEnd(added, len(added)); support > best {
				home, end, best = change, edit.New.Start-1+line, support
			}
		}
	}
	return home, end, nil
}

// Gaining returns the changes of those files that have gained any of some lines since
// a commit, at any indentation. It passes over the files that cannot be read.
func (p *PR) Gaining(since git.ID, files []File, lines []string) (changes []*Change, err error) {
	for _, file := range files {
		added, err := remember(p.added, changeKey{file, since}, p.addedLines)
		var change *Change
		if slices.ContainsFunc(lines, func(line string) bool { return added[strings.TrimSpace(line)] }) {
			change, err = p.ChangeInto(since, file)
		}
		if err != nil && !IsUnreadable(err) {
			return nil, err
		} else if err == nil && change != nil {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// addedLines returns the lines of a file that an earlier commit lacks, less their indentation.
func (p *PR) addedLines(key changeKey) (map[string]bool, error) {
	earlier, followErr := p.Follow(key.from, key.to)
	change, err := p.Compare(earlier, key.from)
	if err := cmp.Or(followErr, err); err != nil {
		return nil, err
	}
	added := map[string]bool{}
	for _, line := range change.Edits.Added(change.After) {
		added[strings.TrimSpace(line)] = true
	}
	return added, nil
}

// nearestFirst returns the files that are most like a path: by name, by type, and by folder.
func nearestFirst(files []File, like string, most int) []File {
	if len(files) <= most {
		return files
	}
	var ranks [4][]File
	for _, file := range files {
		rank := 2
		switch {
		case path.Base(file.Path) == path.Base(like):
			rank = 0
		case path.Ext(file.Path) != path.Ext(like):
			rank = 3
		case path.Dir(file.Path) == path.Dir(like):
			rank = 1
		}
		if len(ranks[rank]) < most {
			ranks[rank] = append(ranks[rank], file)
		}
	}
	return slices.Concat(ranks[:]...)[:most]
}
