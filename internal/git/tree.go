package git

import (
	"encoding/hex"
	"iter"
	"maps"
	"slices"
	"strings"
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
)

// Exists reports whether there is such an entry.
func (e Entry) Exists() bool { return e.ID != "" }

// IsBlob reports whether the entry is a file or a symlink.
func (e Entry) IsBlob() bool { return e.Exists() && !e.isTree() && !e.IsSubmodule() }

// IsSubmodule reports whether the entry names a commit of another repository.
func (e Entry) IsSubmodule() bool { return e.Mode == modeSubmodule }

func (e Entry) isTree() bool { return e.Mode == modeTree || e.Mode == "0"+modeTree }

// tree is a tree object as git stores it. It is scanned rather than parsed,
// because most are read for a single name.
type tree struct {
	content string
	idSize  int
}

// rawEntry is an entry whose id is still binary.
type rawEntry struct{ mode, id string }

func (e rawEntry) entry() Entry { return Entry{e.mode, ID(hex.EncodeToString([]byte(e.id)))} }

func (t tree) all() iter.Seq2[string, rawEntry] {
	return func(yield func(string, rawEntry) bool) {
		for rest := t.content; ; {
			space, end := strings.IndexByte(rest, ' '), strings.IndexByte(rest, 0)
			if space < 0 || end < space || len(rest) < end+1+t.idSize ||
				!yield(rest[space+1:end], rawEntry{rest[:space], rest[end+1 : end+1+t.idSize]}) {
				return
			}
			rest = rest[end+1+t.idSize:]
		}
	}
}

// tree reads a tree. The empty ID is the empty tree.
func (r *Repo) tree(id ID) (tree, error) {
	if id == "" {
		return tree{}, nil
	}
	return r.trees.get(id, func() (tree, int, error) {
		content, err := r.read(id, "tree")
		return tree{content, len(id) / 2}, len(content), err
	})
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
	if old, err = r.TreeOf(from); err == nil {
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

// Lookup returns the entry at path in a tree.
func (r *Repo) Lookup(root ID, path string) (Entry, error) {
	current := Entry{modeTree, root}
	for wanted := range strings.SplitSeq(path, "/") {
		if !current.isTree() {
			return Entry{}, nil
		}
		t, err := r.tree(current.ID)
		if err != nil {
			return Entry{}, err
		}
		current = Entry{}
		for name, raw := range t.all() {
			if name == wanted {
				current = raw.entry()
				break
			}
		}
	}
	return current, nil
}

// Change is a path that differs between two trees.
type Change struct {
	Path     string
	Old, New Entry
}

// Changes lists the paths that differ between two commits, sorted, with no
// detection of renames.
func (r *Repo) Changes(from, to ID) ([]Change, error) {
	old, updated, err := r.treesOf(from, to)
	if err != nil {
		return nil, err
	}
	return r.TreeChanges(old, updated)
}

// TreeChanges is Changes between two trees. With an empty old, it lists a tree.
func (r *Repo) TreeChanges(old, updated ID) ([]Change, error) {
	changes, err := r.compareTrees("", old, updated, nil)
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes, err
}

func (r *Repo) compareTrees(prefix string, oldID, newID ID, changes []Change) ([]Change, error) {
	if oldID == newID {
		return changes, nil
	}
	old, err := r.tree(oldID)
	if err != nil {
		return nil, err
	}
	updated, err := r.tree(newID)
	if err != nil {
		return nil, err
	}
	for _, change := range differingEntries(old, updated) {
		change.Path = prefix + change.Path
		var oldTree, newTree ID
		if change.Old.isTree() {
			oldTree, change.Old = change.Old.ID, Entry{}
		}
		if change.New.isTree() {
			newTree, change.New = change.New.ID, Entry{}
		}
		if change.Old != change.New {
			changes = append(changes, change)
		}
		if changes, err = r.compareTrees(change.Path+"/", oldTree, newTree, changes); err != nil {
			return nil, err
		}
	}
	return changes, nil
}

// differingEntries compares two trees one level deep, in no set order.
func differingEntries(old, updated tree) []Change {
	// Most entries are alike and in the same place, and need no lookup.
	for name, raw := range old.all() {
		size := len(raw.mode) + len(name) + len(raw.id) + len(" \x00")
		if !strings.HasPrefix(updated.content, old.content[:size]) {
			break
		}
		old.content, updated.content = old.content[size:], updated.content[size:]
	}
	unmatched := maps.Collect(old.all())
	var changes []Change
	for name, raw := range updated.all() {
		if before := unmatched[name]; before != raw {
			changes = append(changes, Change{name, before.entry(), raw.entry()})
		}
		delete(unmatched, name)
	}
	for name, raw := range unmatched {
		changes = append(changes, Change{Path: name, Old: raw.entry()})
	}
	return changes
}

// MissingFiles lists the paths in a tree whose content the clone lacks. The
// answer is kept for each folder, since related commits share most of theirs.
func (r *Repo) MissingFiles(root ID) ([]string, error) {
	return r.missingBelow.get(root, func() ([]string, int, error) {
		t, err := r.tree(root)
		if err != nil {
			return nil, 0, err
		}
		var missing []string
		for name, raw := range t.all() {
			switch entry := raw.entry(); {
			case entry.isTree():
				below, err := r.MissingFiles(entry.ID)
				if err != nil {
					return nil, 0, err
				}
				for _, path := range below {
					missing = append(missing, name+"/"+path)
				}
			default:
				if has, err := r.HasFile(entry); err != nil {
					return nil, 0, err
				} else if !has {
					missing = append(missing, strings.Clone(name))
				}
			}
		}
		return missing, len(missing) * entryOverhead, nil
	})
}
