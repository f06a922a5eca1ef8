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
	// AddressedLeftOut counts the addressed comments that are in no task. Unless
	// LeftOutIsWhole, that is only of the pull requests that have a task, and of all kinds.
	AddressedLeftOut int  `json:"addressed_left_out"`
	LeftOutIsWhole   bool `json:"addressed_left_out_is_whole"`
}

// Overruled counts the comments on which a person has decided.
type Overruled struct {
	Verdicts int `json:"verdicts"`
	Kinds    int `json:"kinds"`
	Credits  int `json:"credits"`
	Dropped  int `json:"dropped"`
}

func (g *Grades) scope(comments []*Comment, options Options) Scope {
	s := Scope{PullRequests: []record.Source{}, Reviewers: []string{}, Kinds: options.Kinds}
	seen := map[record.PRKey]bool{}
	for _, arm := range g.arms {
		for grade := range arm.all {
			if grade.Reviewer != "" && !slices.Contains(s.Reviewers, grade.Reviewer) {
				s.Reviewers = append(s.Reviewers, grade.Reviewer)
			}
			if pr := grade.Source; pr != nil && !seen[record.PRKey{Repo: pr.Repo, Number: pr.Number}] {
				seen[record.PRKey{Repo: pr.Repo, Number: pr.Number}] = true
				s.PullRequests = append(s.PullRequests, *pr)
				s.AddressedLeftOut += pr.AddressedLeftOut
			}
		}
	}
	slices.SortFunc(s.PullRequests, func(a, b record.Source) int { return cmp.Or(cmp.Compare(dayOf(a), dayOf(b)), a.Number-b.Number) })
	for _, c := range comments {
		s.Overruled.add(c)
	}
	if threads := options.Threads; threads != nil && threads.Threads > 0 {
		s.AddressedLeftOut, s.LeftOutIsWhole = threads.AddressedLeftOut, true
		s.Overruled.Verdicts = max(s.Overruled.Verdicts, threads.Overridden)
		s.Overruled.Dropped = max(s.Overruled.Dropped, threads.Skipped[record.SkipDropped])
	}
	return s
}

func (o *Overruled) add(c *Comment) {
	if c.Dropped {
		o.Dropped++
	}
	for _, what := range c.Thread.Overridden {
		switch what {
		case overrides.Addressed:
			o.Verdicts++
		case overrides.Kind:
			o.Kinds++
		case overrides.Credit:
			o.Credits++
		}
	}
}

// dayOf is when a pull request was merged, or failing that reviewed.
func dayOf(pr record.Source) string {
	day, _, _ := strings.Cut(string(cmp.Or(pr.MergedAt, pr.ReviewedAt)), "T")
	return day
}
