package history

import (
	"slices"

	"dokimi/internal/diff"
	"dokimi/internal/git"
)

// Change is what happened to one file between two revisions of a pull request.
type Change struct {
	From, To      File
	Before, After *diff.File
	// Edits are all the differences. Branch are those that no merge of the base
	// branch and no rebase brought, and Own those of them that no bot made.
	Edits, Branch, Own diff.Edits
}

// changeKey names a Change in the cache.
type changeKey struct {
	from File
	to   git.ID
}

// Change follows a file to another revision and says what changed on the way.
// The result is shared, and must not be modified.
func (p *PR) Change(from File, to git.ID) (*Change, error) {
	if known, ok := p.changes[changeKey{from, to}]; ok {
		return known, nil
	}
	change, err := p.compare(from, to)
	if err == nil {
		p.changes[changeKey{from, to}] = change
	}
	return change, err
}

func (p *PR) compare(from File, to git.ID) (*Change, error) {
	target, err := p.Follow(from, to)
	if err != nil {
		return nil, err
	}
	c := &Change{From: from, To: target}
	if c.Before, err = p.Text(from); err != nil {
		return nil, err
	}
	if c.After, err = p.Text(target); err != nil {
		return nil, err
	}
	c.Edits, err = p.Diff(from, target)
	if err != nil || len(c.Edits) == 0 {
		return c, err
	}
	if c.Branch, err = p.withoutUpstream(c); err != nil {
		return nil, err
	}
	c.Own, err = p.withoutBots(c)
	return c, err
}

// ChangedSince lists the pull request's files as one revision has them, less
// those that an earlier one has just the same.
func (p *PR) ChangedSince(from, to git.ID) ([]File, error) {
	files, err := p.ChangedFiles(to)
	return slices.DeleteFunc(files, func(file File) bool {
		namesake, _ := p.File(from, file.Path) // ChangeInto meets any error again
		return namesake.Blob == file.Blob
	}), err
}

// ChangeInto is Change for a file that is known by its later version.
func (p *PR) ChangeInto(from git.ID, file File) (*Change, error) {
	earlier, err := p.Follow(file, from)
	if err != nil {
		return nil, err
	}
	return p.Change(earlier, file.Commit)
}
