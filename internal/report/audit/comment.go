package audit

import (
	"regexp"
	"slices"
	"strings"

	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/prose/words"
	"dokimi/internal/record"
)

// This file reads what a bot's comment says of itself: how severe it is, and which complaint it makes.

var (
	// labelMarks set a label off from the text, as in "**[P2]**", "![high](...)" or "_Bug_ | _Major_".
	labelMarks = regexp.MustCompile(`[][()|*:<>;#—]|\b_|_\b|, (?:non-)?blocking| - `)
	labelNoise = regexp.MustCompile(`(?i)\b(?:badge|severity|priority)\b`)
	// category is a first line of a few words in italics, which some bots print in place of a severity.
	category = regexp.MustCompile(`^_[^\w\n]*(\w+(?: \w+){0,2})_(?: *\|.*)?\s*(?:\n|$)`)
	markup   = regexp.MustCompile(`(?s)<!--.*?-->|<summary>.*?</summary>|</?[a-z]+[^<>\n]*>|!\[[^\]\n]*\]\([^)\n]*\)|\]\([^)\n]*\)|[\[*#]`)
	quoted   = regexp.MustCompile("`[^`]*`|\"[^\"]*\"|\\B'[^']*'\\B")
	fullStop = regexp.MustCompile(`[.!?](?:\s|$)`)
)

// openingLines are where a comment has its labels and its headline.
func openingLines(comment string) []string {
	const mostBytes = 2000
	lines := strings.Split(text.Cut(comment, mostBytes), "\n")
	return slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
}

// severityOf reads the labels with which a comment's first lines start. A word in a sentence is no label.
func severityOf(comment string) string {
	const mostLines, longestLabel = 3, 3
	lines := openingLines(comment)
	for _, line := range lines[:min(len(lines), mostLines)] {
		if strings.HasPrefix(line, "```") {
			break
		}
		for _, label := range labelMarks.Split(quoted.ReplaceAllString(line, "code"), -1) {
			if severity, known := record.ParseSeverity(labelNoise.ReplaceAllString(label, "")); known {
				return severity
			}
			if len(strings.Fields(label)) > longestLabel {
				break
			}
		}
	}
	if found := category.FindStringSubmatch(comment); found != nil {
		return strings.ToLower(found[1])
	}
	return ""
}

// headlineOf is a comment's first sentence, past its labels.
func headlineOf(comment string) string {
	const shortest = 2
	body := prose.Split(strings.Join(openingLines(category.ReplaceAllString(comment, "")), "\n"))
	for line := range strings.Lines(markup.ReplaceAllString(body.Text(), "")) {
		if len(strings.Fields(line)) >= shortest {
			return strings.TrimSpace(fullStop.Split(line, 2)[0])
		}
	}
	return ""
}

// complaint is one thing that a bot says, of whichever code. It is named by its first headline.
type complaint struct {
	headline string
	terms    []string
	times    int
}

func (c *complaint) isRepeated() bool { return c != nil && c.times >= 3 }

// complaints has the latest ones of each bot that hold each term.
type complaints map[[2]string][]*complaint

// count returns the complaint that a comment makes, or nil if it says too little.
func (known complaints) count(bot, comment string) *complaint {
	// mostKept bounds the work on a term that most headlines have.
	const fewestTerms, alike, mostKept, longestName = 2, 0.85, 50, 70
	headline := headlineOf(comment)
	terms := words.Terms(quoted.ReplaceAllString(headline, " "))
	if len(terms) < fewestTerms {
		return nil
	}
	for _, term := range terms {
		for _, earlier := range known[[2]string{bot, term}] {
			if words.Similarity(terms, earlier.terms) > alike {
				earlier.times++
				return earlier
			}
		}
	}
	first := &complaint{headline: text.OneLine(headline, longestName), terms: terms, times: 1}
	for _, term := range terms {
		key := [2]string{bot, term}
		kept := known[key]
		known[key] = append(kept[max(len(kept)-mostKept, 0):], first)
	}
	return first
}
