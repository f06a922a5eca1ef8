package record

// TypeCoverage is the "type" of a Coverage.
const TypeCoverage = "coverage"

// Rule is a rule that the repository has, or that a judge has drafted from review comments.
type Rule struct {
	Type string `json:"type"`
	Rule string `json:"rule"`
	// From is "guidance", "draft" or "contributing".
	From string `json:"from,omitempty"`
	// StatedAt is the file and line where the repository states it already.
	StatedAt string `json:"stated_at,omitempty"`
	// Heading is the one that it stands under.
	Heading string `json:"heading,omitempty"`
	// Linter names a tool that could enforce it.
	Linter string `json:"linter,omitempty"`
	// InDraft is true of the rules that the draft adds.
	InDraft bool `json:"in_draft"`
	// Candidate says why a drafted rule is not added.
	Candidate string `json:"candidate,omitempty"`
	// Comments are the earlier ones that asked for it. They are null for a rule that a person put into the draft.
	Comments []Citation `json:"comments"`
	// Covers are the later comments that it would have asked for. No two rules have the same one.
	Covers []Citation `json:"covers,omitempty"`
	// Overlaps counts the later comments that it would have asked for too, and that another rule has.
	Overlaps int `json:"overlaps,omitempty"`
}

// PullRequests counts the earlier ones that asked for it.
func (r Rule) PullRequests() int {
	prs := map[int]bool{}
	for _, c := range r.Comments {
		prs[c.PR] = true
	}
	return len(prs)
}

// Where a rule is from. A reviewer is given the guidance and the draft, but not CONTRIBUTING.md.
const (
	FromGuidance     = "guidance"
	FromDraft        = "draft"
	FromContributing = "contributing"
)

// Citation is a comment that a rule stands on, or is measured by.
type Citation struct {
	ID      string   `json:"id"`
	URL     Optional `json:"url"`
	PR      int      `json:"pr"`
	Date    string   `json:"date,omitempty"`
	File    string   `json:"file"`
	Line    int      `json:"line"`
	Comment string   `json:"comment"`
}

// Coverage says how many of the later addressed comments a rule would have asked for.
type Coverage struct {
	Type     string `json:"type"`
	Comments int    `json:"comments"`
	Covered  int    `json:"covered"`
	// ByDraft counts those of the covered that the draft adds, which is the most that it could gain.
	ByDraft int `json:"by_draft"`
	// Testable is the part of ByDraft that is in tasks, and Needed the least that a replay could show.
	Testable Sample `json:"testable"`
	Needed   Sample `json:"needed"`
	// Replay says whether to pay a reviewer to test the draft.
	Replay bool `json:"replay"`
	// Gaps are the comments that no rule covers.
	Gaps []Citation `json:"gaps"`
}

// Sample is a number of comments, and of the pull requests that they are on.
type Sample struct {
	Comments     int `json:"comments"`
	PullRequests int `json:"pull_requests"`
}

// IsTooSmall reports whether even perfect rules would gain less than a replay could show.
func (c Coverage) IsTooSmall() bool {
	return c.Testable.Comments < c.Needed.Comments || c.Testable.PullRequests < c.Needed.PullRequests
}
