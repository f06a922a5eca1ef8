package git

import (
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
	// The pack goes by way of a pipe: git would write it in the scratch
	// repository and rename it, which fails across file systems.
	pack := r.inScratch("pack-objects", "--revs", "--quiet", "--stdout", "--window=0", "--compression=0").withInput([]byte(head + "\n"))
	if err := pack.into(r.inScratch("index-pack", "--stdin").withEnv("GIT_DIR=" + gitDir)); err != nil {
		return err
	}
	checkout := r.inScratch("read-tree", "--reset", "-u", "HEAD").withEnv("GIT_DIR="+gitDir, "GIT_WORK_TREE="+dir)
	checkout.dir = dir
	return checkout.run()
}
