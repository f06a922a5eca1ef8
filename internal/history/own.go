package history

import (
	"cmp"
	"slices"

	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/prose/words"
)

// withoutUpstream returns the edits that the base branch does not account for.
// It accounts for a line if it made the same removal or addition, and the line
// is not one of those that the pull request adds to it.
func (p *PR) withoutUpstream(c *Change) (diff.Edits, error) {
	if alone, err := p.changedAlone(c); err != nil || alone {
		return c.Edits, err
	}
	oldFork, oldErr := p.likelyFork(c.From.Commit)
	newFork, newErr := p.likelyFork(c.To.Commit)
	if err := cmp.Or(oldErr, newErr); err != nil || oldFork == newFork || oldFork == "" || newFork == "" {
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
	upstream, err := p.Compare(oldBase, newBase)
	oldPatch, oldErr := p.Diff(oldBase, c.From)
	newPatch, newErr := p.Diff(newBase, c.To)
	if err := cmp.Or(err, oldErr, newErr); err != nil {
		return nil, err
	}
	removed := words.NewBag(upstream.Edits.Removed(upstream.Before))
	added := words.NewBag(upstream.Edits.Added(upstream.After))
	return subtract(c, c.Edits,
		func(line int, text string) bool { return removed[text] > 0 && !oldPatch.Adds(line) },
		func(line int, text string) bool { return added[text] > 0 && !newPatch.Adds(line) },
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
