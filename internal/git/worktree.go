package git

import "strings"

// Uncommitted returns the files whose lines in the work tree are not those of a
// commit. There are none unless that commit is checked out.
func (r *Repo) Uncommitted(commit ID) (map[string]bool, error) {
	checkedOut, err := r.inClone("rev-parse", "--is-inside-work-tree", "--revs-only", "HEAD").output()
	if err != nil || checkedOut != "true\n"+string(commit)+"\n" {
		return nil, err
	}
	// A file's line ends may differ from the moment that it is checked out.
	counts, err := r.inClone("diff-index", "--numstat", "-z", "--diff-filter=M", "--ignore-cr-at-eol",
		"--ignore-submodules", string(commit), "--").output()
	edited := map[string]bool{}
	for entry := range strings.SplitSeq(counts, "\x00") {
		fields := strings.SplitN(entry, "\t", 3)
		if len(fields) == 3 && fields[0]+fields[1] != "00" {
			edited[fields[2]] = true
		}
	}
	return edited, err
}
