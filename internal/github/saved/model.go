// Package saved reads what gh api wrote, as GraphQL or REST, and joins it
// into whole pull requests. It makes no call to GitHub.
package saved

import (
	"cmp"
	"fmt"
	"slices"

	"dokimi/internal/github"
	"dokimi/internal/record"
)

// PullRequest is all that a recording holds of one pull request.
type PullRequest struct {
	record.PRRef
	NodeID  record.Optional
	Threads []Thread
	Reviews []Review
	// Comments are those on the pull request as a whole.
	Comments []Comment
	// Incomplete says that threads or comments are known to be absent.
	Incomplete bool
	// Problems names what is absent, fields included, each with its remedy.
	Problems []string
}

// Thread is a review thread.
type Thread struct {
	NodeID                       record.Optional
	Path, Side                   string
	Line, StartLine, CurrentLine record.Line
	Commit, Hunk                 record.Optional
	OnFile                       bool
	Outdated, Resolved           *bool
	ResolvedBy                   record.Optional
	Comments                     []Comment

	extent extent
}

// Incomplete reports whether some of the thread's comments are absent.
func (t Thread) Incomplete() bool { return t.extent.lacks(len(t.Comments)) }

// Headless reports whether the thread's first comment is absent.
func (t Thread) Headless() bool { return len(t.Comments) == 0 || t.Comments[0] == Comment{} }

// Comment is a comment of a thread, or the body of a review.
type Comment struct {
	Author         github.Account
	Body           string
	URL, CreatedAt record.Optional
	Pending        bool
}

// Review is a review with a body.
type Review struct {
	Comment
	State, Commit record.Optional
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

func (c Comment) identity() string {
	return cmp.Or(string(c.URL), fmt.Sprint(c.Author, c.CreatedAt, c.Body))
}

func (r Review) identity() string { return r.Comment.identity() }

func (t Thread) identity() string {
	switch {
	case len(t.Comments) > 0 && t.Comments[0].URL != "": // the one name that REST and GraphQL share
		return string(t.Comments[0].URL)
	case t.NodeID != "" || len(t.Comments) == 0:
		return fmt.Sprint(t.NodeID, t.Path, t.Line)
	}
	return fmt.Sprint(t.Path, t.Line, t.Commit, t.Comments[0].identity())
}

// union appends the items of more that have lacks, and calls merge on the
// others. Twins within one list are distinct items, and stay.
func union[T interface{ identity() string }](have, more []T, merge func(kept *T, again T)) []T {
	if len(have) == 0 {
		return more
	}
	known := make(map[string]int, len(have))
	for i, item := range have {
		known[item.identity()] = i
	}
	for _, item := range more {
		if i, seen := known[item.identity()]; !seen {
			have = append(have, item)
		} else if merge != nil {
			merge(&have[i], item)
		}
	}
	return have
}

// join adds what another page or recording says of the same pull request. What
// was read first stands.
func (p *PullRequest) join(other PullRequest) {
	p.Title, p.URL, p.Author = cmp.Or(p.Title, other.Title), cmp.Or(p.URL, other.URL), cmp.Or(p.Author, other.Author)
	p.NodeID, p.BaseRef = cmp.Or(p.NodeID, other.NodeID), cmp.Or(p.BaseRef, other.BaseRef)
	if p.Unmerged() && other.State == record.StateMerged { // a later recording, since a merge is final
		p.State, p.Base, p.Head, p.Merge = "", cmp.Or(other.Base, p.Base), cmp.Or(other.Head, p.Head), ""
	}
	p.State, p.Base = cmp.Or(p.State, other.State), cmp.Or(p.Base, other.Base)
	p.Head, p.Merge = cmp.Or(p.Head, other.Head), cmp.Or(p.Merge, other.Merge)
	p.MergedAt = cmp.Or(p.MergedAt, other.MergedAt)
	p.Comments = union(p.Comments, other.Comments, nil)
	p.Reviews = union(p.Reviews, other.Reviews, nil)
	p.Threads = union(p.Threads, other.Threads, func(kept *Thread, again Thread) {
		kept.Comments = union(kept.Comments, again.Comments, nil)
		kept.extent = kept.extent.join(again.extent)
		kept.NodeID, kept.Resolved = cmp.Or(kept.NodeID, again.NodeID), cmp.Or(kept.Resolved, again.Resolved)
	})
}

func (p *PullRequest) note(problem string) {
	if !slices.Contains(p.Problems, problem) {
		p.Problems = append(p.Problems, problem)
	}
}

func (p *PullRequest) noteIncomplete(format string, args ...any) {
	p.Incomplete = true
	p.note("incomplete: " + fmt.Sprintf(format, args...))
}
