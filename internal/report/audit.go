package report

import (
	"fmt"
	"strconv"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/threads/labels"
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
	Labels        *Labelled  `json:"labels,omitempty"`

	truth  labels.Labels
	seen   map[threadKey]bool
	judged bool
	// kept holds the threads only if a page is to show them.
	keep bool
	kept []record.Thread
}

type threadKey struct {
	pr record.PRKey
	id string
}

// Labelled compares the verdicts with a user's labels.
type Labelled struct {
	labels.Agreement
	// NoVerdict counts labelled threads that have none; they are not compared.
	NoVerdict int `json:"no_verdict"`
	// Unmatched counts the labels that name no thread of the input.
	Unmatched int    `json:"unmatched"`
	Observed  number `json:"agreement"`
	Kappa     number `json:"kappa"`
	Balanced  number `json:"balanced_accuracy"`
}

// NewAudit starts an audit. Truth may be nil.
func NewAudit(truth labels.Labels, forPage bool) *Audit {
	a := &Audit{
		Type: record.TypeReport, Outcomes: text.Tally{}, LeftOut: text.Tally{}, Skipped: text.Tally{},
		truth: truth, seen: map[threadKey]bool{}, keep: forPage,
	}
	if truth != nil {
		a.Labels = &Labelled{Unmatched: len(truth)}
		a.Labels.update()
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
	if label, found := a.truth.Of(&thread); found {
		a.Labels.add(label, thread.Addressed)
	}
	if thread.Skip != "" {
		a.Skipped[string(thread.Skip)]++
		return
	}
	a.judged = a.judged || thread.Outcome != "" || thread.Addressed != nil
	if thread.Outcome == "" {
		thread.Outcome = record.Unknown
	}
	a.Threads++
	a.Outcomes[string(thread.Outcome)]++
	if thread.Addressed != nil && *thread.Addressed {
		a.Addressed++
	}
	if thread.Confidence == record.Low {
		a.LowConfidence++
	}
	if thread.Task != nil {
		a.InTasks++
	} else if thread.LeftOut != "" {
		a.LeftOut[string(thread.LeftOut)]++
	}
	if a.keep {
		thread.Hunk = ""
		a.kept = append(a.kept, thread)
	}
}

func (l *Labelled) add(label bool, verdict *bool) {
	l.Unmatched = max(l.Unmatched-1, 0)
	if verdict == nil {
		l.NoVerdict++
		return
	}
	l.Add(label, *verdict)
	l.update()
}

func (l *Labelled) update() {
	l.Observed, l.Kappa, l.Balanced = number(l.Agreement.Observed()), number(l.Agreement.Kappa()), number(l.Agreement.Balanced())
}

// Document puts the audit into words.
func (a *Audit) Document() Document {
	counts := func(heading, column string, tally text.Tally, whole int, notes ...string) Section {
		section := Section{Heading: heading, Notes: notes}
		for _, name := range tally.Names() {
			section.Table = append(section.Table, []string{name, strconv.Itoa(tally[name]), (number(tally[name]) / number(whole)).percent()})
		}
		if len(tally) > 0 {
			section.Table = append([][]string{{column, "threads", "share"}}, section.Table...)
		}
		return section
	}
	d := Document{
		Title: fmt.Sprintf("%d of %s addressed", a.Addressed, text.Count(a.Threads, "review thread")),
		Sections: []Section{
			counts("Outcomes", "outcome", a.Outcomes, a.Threads, fmt.Sprintf("Low confidence, for a person to look at: %d.", a.LowConfidence)),
			counts("Left out of tasks", "reason", a.LeftOut, a.Threads,
				fmt.Sprintf("In a task: %d. Skipped by the mining rules: %s.", a.InTasks, a.Skipped)),
		},
	}
	if !a.judged && a.Threads > 0 {
		d.Title = text.Count(a.Threads, "review thread") + ", with no verdict yet: pass them through dokimi-addressed"
	}
	if l := a.Labels; l != nil {
		d.Sections = append(d.Sections, Section{
			Heading: "Against your labels",
			Table: [][]string{
				{"label", "called addressed", "called not addressed"},
				{"addressed", strconv.Itoa(l.BothAddressed), strconv.Itoa(l.OnlyLabel)},
				{"not addressed", strconv.Itoa(l.OnlyVerdict), strconv.Itoa(l.Neither)},
			},
			Notes: []string{fmt.Sprintf("Agreement %s on %s, Cohen's kappa %s, balanced accuracy %s.",
				l.Observed.percent(), text.Count(l.Total(), "thread"), l.Kappa, l.Balanced.percent()),
				fmt.Sprintf("Labels of threads without a verdict: %d. Labels that match no thread: %d.", l.NoVerdict, l.Unmatched)},
		})
	}
	return d
}
