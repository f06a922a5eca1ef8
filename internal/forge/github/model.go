package github

import (
	"cmp"
	"fmt"
	"slices"

	"dokimi/internal/forge"
	"dokimi/internal/record"
)

// pull is a pull request while its pieces are joined.
type pull struct {
	forge.PullRequest
	threads     []thread
	threadCount extent
}

type thread struct {
	forge.Thread
	extent extent
}

// extent is what the pages of a list say about its length.
type extent struct {
	total              int
	sawMore, sawTheEnd bool
}

func (e extent) join(other extent) extent {
	return extent{max(e.total, other.total), e.sawMore || other.sawMore, e.sawTheEnd || other.sawTheEnd}
}

func (e extent) lacks(have int) bool { return have < e.total || e.sawMore && !e.sawTheEnd }

func (e extent) describe(have int, noun string) string {
	if have < e.total {
		return fmt.Sprintf("only %d of its %d %s are recorded", have, e.total, noun)
	}
	return fmt.Sprintf("its %s stop at a page that has hasNextPage", noun)
}

func commentIdentity(c forge.Comment) string {
	return cmp.Or(string(c.URL), fmt.Sprint(c.Author, c.CreatedAt, c.Body))
}

func reviewIdentity(r forge.Review) string { return commentIdentity(r.Comment) }

func threadIdentity(t thread) string {
	switch {
	case len(t.Comments) > 0 && t.Comments[0].URL != "": // the one name that REST and GraphQL share
		return string(t.Comments[0].URL)
	case t.ID != "" || len(t.Comments) == 0:
		return fmt.Sprint(t.ID, t.Path, t.Line)
	}
	return fmt.Sprint(t.Path, t.Line, t.Commit, commentIdentity(t.Comments[0]))
}

// union appends the items of more that have lacks, and calls merge on the
// others. Twins within one list are distinct items, and stay.
func union[T any](have, more []T, identity func(T) string, merge func(kept *T, again T)) []T {
	if len(have) == 0 {
		return more
	}
	known := make(map[string]int, len(have))
	for i, item := range have {
		known[identity(item)] = i
	}
	for _, item := range more {
		if i, seen := known[identity(item)]; !seen {
			have = append(have, item)
		} else if merge != nil {
			merge(&have[i], item)
		}
	}
	return have
}

// join adds what another page or recording says of the same pull request. What
// was read first stands.
func (p *pull) join(other pull) {
	p.Title, p.URL, p.Author = cmp.Or(p.Title, other.Title), cmp.Or(p.URL, other.URL), cmp.Or(p.Author, other.Author)
	p.NodeID, p.BaseRef = cmp.Or(p.NodeID, other.NodeID), cmp.Or(p.BaseRef, other.BaseRef)
	if p.Unmerged() && other.State == record.StateMerged { // a later recording, since a merge is final
		p.State, p.Base, p.Head, p.Merge = "", cmp.Or(other.Base, p.Base), cmp.Or(other.Head, p.Head), ""
	}
	p.State, p.Base = cmp.Or(p.State, other.State), cmp.Or(p.Base, other.Base)
	p.Head, p.Merge = cmp.Or(p.Head, other.Head), cmp.Or(p.Merge, other.Merge)
	p.MergedAt = cmp.Or(p.MergedAt, other.MergedAt)
	p.threadCount = p.threadCount.join(other.threadCount)
	p.Notes = union(p.Notes, other.Notes, commentIdentity, nil)
	p.Reviews = union(p.Reviews, other.Reviews, reviewIdentity, nil)
	p.threads = union(p.threads, other.threads, threadIdentity, func(kept *thread, again thread) {
		kept.Comments = union(kept.Comments, again.Comments, commentIdentity, nil)
		kept.extent = kept.extent.join(again.extent)
		kept.ID, kept.Resolved = cmp.Or(kept.ID, again.ID), cmp.Or(kept.Resolved, again.Resolved)
	})
}

func (p *pull) note(problem string) {
	if !slices.Contains(p.Problems, problem) {
		p.Problems = append(p.Problems, problem)
	}
}

func (p *pull) noteIncomplete(format string, args ...any) {
	p.Incomplete = true
	p.note("incomplete: " + fmt.Sprintf(format, args...))
}
