package history

import (
	"cmp"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/git"
)

// OwnStart is Fork for a pull request that was stacked on another. Once that one
// is squashed or rebased onto the base branch, no shared commit shows where it
// ended. So this passes the first commits whose lines have landed already.
func (p *PR) OwnStart(commit git.ID) (git.ID, error) {
	fork, err := p.Fork(commit)
	landed := cmp.Or(p.landedOn, p.recordedBase)
	isMergeCommit := commit == p.Merge && commit != p.Head
	if err != nil || fork == "" || fork == landed || isMergeCommit {
		return fork, err
	}
	steps, err := p.Steps(fork, commit)
	if err != nil || len(steps) < 2 {
		return fork, err
	}
	s := stack{p, fork, landed, commit}
	start, previous := fork, fork
	for _, step := range steps {
		count, err := s.countLanded(previous, step.ID)
		switch {
		case IsUnreadable(err):
			return start, nil
		case err != nil:
			return "", err
		case count.isOwn(step):
			return start, nil
		case count.lines > 0:
			start = step.ID
		}
		previous = step.ID
	}
	return fork, nil // no commit is clearly its own
}

// stack sets a revision's commits against what the base branch has gained since the fork.
type stack struct {
	pr                     *PR
	fork, landed, reviewed git.ID
}

// landedCount counts the lines that a commit changed, and that stayed so in the revision or on the base branch.
type landedCount struct {
	lines, landed int
	// alone says that it changed a file which the base branch has left as it was.
	alone bool
}

// isOwn allows for the review that the other pull request had afterwards, except
// in a merge, which may hold the work of both.
func (c landedCount) isOwn(commit *git.Commit) bool {
	if len(commit.Parents) > 1 {
		return c.alone || c.landed < c.lines
	}
	return c.alone || 3*c.landed < 2*c.lines
}

func (s stack) countLanded(previous, commit git.ID) (landedCount, error) {
	changes, err := s.pr.Repo.Changes(previous, commit)
	if err != nil {
		return landedCount{}, err
	}
	// Most pull requests are told by their trees, with no file read.
	for _, change := range changes {
		if alone, err := s.changedAlone(change.Path); alone || err != nil {
			return landedCount{alone: true}, err
		}
	}
	var count landedCount
	for _, change := range changes {
		brought, broughtErr := s.changed(previous, commit, change.Path)
		kept, keptErr := s.changed(s.fork, s.reviewed, change.Path)
		landed, err := s.changed(s.fork, s.landed, change.Path)
		if err := cmp.Or(broughtErr, keptErr, err); err != nil {
			return count, err
		}
		for line := range brought {
			if landed[line] {
				count.landed++
			}
			if landed[line] || kept[line] {
				count.lines++
			}
		}
	}
	return count, nil
}

func (s stack) changedAlone(path string) (bool, error) {
	atFork, forkErr := s.pr.Repo.File(s.fork, path)
	landed, landedErr := s.pr.Repo.File(s.landed, path)
	reviewed, err := s.pr.Repo.File(s.reviewed, path)
	return landed == atFork && reviewed != atFork, cmp.Or(forkErr, landedErr, err)
}

// changed returns the telling lines that a file gains between two commits, and
// those that it loses, each with its sign.
func (s stack) changed(from, to git.ID, path string) (map[string]bool, error) {
	old, oldErr := s.pr.File(from, path)
	updated, updatedErr := s.pr.File(to, path)
	change, err := s.pr.Compare(old, updated)
	if err := cmp.Or(oldErr, updatedErr, err); err != nil {
		return nil, err
	}
	lines := map[string]bool{}
	sides := map[string]diff.Text{"+": change.Edits.Added(change.After), "-": change.Edits.Removed(change.Before)}
	for sign, side := range sides {
		for _, line := range side {
			if !diff.IsTrivial(line) {
				lines[sign+strings.TrimSpace(line)] = true
			}
		}
	}
	return lines, nil
}
