package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/forge/github"
	"dokimi/internal/marker"
	"dokimi/internal/prose/markdown"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// lastSummary has no Key if there is none.
func (p *planner) lastSummary() record.Summary {
	for _, summary := range p.pull.Summaries {
		if summary.Name == p.Name {
			return summary
		}
	}
	return record.Summary{}
}

// summarise plans the one comment that lists what has no comment of its own, and tells of a partial run.
func (p *planner) summarise(stillListed []row) {
	last := p.lastSummary()
	hasNews := len(p.Unplaced) > 0 || p.Closing.Run.State == record.RunPartial
	if !hasNews && last.Key == "" && !p.Summary {
		return
	}
	body := p.summaryBody(stillListed)
	mark := marker.Marker{Key: marker.SummaryKey(p.Name, body), Name: p.Name, Summary: true}
	if mark.Key != last.Key {
		action := record.Action{
			Type: record.TypeAction, Action: record.ActionSummary, PR: p.target, Body: mark.Append(body),
		}
		p.Actions = append(p.Actions, action)
	}
}

// summaryBody tells how things stand after the plan, so that a rerun edits nothing.
func (p *planner) summaryBody(stillListed []row) string {
	title := "**" + markdown.Plain(text.OneLine(cmp.Or(p.Name, "Review"), 100)) + "**: "
	threads := text.Count(p.open, "open thread")
	listed := len(p.Unplaced) + len(stillListed)
	var paragraphs []string
	switch {
	case listed > 0:
		paragraphs = append(paragraphs, fmt.Sprintf("%s%s, and %s without a comment on the code (%s).",
			title, threads, text.Count(listed, "finding"), p.reasonsToList(len(stillListed))))
	case p.open == 0 && len(p.comments) == 0 && p.Closing.Run.IsWhole():
		paragraphs = append(paragraphs, title+"no findings.")
	default:
		paragraphs = append(paragraphs, title+threads+".")
	}
	if !p.Closing.Run.IsWhole() {
		paragraphs = append(paragraphs, fmt.Sprintf("**The last run was %s**, so findings may be missing. %s",
			p.Closing.Run.State, markdown.Line(text.OneLine(p.whatTheRunCost(), 400))))
	}
	if rules := p.frequentRules(); rules != "" {
		paragraphs = append(paragraphs, "Most frequent: "+rules+".")
	}
	if listed > 0 {
		paragraphs = append(paragraphs, p.list(stillListed))
	}
	return strings.Join(paragraphs, "\n\n")
}

func (p *planner) whatTheRunCost() string {
	if p.Closing.Run.State == record.RunPartial {
		return "Nothing is resolved until this is mended: " + p.Closing.Run.Reason
	}
	return "The tool printed nothing."
}

var whyUnplaced = map[string]string{
	record.UnplacedNoLine:      "where the diff has no line for a comment",
	record.UnplacedUnknownFile: "on no file of this pull request's head",
	record.UnplacedNoMessage:   "with no message",
	record.UnplacedMaxComments: "past the limit on open comments",
	record.UnplacedMaxRepinned: "outside the diff",
}

func (p *planner) reasonsToList(fromEarlier int) text.Tally {
	reasons := text.Tally{}
	for _, unplaced := range p.Unplaced {
		reasons[whyUnplaced[unplaced.Reason]]++
	}
	if fromEarlier > 0 {
		reasons["from an earlier run"] = fromEarlier
	}
	return reasons
}

func (p *planner) frequentRules() string {
	rules := text.Tally{}
	for _, unplaced := range p.Unplaced {
		if rule := unplaced.Finding.Rule; rule != "" {
			rules[rule]++
		}
	}
	var counts []string
	for _, rule := range rules.Names()[:min(len(rules), 5)] {
		counts = append(counts, fmt.Sprintf("%d %s", rules[rule], markdown.Plain(text.OneLine(rule, 100))))
	}
	return strings.Join(counts, ", ")
}

// list has as many rows as fit, the worst first, and folds a long list away.
func (p *planner) list(stillListed []row) string {
	const room, shortestRow, unfolded = github.MaxBody - 10_000, 40, 10
	rows := slices.Clone(stillListed)
	for _, f := range p.findings {
		if f.unplaced && len(rows) < len(stillListed)+room/shortestRow {
			rows = append(rows, p.rowOf(f))
		}
	}
	slices.SortStableFunc(rows, func(a, b row) int {
		return record.SeverityRank(b.Severity) - record.SeverityRank(a.Severity)
	})
	var list strings.Builder
	shown := 0
	for _, listed := range rows {
		line := listed.String()
		if list.Len()+len(line) > room {
			break
		}
		list.WriteString(line)
		shown++
	}
	if shown <= unfolded {
		return strings.TrimSpace(list.String())
	}
	folded := "<details><summary>The list, worst first</summary>\n\n" + list.String() + "\n</details>"
	if leftOut := len(p.Unplaced) + len(stillListed) - shown; leftOut > 0 {
		folded += fmt.Sprintf("\n\nThe list shows %d. The other %d are left out, and are `unplaced` records of the plan.", shown, leftOut)
	}
	return folded
}
