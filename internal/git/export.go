package git

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
)

// Snapshot is a tree to become a commit.
type Snapshot struct {
	Tree    ID
	Message string
}

// neutralIdentity makes a commit depend on nothing but its content.
var neutralIdentity = []string{
	"GIT_AUTHOR_NAME=Review Replay", "GIT_AUTHOR_EMAIL=replay@example.invalid", "GIT_AUTHOR_DATE=2000-01-01T00:00:00Z",
	"GIT_COMMITTER_NAME=Review Replay", "GIT_COMMITTER_EMAIL=replay@example.invalid", "GIT_COMMITTER_DATE=2000-01-01T00:00:00Z",
}

// noConversion keeps a tree's own attributes from changing the bytes checked out.
const noConversion = "* -text -filter -ident -working-tree-encoding\n"

// Export makes dir a new repository whose whole history is the snapshots, with
// the last one checked out. It holds no other object and no link to the clone.
// Git writes the files, and never does so through a symlink.
func (r *Repo) Export(dir string, history ...Snapshot) error {
	var head ID
	for _, snapshot := range history {
		args := []string{"commit-tree", string(snapshot.Tree)}
		if head != "" {
			args = append(args, "-p", string(head))
		}
		var err error
		if head, err = r.inScratch(args...).withEnv(neutralIdentity...).withInput([]byte(snapshot.Message + "\n")).id(); err != nil {
			return err
		}
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	gitDir := filepath.Join(dir, ".git")
	if err := r.layOut(gitDir, false); err != nil {
		return err
	}
	err = errors.Join(
		os.WriteFile(filepath.Join(gitDir, "info", "attributes"), []byte(noConversion), 0o666),
		os.WriteFile(filepath.Join(gitDir, "refs", "heads", "main"), []byte(head+"\n"), 0o666),
	)
	if err != nil {
		return err
	}
	return r.fill(dir, head)
}

// fill packs a commit's objects into a new repository, and checks the commit out
// meanwhile. Until both are done, the repository borrows from the scratch one.
func (r *Repo) fill(dir string, head ID) error {
	gitDir := filepath.Join(dir, ".git")
	if err := lend(gitDir, filepath.Join(r.scratch, "objects")); err != nil {
		return err
	}
	inExport := func(args ...string) call {
		c := r.inScratch(args...).withEnv("GIT_DIR="+gitDir, "GIT_WORK_TREE="+dir)
		c.dir = dir
		return c
	}
	pack := inExport("pack-objects", "--revs", "--quiet", "--window=0", "--compression=0", filepath.Join(gitDir, "objects", "pack", "pack"))
	packed := make(chan error)
	go func() { packed <- pack.withInput([]byte(head + "\n")).run() }()
	checkoutErr := inExport("read-tree", "--reset", "-u", "HEAD").run()
	return cmp.Or(<-packed, checkoutErr, os.Remove(alternatesOf(gitDir)))
}
