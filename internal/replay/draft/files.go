package draft

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"dokimi/internal/git"
	"dokimi/internal/guidance"
)

// Tree is a commit, or a folder that is laid out as a repository is.
type Tree struct {
	// Paths are sorted.
	Paths []string
	Read  func(file string) (guidance.File, error)
}

// TreeAt is that of a commit.
func TreeAt(repo *git.Repo, commit git.ID) (Tree, error) {
	paths, err := repo.Paths(commit)
	return Tree{paths, func(file string) (guidance.File, error) {
		entry, err := repo.File(commit, file)
		if err != nil || !entry.IsBlob() {
			return guidance.File{}, err
		}
		content, err := repo.Blob(entry.ID)
		return guidance.File{Content: content, Mode: entry.Mode}, err
	}}, err
}

// TreeIn is that of a folder.
func TreeIn(folder guidance.Folder) Tree { return Tree{folder.Paths, folder.Read} }

func beside(file, name string) string { return path.Join(path.Dir(file), name) }

// Files are guidance files, by their paths from the repository's root.
type Files map[string]guidance.File

// Guidance reads the guidance files, with all that they link to and import.
func (t Tree) Guidance(scope guidance.Scope) (Files, error) {
	files := Files{}
	wanted := slices.DeleteFunc(slices.Clone(t.Paths), func(name string) bool { return !scope.IsGuidance(name) })
	for ; len(wanted) > 0; wanted = wanted[1:] {
		name := wanted[0]
		_, isRead := files[name]
		_, exists := slices.BinarySearch(t.Paths, name)
		if isRead || !exists || scope.IsEvaluation(name) {
			continue
		}
		file, err := t.Read(name)
		if err != nil {
			return nil, fmt.Errorf("the guidance file %s: %w", name, err)
		}
		var named []string
		switch {
		case file.Mode == "": // a submodule
			continue
		case file.Mode != guidance.Link:
			named = guidance.Imports(file.Content)
		case guidance.StaysInside(name, file.Content):
			named = []string{file.Content}
		default:
			continue
		}
		for _, other := range named {
			wanted = append(wanted, beside(name, other))
		}
		files[name] = file
	}
	return files, nil
}

// resolve returns the file that a path leads to through links, or "" if there is none.
func (f Files) resolve(name string) string {
	const maxLinks = 8
	for range maxLinks {
		file, exists := f[name]
		if !exists {
			break
		} else if file.Mode != guidance.Link {
			return name
		}
		name = beside(name, file.Content)
	}
	return ""
}

// Target is the file that new rules go into. Claude Code would not read an AGENTS.md beside a CLAUDE.md.
func (f Files) Target() string {
	if f.resolve("CLAUDE.md") != "" && f.resolve("AGENTS.md") == "" {
		return "CLAUDE.md"
	}
	return "AGENTS.md"
}

// prose lists the files that hold rules, with those at the top first.
func (f Files) prose() []string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(name string) bool {
		return f[name].Mode == guidance.Link || !guidance.IsProse(name)
	})
	slices.SortStableFunc(names, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return names
}
