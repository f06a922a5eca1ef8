package git

import (
	"bufio"
	"strings"
)

// renameLimit is far enough above git's default that a large reorganisation
// still has its renames found.
const renameLimit = "-l5000"

// Rename is a file that has a new name.
type Rename struct{ From, To string }

// Renames lists the renames between two commits as git detects them.
func (r *Repo) Renames(from, to ID) ([]Rename, error) {
	old, updated, err := r.treesOf(from, to)
	if err != nil {
		return nil, err
	}
	renames, err := r.treeRenames(old, updated)
	if err == nil || r.ctx.Err() != nil {
		return renames, err
	}
	// One missing blob ends git's search; ask again without those files.
	if old, err = r.withoutMissing(old); err != nil {
		return nil, err
	}
	if updated, err = r.withoutMissing(updated); err != nil {
		return nil, err
	}
	return r.treeRenames(old, updated)
}

func (r *Repo) withoutMissing(root ID) (ID, error) {
	missing, err := r.MissingFiles(root)
	if err != nil {
		return "", err
	}
	removals := make([]Change, len(missing))
	for i, path := range missing {
		removals[i].Path = path
	}
	return r.EditTree(root, removals)
}

func (r *Repo) treeRenames(old, updated ID) ([]Rename, error) {
	// diff-tree echoes a line that names no object, which marks the answer's end.
	const end = "-\n"
	var renames []Rename
	err := r.differs.ask(string(old)+" "+string(updated)+"\n"+end, func(answers *bufio.Reader) error {
		for {
			next, err := answers.Peek(1)
			if err != nil {
				return err
			}
			if next[0] != 'R' {
				if line, err := answers.ReadString('\n'); err != nil || line == end {
					return err
				}
				continue // the echo of the two trees
			}
			var fields [3]string // status, old name, new name
			for i := range fields {
				if fields[i], err = answers.ReadString(0); err != nil {
					return err
				}
				fields[i] = strings.TrimSuffix(fields[i], "\x00")
			}
			renames = append(renames, Rename{fields[1], fields[2]})
		}
	})
	return renames, err
}
