package history

import (
	"cmp"
	"slices"

	"dokimi/internal/git"
)

// tip is the head in place of the merge commit, which is on none of the pull request's own lines of commits.
func (p *PR) tip(commit git.ID) git.ID {
	if commit == p.Merge && p.Head != "" {
		return p.Head
	}
	return commit
}

// Steps returns the commits that lead from one commit to a later one along
// first parents, oldest first. For the merge commit it gives those that lead to
// the head. There are none if a force-push lies between the two.
func (p *PR) Steps(from, to git.ID) ([]*git.Commit, error) {
	return remember(p.steps, between{from, p.tip(to)}, p.findSteps)
}

func (p *PR) findSteps(b between) ([]*git.Commit, error) {
	start, err := p.Repo.Commit(b.from)
	if err != nil || b.from == b.to {
		return nil, err
	}
	// Commits older than the start are passed only so far, in case of a wrong clock.
	const maxOlder, longest = 100, 2000
	older, seen, arrived := 0, 0, false
	chain, err := p.Repo.FirstParents(b.to, func(c *git.Commit) bool {
		seen++
		if c.CommitTime < start.CommitTime {
			older++
		}
		if arrived || older > maxOlder || seen > longest {
			return false
		}
		arrived = slices.Contains(c.Parents, b.from)
		return true
	})
	if err != nil || !arrived {
		return nil, err
	}
	slices.Reverse(chain)
	return chain, nil
}

// Since is Steps that also sees across a force-push. There it returns the
// rewritten commits, from the last one authored no later than from.
func (p *PR) Since(from, to git.ID) (commits []*git.Commit, rewritten bool, err error) {
	to = p.tip(to)
	commits, err = p.Steps(from, to)
	if err != nil || len(commits) > 0 || from == to {
		return commits, false, err
	}
	start, startErr := p.Repo.Commit(from)
	fork, forkErr := p.Fork(to)
	if err := cmp.Or(startErr, forkErr); err != nil {
		return nil, false, err
	}
	seen, arrived := 0, false
	commits, err = p.Repo.FirstParents(to, func(c *git.Commit) bool {
		seen++
		if arrived || c.ID == fork || seen > maxRebased {
			return false
		}
		arrived = c.AuthorTime <= start.AuthorTime
		return true
	})
	slices.Reverse(commits)
	return commits, true, err
}
