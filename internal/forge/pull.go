package forge

import (
	"strings"
	"time"

	"dokimi/internal/record"
)

// PullRequest is what a server holds of one pull request. As JSON it is a record of dokimi-record.
type PullRequest struct {
	Type string `json:"type"`
	record.PRRef
	NodeID  record.Optional `json:"node_id,omitempty"`
	Threads []Thread        `json:"threads,omitempty"`
	Reviews []Review        `json:"reviews,omitempty"`
	// Notes are the comments on the pull request as a whole. All lists are oldest first.
	Notes []Comment `json:"notes,omitempty"`
	// Before is the head before the last push, from a forge whose CI does not tell.
	Before record.Optional `json:"before,omitempty"`
	// Viewer is the token's account, if that is known.
	Viewer Account `json:"viewer,omitzero"`

	// Pending is a review that the token's account has begun, and that would get in the way of a new one.
	Pending *Pending `json:"-"`
	// Incomplete says that a recording lacks threads or comments. Problems names all that it lacks, with remedies.
	Incomplete bool     `json:"-"`
	Problems   []string `json:"-"`
}

// Thread is a review thread. Its fields mean what those of record.Mined do.
type Thread struct {
	ID          record.Optional `json:"id"`
	Path        string          `json:"path"`
	Side        string          `json:"side"`
	Line        record.Line     `json:"line"`
	StartLine   record.Line     `json:"start_line,omitempty"`
	CurrentLine record.Line     `json:"current_line,omitempty"`
	Commit      record.Optional `json:"commit"`
	Moved       *record.Moved   `json:"moved,omitempty"`
	Hunk        record.Optional `json:"hunk,omitempty"`
	OnFile      bool            `json:"on_file,omitempty"`
	Outdated    *bool           `json:"outdated,omitempty"`
	Resolved    *bool           `json:"resolved,omitempty"`
	ResolvedBy  record.Optional `json:"resolved_by,omitempty"`
	Comments    []Comment       `json:"comments"`
	// Incomplete says that a recording lacks some of the comments.
	Incomplete bool `json:"-"`
}

// Headless reports whether the thread's first comment is absent.
func (t Thread) Headless() bool { return len(t.Comments) == 0 || t.Comments[0] == Comment{} }

// IsResolved reports whether the thread is known to be resolved.
func (t Thread) IsResolved() bool { return t.Resolved != nil && *t.Resolved }

// Comment is a comment of a thread, a note, or the body of a review.
type Comment struct {
	ID        string          `json:"id,omitempty"`
	Author    Account         `json:"author"`
	Body      string          `json:"body"`
	URL       record.Optional `json:"url,omitempty"`
	CreatedAt record.Optional `json:"created_at"`
	// Pending says that only its author can see it.
	Pending bool `json:"pending,omitempty"`
}

// Timestamp is in UTC, whatever the server's zone, since later stages compare times as text.
func Timestamp(t time.Time) record.Optional {
	if t.IsZero() {
		return ""
	}
	return record.Optional(t.UTC().Format(time.RFC3339))
}

// Review is a review's body and verdict.
type Review struct {
	Comment
	State  record.Optional `json:"state"`
	Commit record.Optional `json:"commit"`
}

// Pending is a review that only its author can see. Bodies are its own text, if it has one, and its comments.
type Pending struct {
	ID     string
	Bodies []string
}

// Account is an author. A deleted one has no login.
type Account struct {
	// Login has no BotSuffix.
	Login record.Optional `json:"login"`
	Bot   bool            `json:"bot,omitempty"`
}

// BotSuffix marks a login as a bot's, in our options and in commits.
const BotSuffix = "[bot]"

// ParseAccount reads a login that may end in BotSuffix.
func ParseAccount(login string, bot bool) Account {
	name, suffixed := strings.CutSuffix(login, BotSuffix)
	return Account{record.Optional(name), bot || suffixed}
}

// SameAccount reports whether a login, with or without BotSuffix, is that of a record.
func SameAccount(spelled, login record.Optional) bool {
	return record.SameLogin(ParseAccount(string(spelled), false).Login, login)
}

// CommitBot returns the login of the bot that a commit's author line names.
func CommitBot(author string) (login record.Optional, isBot bool) {
	name, _, isBot := strings.Cut(strings.ToLower(author), BotSuffix)
	return record.Optional(name), isBot
}
