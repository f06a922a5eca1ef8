package git

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"fmt"
	"strings"
)

// renameLimit is far enough above git's default that a large reorganisation
// still has its renames found.
const renameLimit = "-l5000"

// Change is a path that differs between two trees.
type Change struct {
	Path     string
	Old, New Entry
}

// Rename is a file that has a new name.
type Rename struct{ From, To string }

// Changes lists the paths that differ between two commits, sorted, with no
// detection of renames.
func (r *Repo) Changes(from, to ID) ([]Change, error) {
	old, updated, err := r.treesOf(from, to)
	if err != nil {
		return nil, err
	}
	return r.TreeChanges(old, updated)
}

// TreeChanges is Changes between two trees.
func (r *Repo) TreeChanges(old, updated ID) ([]Change, error) {
	answer, err := compare(r.listers, old, updated)
	var changes []Change
	for fields := splitAtNUL(answer); len(fields) >= 2; fields = fields[2:] {
		facts := strings.Fields(fields[0][1:]) // after a colon: two modes, two ids and a status
		changes = append(changes, Change{fields[1], side(facts[0], facts[2]), side(facts[1], facts[3])})
	}
	return changes, err
}

func side(mode, id string) Entry {
	if mode == modeAbsent {
		return Entry{}
	}
	return Entry{mode, ID(id)}
}

// Renames lists the renames between two commits as git detects them.
func (r *Repo) Renames(from, to ID) ([]Rename, error) {
	old, updated, err := r.treesOf(from, to)
	if err != nil {
		return nil, err
	}
	answer, err := compare(r.renamers, old, updated)
	if err != nil { // one missing blob ends git's search; ask again without those files
		old, oldErr := r.withoutMissing(old)
		updated, updatedErr := r.withoutMissing(updated)
		if err = cmp.Or(oldErr, updatedErr); err == nil {
			answer, err = compare(r.renamers, old, updated)
		}
	}
	var renames []Rename
	for fields := splitAtNUL(answer); len(fields) >= 3; fields = fields[3:] { // a status and two names
		renames = append(renames, Rename{fields[1], fields[2]})
	}
	return renames, err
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

// Patch returns the diff between two commits as git apply reads it, with
// renames and three lines of context, less the excluded paths. Binary files
// are included if asked for, and else only named.
func (r *Repo) Patch(from, to ID, excluded []string, binary bool) (string, error) {
	old, oldErr := r.TreeOf(from)
	updated, err := r.TreeWithout(from, to, excluded)
	if err := cmp.Or(oldErr, err); err != nil {
		return "", err
	}
	if binary {
		return r.TreePatch(old, updated)
	}
	return r.inScratch("diff-tree", "-r", "-p", "-M", renameLimit, "--full-index", string(old), string(updated)).output()
}

// TreePatch is Patch between two trees, with binary files.
func (r *Repo) TreePatch(old, updated ID) (string, error) { return compare(r.patchers, old, updated) }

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

// endOfDiff is a line that diff-tree echoes, since it names no object. It is random, so that no path or patch holds it.
var endOfDiff = "# " + rand.Text() + "\n"

// compare returns what a pool of diff-tree says of two trees.
func compare(differs *pool, old, updated ID) (string, error) {
	request := string(old) + " " + string(updated) + "\n"
	var answer strings.Builder
	err := differs.ask(request+endOfDiff, func(answers *bufio.Reader) error {
		for !strings.HasSuffix(answer.String(), endOfDiff) {
			line, err := answers.ReadString('\n')
			if err != nil {
				return err
			}
			answer.WriteString(line)
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	diff, isEchoed := strings.CutPrefix(answer.String(), request)
	if !isEchoed {
		return "", fmt.Errorf("tree %s or %s is %w", old, updated, ErrMissing)
	}
	return strings.TrimSuffix(diff, endOfDiff), nil
}

func splitAtNUL(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == 0 })
}
