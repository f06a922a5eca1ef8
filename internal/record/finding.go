package record

import (
	"cmp"
	"slices"
	"strings"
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

// ParseSeverity puts the word of a tool or a model in the terms of a review.
func ParseSeverity(word string) (severity string, known bool) {
	switch strings.ToLower(strings.TrimSpace(word)) {
	case Blocker, "critical", "fatal":
		return Blocker, true
	case Major, "error", "high":
		return Major, true
	case Minor, "warning", "warn", "medium":
		return Minor, true
	case Nit, "nitpick", "note", "notice", "info", "style", "hint", "low", "none", "ignore":
		return Nit, true
	}
	return Minor, false
}

// SeverityRank is higher for a worse severity. An unknown one counts as minor.
func SeverityRank(word string) int {
	severity, _ := ParseSeverity(word)
	return slices.Index(Severities, severity)
}
