package history

import (
	"slices"

	"dokimi/internal/diff"
	"dokimi/internal/git"
)

// withoutUpstream returns the edits that the base branch does not account for.
// It accounts for a line if it made the same removal or addition, and the line
// is not one of those that the pull request adds to it.
func (p *PR) withoutUpstream(c *Change) (diff.Edits, error) {
	if alone, err := p.changedAlone(c); err != nil || alone {
		return c.Edits, err
	}
	oldFork, err := p.likelyFork(c.From.Commit)
	if err != nil {
		return nil, err
	}
	newFork, err := p.likelyFork(c.To.Commit)
	if err != nil || oldFork == newFork || oldFork == "" || newFork == "" {
		return c.Edits, err
	}
	oldBase, err := p.Follow(c.From, oldFork)
	if err != nil {
		return nil, err
	}
	newBase, err := p.Follow(oldBase, newFork)
	if err != nil || oldBase.Blob == newBase.Blob {
		return c.Edits, err
	}
	upstream := newChangedLines()
	if err := p.collect(upstream, oldBase, newBase, nil, false); err != nil {
		return nil, err
	}
	oldPatch, err := p.Diff(oldBase, c.From)
	if err != nil {
		return nil, err
	}
	newPatch, err := p.Diff(newBase, c.To)
	if err != nil {
		return nil, err
	}
	return subtract(c, c.Edits,
		func(line int, text string) bool { return upstream.removed[text] && !oldPatch.Adds(line) },
		func(line int, text string) bool { return upstream.added[text] && !newPatch.Adds(line) },
	), nil
}

// changedAlone reports, without a look at the base branch, that only the pull
// request's own commits can have changed the file.
func (p *PR) changedAlone(c *Change) (bool, error) {
	steps, err := p.Steps(c.From.Commit, c.To.Commit)
	isMerge := func(step *git.Commit) bool { return len(step.Parents) > 1 }
	if err != nil || len(steps) == 0 || slices.ContainsFunc(steps, isMerge) {
		return false, err
	}
	last, err := p.File(steps[len(steps)-1].ID, c.To.Path) // the head, where To is the merge
	return last.Blob == c.To.Blob, err
}

// changedLines holds the lines that somebody else removed and added.
type changedLines struct{ removed, added map[string]bool }

func newChangedLines() changedLines { return changedLines{map[string]bool{}, map[string]bool{}} }

// collect adds a change to l, less the lines that replace one for which
// inherits holds. With onlyLayout, it leaves out the edits that change a word.
func (p *PR) collect(l changedLines, old, updated File, inherits func(line string) bool, onlyLayout bool) error {
	edits, err := p.Diff(old, updated)
	if err != nil {
		return err
	}
	before, err := p.Text(old)
	if err != nil {
		return err
	}
	after, err := p.Text(updated)
	if err != nil {
		return err
	}
	for _, edit := range edits {
		removed := before.Slice(edit.Old)
		if onlyLayout && !sameWords(removed, after.Slice(edit.New)) {
			continue
		}
		for i, line := range after.Slice(edit.New) {
			sources := removed
			if len(removed) == edit.New.Len() {
				sources = removed[i : i+1]
			}
			if inherits == nil || !slices.ContainsFunc(sources, inherits) {
				l.added[line] = true
			}
		}
		for _, line := range removed {
			l.removed[line] = true
		}
	}
	return nil
}

// lineTest is a test of a line, by its number and its text.
type lineTest func(line int, text string) bool

// subtract trims from each edit the lines that somebody else removed or added,
// and drops the edits that have nothing left.
func subtract(c *Change, edits diff.Edits, removedByOther, addedByOther lineTest) diff.Edits {
	var own diff.Edits
	for _, edit := range edits {
		rest := diff.Edit{Old: trim(c.Before, edit.Old, removedByOther), New: trim(c.After, edit.New, addedByOther)}
		if rest == edit {
			own = append(own, edit)
			continue
		}
		// Diffs pair blank lines and braces at will, so beside another's
		// change those alone are nobody's.
		rest = diff.Edit{
			Old: trim(c.Before, rest.Old, orTrivial(removedByOther)),
			New: trim(c.After, rest.New, orTrivial(addedByOther)),
		}
		if rest.Old.Len()+rest.New.Len() > 0 {
			own = append(own, rest)
		}
	}
	return own
}

func orTrivial(test lineTest) lineTest {
	return func(line int, text string) bool { return diff.IsTrivial(text) || test(line, text) }
}

func trim(file *diff.File, r diff.Range, unwanted lineTest) diff.Range {
	text := file.Slice(r)
	for len(text) > 0 && unwanted(r.Start, text[0]) {
		r.Start, text = r.Start+1, text[1:]
	}
	for len(text) > 0 && unwanted(r.Last(), text[len(text)-1]) {
		r.End, text = r.End-1, text[:len(text)-1]
	}
	return r
}
