package git

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// index is a temporary index in the scratch repository.
type index struct {
	*Repo
	dir string
}

// withIndex loads a tree into a temporary index, lets edit change it, and
// returns the resulting tree.
func (r *Repo) withIndex(root ID, edit func(index) error) (edited ID, err error) {
	ix := index{Repo: r}
	if ix.dir, err = os.MkdirTemp(r.scratch, "index-"); err != nil {
		return "", noRoom(err)
	}
	defer os.RemoveAll(ix.dir)
	if err = ix.git("read-tree", string(root)).run(); err == nil {
		err = edit(ix)
	}
	if err == nil {
		edited, err = r.writing(ix.git("write-tree", "--missing-ok")).id()
	}
	if err != nil {
		return "", cmp.Or(ix.checkRoom(), err)
	}
	return edited, nil
}

// checkRoom fails on a full disk, which git does not always name: it may cut a
// file short, and then call it corrupt.
func (ix index) checkRoom() error {
	const room = 1 << 20
	if err := os.WriteFile(filepath.Join(ix.dir, "room"), make([]byte, room), 0o666); err != nil {
		return noRoom(err)
	}
	return os.Remove(filepath.Join(ix.dir, "room"))
}

func (ix index) git(args ...string) call {
	return ix.inScratch(args...).withEnv("GIT_INDEX_FILE=" + filepath.Join(ix.dir, "index"))
}

// EditTree returns a tree in which each change's path holds its New entry, or
// nothing if that does not exist.
func (r *Repo) EditTree(root ID, changes []Change) (ID, error) {
	if len(changes) == 0 {
		return root, nil
	}
	var info strings.Builder
	for _, change := range changes {
		entry := change.New
		if !entry.Exists() {
			entry = Entry{modeAbsent, ID(strings.Repeat("0", len(root)))}
		}
		fmt.Fprintf(&info, "%s %s\t%s\x00", entry.Mode, entry.ID, change.Path)
	}
	return r.withIndex(root, func(ix index) error {
		return ix.git("update-index", "-z", "--index-info").withInput(info.String()).run()
	})
}

// ApplyMail returns the tree that git am would make of a tree and a mail.
func (r *Repo) ApplyMail(root ID, mail []byte) (ID, error) {
	return r.withIndex(root, func(ix index) error {
		message, patch := filepath.Join(ix.dir, "message"), filepath.Join(ix.dir, "patch")
		// git am drops the CR of each line before it decodes the mail.
		unixMail := strings.ReplaceAll(string(mail), "\r\n", "\n")
		headers, err := ix.git("mailinfo", "--quoted-cr=nowarn", message, patch).withInput(unixMail).output()
		if err != nil {
			return err
		}
		if !strings.Contains(headers, "Email: ") {
			return fmt.Errorf("the patch is no mail with a From header, so git am refuses it; make it with git format-patch")
		}
		if err := cmp.Or(ix.checkRoom(), ix.copyPatched(root, patch)); err != nil {
			return err
		}
		return r.writing(ix.git("apply", "--cached", "--whitespace=nowarn", patch)).run()
	})
}

// copyPatched copies the files that a patch reads to where a writing call sees them.
func (ix index) copyPatched(root ID, patch string) error {
	// In reverse, a renamed or copied file is listed by its old name.
	listed, err := ix.git("apply", "--reverse", "--numstat", "-z", patch).output()
	if err != nil {
		return err
	}
	var blobs []byte
	for line := range strings.SplitSeq(listed, "\x00") {
		fields := strings.SplitN(line, "\t", 3) // added, removed, path
		entry, err := ix.Lookup(root, fields[len(fields)-1])
		if err != nil {
			return err
		}
		if entry.IsBlob() {
			blobs = append(blobs, entry.ID+"\n"...)
		}
	}
	pack, err := ix.git("pack-objects", "--quiet", "--stdout", "--window=0", "--compression=0").withInput(string(blobs)).output()
	if err != nil {
		return err
	}
	return ix.writing(ix.git("unpack-objects", "-q")).withInput(pack).run()
}

// WriteBlob stores a file's content in the scratch repository.
func (r *Repo) WriteBlob(content string) (Entry, error) {
	id, err := r.writing(r.inScratch("hash-object", "-w", "--stdin")).withInput(content).id()
	return Entry{modeFile, id}, err
}
