package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/marker"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// jobName tells apart the summaries of two jobs that have one name.
func (p *planner) jobName() string {
	if p.tool.Dir == "" {
		return p.Name
	}
	return cmp.Or(p.Name, "Review") + " in " + p.tool.Dir
}

// lastSummary has no Key if there is none. An early one names no folder, and is ours if its rows are.
func (p *planner) lastSummary() record.Summary {
	last := record.Summary{Name: p.jobName()}
	isElsewhere := func(listed row) bool { return !p.isInDir(listed.File) }
	for _, summary := range p.pull.Summaries {
		if summary.Name == p.jobName() {
			return summary
		}
		if rows := rowsIn(summary.Body); summary.Name == p.Name && len(rows) > 0 && !slices.ContainsFunc(rows, isElsewhere) {
			last = summary
		}
	}
	return last
}

// summarise plans the one comment that lists what has no comment of its own, and tells of a partial run or a failed gate.
func (p *planner) summarise(stillListed []row) {
	last := p.lastSummary()
	hasNews := len(p.reasonsToList(0)) > 0 || p.Closing.Run.State == record.RunPartial || p.Closing.GateFailure != ""
	if !hasNews && last.Key == "" && !p.Summary {
		return
	}
	body := p.summaryBody(stillListed)
	mark := marker.Marker{Key: marker.SummaryKey(last.Name, body), Name: last.Name, Summary: true}
	if mark.Key != last.Key {
		action := record.Action{
			Type: record.TypeAction, Action: record.ActionSummary, PR: p.Closing.PR, Body: mark.Append(body),
		}
		p.Actions = append(p.Actions, action)
	}
}

// summaryBody tells how things stand after the plan, so that a rerun edits nothing.
func (p *planner) summaryBody(stillListed []row) string {
	title := "**" + p.md.Plain(text.OneLine(cmp.Or(p.jobName(), "Review"), 100)) + "**: "
	threads := text.Count(p.open, "open thread")
	reasons := p.reasonsToList(len(stillListed))
	listed := reasons.Total()
	var paragraphs []string
	switch {
	case listed > 0:
		paragraphs = append(paragraphs, fmt.Sprintf("%s%s, and %s without a comment on the code (%s).",
			title, threads, text.Count(listed, "finding"), reasons))
	case p.open == 0 && len(p.comments) == 0 && p.Closing.Run.IsWhole():
		paragraphs = append(paragraphs, title+"no findings.")
	default:
		paragraphs = append(paragraphs, title+threads+".")
	}
	switch run := p.Closing.Run; run.State {
	case record.RunPartial:
		cost := text.OneLine("Until this is mended, "+p.whatStaysOpen()+": "+run.Reason, 400)
		paragraphs = append(paragraphs, "**The last run was partial**, so findings may be missing. "+p.md.Line(cost))
	case record.RunEmpty:
		paragraphs = append(paragraphs, "**The last run was empty**, so findings may be missing. The tool printed nothing.")
	}
	if p.Closing.GateFailure != "" {
		paragraphs = append(paragraphs, p.gateSection(p.Closing))
	}
	if rules := p.frequentRules(p.Unplaced); rules != "" {
		paragraphs = append(paragraphs, "Most frequent: "+rules+".")
	}
	if listed > 0 {
		const forTheRest = 2000
		room := p.dialect.MaxBody - len(strings.Join(paragraphs, "\n\n")) - forTheRest
		paragraphs = append(paragraphs, p.list(stillListed, listed, room))
	}
	return strings.Join(paragraphs, "\n\n")
}

// gateSection is a numbered list, which is not read back as rows.
func (w writer) gateSection(closing record.Plan) string {
	const most = 20
	var section strings.Builder
	section.WriteString("**The gate fails:** " + w.md.Line(text.OneLine(closing.GateFailure, 400)) + "\n")
	for i, f := range closing.Failing[:min(len(closing.Failing), most)] {
		fmt.Fprintf(&section, "\n%d. %s %s", i+1, quotePlace(f), w.saidInRow(f))
	}
	if len(closing.Failing) > most {
		fmt.Fprintf(&section, "\n\nThese are the worst %d. The job's log has more.", most)
	}
	return strings.TrimSpace(section.String() + "\n\n" + closing.GateRemedy)
}

var whyUnplaced = map[string]string{
	record.UnplacedNoLine:      "where the diff has no line for a comment",
	record.UnplacedUnknownFile: "on no file of this pull request's head",
	record.UnplacedNoMessage:   "with no message",
	record.UnplacedMaxComments: "past the limit on open comments",
	record.UnplacedMaxRepinned: "outside the diff",
}

func (p Plan) reasonsToList(fromEarlier int) text.Tally {
	reasons := text.Tally{}
	for _, unplaced := range p.Unplaced {
		reasons[whyUnplaced[unplaced.Reason]]++
	}
	for _, duplicate := range p.Duplicates {
		if duplicate.Listed {
			reasons["like another comment"]++
		}
	}
	if fromEarlier > 0 {
		reasons["from an earlier run"] = fromEarlier
	}
	return reasons
}

func (w writer) frequentRules(all []record.Unplaced) string {
	rules := text.Tally{}
	for _, unplaced := range all {
		rules[unplaced.Finding.Rule]++
	}
	delete(rules, "")
	var counts []string
	for _, rule := range rules.Names()[:min(len(rules), 5)] {
		counts = append(counts, fmt.Sprintf("%d %s", rules[rule], w.md.Plain(text.OneLine(rule, 100))))
	}
	return strings.Join(counts, ", ")
}

// list has as many rows as fit, the worst first, and folds a long list away.
func (p *planner) list(stillListed []row, total, room int) string {
	const shortestRow, unfolded = 40, 10
	rows := slices.Clone(stillListed)
	for _, f := range p.findings {
		if (f.unplaced || f.listed) && len(rows) < len(stillListed)+room/shortestRow {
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
	if leftOut := total - shown; leftOut > 0 {
		folded += fmt.Sprintf("\n\nThe list shows %d. The other %d are left out, and are records of the plan.", shown, leftOut)
	}
	return folded
}
