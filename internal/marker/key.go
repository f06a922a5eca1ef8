package marker

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/record"
)

// CommentKey identifies a tool's comment on a finding at one head.
func CommentKey(name, head string, finding record.Finding) string {
	parts := []any{head, finding.File, int(finding.Line), finding.Rule, finding.Message}
	if name != "" {
		parts = append(parts, name)
	}
	return key(parts...)
}

// NextKey identifies the comment that says the same again.
func NextKey(earlier string) string { return key("again", earlier) }

// SummaryKey identifies one text of a tool's summary.
func SummaryKey(name, body string) string { return key("summary", name, body) }

// Digest stands for a text in a marker, white space aside.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(diff.Squeeze(text)))
	return hex.EncodeToString(sum[:6])
}

// FixedKey identifies the reply that acknowledges a thread's fix, after so many earlier words on it.
func FixedKey(thread string, earlier int) string {
	if earlier == 0 {
		return key("fixed", thread)
	}
	return key("fixed", thread, earlier)
}

// BackKey identifies the reply that takes that back.
func BackKey(thread string, earlier int) string {
	return key("back", thread, earlier)
}

// ActionKey identifies an action that a script planned, by the body that it posts.
func ActionKey(action record.Action, body string) string {
	return key(action.PR.Head, action.Thread, action.Path, action.Line, body)
}

// key hashes strings and numbers in the layout of format 1, which posted comments hold.
func key(parts ...any) string {
	listed := fmt.Sprintf(strings.Repeat(", %#v", len(parts)), parts...)
	sum := sha256.Sum256([]byte("[]interface {}{" + strings.TrimPrefix(listed, ", ") + "}"))
	return hex.EncodeToString(sum[:12])
}
