package record

import (
	"cmp"
	"slices"
)

// The kinds of action.
const (
	ActionComment = "comment"
	ActionReply   = "reply"
	ActionResolve = "resolve"
	ActionReopen  = "reopen"
	ActionSummary = "summary"
)

// Action is one step of a plan for dokimi-post.
type Action struct {
	Type   string `json:"type"`
	Action string `json:"action"`
	PR     Target `json:"pr"`
	// Thread is the node id of the thread to reply to, resolve or reopen.
	Thread    string `json:"thread,omitempty"`
	URL       string `json:"url,omitempty"`
	Path      string `json:"path,omitempty"`
	Line      int    `json:"line,omitempty"`
	StartLine int    `json:"start_line,omitempty"`
	Side      string `json:"side,omitempty"`
	Body      string `json:"body,omitempty"`
	// About is what the comment says, in a line, and Reason why its thread is acted on.
	About  string `json:"about,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// Target is the pull request, and the head of it, that a plan was made for.
type Target struct {
	Forge  string   `json:"forge,omitempty"`
	Repo   Optional `json:"repo"`
	Number int      `json:"number"`
	NodeID Optional `json:"node_id"`
	Head   string   `json:"head"`
}

// Key returns the pull request's identity.
func (t Target) Key() PRKey { return PRKey{t.Repo, t.Number} }

// IsOnThread reports whether the action needs a thread that exists.
func (a *Action) IsOnThread() bool { return a.Action == ActionReply || !a.hasBody() }

func (a *Action) hasBody() bool { return a.Action != ActionResolve && a.Action != ActionReopen }

// Validate names a field that the action cannot be carried out without.
func (a *Action) Validate() error {
	kinds := []string{ActionComment, ActionReply, ActionResolve, ActionReopen, ActionSummary}
	switch {
	case !slices.Contains(kinds, a.Action):
		return notOneOf("action", a.Action, kinds...)
	case a.PR.NodeID == "" && (a.PR.Repo == "" || a.PR.Number <= 0):
		return missing("pr.node_id")
	case a.PR.Head == "":
		return missing("pr.head")
	case a.IsOnThread() && a.Thread == "":
		return missing("thread")
	case a.hasBody() && a.Body == "":
		return missing("body")
	case a.Action == ActionComment && a.Path == "":
		return missing("path")
	case a.Action == ActionComment && a.Line <= 0:
		return missing("line")
	}
	return nil
}

// Result is the part of an action that dokimi-post writes.
type Result struct {
	Status string `json:"status"`
	Error  string `json:"error,omitempty"`
	// Forbidden says that it failed for want of permission.
	Forbidden bool `json:"forbidden,omitempty"`
}

// What came of an action.
const (
	ResultDone    = "done"
	ResultAlready = "already_done"
	ResultDryRun  = "dry_run"
	ResultFailed  = "failed"
)

// Duplicate is a finding that is not posted, and what it repeats.
type Duplicate struct {
	Type    string   `json:"type"`
	Finding Finding  `json:"finding"`
	Reason  string   `json:"reason"`
	Of      Original `json:"of"`
	// Likeness says that the two are not the same word for word.
	Likeness bool `json:"likeness,omitempty"`
	// Listed says that no judge has called it a repeat, so that it is in the summary comment, and counts for the gate.
	Listed bool `json:"listed,omitempty"`
}

// Unplaced is a new finding that gets no comment of its own, and goes into the summary.
type Unplaced struct {
	Type    string  `json:"type"`
	Finding Finding `json:"finding"`
	Reason  string  `json:"reason"`
}

// Why a finding is unplaced.
const (
	UnplacedNoLine      = "no_line"
	UnplacedUnknownFile = "unknown_file"
	UnplacedNoMessage   = "no_message"
	UnplacedMaxComments = "max_comments"
	UnplacedMaxRepinned = "max_repinned"
)

// Original is a thread, or another finding of the same review.
type Original struct {
	ID     string `json:"id,omitempty"`
	Thread string `json:"thread,omitempty"`
	URL    string `json:"url,omitempty"`
	// About is what the thread's comment says, in a line.
	About   string   `json:"about,omitempty"`
	Finding *Finding `json:"finding,omitempty"`
}

// Gist is what it says and where, in a line.
func (o Original) Gist() string {
	if o.Finding != nil {
		return o.Finding.Gist()
	}
	return cmp.Or(o.URL, o.ID) + " " + o.About
}

// Why a finding is a duplicate.
const (
	DuplicateSameLine  = "same_line"
	DuplicateSimilar   = "similar_text"
	DuplicateJudged    = "judge"
	DuplicateDismissed = "dismissed"
)

// Plan is the last record of a plan. It shows that the plan is whole, and says what no action does.
type Plan struct {
	Type string `json:"type"`
	PR   Target `json:"pr"`
	// Name is that of the tool, and Run how far its output can be relied on.
	Name string `json:"name,omitempty"`
	Run  Run    `json:"run"`
	// Standing counts the findings that a gate would count. Worst are the worst of them, up to MaxWorst.
	Standing int       `json:"standing"`
	Worst    []Finding `json:"worst"`
	// LeftOpen are the bot's earlier comments that stay open.
	LeftOpen []OpenThread `json:"left_open"`
	Warnings []string     `json:"warnings"`
	// GateFailure says why --fail-on fails. Failing are the findings that fail it, the worst
	// first and up to MaxWorst, and GateRemedy says who can dismiss them, and how.
	GateFailure string    `json:"gate_failure,omitempty"`
	Failing     []Finding `json:"failing,omitempty"`
	GateRemedy  string    `json:"gate_remedy,omitempty"`
}

// MaxWorst is more than a run can show as annotations.
const MaxWorst = 200

// OpenThread is a comment that stays open, and why.
type OpenThread struct {
	URL    string `json:"url,omitempty"`
	Path   string `json:"path"`
	Line   Line   `json:"line"`
	About  string `json:"about"`
	Reason string `json:"reason"`
}
