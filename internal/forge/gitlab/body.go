package gitlab

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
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
	return fmt.Sprintf("suggestion:-%d+0", above)
}

var suggestionFence = regexp.MustCompile("(?m)^([ \t]*(?:`{3,}|~{3,})[ \t]*)suggestion(?::-(\\d{1,9})\\+(\\d{1,9}))?[ \t\r]*$")

// firstReach is that of a body's first suggestion.
func firstReach(body string) (r reach, found bool) {
	match := suggestionFence.FindStringSubmatch(body)
	if match == nil {
		return r, false
	}
	above, _ := strconv.Atoi(match[2]) // 0 where the label has no numbers
	below, _ := strconv.Atoi(match[3])
	return reach{min(above, maxReach), min(below, maxReach)}, true
}

// relabel gives the plain label, which later stages read as "in place of the thread's lines", to just those suggestions of which that is true.
func relabel(body string, thread reach) string {
	return suggestionFence.ReplaceAllStringFunc(body, func(line string) string {
		label := "suggestion"
		if own, _ := firstReach(line); own != thread {
			label = fmt.Sprintf("suggestion:-%d+%d", own.above, own.below)
		}
		return suggestionFence.ReplaceAllString(line, "${1}"+label)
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
