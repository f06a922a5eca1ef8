package history

import (
	"cmp"
	"sort"

	"dokimi/internal/forge/forges"
	"dokimi/internal/git"
	"dokimi/internal/record"
)

// maxRebased is the most commits that are looked at to find where a rebase
// merge began. GitHub rebases at most 100.
const maxRebased = 250

func (p *PR) findHead(ref record.PRRef) error {
	if merge, err := p.Repo.Commit(p.Merge); err == nil && len(merge.Parents) > 1 {
		// A head that merges the base branch in, fast-forwarded, looks the same.
		p.Head = merge.Parents[1]
		if p.Head == p.recordedBase {
			p.Head = p.Merge
		}
		return nil
	}
	host, err := forges.Named(ref.Forge)
	if err == nil {
		p.Head, err = p.firstRef(host.HeadRefs(ref.Number)...)
	}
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
	p.landedOn = merge.Parents[0]
	if len(merge.Parents) > 1 {
		return nil
	}
	head, err := p.Repo.Commit(p.Head)
	if squashed := err == nil && authorshipOf(head) != authorshipOf(merge); squashed {
		return nil
	}
	originals, err := p.byAuthorship(own)
	if err != nil {
		return err
	}
	err = p.passRebased(originals)
	if p.landedOn != merge.Parents[0] {
		clear(p.forks)
	}
	return err
}

// authorship is what a rebase keeps of a commit.
type authorship struct {
	time    int64
	subject string
}

func authorshipOf(c *git.Commit) authorship { return authorship{c.AuthorTime, c.Subject} }

// byAuthorship indexes the commits from some tips down to their forks.
func (p *PR) byAuthorship(tips []git.ID) (map[authorship]git.ID, error) {
	commits := map[authorship]git.ID{}
	for _, tip := range tips {
		fork, err := p.Fork(tip)
		if err != nil {
			return nil, err
		}
		_, err = p.Repo.FirstParents(tip, func(c *git.Commit) bool {
			if c.ID == fork || len(commits) > maxRebased {
				return false
			}
			commits[authorshipOf(c)] = c.ID
			return true
		})
		if err != nil {
			return nil, err
		}
	}
	return commits, nil
}

// passRebased moves landedOn below the copies that a rebase merge made.
func (p *PR) passRebased(originals map[authorship]git.ID) error {
	seen := 0
	_, err := p.Repo.FirstParents(p.Merge, func(c *git.Commit) bool {
		seen++
		if c.ID == p.recordedBase || len(c.Parents) != 1 {
			return false
		}
		original, rebased := originals[authorshipOf(c)]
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
	if err != nil || tip == "" {
		return err
	}
	if ref.Unmerged() && p.recordedBase != "" && ref.BaseRef == "" { // which is better than a guessed branch
		return nil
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
	newest := max(since(commit.CommitTime+90*day)-1, 0)
	branch = branch[min(newest, oldest) : oldest+1]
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
		p.landedOn = merge.Parents[0]
		if merge.Parents[1] == p.Head {
			p.Merge = merge.ID
		}
	}
	return err
}
