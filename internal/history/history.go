// Package history answers questions about one pull request's commits: where it
// forked, what it finally merged, and which changes were its own.
package history

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"dokimi/internal/git"
	"dokimi/internal/lines"
	"dokimi/internal/record"
)

// maxRebased is the most commits that are looked at to find where a rebase
// merge began. GitHub rebases at most 100.
const maxRebased = 250

// PR is the history of one pull request. It is not safe for concurrent use.
type PR struct {
	Repo *git.Repo
	// Head and Merge are empty if the clone lacks them.
	Head, Merge git.ID

	author record.Optional
	// recordedBase is baseRefOid, and landedOn the base branch just before
	// the merge, or its tip if the pull request is not in it.
	recordedBase, landedOn git.ID

	forks, likelyForks map[git.ID]git.ID
	renames            map[[2]git.ID][]git.Rename
	diffs              map[[2]git.ID]lines.Edits
	steps              map[[2]git.ID][]*git.Commit
	changes            map[journey]*Change
	texts              map[git.ID]*lines.File
	// heldBytes is the size of texts.
	heldBytes int
}

// Load finds a pull request's commits. The reviewed ones, if given, help where
// its head is unknown.
func Load(repo *git.Repo, ref record.PRRef, reviewed ...git.ID) (*PR, error) {
	p := &PR{
		Repo: repo, author: ref.Author,
		forks: map[git.ID]git.ID{}, likelyForks: map[git.ID]git.ID{},
		renames: map[[2]git.ID][]git.Rename{},
		diffs:   map[[2]git.ID]lines.Edits{}, texts: map[git.ID]*lines.File{},
		steps: map[[2]git.ID][]*git.Commit{}, changes: map[journey]*Change{},
	}
	p.recordedBase, p.Head = p.Present(ref.Base), p.Present(ref.Head)
	if !ref.Unmerged() {
		p.Merge = p.Present(ref.Merge)
	}
	if p.Head == "" {
		if err := p.findHead(ref.Number); err != nil {
			return nil, err
		}
	}
	reviewed = slices.DeleteFunc(slices.Clone(reviewed), func(id git.ID) bool { return !repo.HasCommit(id) })
	if p.Head != "" {
		reviewed = []git.ID{p.Head}
	}
	if p.Merge != "" {
		return p, p.findLanding(reviewed)
	}
	if len(reviewed) == 0 {
		return p, nil
	}
	return p, p.findOnBranch(ref, reviewed[len(reviewed)-1])
}

// LoadThreads is Load for the pull request of some threads.
func LoadThreads(repo *git.Repo, threads []record.Thread) (*PR, error) {
	var reviewed []git.ID
	for _, thread := range threads {
		if id := git.ParseID(thread.Commit); !slices.Contains(reviewed, id) {
			reviewed = append(reviewed, id)
		}
	}
	p, err := Load(repo, threads[0].PR, reviewed...)
	for _, thread := range threads {
		if task := thread.Task; task != nil && err == nil && p.Present(record.Optional(task.Base)) != "" {
			p.likelyForks[git.ParseID(task.Reviewed)] = git.ParseID(task.Base)
		}
	}
	return p, err
}

// Present returns a recorded SHA as an ID if the clone has that commit, or "".
func (p *PR) Present(sha record.Optional) git.ID {
	if id := git.ParseID(sha); id != "" && p.Repo.HasCommit(id) {
		return id
	}
	return ""
}

// Final is the pull request as merged: the merge commit, or failing that its head.
func (p *PR) Final() git.ID { return cmp.Or(p.Merge, p.Head) }

func (p *PR) findHead(number int) error {
	if merge, err := p.Repo.Commit(p.Merge); err == nil && len(merge.Parents) > 1 {
		// A head that merges the base branch in, fast-forwarded, looks the same.
		if p.Head = merge.Parents[1]; p.Head == p.recordedBase {
			p.Head = p.Merge
		}
		return nil
	}
	var err error
	p.Head, err = p.firstRef(
		fmt.Sprintf("refs/pull/%d/head", number),
		fmt.Sprintf("refs/remotes/origin/pull/%d/head", number),
		fmt.Sprintf("refs/remotes/origin/pr/%d", number),
	)
	return err
}

func (p *PR) firstRef(names ...string) (git.ID, error) {
	for _, name := range names {
		if id, err := p.Repo.Ref(name); err != nil || p.Repo.HasCommit(id) {
			return id, err
		}
	}
	return "", nil
}

// findLanding finds the commit of the base branch that the merge went onto.
// Own are commits of the pull request.
func (p *PR) findLanding(own []git.ID) error {
	merge, err := p.Repo.Commit(p.Merge)
	if err != nil || len(merge.Parents) == 0 || p.Merge == p.Head {
		return err // a fast-forward leaves only the recorded base to go by
	}
	if p.landedOn = merge.Parents[0]; len(merge.Parents) > 1 {
		return nil
	}
	// A rebase merge keeps each commit's author date and subject.
	type identity struct {
		time    int64
		subject string
	}
	if head, err := p.Repo.Commit(p.Head); err == nil && (identity{head.AuthorTime, head.Subject} != identity{merge.AuthorTime, merge.Subject}) {
		return nil // squashed
	}
	originals := map[identity]git.ID{}
	for _, tip := range own {
		fork, err := p.Fork(tip)
		if err != nil {
			return err
		}
		if _, err = p.Repo.FirstParents(tip, func(c *git.Commit) bool {
			if c.ID == fork || len(originals) > maxRebased {
				return false
			}
			originals[identity{c.AuthorTime, c.Subject}] = c.ID
			return true
		}); err != nil {
			return err
		}
	}
	defer func(before git.ID) {
		if p.landedOn != before {
			clear(p.forks)
		}
	}(p.landedOn)
	seen := 0
	_, err = p.Repo.FirstParents(p.Merge, func(c *git.Commit) bool {
		if seen++; c.ID == p.recordedBase || len(c.Parents) != 1 {
			return false
		}
		original, rebased := originals[identity{c.AuthorTime, c.Subject}]
		if original == c.ID && p.Head == "" { // not copied but fast-forwarded
			p.Head, p.landedOn = p.Merge, ""
			return false
		}
		if rebased {
			p.landedOn = c.Parents[0]
		}
		// With the head at hand every rebased commit is known.
		return rebased || p.Head == "" && seen < maxRebased
	})
	return err
}

// findOnBranch stands in for a merge commit that is unknown, by looking for the
// pull request's last known commit on the base branch.
func (p *PR) findOnBranch(ref record.PRRef, last git.ID) error {
	names := []string{string(ref.BaseRef)}
	if ref.BaseRef == "" {
		names = []string{"main", "master"}
	}
	var candidates []string
	for _, name := range names {
		candidates = append(candidates, "refs/remotes/origin/"+name, "refs/heads/"+name)
	}
	tip, err := p.firstRef(candidates...)
	if err != nil || tip == "" || ref.Unmerged() && p.recordedBase != "" && ref.BaseRef == "" {
		return err
	}
	if ref.Unmerged() {
		p.landedOn = tip
		return nil
	}
	commit, err := p.Repo.Commit(last)
	if err != nil {
		return err
	}
	branch, err := p.Repo.Mainline(tip)
	if err != nil {
		return err
	}
	// The tip can be a long walk away, so look only at the months that followed.
	const day = 24 * 60 * 60
	since := func(time int64) int {
		return sort.Search(len(branch), func(i int) bool { return branch[i].Time < time })
	}
	oldest := min(since(commit.CommitTime-7*day), len(branch)-1)
	branch = branch[min(max(since(commit.CommitTime+90*day)-1, 0), oldest) : oldest+1]
	lacking := sort.Search(len(branch), func(i int) bool {
		holds, failure := p.Repo.IsAncestor(last, branch[i].ID)
		err = cmp.Or(err, failure)
		return !holds
	})
	if err != nil || lacking == 0 {
		p.landedOn = branch[0].ID
		return err
	}
	merge, err := p.Repo.Commit(branch[lacking-1].ID)
	if err == nil && merge.ID != last && len(merge.Parents) > 1 {
		if p.landedOn = merge.Parents[0]; merge.Parents[1] == p.Head {
			p.Merge = merge.ID
		}
	}
	return err
}

// Fork returns where a commit of the pull request left the base branch, or ""
// if the clone cannot tell.
func (p *PR) Fork(commit git.ID) (git.ID, error) {
	if commit == p.Merge && commit != p.Head && p.landedOn != "" {
		return p.landedOn, nil
	}
	if fork, known := p.forks[commit]; known {
		return fork, nil
	}
	var fork git.ID
	// A side that already holds the commit, as after a fast-forward or when
	// another pull request brought it in first, says nothing.
	for _, sides := range [][]git.ID{{p.landedOn, p.recordedBase}, {p.recordedBase}, {p.landedOn}} {
		found, err := p.Repo.MergeBase(commit, slices.DeleteFunc(sides, func(id git.ID) bool { return id == "" })...)
		if err != nil {
			return "", err
		}
		if found != "" {
			if fork = found; fork != commit {
				break
			}
		}
	}
	p.forks[commit] = fork
	return fork, nil
}

// likelyFork is Fork without a walk of the base branch for each commit: one that
// merges nothing forks where its parent does, unless it is itself on that branch.
func (p *PR) likelyFork(commit git.ID) (git.ID, error) {
	if commit == p.Merge {
		return p.Fork(commit)
	}
	const reach = 30
	var fork git.ID
	seen := 0
	_, err := p.Repo.FirstParents(commit, func(c *git.Commit) bool {
		seen, fork = seen+1, p.likelyForks[c.ID]
		return fork == "" && len(c.Parents) == 1 && seen < reach && len(p.likelyForks) > 0
	})
	if err == nil && fork == "" {
		fork, err = p.Fork(commit)
	}
	p.likelyForks[commit] = fork
	return fork, err
}
