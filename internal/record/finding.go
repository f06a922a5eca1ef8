package record

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"dokimi/internal/prose/text"
)

// Finding is one remark of a reviewer.
type Finding struct {
	File string `json:"file"`
	// Line is where the reviewer put the finding. A range reaches from it up
	// to StartLine, or down to EndLine.
	Line      Line   `json:"line"`
	StartLine int    `json:"start_line,omitempty"`
	EndLine   int    `json:"end_line,omitempty"`
	Severity  string `json:"severity,omitempty"`
	Rule      string `json:"rule,omitempty"`
	Message   string `json:"message"`
	// HelpURL leads to the rule's documentation.
	HelpURL string `json:"help_url,omitempty"`
	// Suggestion is the text proposed in place of the finding's lines.
	Suggestion *string `json:"suggestion,omitempty"`
}

// Span returns the first and the last line of the finding.
func (f Finding) Span() (first, last int) {
	return cmp.Or(f.StartLine, int(f.Line)), cmp.Or(f.EndLine, int(f.Line))
}

// The severities of a review.
const (
	Blocker = "blocker"
	Major   = "major"
	Minor   = "minor"
	Nit     = "nit"
)

// Severities lists them, the worst last.
var Severities = []string{Nit, Minor, Major, Blocker}

// severityWords are what tools and models call each severity.
var severityWords = map[string][]string{
	Blocker: {Blocker, "blocking", "critical", "fatal", "severe", "p0"},
	Major:   {Major, "error", "high", "important", "p1"},
	Minor:   {Minor, "warning", "warn", "medium", "moderate", "p2"},
	Nit: {
		Nit, "nitpick", "note", "notice", "info", "information", "informational", "style", "hint", "low", "none",
		"ignore", "trivial", "suggestion", "convention", "refactor", "p3",
	},
}

// ParseSeverity puts the word of a tool or a model in the terms of a review. Case, emoji and brackets do not count.
func ParseSeverity(word string) (severity string, known bool) {
	isMark := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	word = strings.ToLower(strings.TrimFunc(word, isMark))
	for _, severity := range Severities {
		if slices.Contains(severityWords[severity], word) {
			return severity, true
		}
	}
	return Minor, false
}

// SeverityRank is higher for a worse severity. An unknown one counts as minor.
func SeverityRank(word string) int {
	if rank := slices.Index(Severities, word); rank >= 0 {
		return rank
	}
	severity, _ := ParseSeverity(word)
	return slices.Index(Severities, severity)
}

// Place is a finding's file and line, as people write them.
func (f Finding) Place() string { return Place(f.File, int(f.Line)) }

// Place is a file and a line, as people write them. Either may be unknown.
func Place(file string, line int) string {
	file = cmp.Or(file, "the whole change")
	if line <= 0 {
		return file
	}
	return file + ":" + strconv.Itoa(line)
}

// Gist is a finding's place and message, in a line.
func (f Finding) Gist() string { return text.OneLine(f.Place()+" "+text.Cut(f.Message, 1000), 240) }

// SortWorstFirst sorts findings by their severity, and keeps the order of those that have the same.
func SortWorstFirst(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return SeverityRank(b.Severity) - SeverityRank(a.Severity)
	})
}
