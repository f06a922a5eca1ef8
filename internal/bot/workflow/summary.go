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
	fmt.Fprintf(&page, "## %s\n\n%s\n\n", markdown.Plain(text.OneLine(o.title(), 100)), o.headline())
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
	if o.Annotated {
		_, worst := o.Standing()
		title := "Findings, worst first"
		if len(o.Plan.Failing) > 0 {
			title, worst = "Other findings", slices.DeleteFunc(slices.Clone(worst), o.failsGate)
		}
		section(&page, title, worst, findingRow)
	} else {
		o.writeActions(&page)
		section(&page, "Only in the summary comment", o.Unplaced, func(u record.Unplaced) string {
			return findingRow(u.Finding) + because(strings.ReplaceAll(u.Reason, "_", " "))
		})
	}
	section(&page, "Left open", o.leftOpen(), func(t record.OpenThread) string {
		return row(record.Place(t.Path, int(t.Line)), t.URL, t.About) + because(t.Reason)
	})
	o.writeDropped(&page)
	return page.String()
}

func (o Outcome) failsGate(finding record.Finding) bool {
	return slices.ContainsFunc(o.Plan.Failing, func(failing record.Finding) bool { return reflect.DeepEqual(failing, finding) })
}

func (o Outcome) headline() string {
	count, _ := o.Standing()
	if o.Annotated {
		return fmt.Sprintf("Standing: %s. They are shown as annotations, and nothing is posted.",
			text.Count(count, "finding"))
	}
	return fmt.Sprintf("%d posted, %d resolved, %d reopened, %d left open, %d dropped as repeats.",
		len(o.done(record.ActionComment)), len(o.done(record.ActionResolve)), len(o.done(record.ActionReopen)),
		len(o.leftOpen()), o.dropped())
}

func (o Outcome) writeActions(page *strings.Builder) {
	stepRow := func(s Step) string { return row(record.Place(s.Path, s.Line), s.URL, s.About) + because(s.Reason) }
	var failed, unsent []Step
	for _, s := range o.Steps {
		if s.Status == record.ResultFailed {
			failed = append(failed, s)
		} else if s.Status == record.ResultDryRun && s.Action.Action != record.ActionReply {
			unsent = append(unsent, s)
		}
	}
	section(page, "Failed", failed, func(s Step) string {
		return s.Action.Action + " " + stepRow(s) + because(s.Error)
	})
	section(page, "Not sent, in a dry run", unsent, func(s Step) string { return s.Action.Action + " " + stepRow(s) })
	section(page, "Posted", o.done(record.ActionComment), stepRow)
	section(page, "Resolved", o.done(record.ActionResolve), stepRow)
	section(page, "Reopened", o.done(record.ActionReopen), stepRow)
}

var whyDropped = map[string]string{
	record.DuplicateJudged:    "the judge calls it a repeat of",
	record.DuplicateDismissed: "a person has dismissed",
}

// writeDropped gives the likenesses a section of their own, since only there can the bot be wrong.
func (o Outcome) writeDropped(page *strings.Builder) {
	var listed, alike, verbatim []record.Duplicate
	for _, d := range o.Duplicates {
		switch {
		case d.Listed:
			listed = append(listed, d)
		case d.Likeness:
			alike = append(alike, d)
		default:
			verbatim = append(verbatim, d)
		}
	}
	droppedRow := func(d record.Duplicate) string {
		why, known := whyDropped[d.Reason]
		if d.Listed {
			why = "is like"
		} else if !known {
			why = "repeats"
		}
		repeated := row("the comment", d.Of.URL, d.Of.About)
		if d.Of.Finding != nil {
			repeated = findingRow(*d.Of.Finding)
		}
		return findingRow(d.Finding) + "\n  - " + why + " " + repeated
	}
	section(page, "Perhaps repeats, listed in the summary comment", listed, droppedRow)
	section(page, "Dropped as alike", alike, droppedRow)
	section(page, "Dropped as the same words", verbatim, droppedRow)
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
