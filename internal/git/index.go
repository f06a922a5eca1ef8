package git

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// index is a temporary index in the scratch repository.
type index struct {
	repo *Repo
	dir  string
}

// withIndex loads a tree into a temporary index, lets edit change it, and
// returns the resulting tree.
func (r *Repo) withIndex(root ID, edit func(index) error) (ID, error) {
	dir, err := os.MkdirTemp(r.scratch, "index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	ix := index{r, dir}
	if err := ix.git("read-tree", string(root)).run(); err != nil {
		return "", err
	}
	if err := edit(ix); err != nil {
		return "", err
	}
	return ix.git("write-tree", "--missing-ok").id()
}

func (ix index) git(args ...string) call {
	return ix.repo.inScratch(args...).withEnv("GIT_INDEX_FILE=" + filepath.Join(ix.dir, "index"))
}

// EditTree returns a tree in which each change's path holds its New entry, or
// nothing if that does not exist.
func (r *Repo) EditTree(root ID, changes []Change) (ID, error) {
	if len(changes) == 0 {
		return root, nil
	}
	var info bytes.Buffer
	for _, change := range changes {
		entry := change.New
		if !entry.Exists() {
			entry = Entry{"0", ID(strings.Repeat("0", len(root)))}
		}
		fmt.Fprintf(&info, "%s %s\t%s\x00", entry.Mode, entry.ID, change.Path)
	}
	return r.withIndex(root, func(ix index) error {
		return ix.git("update-index", "-z", "--index-info").withInput(info.Bytes()).run()
	})
}

// ApplyMail returns the tree that git am would make of a tree and a mail.
func (r *Repo) ApplyMail(root ID, mail []byte) (ID, error) {
	return r.withIndex(root, func(ix index) error {
		message, patch := filepath.Join(ix.dir, "message"), filepath.Join(ix.dir, "patch")
		// git am drops the CR of each line before it decodes the mail.
		mail = bytes.ReplaceAll(mail, []byte("\r\n"), []byte("\n"))
		headers, err := ix.git("mailinfo", "--quoted-cr=nowarn", message, patch).withInput(mail).output()
		if err != nil {
			return err
		}
		if !strings.Contains(headers, "Email: ") {
			return fmt.Errorf("the patch is no mail with a From header, so git am refuses it; make it with git format-patch")
		}
		return ix.git("apply", "--cached", "--whitespace=nowarn", patch).run()
	})
}

// WriteBlob stores a file's content in the scratch repository.
func (r *Repo) WriteBlob(content string) (Entry, error) {
	id, err := r.inScratch("hash-object", "-w", "--stdin").withInput([]byte(content)).id()
	return Entry{modeFile, id}, err
}
