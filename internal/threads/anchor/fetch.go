package anchor

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"dokimi/internal/git"
	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// MissingCommits lists the commits that the threads need and the clone lacks.
func MissingCommits(repo *git.Repo, threads []record.Thread) []git.ID {
	return slices.DeleteFunc(commitIDs(threadCommits(threads)), repo.HasCommit)
}

func threadCommits(threads []record.Thread) []record.Optional {
	var needed []record.Optional
	for _, thread := range threads {
		if thread.Skip != "" {
			continue
		}
		needed = append(needed, thread.Commit, thread.PR.Base, thread.PR.Head)
		if thread.Moved != nil {
			needed = append(needed, thread.Moved.Commit)
		}
		if !thread.PR.Unmerged() {
			needed = append(needed, thread.PR.Merge)
		}
	}
	return needed
}

// commitIDs returns each SHA once, but not the zeros that stand for no commit.
func commitIDs(shas []record.Optional) []git.ID {
	var ids []git.ID
	for _, sha := range shas {
		if id := git.ParseID(sha); strings.Trim(string(id), "0") != "" {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Fetcher gets what the clone lacks of the pull requests in a stream.
type Fetcher struct {
	Repo   *git.Repo
	Remote git.Remote
	// Also are commits that each pull request needs, though no record names them.
	Also []record.Optional
	// Fetching is called before each request.
	Fetching func(commits int)
	// Failed is told of a failure that concerns only open pull requests. The bot
	// can do without most commits, whereas a replay would pay for fewer tasks.
	Failed func(error)
}

// A fetch is sent once it has this many commits, or holds back this many pull requests.
const maxFetched, maxHeld = 200, 500

// batch is the pull requests that wait for one fetch.
type batch struct {
	groups          []stream.Group
	needed, missing []git.ID
	lineages        []git.Lineage
	hasMerged       bool
}

// Ahead holds pull requests back until their missing commits are fetched, many at a time.
func (f Fetcher) Ahead(groups iter.Seq2[stream.Group, error]) iter.Seq2[stream.Group, error] {
	return func(yield func(stream.Group, error) bool) {
		var held batch
		release := func() bool {
			if err := f.fetch(held); err != nil {
				yield(stream.Group{}, err)
				return false
			}
			for _, group := range held.groups {
				if !yield(group, nil) {
					return false
				}
			}
			held = batch{}
			return true
		}
		for group, err := range groups {
			if err == nil {
				err = f.hold(&held, group)
			}
			if err != nil {
				yield(stream.Group{}, err)
				return
			}
			full := len(held.missing) >= maxFetched || len(held.groups) >= maxHeld
			if full && !release() {
				return
			}
		}
		release()
	}
}

func (f Fetcher) hold(held *batch, group stream.Group) error {
	threads, err := group.Threads()
	if err != nil {
		return err
	}
	closing, err := group.PR()
	if err != nil {
		return err
	}
	var pr record.PRRef
	if closing != nil {
		pr = closing.PRRef
	} else if len(threads) > 0 {
		pr = threads[0].PR
	}
	needed := slices.Concat(threadCommits(threads), f.Also)
	if pr.Unmerged() { // the bot needs its diff, even if it has no thread
		needed = append(needed, pr.Base, pr.Head)
	}
	tips := commitIDs(needed)
	held.groups = append(held.groups, group)
	held.needed = append(held.needed, tips...)
	held.missing = append(held.missing, slices.DeleteFunc(slices.Clone(tips), f.Repo.HasCommit)...)
	held.lineages = append(held.lineages, git.Lineage{Base: git.ParseID(pr.Base), Tips: tips})
	held.hasMerged = held.hasMerged || len(threads) > 0 && !pr.Unmerged()
	return nil
}

func (f Fetcher) fetch(held batch) error {
	if len(held.missing) > 0 {
		f.Fetching(len(held.missing))
	}
	if !held.hasMerged {
		if err := f.Repo.Reach(f.Remote, held.lineages...); err != nil {
			f.Failed(err)
		}
		return nil
	}
	var err error
	if f.Repo.Shallow() { // a verdict also reads what came before the fork, and after the merge
		err = f.Repo.Unshallow(f.Remote, held.needed)
	} else {
		err = f.Repo.Fetch(f.Remote, held.missing)
	}
	if err != nil {
		return fmt.Errorf("--fetch from %s, which --remote changes: %w", f.Remote.Name, err)
	}
	return nil
}
