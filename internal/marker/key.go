package marker

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/record"
)

// CommentKey identifies a tool's comment on a finding at one head.
func CommentKey(name, head string, finding record.Finding) string {
	parts := []string{
		quote(head), quote(finding.File), strconv.Itoa(int(finding.Line)), quote(finding.Rule), quote(finding.Message),
	}
	if name != "" {
		parts = append(parts, quote(name))
	}
	return key(parts...)
}

// NextKey identifies the comment that says the same again.
func NextKey(earlier string) string { return key(quote("again"), quote(earlier)) }

// SummaryKey identifies one text of a tool's summary.
func SummaryKey(name, body string) string { return key(quote("summary"), quote(name), quote(body)) }

// Digest stands for a text in a marker, white space aside.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(diff.Squeeze(text)))
	return hex.EncodeToString(sum[:6])
}

// FixedKey identifies the reply that acknowledges a thread's fix, after so many earlier words on it.
func FixedKey(thread string, earlier int) string {
	if earlier == 0 {
		return key(quote("fixed"), quote(thread))
	}
	return key(quote("fixed"), quote(thread), strconv.Itoa(earlier))
}

// BackKey identifies the reply that takes that back.
func BackKey(thread string, earlier int) string {
	return key(quote("back"), quote(thread), strconv.Itoa(earlier))
}

// ActionKey identifies an action that a script planned, by the body that it posts.
func ActionKey(action record.Action, body string) string {
	return key(quote(action.PR.Head), quote(action.Thread), quote(action.Path), strconv.Itoa(action.Line), quote(body))
}

func quote(s string) string { return strconv.Quote(s) }

// key hashes its parts in the layout of format 1, which posted comments hold.
func key(parts ...string) string {
	sum := sha256.Sum256([]byte("[]interface {}{" + strings.Join(parts, ", ") + "}"))
	return hex.EncodeToString(sum[:12])
}
