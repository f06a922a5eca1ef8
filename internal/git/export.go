package git

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// Snapshot is a tree, with some edits, to become a commit.
type Snapshot struct {
	Tree    ID
	Edits   []Change
	Message string
}

// neutralIdentity makes a commit depend on nothing but its content.
var neutralIdentity = []string{
	"GIT_AUTHOR_NAME=Review Replay", "GIT_AUTHOR_EMAIL=replay@example.invalid", "GIT_AUTHOR_DATE=2000-01-01T00:00:00Z",
	"GIT_COMMITTER_NAME=Review Replay", "GIT_COMMITTER_EMAIL=replay@example.invalid",
	"GIT_COMMITTER_DATE=2000-01-01T00:00:00Z",
}

// noConversion keeps a tree's own attributes from changing the bytes checked out.
const noConversion = "* -text -filter -ident -working-tree-encoding\n"

// Export makes dir a new repository whose whole history is two commits, with
// head checked out. It holds no other object and no link to the clone. Git
// writes the files, and never does so through a symlink.
func (r *Repo) Export(dir string, base, head Snapshot) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	// Until it is whole, it borrows from the scratch repository.
	gitDir := filepath.Join(dir, ".git")
	err = r.layOut(gitDir, map[string]string{"info/attributes": noConversion, alternates: listOf(filepath.Join(r.scratch, "objects"))})
	if err != nil {
		return err
	}
	// The files and the history take about as long as each other, and are made at once.
	headTree := sync.OnceValues(func() (ID, error) { return r.EditTree(head.Tree, head.Edits) })
	checkedOut := make(chan error)
	go func() {
		root, err := headTree()
		if err == nil {
			err = r.inWorkTree(dir, "read-tree", "--reset", "-u", string(root)).run()
		}
		checkedOut <- err
	}()
	historyErr := r.writeHistory(dir, base, head.Message, headTree)
	return cmp.Or(<-checkedOut, historyErr, os.Remove(filepath.Join(gitDir, alternates)))
}

// inWorkTree is inScratch for a repository that is being made at an absolute path.
func (r *Repo) inWorkTree(dir string, args ...string) call {
	c := r.inScratch(args...).withEnv("GIT_DIR="+filepath.Join(dir, ".git"), "GIT_WORK_TREE="+dir)
	c.dir = dir
	return c
}

func (r *Repo) writeHistory(dir string, base Snapshot, message string, headTree func() (ID, error)) error {
	root, err := r.EditTree(base.Tree, base.Edits)
	if err != nil {
		return err
	}
	parent, parentErr := r.inScratch("commit-tree", "-m", base.Message, string(root)).withEnv(neutralIdentity...).id()
	root, err = headTree()
	if err := cmp.Or(parentErr, err); err != nil {
		return err
	}
	head, err := r.inScratch("commit-tree", "-m", message, "-p", string(parent), string(root)).withEnv(neutralIdentity...).id()
	if err != nil {
		return err
	}
	pack := r.inWorkTree(dir, "pack-objects", "--revs", "--quiet", "--window=0", "--compression=0", ".git/objects/pack/pack")
	if err := pack.withInput(string(head) + "\n").run(); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, ".git", "refs", "heads", "main"), []byte(head+"\n"), 0o666)
}

// CheckOut writes the files of a commit into dir, and makes it a repository whose HEAD is
// head. It borrows the clone's objects and has copies of its refs, so the clone stays as it is.
// It leaves out what a sparse checkout does.
func (r *Repo) CheckOut(dir string, commit, head ID) error {
	refs, err := r.refs()
	if err != nil {
		return err
	}
	var packed strings.Builder
	for name, id := range refs {
		packed.WriteString(string(id) + " " + name + "\n")
	}
	boundary, _ := os.ReadFile(r.shallowFile) // which only a shallow clone has
	files := map[string]string{
		alternates: listOf(r.objectDir), "packed-refs": packed.String(), "HEAD": string(head) + "\n", "shallow": string(boundary),
	}
	if patterns := r.sparsePatterns(); patterns != "" {
		files["info/sparse-checkout"], files["config"] = patterns, "[core]\n\tsparseCheckout = true\n"
	}
	if err := r.layOut(filepath.Join(dir, ".git"), files); err != nil {
		return err
	}
	return r.inWorkTree(dir, "read-tree", "--reset", "-u", string(commit)).run()
}
