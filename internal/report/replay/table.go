package replay

import (
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/report/document"
)

// This file words the main table, which has a column for each arm.

// line is a row of that table. A cell is empty where there is nothing to say.
type line struct {
	label string
	cell  func(Arm) string
}

func (r *Replay) lines() []line {
	shown := func(n document.Number, verb string) string {
		if !n.Defined() {
			return ""
		}
		return n.Show(verb)
	}
	money := func(n document.Number) string {
		if n > 0 && n < 0.095 {
			return shown(n, "$%.3f")
		}
		return shown(n, "$%.2f")
	}
	return []line{
		{"caught", func(a Arm) string {
			if a.Caught.Comments == 0 {
				return ""
			}
			return fmt.Sprintf("%s (%s of %d)", a.Share.Percent(), a.Caught.Hits.Count(), a.Caught.Comments)
		}},
		{"  95% interval", func(a Arm) string { return document.Percents(a.ShareInterval) }},
		{"  over the repetitions", func(a Arm) string { return document.Percents(a.Spread) }},
		{"  a guess would get", func(a Arm) string { return shown(100*a.Floor, "%.0f%%") }},
		{"  against the baseline", r.againstBaseline},
		{"recall_addressed, by place", func(a Arm) string { return shown(100*a.RecallAddressed, "%.0f%%") }},
		{"cost per catch", func(a Arm) string { return money(a.CostPerCatch) }},
		{"cost per pull request", func(a Arm) string { return money(a.CostPerPR) }},
		{"tokens per pull request", func(a Arm) string { return shown(a.TokensPerPR, "%.0f") }},
		{"time per pull request", func(a Arm) string { return shown(a.SecondsPerPR, "%.1f s") }},
		{"unmatched findings per pull request", func(a Arm) string { return shown(a.Noise.Unmatched, "%.1f") }},
		{"declined points per pull request", func(a Arm) string { return shown(a.Noise.Declined, "%.1f") }},
	}
}

func (r *Replay) againstBaseline(a Arm) string {
	i := slices.IndexFunc(r.Comparisons, func(c Comparison) bool { return c.Name == a.Name })
	isCompared := len(r.Comparisons) >= 2 && i >= 0 && r.Comparisons[i].Deciding().PullRequests > 0
	if !isCompared || r.withheld(&a, &r.Arms[r.base]) != "" {
		return ""
	}
	return points(r.Comparisons[i].Deciding())
}

// tables has the main table, in parts that each fit a terminal.
func (r *Replay) tables() []document.Section {
	var sections []document.Section
	for arms := r.Arms; len(arms) > 0; {
		fitting := 1
		for fitting < len(arms) && r.table(arms[:fitting+1]).FitsTerminal() {
			fitting++
		}
		sections, arms = append(sections, r.table(arms[:fitting])), arms[fitting:]
	}
	return sections
}

func (r *Replay) table(arms []Arm) document.Section {
	section := document.Section{Heading: "Addressed comments caught, cost and noise", Columns: []string{""}}
	for _, arm := range arms {
		section.Columns = append(section.Columns, arm.Name)
	}
	for _, l := range r.lines() {
		var cells []string
		for _, arm := range arms {
			cells = append(cells, l.cell(arm))
		}
		if strings.Join(cells, "") != "" {
			section.Add(append([]string{l.label}, cells...)...)
		}
	}
	return section
}
