package git

import (
	"bufio"
	"io"
	"strconv"
	"strings"
)

// A commit read in bulk costs a fraction of one that is asked for, but a push
// needs only a few. So bulk reads wait until the work has shown its size.
const (
	// After bulkAfter commits in all, the newest recentHistory are read, which
	// is about what the cache holds.
	bulkAfter, recentHistory = 3000, 30000
	// After each readAheadAfter commits of one walk, the next walkAhead are read.
	readAheadAfter, walkAhead = 200, 2000
)

// readRecentHistory caches the history of HEAD, which most walks go along.
func (r *Repo) readRecentHistory() {
	r.recentRead.Do(func() {
		r.readingAhead.Lock()
		defer r.readingAhead.Unlock()
		if head, err := r.Resolve("HEAD"); err == nil {
			r.cacheHistory(head, recentHistory)
		}
	})
}

// readAhead caches the history below a commit that a long walk has come to.
func (r *Repo) readAhead(id ID) {
	r.readingAhead.Lock()
	defer r.readingAhead.Unlock()
	if _, cached := r.commits.peek(id); !cached { // by another walk, meanwhile
		r.cacheHistory(id, walkAhead)
	}
}

func (r *Repo) cacheHistory(tip ID, count int) {
	// Unconverted, a commit reads the same as when it is asked for.
	list := r.revList("--max-count="+strconv.Itoa(count), "--header", "--encoding=none", string(tip))
	// After a failure the commits are read one by one, which reports it.
	_ = list.stream(func(out io.Reader) error {
		for entries := bufio.NewReaderSize(out, 64<<10); ; {
			entry, err := entries.ReadString(0)
			if err != nil {
				return err
			}
			name, content, _ := strings.Cut(entry[:len(entry)-1], "\n")
			commit := parseCommit(ID(strings.Clone(name)), content)
			r.commits.put(commit.ID, commit, commit.size())
		}
	})
}
