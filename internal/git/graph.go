package git

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Commit is the part of a commit that history needs.
type Commit struct {
	ID, Tree ID
	Parents  []ID
	// Author is "Name <email>".
	Author  string
	Subject string
	// AuthorTime and CommitTime are in seconds since 1970.
	AuthorTime, CommitTime int64
}

// Commit reads a commit. The graph is read on demand and cached, so a push
// costs a few commits even in a repository with millions.
func (r *Repo) Commit(id ID) (*Commit, error) {
	return r.commits.get(id, func() (*Commit, int, error) {
		content, err := r.read(id, "commit")
		if err != nil {
			return nil, 0, err
		}
		commit := parseCommit(id, content)
		return commit, 256 + len(commit.Author) + len(commit.Subject), nil
	})
}

// HasCommit reports whether id names a commit in the clone.
func (r *Repo) HasCommit(id ID) bool {
	_, err := r.Commit(id)
	return err == nil
}

// parseCommit copies what it keeps, so that the cache does not hold messages
// and signatures.
func parseCommit(id ID, content string) *Commit {
	head, message, _ := strings.Cut(content, "\n\n")
	subject, _, _ := strings.Cut(message, "\n")
	commit := &Commit{ID: id, Subject: strings.Clone(subject)}
	for line := range strings.SplitSeq(head, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			commit.Tree = ParseID(strings.Clone(value))
		case "parent":
			commit.Parents = append(commit.Parents, ParseID(strings.Clone(value)))
		case "author":
			commit.Author, commit.AuthorTime = parseSignature(value)
		case "committer":
			_, commit.CommitTime = parseSignature(value)
		}
	}
	return commit
}

func parseSignature(value string) (who string, when int64) {
	end := strings.LastIndexByte(value, '>') + 1
	seconds, _, _ := strings.Cut(strings.TrimSpace(value[end:]), " ")
	when, _ = strconv.ParseInt(seconds, 10, 64) // git too reads a broken date as 0
	return strings.Clone(value[:end]), when
}

// Marks that a walk leaves on a commit.
const (
	fromLeft = 1 << iota
	fromRight
	stale // below a common ancestor
)

// walk visits commits from the newest, passing marks on to their parents.
type walk struct {
	repo  *Repo
	marks map[ID]int
	queue []*Commit // oldest first
}

func (w *walk) mark(id ID, marks int) error {
	if w.marks[id]&marks == marks {
		return nil
	}
	commit, err := w.repo.Commit(id)
	if errors.Is(err, ErrMissing) { // the edge of a shallow clone
		return nil
	} else if err != nil {
		return err
	}
	w.marks[id] |= marks
	at, _ := slices.BinarySearchFunc(w.queue, commit.CommitTime, func(c *Commit, time int64) int {
		return int(max(min(c.CommitTime-time, 1), -1))
	})
	w.queue = slices.Insert(w.queue, at, commit)
	return nil
}

// paint marks what left and the rights reach, down to their common ancestors,
// and returns those that are below no other as far as the walk saw.
func (r *Repo) paint(left ID, rights []ID) ([]ID, error) {
	w := walk{repo: r, marks: map[ID]int{}}
	err := w.mark(left, fromLeft)
	for _, right := range rights {
		err = errors.Join(err, w.mark(right, fromRight))
	}
	var common []ID
	isLive := func(c *Commit) bool { return w.marks[c.ID]&stale == 0 }
	for err == nil && slices.ContainsFunc(w.queue, isLive) {
		commit := w.queue[len(w.queue)-1]
		w.queue = w.queue[:len(w.queue)-1]
		marks := w.marks[commit.ID]
		if marks == fromLeft|fromRight {
			if !slices.Contains(common, commit.ID) {
				common = append(common, commit.ID)
			}
			marks |= stale
		}
		for _, parent := range commit.Parents {
			err = errors.Join(err, w.mark(parent, marks))
		}
	}
	return slices.DeleteFunc(common, func(id ID) bool { return w.marks[id]&stale != 0 }), err
}

// MergeBase returns the best common ancestor of a commit and any of the
// others, or "" if they have none in the clone.
func (r *Repo) MergeBase(commit ID, others ...ID) (ID, error) {
	common, err := r.paint(commit, others)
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
	common, err := r.paint(ancestor, []ID{commit})
	return slices.Contains(common, ancestor), err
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
		if chain = append(chain, commit); len(commit.Parents) == 0 {
			return chain, nil
		}
		id = commit.Parents[0]
	}
}
