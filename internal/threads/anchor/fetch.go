package anchor

import (
	"fmt"
	"iter"
	"slices"

	"dokimi/internal/git"
	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// MissingCommits lists the commits that the threads need and the clone lacks.
func MissingCommits(repo *git.Repo, threads []record.Thread) []git.ID {
	var missing []git.ID
	for _, thread := range threads {
		if thread.Skip != "" {
			continue
		}
		needed := []record.Optional{thread.Commit, thread.PR.Base, thread.PR.Head}
		if !thread.PR.Unmerged() {
			needed = append(needed, thread.PR.Merge)
		}
		for _, sha := range needed {
			if id := git.ParseID(sha); id != "" && !slices.Contains(missing, id) && !repo.HasCommit(id) {
				missing = append(missing, id)
			}
		}
	}
	return missing
}

// A fetch is sent once it has this many commits, or holds back this many pull requests.
const maxFetched, maxHeld = 200, 500

// FetchAhead holds pull requests back until their missing commits are fetched,
// many at a time. It calls fetching before each request.
func FetchAhead(repo *git.Repo, remote string, groups iter.Seq2[stream.Group, error], fetching func(commits int)) iter.Seq2[stream.Group, error] {
	return func(yield func(stream.Group, error) bool) {
		var (
			held    []stream.Group
			missing []git.ID
		)
		release := func() bool {
			if len(missing) > 0 {
				fetching(len(missing))
			}
			slices.Sort(missing)
			if err := repo.Fetch(remote, slices.Compact(missing)); err != nil {
				yield(stream.Group{}, fmt.Errorf("--fetch from %s, which --remote changes: %w", remote, err))
				return false
			}
			for _, group := range held {
				if !yield(group, nil) {
					return false
				}
			}
			held, missing = nil, nil
			return true
		}
		for group, err := range groups {
			var threads []record.Thread
			if err == nil {
				threads, err = group.Threads()
			}
			if err != nil {
				yield(stream.Group{}, err)
				return
			}
			held = append(held, group)
			missing = append(missing, MissingCommits(repo, threads)...)
			full := len(missing) >= maxFetched || len(held) >= maxHeld
			if full && !release() {
				return
			}
		}
		release()
	}
}
