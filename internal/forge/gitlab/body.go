package gitlab

import (
	"fmt"
	"regexp"
	"strings"

	"dokimi/internal/prose"
)

// live matches what GitLab links or restyles in prose, escaped or not.
var live = strings.Join([]string{
	`[\w./-]*[!&$]\d\w*`,                    // a merge request, an epic, a snippet
	`[\w./-]*[~%](?:"[^"\n]*"|\w+|\S)`,      // a label, a milestone
	`\[[a-z_]+:[^\s\]]*\]?|\*iteration:`,    // [vulnerability:12] and its like
	`\[\[|[{\[][+-]|\$|&#?\w+;`,             // a wiki page, an inline diff, a formula, any of these as an entity
	`\b[0-9a-f]{7,}\b|\b[A-Z][A-Z\d_]+-\d+`, // a commit, a ticket in Jira
	`\w[\w./-]*/[\w.-]+>`,                   // a project
}, "|")

// reach is how many lines a suggestion replaces on each side of the commented one.
type reach struct{ above, below int }

const maxReach = 100

func fence(above int) string {
	if above > maxReach { // GitLab would replace fewer lines than the text is meant for
		return ""
	}
	return "suggestion:" + reach{above: above}.String()
}

func (r reach) String() string { return fmt.Sprintf("-%d+%d", r.above, r.below) }

func reachOf(label string) (r reach) {
	_, _ = fmt.Sscanf(label, "suggestion:-%d+%d", &r.above, &r.below) // both are 0 for a bare label
	return reach{min(r.above, maxReach), min(r.below, maxReach)}
}

// firstReach is that of a body's first suggestion.
func firstReach(body string) (r reach, found bool) {
	for _, segment := range prose.Split(body) {
		if strings.HasPrefix(segment.Language, "suggestion") {
			return reachOf(segment.Language), true
		}
	}
	return r, false
}

var (
	fenceLabel = regexp.MustCompile("(?m)(?:```|~~~)suggestion(?::-\\d+\\+\\d+)?\r?$")
	relabelled = regexp.MustCompile("(?m)((?:```|~~~)suggestion) (-\\d+\\+\\d+)$")
)

// relabel makes "suggestion" a word of its own in just those labels that replace the thread's lines, as later stages take it to mean.
func relabel(body string, thread reach) string {
	return fenceLabel.ReplaceAllStringFunc(body, func(found string) string {
		marks, own := found[:3], reachOf(found[3:])
		if own == thread {
			return marks + "suggestion " + own.String()
		}
		return marks + "suggestion:" + own.String()
	})
}

const indented = "<!-- dokimi: indented, so that no line is a quick action -->"

var (
	quickAction = regexp.MustCompile(`(?m)^/\pL`)
	// GitLab deletes carriage returns before it reads a body, which could bring a slash or a fence to the start of a line.
	lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// disarm indents a body by one space if a line could run as a quick action, such as /merge. Markdown ignores that space, in
// a fenced block too, so the text and its suggestions stay exact. Nothing depends on what some version of GitLab takes for code.
func disarm(body string) string {
	body = lineEndings.Replace(body)
	if !quickAction.MatchString(body) {
		return body
	}
	return indented + strings.ReplaceAll("\n"+body, "\n", "\n ")
}

// asWritten undoes disarm.
func asWritten(body string) string {
	if rest, isIndented := strings.CutPrefix(body, indented+"\n "); isIndented {
		return strings.ReplaceAll(rest, "\n ", "\n")
	}
	return body
}
