package record

// Rule is a line of guidance that a judge has drafted from review comments.
type Rule struct {
	Type string `json:"type"`
	Rule string `json:"rule"`
	// Comments support it, and are of two pull requests or more.
	Comments []Citation `json:"comments"`
	// InDraft is false of a rule that the budget had no room for.
	InDraft bool `json:"in_draft"`
}

// Citation is a comment that a rule stands on.
type Citation struct {
	ID      string   `json:"id"`
	URL     Optional `json:"url"`
	PR      int      `json:"pr"`
	File    string   `json:"file"`
	Line    int      `json:"line"`
	Comment string   `json:"comment"`
}
