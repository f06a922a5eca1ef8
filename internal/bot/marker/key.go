package marker

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"dokimi/internal/record"
)

// CommentKey identifies the comment on a finding at one head.
func CommentKey(head string, finding record.Finding) string {
	return key(quote(head), quote(finding.File), strconv.Itoa(int(finding.Line)), quote(finding.Rule), quote(finding.Message))
}

// FixedKey identifies the reply that acknowledges a thread's fix.
func FixedKey(thread string) string { return key(quote("fixed"), quote(thread)) }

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
