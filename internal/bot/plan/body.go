package plan

import (
	"regexp"
	"strings"

	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// maxPart bounds a message and a suggestion, so that a body stays under 65,536 bytes, the lowest limit of any forge.
const maxPart = 28_000

// writer writes findings as one forge's Markdown.
type writer struct{ md prose.Writer }

// fencer labels a suggestion that is safe to apply with a click. For any other it returns "", which makes plain code.
type fencer func(suggestion string) string

func plainCode(string) string { return "" }

// body writes a tool's finding as a comment.
func (w writer) body(finding record.Finding, tool string, fence fencer) string {
	parts := []string{w.fitting(said(finding), fence)}
	if code := finding.Suggestion; code != nil {
		block := prose.Segment{Kind: prose.CodeBlock, Language: fence(*code), Text: *code}
		showsNothing := block.Language == "" && strings.TrimSpace(block.Text) == ""
		if written := block.Markdown(); len(written) <= maxPart && !showsNothing {
			parts = append(parts, written)
		}
	}
	if label := w.labelOf(finding, tool); label != "" {
		parts = append(parts, "<sub>"+label+"</sub>")
	}
	return strings.TrimLeft(strings.Join(parts, "\n\n"), "\n")
}

// fitting returns a message as safe Markdown of at most maxPart bytes.
func (w writer) fitting(message string, fence fencer) string {
	for limit := maxPart; ; limit = limit * 3 / 4 {
		shown, isCut := text.Cut(message, limit), len(message) > limit
		if isCut {
			shown, fence = shown+"…", plainCode // a cut may fall within a suggestion
		}
		segments := prose.Split(shown)
		for i, segment := range segments {
			if strings.HasPrefix(strings.ToLower(segment.Language), "suggestion") {
				segments[i].Language = fence(segment.Text)
			}
		}
		if safe := w.md.Write(segments); len(safe) <= maxPart {
			return safe
		}
	}
}

// labelOf is a finding's severity, its rule with a link to the help, and its tool.
func (w writer) labelOf(finding record.Finding, tool string) string {
	const maxName, maxAddress = 100, 500
	label := w.md.Plain(text.OneLine(finding.Severity, maxName))
	if len(finding.HelpURL) > maxAddress {
		finding.HelpURL = ""
	}
	if finding.Rule != "" {
		label += " " + w.md.Link(text.OneLine(finding.Rule, maxName), finding.HelpURL)
	}
	if tool != "" {
		label += " from " + w.md.Plain(text.OneLine(tool, maxName))
	}
	return strings.TrimSpace(label)
}

var (
	// trailer is what body puts after the message.
	trailer = regexp.MustCompile("(?s)\n\n(?:```|<sub>).*")
	label   = regexp.MustCompile(`<sub>([^<]*)</sub>\s*$`)
)

// messageOf undoes body, for a comment whose marker has no digest of its message.
func messageOf(body string) string {
	return trailer.ReplaceAllString(strings.ReplaceAll(body, "\r\n", "\n"), "")
}

// severityOf reads the severity from the label that ends a body. It is empty if there is none.
func severityOf(body string) string {
	found := label.FindStringSubmatch(body)
	if found == nil {
		return ""
	}
	words := strings.Fields(found[1])
	for _, word := range words[:min(len(words), 2)] { // the first may be an emoji
		if severity, known := record.ParseSeverity(word); known {
			return severity
		}
	}
	return ""
}

// gist is a message in a line.
func gist(message string) string { return text.OneLine(text.Cut(message, 1000), 160) }
