package record

import (
	"cmp"
	"slices"
)

// Verdict is the part of a thread that dokimi-addressed writes.
type Verdict struct {
	// Addressed is nil only when nothing can be said.
	Addressed *bool   `json:"addressed"`
	Outcome   Outcome `json:"outcome"`
	// Probability is that the thread was addressed, as the model has it.
	Probability *float64   `json:"probability"`
	Confidence  string     `json:"confidence"`
	Evidence    []Evidence `json:"evidence"`
	Code        *Excerpt   `json:"code,omitempty"`
	Judge       *Judgement `json:"judge,omitempty"`
}

// Outcome is what became of a thread.
type Outcome string

// The outcomes. Only Fixed counts as addressed.
const (
	Fixed     Outcome = "fixed"
	Declined  Outcome = "declined"
	Deferred  Outcome = "deferred"
	NoRequest Outcome = "no_request"
	Ignored   Outcome = "ignored"
	Reverted  Outcome = "reverted"
	Unknown   Outcome = "unknown"
)

// Outcomes lists every outcome in the order that reports show them.
var Outcomes = []Outcome{Fixed, Declined, Deferred, NoRequest, Ignored, Reverted, Unknown}

// How sure a verdict is. A person should look at a low one.
const (
	High = "high"
	Low  = "low"
)

// NewVerdict returns a verdict whose Addressed agrees with its outcome.
func NewVerdict(outcome Outcome, confidence string, evidence ...Evidence) Verdict {
	verdict := Verdict{Outcome: outcome, Confidence: confidence, Evidence: append([]Evidence{}, evidence...)}
	if outcome != Unknown {
		verdict.Addressed = new(outcome == Fixed)
	}
	return verdict
}

// OverrideEvidence is the kind of evidence that marks a person's verdict.
const OverrideEvidence = "override"

// IsOverridden reports whether a person gave the verdict.
func (v Verdict) IsOverridden() bool {
	return slices.ContainsFunc(v.Evidence, func(e Evidence) bool { return e.Kind == OverrideEvidence })
}

// IsAddressed reports whether the thread is known to be addressed.
func (v Verdict) IsAddressed() bool { return v.Addressed != nil && *v.Addressed }

// Evidence is one observation behind a verdict.
type Evidence struct {
	Kind   string `json:"kind"`
	Commit string `json:"commit,omitempty"`
	Detail string `json:"detail,omitempty"`
	// Value is how far it holds, from -1 to 1, for a kind that has degrees. Absent means fully.
	Value float64 `json:"value,omitempty"`
	// Weight is what it adds to the log-odds that the thread was addressed.
	Weight float64 `json:"weight,omitempty"`
	// Change is the edit that it speaks of, where the verdict's Code does not show that.
	Change *Excerpt `json:"change,omitempty"`
}

// Degree is the Value, or 1 for evidence that has none.
func (e Evidence) Degree() float64 { return cmp.Or(e.Value, 1) }

// Excerpt is the code around a thread as reviewed and as merged.
type Excerpt struct {
	Before Snippet `json:"before"`
	After  Snippet `json:"after"`
	// Partial says that Before comes from a hunk, and ends at the commented line.
	Partial bool `json:"partial,omitempty"`
}

// Snippet is a run of lines that starts at Line. Text is empty for a file that
// does not exist.
type Snippet struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Judgement says what came of asking the judge: its reason, or why there is no
// answer and the offline result stands.
type Judgement struct {
	Reason string `json:"reason,omitempty"`
	Error  string `json:"error,omitempty"`
}
