package git

import (
	"encoding/hex"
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
	modeAbsent    = "000000"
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

func (t tree) all(yield func(rawEntry) bool) {
	for rest := t.content; ; {
		space, end := strings.IndexByte(rest, ' '), strings.IndexByte(rest, 0)
		next := end + 1 + t.idSize
		isEntry := 0 <= space && space < end && next <= len(rest)
		if !isEntry || !yield(rawEntry{rest[:space], rest[space+1 : end], rest[end+1 : next]}) {
			return
		}
		rest = rest[next:]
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

// folder has git find a folder of a tree, which takes one request at any depth.
// Dir is empty for the tree itself, and else ends in a slash.
func (r *Repo) folder(root ID, dir string) (tree, error) {
	id, below := root, ""
	if dir != "" {
		below = ":" + dir
		id, _ = r.folderIDs.peek(string(root) + below)
	}
	if t, cached := r.trees.peek(id); cached {
		return t, nil
	}
	read, err := r.read("tree", root, below)
	if err != nil {
		return tree{}, err
	}
	t, size := newTree(read.content, len(read.id)/2)
	r.trees.put(read.id, t, size)
	r.folderIDs.put(string(root)+below, read.id, len(root)+len(below))
	return t, nil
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
	if fs.ValidPath(file) && !strings.ContainsAny(dir, "\r\n\x00") {
		if t, err := r.folder(root, dir); err == nil {
			return t.find(name), nil
		}
	}
	// Only a walk tells a folder that does not exist from one that the clone
	// lacks, and takes any name.
	current := Entry{modeTree, root}
	for name := range strings.SplitSeq(file, "/") {
		if !current.isTree() {
			return Entry{}, nil
		}
		t, err := r.folder(current.ID, "")
		if err != nil {
			return Entry{}, err
		}
		current = t.find(name)
	}
	return current, nil
}

// Paths lists the files of a commit, sorted.
func (r *Repo) Paths(commit ID) ([]string, error) {
	root, err := r.TreeOf(commit)
	if err != nil {
		return nil, err
	}
	return r.TreePaths(root)
}

// TreePaths lists the files of a tree, sorted.
func (r *Repo) TreePaths(root ID) ([]string, error) { return r.appendPaths(nil, "", root) }

func (r *Repo) appendPaths(paths []string, prefix string, id ID) ([]string, error) {
	t, err := r.folder(id, "")
	for raw := range t.all {
		if !raw.isTree() {
			paths = append(paths, prefix+raw.name)
		} else if paths, err = r.appendPaths(paths, prefix+raw.name+"/", raw.entry().ID); err != nil {
			return nil, err
		}
	}
	return paths, err
}
