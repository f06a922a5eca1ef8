package record

import "slices"

// Pushed is the part of a thread that dokimi-addressed --push writes.
type Pushed struct {
	Push *ThreadPush `json:"push"`
}

// The buckets and statuses of an open comment after a push.
const (
	MissingFile  = "missing_file"
	StillPresent = "still_present"
	FixCandidate = "fix_candidate" // a bucket only
	StatusFixed  = "fixed"         // a status only
	// StatusResolved marks a thread that was closed before the push.
	StatusResolved = "resolved"
)

// ThreadPush is what a push did to a comment.
type ThreadPush struct {
	Bucket Optional `json:"bucket"`
	Status string   `json:"status"`
	// File and Line are the comment's place after the push.
	File string `json:"file"`
	Line Line   `json:"line"`
	// Unchanged says that the commented lines are as they were when the
	// comment was written.
	Unchanged bool `json:"unchanged"`
	// Deleted says that they are gone, so that Line is the line after them.
	Deleted bool       `json:"deleted,omitempty"`
	Reason  string     `json:"reason,omitempty"`
	Judge   *Judgement `json:"judge,omitempty"`
}

// PRPushed is the part of a pr record that dokimi-addressed --push writes.
type PRPushed struct {
	Push *Push `json:"push,omitempty"`
}

// Push is the range of a push.
type Push struct {
	// Before is null on a first push, and when the clone lacks it.
	Before Optional `json:"before"`
	After  string   `json:"after"`
}

// The kinds of action.
const (
	ActionComment = "comment"
	ActionReply   = "reply"
	ActionResolve = "resolve"
	ActionSummary = "summary"
)

// Action is one step of a plan for dokimi-post.
type Action struct {
	Type   string `json:"type"`
	Action string `json:"action"`
	PR     Target `json:"pr"`
	// Thread is the node id of the thread to reply to or resolve.
	Thread    string `json:"thread,omitempty"`
	URL       string `json:"url,omitempty"`
	Path      string `json:"path,omitempty"`
	Line      int    `json:"line,omitempty"`
	StartLine int    `json:"start_line,omitempty"`
	Side      string `json:"side,omitempty"`
	Body      string `json:"body,omitempty"`
}

// Target is the pull request, and the head of it, that a plan was made for.
type Target struct {
	Repo   Optional `json:"repo"`
	Number int      `json:"number"`
	NodeID Optional `json:"node_id"`
	Head   string   `json:"head"`
}

// Key returns the pull request's identity.
func (t Target) Key() PRKey { return PRKey{t.Repo, t.Number} }

// IsOnThread reports whether the action needs a thread that exists.
func (a *Action) IsOnThread() bool { return a.Action == ActionReply || a.Action == ActionResolve }

// Validate names a field that the action cannot be carried out without.
func (a *Action) Validate() error {
	kinds := []string{ActionComment, ActionReply, ActionResolve, ActionSummary}
	switch {
	case !slices.Contains(kinds, a.Action):
		return notOneOf("action", a.Action, kinds...)
	case a.PR.NodeID == "" && (a.PR.Repo == "" || a.PR.Number <= 0):
		return missing("pr.node_id")
	case a.PR.Head == "":
		return missing("pr.head")
	case a.IsOnThread() && a.Thread == "":
		return missing("thread")
	case a.Action != ActionResolve && a.Body == "":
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
	ID      string   `json:"id,omitempty"`
	Thread  string   `json:"thread,omitempty"`
	URL     string   `json:"url,omitempty"`
	Finding *Finding `json:"finding,omitempty"`
}

// Why a finding is a duplicate.
const (
	DuplicateSameLine  = "same_line"
	DuplicateSimilar   = "similar_text"
	DuplicateJudged    = "judge"
	DuplicateDismissed = "dismissed"
)
