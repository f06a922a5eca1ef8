package git

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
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
	e := export{r, dir, filepath.Join(dir, ".git")}
	if err := e.create(); err != nil {
		return err
	}
	// The files and the history take about as long as each other, and are made at once.
	headTree := sync.OnceValues(func() (ID, error) { return r.EditTree(head.Tree, head.Edits) })
	checkedOut := make(chan error)
	go func() { checkedOut <- e.checkOut(headTree) }()
	historyErr := e.writeHistory(base, head.Message, headTree)
	return cmp.Or(<-checkedOut, historyErr, os.Remove(alternatesOf(e.gitDir)))
}

// export is a repository being made. Until it is whole, it borrows from the scratch one.
type export struct {
	from        *Repo
	dir, gitDir string
}

func (e export) create() error {
	if err := e.from.layOut(e.gitDir, false); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(e.gitDir, "info", "attributes"), []byte(noConversion), 0o666),
		lend(e.gitDir, filepath.Join(e.from.scratch, "objects")),
	)
}

func (e export) git(args ...string) call {
	c := e.from.inScratch(args...).withEnv("GIT_DIR="+e.gitDir, "GIT_WORK_TREE="+e.dir)
	c.dir = e.dir
	return c
}

func (e export) checkOut(headTree func() (ID, error)) error {
	root, err := headTree()
	if err != nil {
		return err
	}
	return e.git("read-tree", "--reset", "-u", string(root)).run()
}

func (e export) writeHistory(base Snapshot, message string, headTree func() (ID, error)) error {
	root, err := e.from.EditTree(base.Tree, base.Edits)
	if err != nil {
		return err
	}
	parent, err := e.commit(base.Message, string(root))
	if err != nil {
		return err
	}
	if root, err = headTree(); err != nil {
		return err
	}
	head, err := e.commit(message, string(root), "-p", string(parent))
	if err != nil {
		return err
	}
	pack := e.git("pack-objects", "--revs", "--quiet", "--window=0",
		"--compression=0", filepath.Join(e.gitDir, "objects", "pack", "pack"))
	if err := pack.withInput([]byte(head + "\n")).run(); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(e.gitDir, "refs", "heads", "main"), []byte(head+"\n"), 0o666)
}

func (e export) commit(message string, args ...string) (ID, error) {
	command := e.from.inScratch(append([]string{"commit-tree"}, args...)...)
	return command.withEnv(neutralIdentity...).withInput([]byte(message + "\n")).id()
}
