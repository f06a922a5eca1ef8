// Package audit sums up the verdicts on threads.
package audit

import (
	"cmp"
	"math"
	"slices"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/report/document"
	"dokimi/internal/threads"
	"dokimi/internal/threads/overrides"
)

// Audit sums up thread records.
type Audit struct {
	Type string `json:"type"`
	// Threads counts those of reviewers; Skipped the others, by reason.
	Threads       int        `json:"threads"`
	Addressed     int        `json:"addressed"`
	LowConfidence int        `json:"low_confidence"`
	InTasks       int        `json:"in_tasks"`
	Outcomes      text.Tally `json:"outcomes"`
	LeftOut       text.Tally `json:"left_out"`
	Skipped       text.Tally `json:"skipped"`
	// AddressedLeftOut counts the addressed threads that are in no task, and
	// Overridden the verdicts that a person gave.
	AddressedLeftOut int `json:"addressed_left_out"`
	Overridden       int `json:"overridden"`
	// Agreed counts those of them in which the person confirmed whether it was addressed.
	Agreed int `json:"agreed"`
	// Unjudged counts the verdicts on which the judge failed.
	Unjudged  int        `json:"unjudged"`
	Labels    *Labelled  `json:"labels,omitempty"`
	Scorecard *Scorecard `json:"scorecard,omitempty"`

	options Options
	seen    map[threadKey]bool
	judged  bool
	kept    []record.Thread
}

type threadKey struct {
	pr record.PRKey
	id string
}

// Labelled compares the verdicts with a user's labels.
type Labelled struct {
	threads.Agreement
	// NoVerdict counts labelled threads that have none; they are not compared.
	NoVerdict int `json:"no_verdict"`
	// Unmatched counts the labels that name no thread of the input.
	Unmatched int             `json:"unmatched"`
	Observed  document.Number `json:"agreement"`
	Kappa     document.Number `json:"kappa"`
	Balanced  document.Number `json:"balanced_accuracy"`
}

// Options say what an audit holds beside its counts.
type Options struct {
	// Labels may be nil.
	Labels threads.Labels
	// By, if set, asks for a scorecard.
	By string
	// KeepThreads is for a page.
	KeepThreads bool
}

// New starts an audit.
func New(options Options) *Audit {
	a := &Audit{
		Type: record.TypeReport, Outcomes: text.Tally{}, LeftOut: text.Tally{}, Skipped: text.Tally{},
		options: options, seen: map[threadKey]bool{},
	}
	if options.By != "" {
		a.Scorecard = &Scorecard{By: options.By, Rows: []Score{}, complaints: complaints{}}
	}
	if options.Labels != nil {
		a.Labels = &Labelled{Unmatched: len(options.Labels)}
	}
	return a
}

// Add counts a thread, once.
func (a *Audit) Add(thread record.Thread) {
	key := threadKey{thread.PR.Key(), thread.ID}
	if a.seen[key] {
		return
	}
	a.seen[key] = true
	if label, found := a.options.Labels.Of(&thread); found {
		a.Labels.add(label, thread.Addressed)
	}
	if a.options.KeepThreads && (thread.Skip == "" || thread.Skip == record.SkipDropped) { // a page can take a drop back
		thread.Hunk = ""
		a.kept = append(a.kept, thread)
	}
	if thread.Skip != "" {
		a.Skipped[string(thread.Skip)]++
		return
	}
	a.judged = a.judged || thread.Outcome != "" || thread.Addressed != nil
	a.Threads++
	a.Outcomes[string(cmp.Or(thread.Outcome, record.Unknown))]++
	if thread.IsAddressed() {
		a.Addressed++
	}
	if thread.IsAddressed() && thread.Task == nil {
		a.AddressedLeftOut++
	}
	if thread.IsOverridden() {
		a.Overridden++
	}
	wasAddressed := overrides.OutcomeBefore(thread.Verdict) == record.Fixed
	if thread.IsOverridden() && wasAddressed == thread.IsAddressed() {
		a.Agreed++
	}
	if thread.Judge != nil && thread.Judge.Error != "" {
		a.Unjudged++
	}
	if a.Scorecard != nil {
		a.Scorecard.add(&thread)
	}
	if thread.Confidence == record.Low {
		a.LowConfidence++
	}
	if thread.Task != nil {
		a.InTasks++
	} else if thread.LeftOut != "" {
		a.LeftOut[string(thread.LeftOut)]++
	}
}

// Finish works out what needs all the threads.
func (a *Audit) Finish() {
	if a.Scorecard != nil {
		a.Scorecard.finish()
	}
	if l := a.Labels; l != nil {
		l.Observed = document.Number(l.Agreement.Observed())
		l.Kappa = document.Number(l.Agreement.Kappa())
		l.Balanced = document.Number(l.Agreement.Balanced())
	}
}

// DoubtfulFirst returns the threads that were kept.
func (a *Audit) DoubtfulFirst() []record.Thread {
	doubt := func(thread record.Thread) float64 {
		switch {
		case thread.Confidence == record.High:
			return 0
		case thread.Probability == nil:
			return 1
		}
		return 1 - math.Abs(*thread.Probability-0.5)
	}
	slices.SortStableFunc(a.kept, func(x, y record.Thread) int { return cmp.Compare(doubt(y), doubt(x)) })
	return a.kept
}

func (l *Labelled) add(label bool, verdict *bool) {
	l.Unmatched = max(l.Unmatched-1, 0)
	if verdict == nil {
		l.NoVerdict++
		return
	}
	l.Add(label, *verdict)
}
