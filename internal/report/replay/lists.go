package replay

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/report/document"
)

// This file words the parts of a replay that list rules and comments.

func (r *Replay) rules() document.Section {
	const idleShown = 5
	section := document.Section{Heading: "By rule", Columns: []string{"arm", "rule", "findings", "comments caught", "by this arm alone"}}
	for _, arm := range r.Arms {
		hasGuidance := slices.ContainsFunc(arm.Rules, func(rule Rule) bool { return rule.InGuidance })
		var rest Rule
		others := 0
		for i, rule := range arm.Rules {
			// A model makes up many names that it uses once.
			if !rule.InGuidance && i >= idleShown && (rule.Caught == 0 || rule.Alone == 0 && rule.Findings == 1) {
				others++
				rest.Findings, rest.Caught = rest.Findings+rule.Findings, rest.Caught+rule.Caught
				continue
			}
			name := cmp.Or(rule.Rule, "(none named)")
			if hasGuidance && !rule.InGuidance && rule.Rule != "" {
				name += " (not a heading)"
			}
			section.Add(arm.Arm, name, strconv.Itoa(rule.Findings), strconv.Itoa(rule.Caught), strconv.Itoa(rule.Alone))
		}
		if others > 0 {
			section.Add(arm.Arm, "("+text.Count(others, "other rule")+")", strconv.Itoa(rest.Findings), strconv.Itoa(rest.Caught), "0")
		}
		if len(arm.Uncited) > 0 {
			section.Note("Headings of %s that no finding cites: %s.", arm.Arm, strings.Join(arm.Uncited, "; "))
		}
	}
	return section
}

func (r *Replay) missed() []document.Section {
	recurring := document.Section{Heading: "Addressed comments that no arm caught", Columns: []string{"shared point", "place", "comment"}}
	lone := document.Section{Columns: []string{"place", "comment"}}
	for _, group := range r.Missed {
		for i, c := range group.Comments {
			row := document.Row{Cells: []string{placeOf(c.GoldThread), gist(c.GoldThread)}, URL: string(c.URL)}
			if len(group.Comments) == 1 {
				lone.Rows = append(lone.Rows, row)
				continue
			}
			theme := ""
			if i == 0 {
				theme = fmt.Sprintf("%s (%d)", group.Theme, len(group.Comments))
			}
			row.Cells, row.Link = append([]string{theme}, row.Cells...), 1
			recurring.Rows = append(recurring.Rows, row)
		}
		if group.Draft != "" {
			recurring.Note("A drafted rule for %q: %s", group.Theme, group.Draft)
		}
	}
	lone.Heading, lone.Folded = fmt.Sprintf("%d more that no arm caught, each on a point of its own", len(lone.Rows)), true
	if len(recurring.Rows) == 0 {
		lone.Heading, lone.Folded = recurring.Heading, false
	}
	return []document.Section{recurring, lone}
}

func placeOf(thread record.GoldThread) string {
	return fmt.Sprintf("%s:%d", path.Base(thread.File), thread.Line)
}

// gist is what a comment says, in a line.
func gist(thread record.GoldThread) string {
	body := prose.Parse(thread.Comment)
	suggestions := body.Texts(prose.Suggestion)
	switch said := strings.TrimSpace(body.Text()); {
	case said != "":
		return said
	case len(suggestions) == 0:
		return thread.Comment
	case strings.TrimSpace(suggestions[0]) == "":
		return "Suggests removing: " + cmp.Or(strings.TrimSpace(thread.Code), "an empty line")
	}
	return "Suggests: " + suggestions[0]
}

func (r *Replay) details() []document.Section {
	all := document.Section{
		Heading: "All comments, by place", Folded: true,
		Columns: []string{"arm", "tasks", "recall", "chance floor", "precision proxy", "findings a task", "failures"},
	}
	kinds := document.Section{
		Heading: "Recall by kind", Folded: true,
		Columns: []string{"arm", "kind", "recall", "at their place", "addressed, by their point"},
	}
	for _, arm := range r.Arms {
		all.Add(arm.Arm, strconv.Itoa(arm.Tasks), arm.Recall.String(), arm.Chance.String(), arm.PrecisionProxy.String(),
			arm.FindingsPerTask.Show("%.1f"), arm.Failures.String())
		for _, kind := range arm.ByKind {
			kinds.Add(arm.Arm, kind.Kind, kind.Recall.String(), kind.String(), kind.SamePoint.String())
		}
	}
	prs := document.Section{Heading: "The pull requests", Folded: true, Columns: []string{"pull request", "date"}}
	for _, pr := range r.PullRequests {
		prs.Rows = append(prs.Rows, document.Row{Cells: []string{fmt.Sprintf("#%d", pr.Number), dayOf(pr)}, URL: string(pr.URL)})
	}
	return []document.Section{all, kinds, prs}
}

func (r *Replay) creditList() []document.Section {
	differences := document.Section{
		Heading: "Caught by one arm, missed by another", Folded: true,
		Columns: []string{"place", "caught by", "missed by", "comment"},
	}
	for _, d := range r.Differences {
		cells := []string{placeOf(d.Thread), d.CaughtBy + howOften(d.CaughtShare), d.MissedBy + howOften(1-d.MissedShare), gist(d.Thread)}
		differences.Rows = append(differences.Rows, document.Row{Cells: cells, URL: string(d.Thread.URL)})
	}
	credits := document.Section{
		Heading: "Every credit, with its finding", Folded: true,
		Columns: []string{"place", "arm", "by", "comment", "finding"},
	}
	for _, c := range r.Credits {
		place, by := placeOf(c.Thread), strings.Replace(c.By, record.ByOverride, "a person", 1)
		if !c.Thread.Addressed {
			place += " (not addressed)"
		}
		cells := []string{place, c.Arm, by, gist(c.Thread), c.Finding.Message}
		credits.Rows = append(credits.Rows, document.Row{Cells: cells, URL: string(c.Thread.URL)})
	}
	return slices.DeleteFunc([]document.Section{differences, credits}, func(s document.Section) bool { return len(s.Rows) == 0 })
}

// howOften is the share of the repetitions, unless it is all of them.
func howOften(share document.Number) string {
	if share < 1 {
		return (100 * share).Show(" (in %.0f%%)")
	}
	return ""
}
