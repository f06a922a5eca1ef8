package workflow

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// markdown writes for no forge in particular.
var markdown prose.Writer

// maxSectionBytes keeps the sections together under the 1 MiB that GitHub takes for a step.
const maxSectionBytes = 80 << 10

// Summary returns the job summary: what was done and not done, and why.
func (o Outcome) Summary() string {
	var page strings.Builder
	fmt.Fprintf(&page, "## %s\n\n", markdown.Plain(text.OneLine(o.title(), 100)))
	count, worst := o.Standing()
	if o.Annotated {
		fmt.Fprintf(&page, "Standing: %s. They are shown as annotations, and nothing is posted.\n\n", text.Count(count, "finding"))
	} else {
		fmt.Fprintf(&page, "%d posted, %d resolved, %d reopened, %d left open, %d dropped as repeats.\n\n",
			len(o.done(record.ActionComment)), len(o.done(record.ActionResolve)), len(o.done(record.ActionReopen)),
			len(o.leftOpen()), o.dropped())
	}
	if failure := o.Plan.GateFailure; failure != "" {
		fmt.Fprintf(&page, "**The gate fails:** %s\n\n", inline(failure))
		section(&page, "Findings that fail the gate", o.Plan.Failing, findingRow)
		if remedy := o.Plan.GateRemedy; remedy != "" {
			fmt.Fprintf(&page, "%s\n\n", markdown.Line(remedy))
		}
	}
	for _, warning := range o.Plan.Warnings {
		fmt.Fprintf(&page, "**Warning:** %s\n\n", inline(warning))
	}
	switch {
	case !o.Annotated:
		o.writeActions(&page)
	case len(o.Plan.Failing) > 0:
		section(&page, "Other findings", where(worst, o.passesGate), findingRow)
	default:
		section(&page, "Findings, worst first", worst, findingRow)
	}
	section(&page, "Left open", o.leftOpen(), func(t record.OpenThread) string {
		return row(record.Place(t.Path, int(t.Line)), t.URL, t.About) + because(t.Reason)
	})
	// The likenesses have sections of their own, since only there can the bot be wrong.
	dropped := func(listed, likeness bool) []record.Duplicate {
		return where(o.Duplicates, func(d record.Duplicate) bool { return d.Listed == listed && d.Likeness == likeness })
	}
	section(&page, "Perhaps repeats, listed in the summary comment", dropped(true, true), droppedRow)
	section(&page, "Dropped as alike", dropped(false, true), droppedRow)
	section(&page, "Dropped as the same words", dropped(false, false), droppedRow)
	return page.String()
}

func (o Outcome) passesGate(finding record.Finding) bool {
	return !slices.ContainsFunc(o.Plan.Failing, func(failing record.Finding) bool { return reflect.DeepEqual(failing, finding) })
}

func (o Outcome) writeActions(page *strings.Builder) {
	stepRow := func(s Step) string { return row(record.Place(s.Path, s.Line), s.URL, s.About) + because(s.Reason) }
	actionRow := func(s Step) string { return s.Action.Action + " " + stepRow(s) + because(s.Error) }
	hasFailed := func(s Step) bool { return s.Status == record.ResultFailed }
	isUnsent := func(s Step) bool { return s.Status == record.ResultDryRun && s.Action.Action != record.ActionReply }
	section(page, "Failed", where(o.Steps, hasFailed), actionRow)
	section(page, "Not sent, in a dry run", where(o.Steps, isUnsent), actionRow)
	section(page, "Posted", o.done(record.ActionComment), stepRow)
	section(page, "Resolved", o.done(record.ActionResolve), stepRow)
	section(page, "Reopened", o.done(record.ActionReopen), stepRow)
	section(page, "Only in the summary comment", o.Unplaced, func(u record.Unplaced) string {
		return findingRow(u.Finding) + because(strings.ReplaceAll(u.Reason, "_", " "))
	})
}

func droppedRow(d record.Duplicate) string {
	why := "repeats"
	switch {
	case d.Listed:
		why = "is like"
	case d.Reason == record.DuplicateJudged:
		why = "the judge calls it a repeat of"
	case d.Reason == record.DuplicateDismissed:
		why = "a person has dismissed"
	}
	repeated := row("the comment", d.Of.URL, d.Of.About)
	if d.Of.Finding != nil {
		repeated = findingRow(*d.Of.Finding)
	}
	return findingRow(d.Finding) + "\n  - " + why + " " + repeated
}

func section[T any](page *strings.Builder, title string, items []T, rowOf func(T) string) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(page, "### %s\n\n", title)
	start := page.Len()
	for i, item := range items {
		if page.Len()-start > maxSectionBytes {
			fmt.Fprintf(page, "- and %d more, which the plan's records hold\n", len(items)-i)
			break
		}
		page.WriteString("- " + rowOf(item) + "\n")
	}
	page.WriteString("\n")
}

func findingRow(f record.Finding) string {
	return row(f.Place(), "", f.Message) + because(strings.TrimSpace(f.Severity+" "+f.Rule))
}

func row(place, url, about string) string {
	return markdown.Link(text.OneLine(place, 200), url) + " " + inline(about)
}

func because(reason string) string {
	if reason == "" {
		return ""
	}
	return " (" + inline(reason) + ")"
}

func inline(said string) string { return markdown.Line(text.OneLine(text.Cut(said, 2000), 300)) }
