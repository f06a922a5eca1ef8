package replay

import (
	"cmp"
	"slices"
	"strings"

	"dokimi/internal/record"
	"dokimi/internal/threads/overrides"
)

// Scope is what a replay was made of, so that its report stands alone.
type Scope struct {
	PullRequests []record.Source `json:"pull_requests"`
	Reviewers    []string        `json:"reviewers"`
	Kinds        []string        `json:"kinds,omitempty"`
	Overruled    Overruled       `json:"overruled"`
	// Checked counts the answers to a comment on which a person has decided, and Agreed those that the
	// grader had right.
	Checked int `json:"credits_checked"`
	Agreed  int `json:"credits_agreed"`
	// AddressedInTasks counts the addressed comments of the tasks, and AddressedLeftOut those that are in
	// none. Unless LeftOutIsWhole, that is only of the pull requests that have a task, and of all kinds.
	AddressedInTasks int  `json:"addressed_in_tasks"`
	AddressedLeftOut int  `json:"addressed_left_out"`
	LeftOutIsWhole   bool `json:"addressed_left_out_is_whole"`
	// AddressedInAll counts both, and those of the tasks that have no answer.
	AddressedInAll int `json:"addressed_in_all"`
	// DraftedFrom counts the tasks that were not run, since an arm was drafted from them.
	DraftedFrom int `json:"drafted_from_tasks"`
}

// Overruled counts the comments on which a person's decision has changed something.
type Overruled struct {
	Verdicts int `json:"verdicts"`
	Kinds    int `json:"kinds"`
	Credits  int `json:"credits"`
	Dropped  int `json:"dropped"`
}

func (r *Replay) setScope(g *Grades, options Options) {
	r.PullRequests, r.Reviewers, r.Kinds = []record.Source{}, []string{}, options.Kinds
	seen := map[record.PRKey]bool{}
	for _, grade := range g.all {
		r.DraftedFrom = max(r.DraftedFrom, grade.DraftedFrom)
		if grade.Reviewer != "" && !slices.Contains(r.Reviewers, grade.Reviewer) {
			r.Reviewers = append(r.Reviewers, grade.Reviewer)
		}
		if pr := grade.Source; pr != nil && !seen[grade.PR()] {
			seen[grade.PR()] = true
			r.PullRequests = append(r.PullRequests, *pr)
			r.AddressedLeftOut += pr.AddressedLeftOut
		}
	}
	slices.SortFunc(r.PullRequests, func(a, b record.Source) int {
		return cmp.Or(cmp.Compare(dayOf(a), dayOf(b)), a.Number-b.Number)
	})
	for _, c := range r.Comments {
		r.countComment(c, options.Overrides)
	}
	// With a draft, the threads hold its pull requests too, which are no part of the replay.
	if threads := options.Threads; threads.Threads > 0 && r.DraftedFrom == 0 {
		r.AddressedLeftOut, r.LeftOutIsWhole = threads.AddressedLeftOut, true
		r.AddressedInAll = threads.Addressed
		r.Overruled.Verdicts = max(r.Overruled.Verdicts, threads.Overridden)
		r.Overruled.Dropped = max(r.Overruled.Dropped, threads.Skipped[record.SkipDropped])
	}
	r.AddressedInAll = max(r.AddressedInAll, r.AddressedInTasks+r.AddressedLeftOut)
}

func (r *Replay) countComment(c *Comment, decisions *overrides.Set) {
	countIf(&r.AddressedInTasks, c.Counts())
	countIf(&r.Overruled.Dropped, c.Dropped)
	countIf(&r.Overruled.Verdicts, slices.Contains(c.Thread.Overridden, overrides.Addressed))
	countIf(&r.Overruled.Kinds, slices.Contains(c.Thread.Overridden, overrides.Kind))
	if r.Basis == BasisPlace || c.Dropped { // a person's word on a credit then does nothing
		return
	}
	countIf(&r.Overruled.Credits, c.isOverruled)
	for _, answer := range c.Answers {
		checked, agreed := decisions.Checked(&answer.Grade.Grading, c.Thread)
		countIf(&r.Checked, checked)
		countIf(&r.Agreed, agreed)
	}
}

func countIf(count *int, holds bool) { *count += int(oneIf(holds)) }

// dayOf is when a pull request was merged, or failing that reviewed.
func dayOf(pr record.Source) string {
	day, _, _ := strings.Cut(string(cmp.Or(pr.MergedAt, pr.ReviewedAt)), "T")
	return day
}
