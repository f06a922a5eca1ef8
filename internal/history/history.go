// Package history answers questions about one pull request's commits: where it
// forked, what it finally merged, and which changes were its own.
package history

import (
	"cmp"
	"slices"

	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/record"
)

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
	files              map[File]File
	renames            map[between]map[string]string
	diffs              map[between]diff.Edits
	steps              map[between][]*git.Commit
	changes            map[changeKey]*Change
	added              map[changeKey]map[string]bool
	changedFiles       map[git.ID][]File
	changedSince       map[between][]File
	texts              map[git.ID]*diff.File
	// heldBytes is the size of texts.
	heldBytes int
}

// between is two commits, or two versions of a file.
type between struct{ from, to git.ID }

// remember returns what a cache has, or else loads and keeps it. Errors are not kept.
func remember[K comparable, V any](cache map[K]V, key K, load func(K) (V, error)) (V, error) {
	if value, known := cache[key]; known {
		return value, nil
	}
	value, err := load(key)
	if err == nil {
		cache[key] = value
	}
	return value, err
}

// Load finds a pull request's commits. The reviewed ones, if given, help where
// its head is unknown.
func Load(repo *git.Repo, ref record.PRRef, reviewed ...git.ID) (*PR, error) {
	p := &PR{
		Repo: repo, author: ref.Author,
		forks: map[git.ID]git.ID{}, likelyForks: map[git.ID]git.ID{}, steps: map[between][]*git.Commit{},
		texts: map[git.ID]*diff.File{}, diffs: map[between]diff.Edits{}, renames: map[between]map[string]string{},
		changes: map[changeKey]*Change{}, added: map[changeKey]map[string]bool{},
		files: map[File]File{}, changedFiles: map[git.ID][]File{}, changedSince: map[between][]File{},
	}
	p.recordedBase, p.Head = p.Present(ref.Base), p.Present(ref.Head)
	if !ref.Unmerged() {
		p.Merge = p.Present(ref.Merge)
	}
	if p.Head == "" {
		if err := p.findHead(ref); err != nil {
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

// LoadThreads is Load for the pull request of some threads. It returns nil if all are skipped.
func LoadThreads(repo *git.Repo, threads []record.Thread) (*PR, error) {
	if !slices.ContainsFunc(threads, func(t record.Thread) bool { return t.Skip == "" }) {
		return nil, nil
	}
	var reviewed []git.ID
	for _, thread := range threads {
		if id := git.ParseID(thread.Commit); !slices.Contains(reviewed, id) {
			reviewed = append(reviewed, id)
		}
	}
	p, err := Load(repo, threads[0].PR, reviewed...)
	if err != nil {
		return nil, err
	}
	for _, thread := range threads {
		if task := thread.Task; task != nil && p.Present(record.Optional(task.Base)) != "" {
			p.likelyForks[git.ParseID(task.Reviewed)] = git.ParseID(task.Base)
		}
	}
	return p, nil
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

// Fork returns where a commit of the pull request left the base branch, or ""
// if the clone cannot tell.
func (p *PR) Fork(commit git.ID) (git.ID, error) {
	if commit == p.Merge && commit != p.Head && p.landedOn != "" {
		return p.landedOn, nil
	}
	return remember(p.forks, commit, p.findFork)
}

func (p *PR) findFork(commit git.ID) (fork git.ID, err error) {
	// A side that already holds the commit, as after a fast-forward or when
	// another pull request brought it in first, says nothing.
	for _, sides := range [][]git.ID{{p.landedOn, p.recordedBase}, {p.recordedBase}, {p.landedOn}} {
		found, err := p.Repo.MergeBase(commit, slices.DeleteFunc(sides, func(id git.ID) bool { return id == "" })...)
		if err != nil {
			return "", err
		}
		fork = cmp.Or(found, fork)
		if fork != "" && fork != commit {
			break
		}
	}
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
