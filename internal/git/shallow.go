package git

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Lineage is some commits whose history is needed down to where each meets a base.
type Lineage struct {
	Base ID
	Tips []ID
}

// Reach fetches what the clone lacks of some lineages. A shallow clone gets little more than that.
func (r *Repo) Reach(remote Remote, lineages ...Lineage) error {
	var missing []ID
	for _, lineage := range lineages {
		missing = append(append(missing, lineage.Base), lineage.Tips...)
	}
	missing = slices.DeleteFunc(missing, func(id ID) bool { return id == "" || r.HasCommit(id) })
	err := r.Fetch(remote, missing)
	if err == nil {
		err = r.deepen(remote, lineages)
	}
	if err == nil {
		err = r.fetchFiles(remote, lineages)
	}
	if err != nil {
		return fmt.Errorf("some commits cannot be fetched from %s: %w", remote.Name, err)
	}
	return nil
}

// deepen fetches below the places where the lineages are cut off, twice as deep each time.
func (r *Repo) deepen(remote Remote, lineages []Lineage) error {
	asked := map[ID]bool{}
	for depth := 8; r.shallow; depth *= 2 {
		cuts, err := r.cuts(lineages)
		cuts = slices.DeleteFunc(cuts, func(id ID) bool { return asked[id] })
		if err != nil || len(cuts) == 0 {
			return err
		}
		for _, id := range cuts {
			asked[id] = true
		}
		if err := r.fetch(remote, cuts, depth); err != nil {
			return err
		}
	}
	return nil
}

// Unshallow fetches some commits, and with them all the history that a shallow clone lacks.
func (r *Repo) Unshallow(remote Remote, commits []ID) error {
	const whole = math.MaxInt32 // the depth that git fetch --unshallow asks for
	err := r.fetch(remote, commits, whole)
	_, unlisted := os.Stat(r.shallowFile)
	r.shallow = unlisted == nil
	return err
}

// cuts lists the missing commits that could hide a merge base of the lineages.
func (r *Repo) cuts(lineages []Lineage) ([]ID, error) {
	var cuts []ID
	for _, lineage := range lineages {
		for _, tip := range lineage.Tips {
			if !r.HasCommit(tip) || !r.HasCommit(lineage.Base) {
				continue // the other's whole history would be fetched in vain
			}
			w, err := r.walkToCommon(tip, []ID{lineage.Base})
			if err != nil {
				return nil, err
			}
			cuts = append(cuts, w.cuts...)
		}
	}
	return cuts, nil
}

// joinHistory takes each commit whose parents are there off the clone's list of
// shallow ones. Git lists whatever a fetch ends at, which would hide from the
// user a history that the clone has.
func (r *Repo) joinHistory() error {
	if !r.shallow {
		return nil
	}
	listed, err := os.ReadFile(r.shallowFile)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	var boundary []byte
	isMissing := func(id ID) bool { return !r.HasCommit(id) }
	for line := range strings.Lines(string(listed)) {
		commit, err := r.Commit(ID(strings.TrimSpace(line)))
		if err != nil || len(commit.Parents) == 0 || slices.ContainsFunc(commit.Parents, isMissing) {
			boundary = append(boundary, line...)
		}
	}
	if err := os.WriteFile(filepath.Join(r.scratch, "shallow"), boundary, 0o666); err != nil {
		return noRoom(err)
	}
	if len(boundary) == len(listed) {
		return nil
	}
	return replaceUnderLock(r.shallowFile, boundary)
}

// replaceUnderLock replaces one of git's files in the way that git does.
func replaceUnderLock(name string, content []byte) error {
	lock, err := os.OpenFile(name+".lock", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = lock.Write(content)
	if err := errors.Join(err, lock.Close()); err != nil {
		return errors.Join(err, os.Remove(lock.Name()))
	}
	return os.Rename(lock.Name(), name)
}
