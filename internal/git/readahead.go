package git

import (
	"strconv"
	"strings"
)

// A commit read in bulk costs a fraction of one that is asked for, but a push needs only a few.
// So the newest recentHistory, about what the cache holds, are read once the work has asked for bulkAfter.
const bulkAfter, recentHistory = 3000, 30000

// cacheRecentHistory caches the history of HEAD, which most walks go along.
// After a failure the commits are read one by one, which reports it.
func (r *Repo) cacheRecentHistory() {
	head, err := r.Resolve("HEAD")
	if err != nil {
		return
	}
	// Unconverted, a commit reads the same as when it is asked for.
	list := r.inScratch("rev-list", "--max-count="+strconv.Itoa(recentHistory), "--header", "--encoding=none", string(head))
	running, err := list.withEnv("GIT_FLUSH=0").startPipe()
	if err != nil {
		return
	}
	defer running.stop()
	for {
		entry, err := running.answers.ReadString(0)
		if err != nil {
			return
		}
		name, content, _ := strings.Cut(entry[:len(entry)-1], "\n")
		commit := parseCommit(ID(strings.Clone(name)), content)
		r.commits.put(commit.ID, commit, commit.size())
	}
}
