package git

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"
)

// Entry is a file, folder, symlink or submodule of a tree. The zero Entry is
// one that does not exist.
type Entry struct {
	Mode string
	ID   ID
}

const (
	modeTree      = "40000"
	modeSubmodule = "160000"
	modeFile      = "100644"
	modeSymlink   = "120000"
)

// Exists reports whether there is such an entry.
func (e Entry) Exists() bool { return e.ID != "" }

// IsBlob reports whether the entry is a file or a symlink.
func (e Entry) IsBlob() bool { return e.Exists() && !e.isTree() && !e.IsSubmodule() }

// IsSubmodule reports whether the entry names a commit of another repository.
func (e Entry) IsSubmodule() bool { return e.Mode == modeSubmodule }

// IsSymlink reports whether the entry's content is the path that it leads to.
func (e Entry) IsSymlink() bool { return e.Mode == modeSymlink }

func (e Entry) isTree() bool { return e.Mode == modeTree || e.Mode == "0"+modeTree }

// tree is a tree object as git stores it. It is scanned rather than parsed,
// because most are read for a single name.
type tree struct {
	content string
	idSize  int
	// byName is set for a tree that is too long to scan for each of its names.
	byName func() map[string]rawEntry
}

// longTree is the size of about 2,000 entries.
const longTree = 80 << 10

func newTree(content string, idSize int) (t tree, size int) {
	t = tree{content: content, idSize: idSize}
	if len(content) < longTree {
		return t, len(content)
	}
	scanned := t
	t.byName = sync.OnceValue(func() map[string]rawEntry {
		entries := map[string]rawEntry{}
		for entry := range scanned.all {
			entries[entry.name] = entry
		}
		return entries
	})
	return t, 3 * len(content)
}

// rawEntry is an entry whose id is still binary.
type rawEntry struct{ mode, name, id string }

func (e rawEntry) entry() Entry { return Entry{e.mode, ID(hex.EncodeToString([]byte(e.id)))} }

func (e rawEntry) isTree() bool { return Entry{Mode: e.mode}.isTree() }

// sortKey is what git orders a tree by.
func (e rawEntry) sortKey() string {
	if e.isTree() {
		return e.name + "/"
	}
	return e.name
}

// cut takes off the first entry, which is zero if there is none.
func (t tree) cut() (first rawEntry, rest tree) {
	space, end := strings.IndexByte(t.content, ' '), strings.IndexByte(t.content, 0)
	next := end + 1 + t.idSize
	if space < 0 || end < space || len(t.content) < next {
		return rawEntry{}, tree{}
	}
	first = rawEntry{t.content[:space], t.content[space+1 : end], t.content[end+1 : next]}
	return first, tree{content: t.content[next:], idSize: t.idSize}
}

func (t tree) all(yield func(rawEntry) bool) {
	for entry, rest := t.cut(); entry.id != "" && yield(entry); {
		entry, rest = rest.cut()
	}
}

func (t tree) find(name string) Entry {
	if t.byName != nil {
		return t.byName()[name].entry()
	}
	for raw := range t.all {
		if raw.name == name {
			return raw.entry()
		}
	}
	return Entry{}
}

// tree reads a tree. The empty ID is the empty tree.
func (r *Repo) tree(id ID) (tree, error) {
	if id == "" {
		return tree{}, nil
	}
	return r.folder(id, "")
}

// treePair reads two trees, with one request where it can.
func (r *Repo) treePair(oldID, newID ID) (old, updated tree, err error) {
	_, hasOld := r.trees.peek(string(oldID))
	_, hasNew := r.trees.peek(string(newID))
	if !hasOld && !hasNew && ParseID(oldID) != "" && ParseID(newID) != "" {
		// After a failure they are read one by one, which reports it.
		objects, _ := r.readAll(string(oldID), string(newID))
		for _, read := range objects {
			if read.check("", "tree") == nil {
				r.keepTree(read)
			}
		}
	}
	old, err = r.tree(oldID)
	if err == nil {
		updated, err = r.tree(newID)
	}
	return old, updated, err
}

func (r *Repo) keepTree(read object) tree {
	t, size := newTree(read.content, len(read.id)/2)
	r.trees.put(string(read.id), t, size)
	return t
}

// folder has git find a folder of a tree, which takes one request at any depth.
// Unless dir is empty, it must end in a slash.
func (r *Repo) folder(root ID, dir string) (tree, error) {
	if ParseID(root) == "" || !fs.ValidPath(dir+"file") || strings.ContainsAny(dir, "\r\n\x00") {
		return tree{}, fmt.Errorf("tree %q is %w", root, ErrMissing)
	}
	name := strings.TrimSuffix(string(root)+":"+dir, ":")
	id, _ := r.folderIDs.peek(name)
	if t, cached := r.trees.peek(cmp.Or(string(id), name)); cached {
		return t, nil
	}
	read, err := r.readNamed(name, "tree")
	if err != nil {
		return tree{}, err
	}
	r.folderIDs.put(name, read.id, len(name))
	return r.keepTree(read), nil
}

// TreeOf returns a commit's tree.
func (r *Repo) TreeOf(commit ID) (ID, error) {
	c, err := r.Commit(commit)
	if err != nil {
		return "", err
	}
	return c.Tree, nil
}

func (r *Repo) treesOf(from, to ID) (old, updated ID, err error) {
	old, err = r.TreeOf(from)
	if err == nil {
		updated, err = r.TreeOf(to)
	}
	return old, updated, err
}

// File returns the entry at path in a commit.
func (r *Repo) File(commit ID, path string) (Entry, error) {
	root, err := r.TreeOf(commit)
	if err != nil {
		return Entry{}, err
	}
	return r.Lookup(root, path)
}

// Lookup returns the entry at a path in a tree.
func (r *Repo) Lookup(root ID, file string) (Entry, error) {
	dir, name := path.Split(file)
	if t, err := r.folder(root, dir); err == nil {
		return t.find(name), nil
	}
	// Only a walk tells a folder that does not exist from one that the clone
	// lacks, and takes any name.
	current := Entry{modeTree, root}
	for name := range strings.SplitSeq(file, "/") {
		if !current.isTree() {
			return Entry{}, nil
		}
		t, err := r.tree(current.ID)
		if err != nil {
			return Entry{}, err
		}
		current = t.find(name)
	}
	return current, nil
}
