package record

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
	Deleted bool `json:"deleted,omitempty"`
	// Undone says that the commented code is there, and that no change stands which could be the comment's fix.
	Undone bool `json:"undone,omitempty"`
	// FixSeen says that the code shows the fix, also of a thread that the author has resolved.
	FixSeen bool `json:"fix_seen,omitempty"`
	// Newer says that the comment was written after this push.
	Newer  bool       `json:"newer,omitempty"`
	Reason string     `json:"reason,omitempty"`
	Judge  *Judgement `json:"judge,omitempty"`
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

// ResolvedByReviewer reports whether a thread was resolved by somebody known not to be the pull request's author.
func (m *Mined) ResolvedByReviewer() bool {
	return m.ResolvedBy != "" && m.PR.Author != "" && !SameLogin(m.ResolvedBy, m.PR.Author)
}
