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

func (g *Grades) scope(r *Replay, options Options) Scope {
	s := Scope{PullRequests: []record.Source{}, Reviewers: []string{}, Kinds: options.Kinds}
	seen := map[record.PRKey]bool{}
	for grade := range g.all {
		s.DraftedFrom = max(s.DraftedFrom, grade.DraftedFrom)
		if grade.Reviewer != "" && !slices.Contains(s.Reviewers, grade.Reviewer) {
			s.Reviewers = append(s.Reviewers, grade.Reviewer)
		}
		if pr := grade.Source; pr != nil && !seen[grade.PR()] {
			seen[grade.PR()] = true
			s.PullRequests = append(s.PullRequests, *pr)
			s.AddressedLeftOut += pr.AddressedLeftOut
		}
	}
	slices.SortFunc(s.PullRequests, func(a, b record.Source) int {
		return cmp.Or(cmp.Compare(dayOf(a), dayOf(b)), a.Number-b.Number)
	})
	for _, c := range r.Comments {
		s.add(c, r.Basis == BasisSamePoint, options.Overrides)
	}
	// With a draft, the threads hold its pull requests too, which are no part of the replay.
	if threads := options.Threads; threads != nil && threads.Threads > 0 && s.DraftedFrom == 0 {
		s.AddressedLeftOut, s.LeftOutIsWhole = threads.AddressedLeftOut, true
		s.AddressedInAll = threads.Addressed
		s.Overruled.Verdicts = max(s.Overruled.Verdicts, threads.Overridden)
		s.Overruled.Dropped = max(s.Overruled.Dropped, threads.Skipped[record.SkipDropped])
	}
	s.AddressedInAll = max(s.AddressedInAll, s.AddressedInTasks+s.AddressedLeftOut)
	return s
}

// add counts a comment. A person's word on a credit does nothing unless the points count.
func (s *Scope) add(c *Comment, pointsCount bool, decisions *overrides.Set) {
	if c.Dropped {
		s.Overruled.Dropped++
	}
	if c.Counts() {
		s.AddressedInTasks++
	}
	if slices.Contains(c.Thread.Overridden, overrides.Addressed) {
		s.Overruled.Verdicts++
	}
	if slices.Contains(c.Thread.Overridden, overrides.Kind) {
		s.Overruled.Kinds++
	}
	if !pointsCount {
		return
	}
	if slices.ContainsFunc(c.Answers, func(a Answer) bool { return a.isOverruled }) {
		s.Overruled.Credits++
	}
	for _, answer := range c.Answers {
		checked, agreed := decisions.Checked(&answer.Grade.Grading, c.Thread)
		s.Checked, s.Agreed = s.Checked+int(oneIf(checked)), s.Agreed+int(oneIf(agreed))
	}
}

// dayOf is when a pull request was merged, or failing that reviewed.
func dayOf(pr record.Source) string {
	day, _, _ := strings.Cut(string(cmp.Or(pr.MergedAt, pr.ReviewedAt)), "T")
	return day
}
