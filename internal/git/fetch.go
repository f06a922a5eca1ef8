package git

import (
	"fmt"
	"slices"
	"strings"
)

// FetchNamespace holds a ref for each fetched commit, which keeps git gc from
// removing it.
const FetchNamespace = "refs/dokimi/commits/"

// Fetch brings commits into the clone by their SHA, many to a request. A
// remote refuses a whole request for one commit that it lacks, so a refused
// request is split until only such commits are left; those stay missing. Any
// other failure, such as a remote out of reach, is an error.
func (r *Repo) Fetch(remote string, commits []ID) error {
	for batch := range slices.Chunk(commits, 200) {
		if err := r.fetchOrSplit(remote, batch); err != nil {
			return err
		}
	}
	return nil
}

func (r *Repo) fetchOrSplit(remote string, commits []ID) error {
	var refspecs strings.Builder
	for _, id := range commits {
		fmt.Fprintf(&refspecs, "+%s:%s%s\n", id, FetchNamespace, id)
	}
	fetch := r.inClone("fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-auto-gc",
		"--no-write-commit-graph", "--no-recurse-submodules", "--refmap=", "--stdin", "--end-of-options", remote)
	fetch.env = append(cloneEnviron(), "LC_ALL=C")
	err := fetch.withInput([]byte(refspecs.String())).run()
	if err == nil {
		return nil
	}
	named := func(id ID) bool { return strings.Contains(err.Error(), string(id)) }
	if !slices.ContainsFunc(commits, named) && !strings.Contains(err.Error(), "did not send all necessary objects") {
		return err
	}
	if len(commits) == 1 {
		return nil
	}
	half := len(commits) / 2
	if err := r.fetchOrSplit(remote, commits[:half]); err != nil {
		return err
	}
	return r.fetchOrSplit(remote, commits[half:])
}
