package git

import (
	"path/filepath"
	"slices"
	"strings"
)

// fetchFiles gets what a partial clone lacks of the files in which the commits of some lineages differ.
func (r *Repo) fetchFiles(remote Remote, lineages []Lineage) error {
	if promised, _ := filepath.Glob(filepath.Join(r.objectDir, "pack", "*.promisor")); len(promised) == 0 {
		return nil
	}
	var files []Entry
	for _, lineage := range lineages {
		for _, commit := range r.compared(lineage) {
			changes, err := r.Changes(lineage.Base, commit)
			if err != nil {
				return err
			}
			for _, change := range changes {
				files = append(files, change.Old, change.New)
			}
		}
	}
	missing, err := r.lacking(files...)
	if err != nil || len(missing) == 0 {
		return err
	}
	// This is how git itself fetches a file that a partial clone lacks.
	_, err = r.askRemote(remote, strings.Join(missing, "\n")+"\n", "-c", "fetch.negotiationAlgorithm=noop",
		"fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules",
		"--filter=blob:none", "--stdin", "--end-of-options", remote.Name)
	return err
}

// compared lists the tips that the clone has, where they fork, and both sides of one that is a merge.
func (r *Repo) compared(lineage Lineage) (commits []ID) {
	for _, id := range lineage.Tips {
		tip, err := r.Commit(id)
		if err != nil || !r.HasCommit(lineage.Base) {
			continue
		}
		fork, _ := r.MergeBase(id, lineage.Base) // whoever needs it says that there is none
		commits = append(commits, id, fork)
		if len(tip.Parents) > 1 {
			commits = append(commits, tip.Parents...)
		}
	}
	return slices.DeleteFunc(commits, func(id ID) bool { return !r.HasCommit(id) })
}
