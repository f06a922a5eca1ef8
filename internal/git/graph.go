package git

import (
	"cmp"
	"errors"
	"slices"
)

// Marks that a walk leaves on a commit.
const (
	fromLeft = 1 << iota
	fromRight
	stale // below a common ancestor
)

// walk visits commits from the newest, passing marks on to their parents.
type walk struct {
	repo  *Repo
	nodes map[ID]*node
	queue []*node // oldest first
	// common are the commits where the sides meet. cuts are the missing ones that the
	// walk came to before the first of those, and which may hide a newer one.
	common, cuts []ID
}

type node struct {
	*Commit
	marks int
}

func (w *walk) mark(id ID, marks int) error {
	n := w.nodes[id]
	if n == nil {
		commit, err := w.repo.Commit(id)
		if errors.Is(err, ErrMissing) { // the edge of a shallow clone
			if len(w.common) == 0 {
				w.cuts = append(w.cuts, id)
			}
			return nil
		} else if err != nil {
			return err
		}
		n = &node{Commit: commit}
		w.nodes[id] = n
	}
	if n.marks&marks != marks {
		n.marks |= marks
		at, _ := slices.BinarySearchFunc(w.queue, n, func(a, b *node) int {
			return cmp.Compare(a.CommitTime, b.CommitTime)
		})
		w.queue = slices.Insert(w.queue, at, n)
	}
	return nil
}

// commonAncestors returns the commits where left meets the rights, less those
// that are below another as far as the walk saw.
func (r *Repo) commonAncestors(left ID, rights []ID) ([]ID, error) {
	w, err := r.walkToCommon(left, rights)
	return slices.DeleteFunc(w.common, func(id ID) bool { return w.nodes[id].marks&stale != 0 }), err
}

// walkToCommon walks down from left and the rights to where they meet.
func (r *Repo) walkToCommon(left ID, rights []ID) (*walk, error) {
	w := &walk{repo: r, nodes: map[ID]*node{}}
	err := w.mark(left, fromLeft)
	for _, right := range rights {
		err = cmp.Or(err, w.mark(right, fromRight))
	}
	for err == nil && slices.ContainsFunc(w.queue, func(n *node) bool { return n.marks&stale == 0 }) {
		n := w.queue[len(w.queue)-1]
		w.queue = w.queue[:len(w.queue)-1]
		marks := n.marks
		if marks == fromLeft|fromRight {
			if !slices.Contains(w.common, n.ID) {
				w.common = append(w.common, n.ID)
			}
			marks |= stale
		}
		for _, parent := range n.Parents {
			err = cmp.Or(err, w.mark(parent, marks))
		}
	}
	return w, err
}

// MergeBase returns the best common ancestor of a commit and any of the
// others, or "" if they have none in the clone.
func (r *Repo) MergeBase(commit ID, others ...ID) (ID, error) {
	common, err := r.commonAncestors(commit, others)
	if err != nil || len(common) == 0 {
		return "", err
	}
	// Clocks that disagree can put an ancestor ahead of its descendant.
	best := common[0]
	for _, candidate := range common[1:] {
		below, err := r.IsAncestor(best, candidate)
		if err != nil {
			return "", err
		}
		if below {
			best = candidate
		}
	}
	return best, nil
}

// IsAncestor reports whether ancestor is commit or in its history.
func (r *Repo) IsAncestor(ancestor, commit ID) (bool, error) {
	if ancestor == commit {
		return true, nil
	}
	common, err := r.commonAncestors(ancestor, []ID{commit})
	return slices.Contains(common, ancestor), err
}

// DatedCommit is a commit of a branch's own line, with its time.
type DatedCommit struct {
	ID   ID
	Time int64
}

// Mainline returns tip and its first parents, newest first. It is read once.
func (r *Repo) Mainline(tip ID) ([]DatedCommit, error) {
	r.readRecentHistory() // most of which is needed
	r.readingMainline.Lock()
	defer r.readingMainline.Unlock()
	return r.mainlines.get(tip, func() ([]DatedCommit, int, error) {
		var stops []DatedCommit
		_, err := r.FirstParents(tip, func(c *Commit) bool {
			stops = append(stops, DatedCommit{c.ID, c.CommitTime})
			return true
		})
		return stops, len(stops) * entryOverhead, err
	})
}

// FirstParents returns tip and its first parents, newest first, for as long as
// they are in the clone and keep holds.
func (r *Repo) FirstParents(tip ID, keep func(*Commit) bool) ([]*Commit, error) {
	var chain []*Commit
	for id := tip; ; {
		commit, err := r.Commit(id)
		if errors.Is(err, ErrMissing) {
			return chain, nil
		}
		if err != nil || !keep(commit) {
			return chain, err
		}
		chain = append(chain, commit)
		if len(commit.Parents) == 0 {
			return chain, nil
		}
		id = commit.Parents[0]
	}
}
