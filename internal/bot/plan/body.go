package plan

import (
	"regexp"
	"strings"

	"dokimi/internal/bot/marker"
	"dokimi/internal/github/markdown"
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
	message := fitting(said(finding))
	// A message must not pass for one of our marks.
	if _, _, forged := marker.ParseRepin(message); forged {
		message = `\` + message
	}
	language := "suggestion"
	if !onItsLines {
		message, language = suggestionFence.ReplaceAllString(message, "$1"), ""
	}
	if code := finding.Suggestion; code != nil && (onItsLines || *code != "") {
		if block := markdown.Block(language, *code); len(block) <= maxPart {
			message += "\n\n" + block
		}
	}
	if label := labelOf(finding); label != "" {
		message += "\n\n<sub>" + label + "</sub>"
	}
	return strings.TrimLeft(message, "\n")
}

// fitting returns a message as safe Markdown of at most maxPart bytes.
func fitting(message string) string {
	safe := markdown.Message(message)
	for limit := maxPart - 100; len(safe) > maxPart; limit = limit * 3 / 4 {
		safe = markdown.Message(text.Cut(message, limit) + "…")
	}
	return safe
}

// labelOf is a finding's severity, and its rule with a link to the help.
func labelOf(finding record.Finding) string {
	const maxName, maxAddress = 100, 500
	label := markdown.Plain(text.OneLine(finding.Severity, maxName))
	if len(finding.HelpURL) > maxAddress {
		finding.HelpURL = ""
	}
	if finding.Rule != "" {
		label += " " + markdown.Link(text.OneLine(finding.Rule, maxName), finding.HelpURL)
	}
	return strings.TrimSpace(label)
}

// messageOf undoes body, for a comment whose marker has no digest of its message.
func messageOf(body string) string {
	return trailer.ReplaceAllString(strings.ReplaceAll(body, "\r\n", "\n"), "")
}
