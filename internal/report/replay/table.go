package replay

import (
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/report/document"
)

// table is the main one, which has a column for each arm. It leaves out a row that has nothing to say.
func (r *Replay) table() document.Section {
	section := document.Section{Heading: "Addressed comments caught, cost and noise", Columns: []string{""}, IsWide: true}
	for _, arm := range r.Arms {
		section.Columns = append(section.Columns, arm.Name)
	}
	row := func(label string, cellOf func(Arm) string) {
		cells := []string{label}
		for _, arm := range r.Arms {
			cells = append(cells, cellOf(arm))
		}
		if strings.Join(cells, "") != label {
			section.Add(cells...)
		}
	}
	row("caught", func(a Arm) string {
		if a.Caught.Comments == 0 {
			return ""
		}
		return fmt.Sprintf("%s (%s of %d)", a.Share.Percent(), a.Caught.Hits.Count(), a.Caught.Comments)
	})
	row("  95% interval", func(a Arm) string { return document.Percents(a.ShareInterval) })
	row("  over the repetitions", func(a Arm) string { return document.Percents(a.Spread) })
	row("  a guess would get", func(a Arm) string { return shown(100*a.Floor, "%.0f%%") })
	row("  against the baseline", r.againstBaseline)
	row("recall_addressed, by place", func(a Arm) string { return a.RecallAddressed.Percent() })
	row("cost per catch", func(a Arm) string { return money(a.CostPerCatch) })
	row("cost per pull request", func(a Arm) string { return money(a.CostPerPR) })
	row("tokens per pull request", func(a Arm) string { return shown(a.TokensPerPR, "%.0f") })
	row("time per pull request", func(a Arm) string { return shown(a.SecondsPerPR, "%.1f s") })
	row("unmatched findings per pull request", func(a Arm) string { return shown(a.Noise.Unmatched, "%.1f") })
	row("declined points per pull request", func(a Arm) string { return shown(a.Noise.Declined, "%.1f") })
	return section
}

func shown(n document.Number, verb string) string {
	if !n.Defined() {
		return ""
	}
	return n.Show(verb)
}

func money(n document.Number) string {
	if n > 0 && n < 0.095 {
		return shown(n, "$%.3f")
	}
	return shown(n, "$%.2f")
}

func (r *Replay) againstBaseline(a Arm) string {
	i := slices.IndexFunc(r.Comparisons, func(c Comparison) bool { return c.Name == a.Name })
	isCompared := len(r.Comparisons) >= 2 && i >= 0 && r.Comparisons[i].Deciding().PullRequests > 0
	if !isCompared || r.withheld(a, r.Arms[r.base]) != "" {
		return ""
	}
	return points(r.Comparisons[i].Deciding())
}
