package git

import (
	"bufio"
	"bytes"
	"fmt"
)

var patchOptions = []string{"diff-tree", "-r", "-p", "-M", renameLimit, "--full-index"}

// TreeWithout returns a commit's tree with some paths put back as another
// commit has them. A pathspec for each could outgrow the command line.
func (r *Repo) TreeWithout(from, to ID, excluded []string) (ID, error) {
	old, updated, err := r.treesOf(from, to)
	if err != nil {
		return "", err
	}
	restored := make([]Change, len(excluded))
	for i, path := range excluded {
		entry, err := r.Lookup(old, path)
		if err != nil {
			return "", err
		}
		restored[i].Path = path
		if !entry.isTree() {
			restored[i].New = entry
		}
	}
	return r.EditTree(updated, restored)
}

// Patch returns the diff between two commits as git apply reads it, with
// renames and three lines of context, less the excluded paths. Binary files
// are included if asked for, and else only named.
func (r *Repo) Patch(from, to ID, excluded []string, binary bool) (string, error) {
	old, err := r.TreeOf(from)
	if err != nil {
		return "", err
	}
	updated, err := r.TreeWithout(from, to, excluded)
	if err != nil {
		return "", err
	}
	if binary {
		return r.TreePatch(old, updated)
	}
	return r.inScratch(append(patchOptions, string(old), string(updated))...).output()
}

// TreePatch is Patch between two trees, with binary files.
func (r *Repo) TreePatch(old, updated ID) (string, error) {
	// diff-tree echoes this line, and no line of a patch starts as it does.
	const end = "# end\n"
	request := string(old) + " " + string(updated) + "\n"
	var patch []byte
	err := r.patchers.ask(request+end, func(answers *bufio.Reader) error {
		for {
			line, err := answers.ReadBytes('\n')
			if err != nil || string(line) == end {
				return err
			}
			patch = append(patch, line...)
		}
	})
	diff, echoed := bytes.CutPrefix(patch, []byte(request))
	if err == nil && !echoed {
		err = fmt.Errorf("tree %s or %s is %w", old, updated, ErrMissing)
	}
	return string(diff), err
}
