// Package record defines the records that the commands exchange. Its field
// names are a public interface: add to them, and never rename or remove one.
package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// The values of a record's "type" field.
const (
	TypeThread    = "thread"
	TypeReview    = "review"
	TypePR        = "pr"
	TypeTask      = "task"
	TypeCheck     = "check"
	TypeAnswer    = "answer"
	TypeEstimate  = "estimate"
	TypeGrade     = "grade"
	TypeAction    = "action"
	TypeDuplicate = "duplicate"
	TypeUnplaced  = "unplaced"
	TypePlan      = "plan"
	TypeRule      = "rule"
	TypeReport    = "report"
	TypeProbe     = "probe"
)

// Optional is a string that is null in JSON when it is empty.
type Optional string

// MarshalJSON implements json.Marshaler.
func (o Optional) MarshalJSON() ([]byte, error) {
	if o == "" {
		return []byte("null"), nil
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(string(o))
	return encoded.Bytes(), err
}

// Line is a line number, counted from 1, that is null in JSON when unknown.
type Line int

// MarshalJSON implements json.Marshaler.
func (l Line) MarshalJSON() ([]byte, error) {
	if l == 0 {
		return []byte("null"), nil
	}
	return strconv.AppendInt(nil, int64(l), 10), nil
}

// Thread is one review thread, with what each stage has found out about it.
type Thread struct {
	Mined
	Anchoring
	Verdict
	Kinded
	Pushed
	// Rule is the check behind a bot's comment, if a script has set it.
	Rule string `json:"rule,omitempty"`
}

// Kinded is a thread's kind, such as bug or style. Any stage may set it.
type Kinded struct {
	Kind string `json:"kind,omitempty"`
	// KindBy is ByJudge or ByOverride, or empty for a script's.
	KindBy string `json:"kind_by,omitempty"`
}

// Who made a decision.
const (
	ByText     = "text"
	ByJudge    = "judge"
	ByOverride = "override"
)

// Kinds are those that a judge proposes and a page offers. Any other word is a kind too.
var Kinds = []string{"bug", "design", "performance", "security", "tests", "docs", "style", "question"}

// UnknownKind is the kind of a comment that nobody has given one.
const UnknownKind = "unknown"

// Mined is the part of a thread that dokimi-mine writes.
type Mined struct {
	Type   string   `json:"type"`
	ID     string   `json:"id"`
	URL    Optional `json:"url"`
	NodeID Optional `json:"node_id"`
	PR     PRRef    `json:"pr"`

	// Path may be a name that the file got after Commit.
	Path string `json:"path"`
	// Line and StartLine are lines of Commit as the forge recorded them;
	// CurrentLine is where the forge shows the thread in the PR's head.
	Line        Line     `json:"line"`
	StartLine   Line     `json:"start_line"`
	CurrentLine Line     `json:"current_line"`
	Side        string   `json:"side"`
	Commit      Optional `json:"commit"`
	Hunk        Optional `json:"hunk"`
	Outdated    *bool    `json:"outdated"`
	Resolved    *bool    `json:"resolved"`
	ResolvedBy  Optional `json:"resolved_by,omitempty"`
	// Moved is set where the forge has moved Path, Line and StartLine on from Commit.
	Moved *Moved `json:"moved,omitempty"`

	Reviewer Optional `json:"reviewer"`
	Bot      bool     `json:"bot,omitempty"`
	// Borrowed says that the bot posted with the token of an account that may be a person's.
	Borrowed  bool     `json:"borrowed,omitempty"`
	Comment   string   `json:"comment"`
	CreatedAt Optional `json:"created_at"`
	Reply     Optional `json:"reply"`
	Replies   []Reply  `json:"replies"`
	// Incomplete says that the recording lacks some of the replies.
	Incomplete bool     `json:"incomplete,omitempty"`
	Skip       Optional `json:"skip"`
	// Repinned says that Path and Line are from the comment's text, since the forge
	// shows it elsewhere. It is not stored.
	Repinned bool `json:"-"`
}

// Moved is the later commit in which a thread's place counts, and a line of it that is unchanged since the thread's own.
type Moved struct {
	Commit Optional `json:"commit"`
	Line   Line     `json:"line"`
}

// The sides of a diff that a comment can be on.
const (
	SideLeft  = "LEFT"
	SideRight = "RIGHT"
)

// Why the mining rules refuse a thread.
const (
	SkipByAuthor   = "by_author"
	SkipBot        = "bot"
	SkipHuman      = "human"
	SkipNotFrom    = "other_reviewer"
	SkipNoLine     = "no_line"
	SkipNoPath     = "no_path"
	SkipNoComments = "no_comments"
	SkipPending    = "pending"
	// SkipDropped is a person's decision, and no rule.
	SkipDropped = "dropped"
)

// Reply is a comment after a thread's first.
type Reply struct {
	Author    Optional `json:"author"`
	Bot       bool     `json:"bot,omitempty"`
	Body      string   `json:"body"`
	CreatedAt Optional `json:"created_at"`
}

// SameLogin reports whether two logins name one account. Deleted accounts have
// no login, and are never the same.
func SameLogin(a, b Optional) bool {
	return a != "" && strings.EqualFold(string(a), string(b))
}

// LinesAbove counts the commented lines above Line.
func (m *Mined) LinesAbove() int {
	if m.StartLine == 0 {
		return 0
	}
	return max(int(m.Line-m.StartLine), 0)
}

// IsResolved reports whether the thread is known to be resolved.
func (m *Mined) IsResolved() bool { return m.Resolved != nil && *m.Resolved }

// Validate names a field that the later stages cannot do without.
func (t *Thread) Validate() error {
	switch {
	case t.ID == "":
		return missing("id")
	case t.PR.Number <= 0:
		return missing("pr.number")
	case t.Path == "" && t.Skip == "":
		return missing("path")
	case t.Line < 0 || t.StartLine < 0:
		return errors.New(`fields "line" and "start_line" must not be negative`)
	case t.Anchor != nil && t.Anchor.File == "":
		return missing("anchor.file")
	case t.Anchor != nil && t.Anchor.Line <= 0:
		return missing("anchor.line")
	case t.Task != nil:
		return t.Task.validate()
	}
	return nil
}

func missing(field string) error {
	return fmt.Errorf("field %q is missing or empty", field)
}
