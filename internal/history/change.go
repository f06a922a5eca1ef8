package history

import (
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
	pair := [2]git.ID{from, to}
	if files, known := p.changedSince[pair]; known {
		return files, nil
	}
	all, err := p.ChangedFiles(to)
	if err != nil {
		return nil, err
	}
	var files []File
	for _, file := range all {
		earlier, err := p.Repo.File(from, file.Path)
		if err != nil {
			return nil, err
		}
		last := git.Entry{ID: file.Blob}
		if to == p.Merge && p.Head != "" && earlier.ID != file.Blob {
			if last, err = p.Repo.File(p.Head, file.Path); err != nil {
				return nil, err
			}
		}
		// What the head has as it was, only the base branch has changed since.
		if earlier.ID != file.Blob && (earlier.ID != last.ID || !last.Exists()) {
			files = append(files, file)
		}
	}
	p.changedSince[pair] = files
	return files, nil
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
	if files, known := p.changedFiles[commit]; known {
		return files, nil
	}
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
	if err == nil {
		p.changedFiles[commit] = files
	}
	return files, err
}
