package plan

import (
	"cmp"
	"regexp"
	"strings"

	"dokimi/internal/bot/marker"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// maxPart bounds a message and a suggestion, so that a body stays under GitHub's
// limit of 65,536 bytes.
const maxPart = 28_000

var (
	suggestionFence = regexp.MustCompile("(?m)^([ \t]*(?:`{3,}|~{3,}))[ \t]*suggestion\\b")
	// trailer is what body puts after the message.
	trailer = regexp.MustCompile("(?s)\n\n(?:```|<sub>).*")
)

// body writes a finding as a comment. A suggestion can be applied with a click
// only if the comment is on exactly the finding's lines.
func body(finding record.Finding, onItsLines bool) string {
	message := cmp.Or(strings.TrimSpace(finding.Message), finding.Rule, "(no message)")
	// A message must not hide text, or pass for one of our marks.
	message = strings.ReplaceAll(message, "<!--", "&lt;!--")
	if len(message) > maxPart {
		message = text.Cut(message, maxPart) + "…"
	}
	if _, _, forged := marker.ParseRepin(message); forged {
		message = `\` + message
	}
	if s := finding.Suggestion; s != nil && len(*s) <= maxPart {
		fence := "```"
		for strings.Contains(*s, fence) {
			fence += "`"
		}
		code := *s
		if code != "" && !strings.HasSuffix(code, "\n") {
			code += "\n"
		}
		message += "\n\n" + fence + "suggestion\n" + code + fence
	}
	if !onItsLines {
		message = suggestionFence.ReplaceAllString(message, "$1")
	}
	if label := strings.TrimSpace(finding.Severity + " " + finding.Rule); label != "" {
		message += "\n\n<sub>" + text.Markdown(text.OneLine(label, 200)) + "</sub>"
	}
	return message
}

// messageOf undoes body, as far as comparing two messages needs.
func messageOf(body string) string {
	return trailer.ReplaceAllString(strings.ReplaceAll(body, "\r\n", "\n"), "")
}
