package audit

import (
	"fmt"
	"strconv"

	"dokimi/internal/prose/text"
	"dokimi/internal/report/document"
)

// Document puts the audit into words.
func (a *Audit) Document() document.Document {
	outcomes := a.counts("Outcomes", "outcome", a.Outcomes)
	outcomes.Note("Low confidence, for a person to look at: %d.", a.LowConfidence)
	if a.Overridden > 0 {
		outcomes.Note("Decided by a person: %d, of which %d as the tool had it.", a.Overridden, a.Agreed)
	}
	leftOut := a.counts("Left out of tasks", "reason", a.LeftOut)
	leftOut.Note("In a task: %d. Skipped: %s.", a.InTasks, a.Skipped)
	d := document.Document{
		Title: fmt.Sprintf("%d of %s addressed", a.Addressed, text.Count(a.Threads, "review thread")),
	}
	switch {
	case a.Threads == 0:
		d.Title = "No review thread counts"
	case !a.judged:
		d.Title = text.Count(a.Threads, "review thread") + ", with no verdict yet: pass them through dokimi-addressed"
	}
	if a.Scorecard != nil && a.judged {
		d.Title, d.Lead, d.Sections = "Scorecard", []string{a.Scorecard.Conclusion, a.basis()}, a.Scorecard.sections()
	}
	d.Sections = append(d.Sections, outcomes, leftOut)
	if a.Labels != nil {
		d.Sections = append(d.Sections, a.Labels.section())
	}
	return d
}

// basis says what a scorecard's rows stand on.
func (a *Audit) basis() string {
	var all Score
	for _, row := range a.Scorecard.Rows {
		all.Threads, all.Addressed, all.Doubtful = all.Threads+row.Threads, all.Addressed+row.Addressed, all.Doubtful+row.Doubtful
	}
	said := fmt.Sprintf("%d of %s addressed; %d of those verdicts are doubtful.",
		all.Addressed, text.Count(all.Threads, "review thread"), all.Doubtful)
	if unknown := a.Threads - all.Threads; unknown > 0 {
		said += fmt.Sprintf(" Left out: %s with no verdict, as when the clone lacks the commits.", text.Count(unknown, "thread"))
	}
	if a.Unjudged > 0 {
		said += fmt.Sprintf(" The judge failed %s.", text.Count(a.Unjudged, "time"))
	}
	return said
}

func (a *Audit) counts(heading, column string, tally text.Tally) document.Section {
	section := document.Section{Heading: heading, Columns: []string{column, "threads", "share"}}
	for _, name := range tally.Names() {
		share := document.Number(tally[name]) / document.Number(a.Threads)
		section.Add(name, strconv.Itoa(tally[name]), share.Percent())
	}
	return section
}

func (l *Labelled) section() document.Section {
	section := document.Section{
		Heading: "Against your labels", Columns: []string{"label", "called addressed", "called not addressed"},
	}
	section.Add("addressed", strconv.Itoa(l.BothAddressed), strconv.Itoa(l.OnlyLabel))
	section.Add("not addressed", strconv.Itoa(l.OnlyVerdict), strconv.Itoa(l.Neither))
	section.Note("Agreement %s on %s, Cohen's kappa %s, balanced accuracy %s.",
		l.Observed.Percent(), text.Count(l.Total(), "thread"), l.Kappa, l.Balanced.Percent())
	section.Note("Labels of threads without a verdict: %d. Labels that match no thread: %d.", l.NoVerdict, l.Unmatched)
	return section
}
