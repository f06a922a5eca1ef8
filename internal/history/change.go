package history

import (
	"cmp"

	"dokimi/internal/diff"
	"dokimi/internal/git"
)

// Change is what happened to one file between two revisions of a pull request.
type Change struct {
	From, To      File
	Before, After *diff.File
	// Edits are all the differences. Branch are those that no merge of the base
	// branch and no rebase brought, and Own those of them that no formatter made.
	Edits, Branch, Own diff.Edits
}

// changeKey names a Change in the cache.
type changeKey struct {
	from File
	to   git.ID
}

// Compare sets two versions of a file side by side, and takes every edit for the pull request's own.
func (p *PR) Compare(old, updated File) (*Change, error) {
	before, beforeErr := p.Text(old)
	after, afterErr := p.Text(updated)
	edits, diffErr := p.Diff(old, updated)
	if err := cmp.Or(beforeErr, afterErr, diffErr); err != nil {
		return nil, err
	}
	return &Change{From: old, To: updated, Before: before, After: after, Edits: edits, Branch: edits, Own: edits}, nil
}

// Patch is all that the pull request has made of a file since its fork.
func (p *PR) Patch(file File) (*Change, error) {
	base, err := p.AtFork(file)
	if err != nil {
		return nil, err
	}
	return p.Compare(base, file)
}

// Change follows a file to another revision and says what changed on the way.
// The result is shared, and must not be modified.
func (p *PR) Change(from File, to git.ID) (*Change, error) {
	return remember(p.changes, changeKey{from, to}, p.findChange)
}

func (p *PR) findChange(key changeKey) (*Change, error) {
	target, err := p.Follow(key.from, key.to)
	if err != nil {
		return nil, err
	}
	c, err := p.Compare(key.from, target)
	if err != nil || len(c.Edits) == 0 {
		return c, err
	}
	if c.Branch, err = p.withoutUpstream(c); err != nil {
		return nil, err
	}
	c.Own, err = p.withoutBots(c)
	return c, err
}

// Touches reports whether another revision differs within a distance of some lines.
// It is cheaper than Change, since it does not ask whose the difference is.
func (p *PR) Touches(from File, to git.ID, lines diff.Range, distance int) (bool, error) {
	target, err := p.Follow(from, to)
	if err != nil {
		return false, err
	}
	edits, err := p.Diff(from, target)
	return len(edits.Within(lines, distance)) > 0, err
}

// ChangedSince lists the pull request's files as one revision has them, less
// those that an earlier one has just the same. The result is shared.
func (p *PR) ChangedSince(from, to git.ID) ([]File, error) {
	return remember(p.changedSince, between{from, to}, func(between) (files []File, err error) {
		all, err := p.ChangedFiles(to)
		for _, file := range all {
			if changed, err := p.changedAfter(from, file); err != nil {
				return nil, err
			} else if changed {
				files = append(files, file)
			}
		}
		return files, err
	})
}

func (p *PR) changedAfter(commit git.ID, file File) (bool, error) {
	earlier, err := p.Repo.File(commit, file.Path)
	if err != nil || earlier.ID == file.Blob {
		return false, err
	}
	// What the head has as it was, only the base branch has changed since.
	last, err := p.Repo.File(p.tip(file.Commit), file.Path)
	return earlier.ID != last.ID || !last.Exists(), err
}

// ChangeInto is Change for a file that is known by its later version.
func (p *PR) ChangeInto(from git.ID, file File) (*Change, error) {
	earlier, err := p.Follow(file, from)
	if err != nil {
		return nil, err
	}
	return p.Change(earlier, file.Commit)
}

// ChangedFiles lists the files that a commit has added or changed since its fork.
// The result is shared.
func (p *PR) ChangedFiles(commit git.ID) ([]File, error) {
	fork, err := p.Fork(commit)
	if err != nil || fork == "" {
		return nil, err
	}
	return remember(p.changedFiles, commit, func(git.ID) (files []File, err error) {
		changes, err := p.Repo.Changes(fork, commit)
		for _, change := range changes {
			if change.New.IsBlob() {
				files = append(files, File{commit, change.Path, change.New.ID})
			}
		}
		return files, err
	})
}
