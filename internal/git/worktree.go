package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// WorkTree is the clone's checkout. A bare clone has the zero value.
type WorkTree struct {
	// Root is its absolute path. Dir is the folder in it that the Repo was opened at, or "" for Root.
	Root, Dir string
	Head      ID
}

// WorkTree says what is checked out, and where.
func (r *Repo) WorkTree() (WorkTree, error) {
	out, err := r.inClone("rev-parse", "--is-inside-work-tree", "--show-prefix", "--show-cdup", "--revs-only", "HEAD").output()
	facts := strings.Split(out, "\n")
	if err != nil || facts[0] != "true" || len(facts) < 4 {
		return WorkTree{}, err
	}
	opened, err := filepath.Abs(r.dir)
	if err == nil {
		opened, err = filepath.EvalSymlinks(opened)
	}
	root := filepath.Join(opened, facts[2])
	return WorkTree{Root: root, Dir: strings.TrimSuffix(facts[1], "/"), Head: ParseID(facts[3])}, err
}

// Uncommitted returns the files that are gone from the work tree, or whose lines there are not those of its head.
func (r *Repo) Uncommitted(tree WorkTree) (map[string]bool, error) {
	if tree.Head == "" {
		return nil, nil
	}
	// This reads no content, which a partial clone may lack of a deleted file.
	statuses, err := r.inClone("diff-index", "--name-status", "-z", "--diff-filter=DM", "--ignore-submodules",
		string(tree.Head), "--").output()
	if err != nil || statuses == "" {
		return nil, err
	}
	edited := map[string]bool{}
	for entry := range slices.Chunk(splitAtNUL(statuses), 2) {
		if entry[0] == "D" {
			edited[entry[1]] = true
		}
	}
	// A file's line ends may differ from the moment that it is checked out.
	counts, err := r.inClone("diff-index", "--numstat", "-z", "--diff-filter=M", "--ignore-cr-at-eol",
		"--ignore-submodules", string(tree.Head), "--").output()
	for entry := range strings.SplitSeq(counts, "\x00") {
		fields := strings.SplitN(entry, "\t", 3)
		if len(fields) == 3 && fields[0]+fields[1] != "00" {
			edited[fields[2]] = true
		}
	}
	return edited, err
}

// Untracked lists what the work tree holds and no commit does: ignored and new files, and
// submodules. A folder stands for all that is in it.
func (r *Repo) Untracked() ([]string, error) {
	others, othersErr := r.inClone("ls-files", "-z", "--full-name", "--others", "--directory", ":/").output()
	staged, err := r.inClone("ls-files", "-z", "--full-name", "--stage", ":/").output()
	paths := splitAtNUL(others)
	for entry := range strings.SplitSeq(staged, "\x00") {
		if properties, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(properties, modeSubmodule) {
			paths = append(paths, path)
		}
	}
	return paths, errors.Join(othersErr, err)
}

// LeftOut returns the files that a sparse checkout lacks.
func (r *Repo) LeftOut() (map[string]bool, error) {
	if r.sparsePatterns() == "" {
		return nil, nil
	}
	tagged, err := r.inClone("ls-files", "-z", "-t", "--full-name", ":/").output()
	lacking := map[string]bool{}
	for _, entry := range splitAtNUL(tagged) {
		if path, isSkipped := strings.CutPrefix(entry, "S "); isSkipped {
			lacking[path] = true
		}
	}
	return lacking, err
}

// sparsePatterns say which files a sparse checkout has, and are "" for any other. Those of a cone are plain patterns too.
func (r *Repo) sparsePatterns() string {
	patterns, err := os.ReadFile(r.sparseFile)
	if err != nil { // without it, git too checks out everything
		return ""
	}
	if isSparse, _ := r.inClone("config", "--type=bool", "core.sparseCheckout").output(); isSparse != "true\n" {
		return ""
	}
	return string(patterns)
}
