package findings

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// pathKind says from where a tool's path starts.
type pathKind int

const (
	// relativePath starts wherever the tool ran.
	relativePath pathKind = iota
	// rootedPath was below a known root, and so is exact.
	rootedPath
	// foreignPath was absolute, as in a container or on another machine.
	foreignPath
)

// harnessRoots are where the harness that defined the task format shows a reviewer the code.
var harnessRoots = []string{"/eval/run/workspace", "/repo"}

// relative cuts a known root, and any leading ./ or /, from a path.
func (r Reader) relative(file string) (string, pathKind) {
	slashed := strings.ReplaceAll(file, `\`, "/")
	if hasDrive := strings.Index(slashed, ":/") == 1; !hasDrive && !strings.HasPrefix(slashed, "/") {
		return trimStart(file), relativePath
	}
	for _, root := range slices.Concat(r.Roots, harnessRoots) {
		root = strings.TrimSuffix(strings.ReplaceAll(root, `\`, "/"), "/")
		if rest, below := strings.CutPrefix(slashed, root+"/"); below && root != "" {
			return trimStart(path.Clean(rest)), rootedPath
		}
	}
	return trimStart(file), foreignPath
}

func trimStart(file string) string {
	for strings.HasPrefix(file, "./") || strings.HasPrefix(file, "/") {
		_, file, _ = strings.Cut(file, "/")
	}
	return file
}

// Tree is the files that findings can be about.
type Tree struct {
	// Dir is the folder in which the tool ran. It is empty for the root.
	Dir   string
	files map[string]bool
	// byName lists the paths that end in each file name.
	byName map[string][]string
	// partial says that it has only some of the files, so that a short path may be one of the others.
	partial bool
}

// NewTree takes all the files of a revision.
func NewTree(paths []string) Tree {
	tree := Tree{files: make(map[string]bool, len(paths)), byName: map[string][]string{}}
	for _, file := range paths {
		if !tree.files[file] {
			tree.files[file] = true
			tree.byName[path.Base(file)] = append(tree.byName[path.Base(file)], file)
		}
	}
	return tree
}

// NewPartialTree takes some of the files, such as those of a patch.
func NewPartialTree(paths []string) Tree {
	tree := NewTree(paths)
	tree.partial = true
	return tree
}

// Find returns the file that a finding's path means. It fails if that could be another file.
func (t Tree) Find(f Finding) (file string, found bool) {
	cleaned := path.Clean(strings.ReplaceAll(f.File, `\`, "/"))
	switch {
	case f.path == relativePath && t.Dir != "" && t.files[path.Join(t.Dir, cleaned)]:
		file = path.Join(t.Dir, cleaned)
	case t.files[f.File]:
		file = f.File
	case t.files[cleaned]:
		file = cleaned
	case f.path == foreignPath:
		file = t.inOtherCheckout(cleaned)
	case f.path == relativePath:
		file = t.fromOtherFolder(cleaned)
	}
	if file == "" {
		return f.File, false
	}
	return file, true
}

// notTheProject matches the folders that hold other projects' files, or built ones.
var notTheProject = regexp.MustCompile(`(?:^|/)(?:node_modules|(?:site|dist)-packages|vendor|third_party|\.?venv|\.tox|\.cargo|` +
	`\.cache|pkg/mod|gems|dist|target)/|^usr/(?:local/)?(?:lib|lib64|include|share|go)/`)

// inOtherCheckout returns the longest file in which an absolute path ends.
func (t Tree) inOtherCheckout(absolute string) (file string) {
	for _, candidate := range t.byName[path.Base(absolute)] {
		if strings.HasSuffix(absolute, "/"+candidate) && len(candidate) > len(file) {
			file = candidate
		}
	}
	if notTheProject.MatchString(strings.TrimSuffix(absolute, file)) {
		return ""
	}
	return file
}

// fromOtherFolder returns the one file that a path means if it is from a diff's header, or the tool ran in a subfolder.
func (t Tree) fromOtherFolder(relative string) string {
	for _, prefix := range []string{"a/", "b/"} {
		if rest, cut := strings.CutPrefix(relative, prefix); cut && t.files[rest] {
			return rest
		}
	}
	for strings.HasPrefix(relative, "../") {
		relative = relative[len("../"):]
	}
	var fitting []string
	for _, candidate := range t.byName[path.Base(relative)] {
		if strings.HasSuffix("/"+candidate, "/"+relative) {
			fitting = append(fitting, candidate)
		}
	}
	if len(fitting) != 1 || t.partial {
		return ""
	}
	return fitting[0]
}

// MayMean reports whether a path that names none of the files may yet be meant for one.
func (t Tree) MayMean(f Finding) bool {
	endsInIt := func(file string) bool { return strings.HasSuffix(file, "/"+f.File) }
	namesakes := t.byName[path.Base(f.File)]
	isShortened := f.path == relativePath && slices.ContainsFunc(namesakes, endsInIt)
	return !t.files[f.File] && (f.path == foreignPath || isShortened)
}
