package record

import "fmt"

// PRKey identifies a pull request.
type PRKey struct {
	Repo   Optional `json:"repo"`
	Number int      `json:"number"`
}

func (k PRKey) String() string {
	if k.Repo == "" {
		return fmt.Sprintf("PR #%d", k.Number)
	}
	return fmt.Sprintf("%s#%d", k.Repo, k.Number)
}

// PRRef is what a thread carries of its pull request, so that it stands alone.
type PRRef struct {
	// Forge is the kind of server. Absent means GitHub.
	Forge    string   `json:"forge,omitempty"`
	Repo     Optional `json:"repo"`
	Number   int      `json:"number"`
	Title    Optional `json:"title"`
	URL      Optional `json:"url"`
	Author   Optional `json:"author"`
	State    Optional `json:"state"`
	BaseRef  Optional `json:"base_ref"`
	Base     Optional `json:"base"`
	Head     Optional `json:"head"`
	Merge    Optional `json:"merge"`
	MergedAt Optional `json:"merged_at"`
}

// A pull request's state. StateUnmerged stands for open or closed, where a
// recording has a null mergedAt and no state.
const (
	StateMerged   = "MERGED"
	StateOpen     = "OPEN"
	StateClosed   = "CLOSED"
	StateUnmerged = "UNMERGED"
)

// Key returns the pull request's identity.
func (p PRRef) Key() PRKey { return PRKey{p.Repo, p.Number} }

// Unmerged reports whether the pull request is known not to be merged.
func (p PRRef) Unmerged() bool { return p.State != "" && p.State != StateMerged }

// PR closes the records of a pull request.
type PR struct {
	Type string `json:"type"`
	PRRef
	NodeID     Optional `json:"node_id"`
	Threads    int      `json:"threads"`
	Incomplete bool     `json:"incomplete"`
	// Problems says what the recording lacks.
	Problems []string `json:"problems,omitempty"`
	// From is the account whose threads were kept, under dokimi-mine --from.
	From string `json:"from,omitempty"`
	// Summaries are the comments on the pull request that dokimi-post keeps up to date.
	Summaries []Summary `json:"summaries,omitempty"`
	PRPushed
}

// Summary is a summary comment, with what its marker says.
type Summary struct {
	Name string `json:"name"`
	// Key changes with the comment's text.
	Key  string `json:"key"`
	Body string `json:"body,omitempty"`
}

// Validate names a field that the later stages cannot do without.
func (p *PR) Validate() error {
	if p.Number <= 0 {
		return missing("number")
	}
	return nil
}

// Review is the body of a review. It is on no line, and so never gold.
type Review struct {
	Type      string   `json:"type"`
	ID        string   `json:"id"`
	URL       Optional `json:"url"`
	PR        PRRef    `json:"pr"`
	State     Optional `json:"state"`
	Commit    Optional `json:"commit"`
	Reviewer  Optional `json:"reviewer"`
	Bot       bool     `json:"bot,omitempty"`
	Comment   string   `json:"comment"`
	CreatedAt Optional `json:"created_at"`
	Skip      Optional `json:"skip"`
}
