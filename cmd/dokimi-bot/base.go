package main

import (
	"errors"
	"fmt"
	"strings"

	"dokimi/internal/git"
)

// maxMerged is how many commits of a push are looked up. A merge queue lands at most 100 pull requests at once.
const maxMerged = 100

// findBase chooses what a run outside a pull request answers for: on the default
// branch its push, and elsewhere all that the default branch lacks.
func (b *bot) findBase() (err error) {
	isOnDefault := b.Branch != "" && b.Branch == b.DefaultBranch
	switch {
	case b.Base != "":
	case isOnDefault && strings.Trim(b.Before, "0") != "":
		b.Base = b.sha(b.Before)
	default:
		if b.Base, err = b.defaultBranch(); err != nil {
			return err
		}
	}
	b.Before = "" // no thread is resolved here
	base, head := git.ParseID(b.Base), git.ID(b.Head)
	if base != "" && (b.inCI || !b.repo.HasCommit(base)) {
		if err := b.repo.Reach(b.origin, git.Lineage{Base: base, Tips: []git.ID{head}}); err != nil {
			b.call.Warn("%v", err)
		}
	}
	if !b.repo.HasCommit(base) {
		return fmt.Errorf("the base is not in the clone, and %s does not give %s, so what has changed is unknown", b.origin.Name, b.Base)
	}
	fork, err := b.repo.MergeBase(head, base)
	switch {
	case err != nil:
		return err
	case fork == "":
		return fmt.Errorf("in this clone the head shares no history with the base %s, so what has changed is unknown", base.Short())
	case fork == head && b.only() != "":
		b.warn("this commit is on the default branch and no push of it is known, so no line is new")
	}
	if isOnDefault {
		return b.listMerged(fork)
	}
	return nil
}

// defaultBranch asks the remote only in a CI, whose checkout seldom has that branch.
func (b *bot) defaultBranch() (string, error) {
	names := []string{"origin/HEAD", "origin/main", "origin/master", "main", "master"}
	if b.DefaultBranch != "" {
		tip, err := b.repo.RemoteBranch(b.origin, b.DefaultBranch)
		if err == nil {
			return string(tip), nil
		}
		b.call.Warn("the default branch cannot be fetched: %v", err)
		names = []string{b.origin.Name + "/" + b.DefaultBranch}
	}
	for _, name := range names {
		if tip, err := b.repo.Resolve(name); err == nil {
			return string(tip), nil
		}
	}
	return "", errors.New("the default branch is not in the clone; name what to compare with, as in --base origin/trunk")
}

// listMerged takes the head even where no push is known, as when a run is started by hand.
func (b *bot) listMerged(fork git.ID) error {
	head := git.ID(b.Head)
	_, err := b.repo.FirstParents(head, func(commit *git.Commit) bool {
		if commit.ID != fork || commit.ID == head {
			b.merged = append(b.merged, commit.ID)
		}
		return commit.ID != fork && len(b.merged) < maxMerged
	})
	return err
}
