package history

import (
	"slices"

	"dokimi/internal/git"
)

// Steps returns the commits that lead from one commit to a later one along
// first parents, oldest first. For the merge commit it gives those that lead to
// the head. There are none if a force-push lies between the two.
func (p *PR) Steps(from, to git.ID) ([]*git.Commit, error) {
	if to == p.Merge && p.Head != "" {
		to = p.Head
	}
	pair := [2]git.ID{from, to}
	if steps, known := p.steps[pair]; known || from == to {
		return steps, nil
	}
	start, err := p.Repo.Commit(from)
	if err != nil {
		return nil, err
	}
	// Commits older than the start are passed only so far, in case of a wrong clock.
	const maxOlder, longest = 100, 2000
	older, seen, arrived := 0, 0, false
	chain, err := p.Repo.FirstParents(to, func(c *git.Commit) bool {
		seen++
		if c.CommitTime < start.CommitTime {
			older++
		}
		if arrived || older > maxOlder || seen > longest {
			return false
		}
		arrived = slices.Contains(c.Parents, from)
		return true
	})
	if err != nil {
		return nil, err
	}
	if !arrived {
		chain = nil
	}
	slices.Reverse(chain)
	p.steps[pair] = chain
	return chain, nil
}

// Since is Steps that also sees across a force-push. There it returns the
// rewritten commits, from the last one authored no later than from.
func (p *PR) Since(from, to git.ID) (commits []*git.Commit, rewritten bool, err error) {
	if to == p.Merge && p.Head != "" {
		to = p.Head
	}
	commits, err = p.Steps(from, to)
	if err != nil || len(commits) > 0 || from == to {
		return commits, false, err
	}
	start, err := p.Repo.Commit(from)
	if err != nil {
		return nil, false, err
	}
	fork, err := p.Fork(to)
	if err != nil {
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
