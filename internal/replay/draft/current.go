package draft

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"dokimi/internal/git"
	"dokimi/internal/guidance"
)

// Files are guidance files by their paths from the repository's root. Links are read through.
type Files map[string]string

// FilesAt reads the guidance of a commit.
func FilesAt(repo *git.Repo, commit git.ID, scope guidance.Scope) (Files, error) {
	paths, err := repo.Paths(commit)
	files := Files{}
	for _, file := range paths {
		if err == nil && scope.IsGuidance(file) && !scope.IsEvaluation(file) {
			_, files[file], err = ReadThrough(repo, commit, file)
		}
	}
	return files, err
}

// ReadThrough returns the path and the content of the file that a path or a link leads to.
func ReadThrough(repo *git.Repo, commit git.ID, file string) (target, content string, err error) {
	const maxLinks = 8
	target = file
	for range maxLinks {
		entry, err := repo.File(commit, target)
		if err != nil {
			return "", "", err
		} else if !entry.IsBlob() {
			break
		}
		content, err := repo.Blob(entry.ID)
		if err != nil || !entry.IsSymlink() {
			return target, content, err
		}
		target = path.Join(path.Dir(target), content)
	}
	return "", "", fmt.Errorf("the guidance file %s is a link to no file", file)
}

// FilesIn reads the guidance of a folder that is laid out as a repository is.
func FilesIn(dir string, scope guidance.Scope) (Files, error) {
	files, root := Files{}, os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", dir, err)
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && scope.IsGuidance(file) && !scope.IsEvaluation(file) && file != guidance.ProvenanceFile:
			content, err := fs.ReadFile(root, file)
			files[file] = string(content)
			return err
		}
		return nil
	})
	return files, err
}

// Target is the file that new rules go into. Claude Code would not read an AGENTS.md beside a CLAUDE.md.
func (f Files) Target() string {
	_, hasAgents := f["AGENTS.md"]
	if _, hasClaude := f["CLAUDE.md"]; hasClaude && !hasAgents {
		return "CLAUDE.md"
	}
	return "AGENTS.md"
}

// Text is all that the files say, the target first.
func (f Files) Text(target string) string {
	texts := []string{f[target]}
	for _, file := range slices.Sorted(maps.Keys(f)) {
		if !slices.Contains(texts, f[file]) && path.Ext(file) != ".json" {
			texts = append(texts, f[file])
		}
	}
	return strings.TrimSpace(strings.Join(texts, "\n\n"))
}

// With returns the files with a new content in the target, and in each that was its copy or a link to it.
func (f Files) With(target, content string) Files {
	updated := maps.Clone(f)
	for file, old := range f {
		if old != "" && old == f[target] {
			updated[file] = content
		}
	}
	updated[target] = content
	return updated
}
