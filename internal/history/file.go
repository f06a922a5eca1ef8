package history

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/git"
)

// ErrNotText says that a path holds binary content or a submodule.
var ErrNotText = errors.New("not a text file")

// IsUnreadable reports whether an error concerns only one file: it is binary,
// too large, or missing from the clone.
func IsUnreadable(err error) bool {
	return errors.Is(err, ErrNotText) || errors.Is(err, git.ErrTooLarge) || errors.Is(err, git.ErrMissing)
}

// maxHeldBytes bounds the files that a PR keeps at hand.
const maxHeldBytes = 8 << 20

// File is a path as one commit has it.
type File struct {
	Commit git.ID
	Path   string
	// Blob is empty if the commit has no such file.
	Blob git.ID
}

// Exists reports whether the commit has the file.
func (f File) Exists() bool { return f.Blob != "" }

// File looks a path up in a commit.
func (p *PR) File(commit git.ID, path string) (File, error) {
	return remember(p.files, File{Commit: commit, Path: path}, func(file File) (File, error) {
		entry, err := p.Repo.File(commit, path)
		if entry.IsSubmodule() {
			err = fmt.Errorf("%s is a submodule, %w", path, ErrNotText)
		} else if entry.IsBlob() {
			file.Blob = entry.ID
		}
		return file, err
	})
}

// Text returns a file's lines, or none if it does not exist.
func (p *PR) Text(file File) (*diff.File, error) {
	if !file.Exists() {
		return diff.NewFile(""), nil
	}
	if text, held := p.texts[file.Blob]; held {
		return text, nil
	}
	content, err := p.Repo.Blob(file.Blob)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	// Git's own test for binary content.
	if strings.Contains(content[:min(len(content), 8000)], "\x00") {
		return nil, fmt.Errorf("%s is binary, %w", file.Path, ErrNotText)
	}
	text := diff.NewFile(content)
	p.heldBytes += len(content)
	if p.heldBytes > maxHeldBytes {
		clear(p.files)
		clear(p.texts)
		clear(p.changes)
		clear(p.added)
		p.heldBytes = len(content)
	}
	p.texts[file.Blob] = text
	return text, nil
}

// Follow finds a file in another commit, earlier or later, under whatever name
// it has there. The result does not exist if the file was deleted.
func (p *PR) Follow(file File, to git.ID) (File, error) {
	found, err := p.File(to, file.Path)
	if err != nil || found.Exists() || !file.Exists() {
		return found, err
	}
	found, err = p.followRename(file, to)
	if err != nil || found.Exists() {
		return found, err
	}
	// A file that was renamed and then much rewritten is known only step by step.
	steps, err := p.Steps(file.Commit, to)
	if err != nil || len(steps) < 2 {
		return found, err
	}
	for _, step := range steps {
		next, err := p.File(step.ID, file.Path)
		if err == nil && !next.Exists() {
			next, err = p.followRename(file, step.ID)
		}
		if err != nil || !next.Exists() {
			return found, err
		}
		file = next
	}
	return p.File(to, file.Path)
}

func (p *PR) followRename(file File, to git.ID) (File, error) {
	newNames, err := remember(p.renames, between{file.Commit, to}, func(b between) (map[string]string, error) {
		renames, err := p.Repo.Renames(b.from, b.to)
		names := make(map[string]string, len(renames))
		for _, rename := range renames {
			names[rename.From] = rename.To
		}
		return names, err
	})
	if name, renamed := newNames[file.Path]; renamed && err == nil {
		return p.File(to, name)
	}
	return File{Commit: to, Path: file.Path}, err
}

// Diff returns the edits from one version of a file to another. It reads them only if it must.
func (p *PR) Diff(old, updated File) (diff.Edits, error) {
	if old.Blob == updated.Blob {
		return nil, nil
	}
	return remember(p.diffs, between{old.Blob, updated.Blob}, func(between) (diff.Edits, error) {
		before, beforeErr := p.Text(old)
		after, afterErr := p.Text(updated)
		if err := cmp.Or(beforeErr, afterErr); err != nil {
			return nil, err
		}
		return diff.Compare(before, after), nil
	})
}

// AtFork returns a file as it was where its commit left the base branch. If
// that place is unknown, the result has no Commit.
func (p *PR) AtFork(file File) (File, error) {
	fork, err := p.Fork(file.Commit)
	if err != nil || fork == "" {
		return File{}, err
	}
	return p.Follow(file, fork)
}
