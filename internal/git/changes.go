package git

import (
	"slices"
	"strings"
)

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
	old, updated, err := r.treePair(oldID, newID)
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

// differingEntries compares two trees one level deep. Git keeps both sorted.
func differingEntries(old, updated tree) []Change {
	var changes []Change
	for {
		a, oldRest := old.cut()
		b, updatedRest := updated.cut()
		switch {
		case a.id == "" && b.id == "":
			return changes
		case a == b:
			old, updated = oldRest, updatedRest
		case a.sortKey() == b.sortKey():
			changes, old, updated = append(changes, Change{a.name, a.entry(), b.entry()}), oldRest, updatedRest
		case b.id == "", a.id != "" && a.sortKey() < b.sortKey():
			changes, old = append(changes, Change{Path: a.name, Old: a.entry()}), oldRest
		default:
			changes, updated = append(changes, Change{Path: b.name, New: b.entry()}), updatedRest
		}
	}
}

// Paths lists the files of a commit.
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
	t, err := r.tree(id)
	for raw := range t.all {
		if !raw.isTree() {
			paths = append(paths, prefix+raw.name)
		} else if paths, err = r.appendPaths(paths, prefix+raw.name+"/", raw.entry().ID); err != nil {
			return nil, err
		}
	}
	return paths, err
}
