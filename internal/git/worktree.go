package git

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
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
	// A file's line ends may differ from the moment that it is checked out.
	counts, err := r.inClone("diff-index", "--numstat", "-z", "--diff-filter=M", "--ignore-cr-at-eol",
		"--ignore-submodules", string(tree.Head), "--").output()
	// These are asked for apart, since a partial clone may lack their content.
	deleted, deletedErr := r.inClone("diff-index", "--name-only", "-z", "--diff-filter=D", "--ignore-submodules",
		string(tree.Head), "--").output()
	edited := map[string]bool{}
	for _, path := range splitAtNUL(deleted) {
		edited[path] = true
	}
	for entry := range strings.SplitSeq(counts, "\x00") {
		fields := strings.SplitN(entry, "\t", 3)
		if len(fields) == 3 && fields[0]+fields[1] != "00" {
			edited[fields[2]] = true
		}
	}
	return edited, cmp.Or(err, deletedErr)
}

func splitAtNUL(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == 0 })
}

// Untracked lists what the work tree holds and no commit does: ignored and new files, and
// submodules. A folder stands for all that is in it.
func (r *Repo) Untracked() ([]string, error) {
	others, othersErr := r.inClone("ls-files", "-z", "--full-name", "--others", "--directory", ":/").output()
	staged, err := r.inClone("ls-files", "-z", "--full-name", "--stage", ":/").output()
	paths := splitAtNUL(others)
	for entry := range strings.SplitSeq(staged, "\x00") {
		if properties, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(properties, "160000") {
			paths = append(paths, path)
		}
	}
	return paths, errors.Join(othersErr, err)
}

// CheckOut writes the files of a commit into dir, and makes it a repository whose HEAD is
// head. It borrows the clone's objects and has copies of its refs, so the clone stays as it is.
func (r *Repo) CheckOut(dir string, commit, head ID) error {
	e := export{r, dir, filepath.Join(dir, ".git")}
	refs, err := r.refs()
	if err != nil {
		return err
	}
	var packed strings.Builder
	for name, id := range refs {
		packed.WriteString(string(id) + " " + name + "\n")
	}
	err = errors.Join(
		r.layOut(e.gitDir, false),
		lend(e.gitDir, r.objectDir),
		os.WriteFile(filepath.Join(e.gitDir, "packed-refs"), []byte(packed.String()), 0o666),
		os.WriteFile(filepath.Join(e.gitDir, "HEAD"), []byte(head+"\n"), 0o666),
		copyIfThere(filepath.Join(r.scratch, "shallow"), filepath.Join(e.gitDir, "shallow")),
	)
	if err != nil {
		return err
	}
	return e.git("read-tree", "--reset", "-u", string(commit)).run()
}

func copyIfThere(from, to string) error {
	content, err := os.ReadFile(from)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return errors.Join(err, os.WriteFile(to, content, 0o666))
}
