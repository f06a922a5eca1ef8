package findings

import (
	"path"
	"slices"
	"strings"
)

// harnessRoots are where the harness that defined the task format shows a reviewer the code.
var harnessRoots = []string{"/eval/run/workspace", "/repo"}

// relative cuts a known root, and any leading ./ or /, from a path.
func (r Reader) relative(file string) string {
	slashed := strings.ReplaceAll(file, `\`, "/")
	for _, root := range slices.Concat(r.Roots, harnessRoots) {
		root = strings.TrimSuffix(strings.ReplaceAll(root, `\`, "/"), "/")
		if rest, below := strings.CutPrefix(slashed, root+"/"); below && root != "" {
			file = path.Clean(rest)
			break
		}
	}
	for strings.HasPrefix(file, "./") || strings.HasPrefix(file, "/") {
		_, file, _ = strings.Cut(file, "/")
	}
	return file
}

// Tree is the files that findings can be about.
type Tree struct {
	files map[string]bool
	// byName lists the paths that end in each file name. It is nil if only some files are known.
	byName map[string][]string
}

// NewTree takes all the files of a revision.
func NewTree(paths []string) Tree {
	tree := NewPartialTree(paths)
	tree.byName = map[string][]string{}
	for _, file := range paths {
		tree.byName[path.Base(file)] = append(tree.byName[path.Base(file)], file)
	}
	return tree
}

// NewPartialTree takes some of the files, such as those of a patch.
func NewPartialTree(paths []string) Tree {
	tree := Tree{files: make(map[string]bool, len(paths))}
	for _, file := range paths {
		tree.files[file] = true
	}
	return tree
}

// Find returns the file that a tool's path means. It fails if the path has no
// reading, or more than one.
func (t Tree) Find(written string) (file string, found bool) {
	if t.files[written] {
		return written, true
	}
	cleaned := path.Clean(strings.ReplaceAll(written, `\`, "/"))
	for _, prefix := range []string{"", "a/", "b/"} { // as in a diff's header
		if rest, cut := strings.CutPrefix(cleaned, prefix); cut && t.files[rest] {
			return rest, true
		}
	}
	for strings.HasPrefix(cleaned, "../") {
		cleaned = cleaned[len("../"):]
	}
	var below, above []string
	for _, candidate := range t.byName[path.Base(cleaned)] {
		if strings.HasSuffix("/"+candidate, "/"+cleaned) { // the tool ran in a folder
			below = append(below, candidate)
		} else if strings.HasSuffix(cleaned, "/"+candidate) { // or in another checkout
			above = append(above, candidate)
		}
	}
	switch {
	case len(below) == 1 && len(above) == 0:
		return below[0], true
	case len(below) == 0 && len(above) > 0:
		return slices.MaxFunc(above, func(a, b string) int { return len(a) - len(b) }), true
	}
	return written, false
}
