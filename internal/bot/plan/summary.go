package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/bot/marker"
	"dokimi/internal/github"
	"dokimi/internal/github/markdown"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// summarise plans the one comment that lists what has no comment of its own. An
// earlier one is brought up to date, so that it lists nothing that is fixed.
func (p *planner) summarise(earlier []record.Summary, silent bool) {
	i := slices.IndexFunc(earlier, func(s record.Summary) bool { return s.Name == p.Name })
	if len(p.Unplaced) == 0 && (silent || i < 0 && !p.Summary) {
		return
	}
	body := p.summaryBody()
	mark := marker.Marker{Key: marker.SummaryKey(p.Name, body), Name: p.Name, Summary: true}
	if i < 0 || earlier[i].Key != mark.Key {
		p.Actions = append(p.Actions, record.Action{Type: record.TypeAction, Action: record.ActionSummary, PR: p.target, Body: mark.Append(body)})
	}
}

var whyUnplaced = map[string]string{
	record.UnplacedNoLine:      "where the diff has no line for a comment",
	record.UnplacedUnknownFile: "on no file of this pull request's head",
	record.UnplacedNoMessage:   "with no message",
	record.UnplacedMaxComments: "past the limit on open comments",
	record.UnplacedMaxRepinned: "outside the diff",
}

// summaryBody depends on the findings alone, so that a rerun edits nothing.
func (p *planner) summaryBody() string {
	title := "**" + markdown.Plain(text.OneLine(cmp.Or(p.Name, "Review"), 100)) + "**: "
	switch {
	case len(p.Unplaced) > 0:
	case len(p.Standing) == 0:
		return title + "no findings."
	default:
		return title + text.Count(len(p.Standing), "finding") + ", all in comments on the code."
	}
	reasons, rules := text.Tally{}, text.Tally{}
	for _, unplaced := range p.Unplaced {
		reasons[whyUnplaced[unplaced.Reason]]++
		if rule := unplaced.Finding.Rule; rule != "" {
			rules[markdown.Plain(text.OneLine(rule, 100))]++
		}
	}
	var body strings.Builder
	fmt.Fprintf(&body, "%s%s without a comment on the code (%s).\n\n", title, text.Count(len(p.Unplaced), "finding"), reasons)
	if len(rules) > 0 {
		fmt.Fprintf(&body, "Most frequent: %s.\n\n", rules.Top(5))
	}
	body.WriteString(listOf(p.Unplaced))
	return body.String()
}

// listOf lists as many findings as fit, and folds a long list away.
func listOf(all []record.Unplaced) string {
	const room, unfolded = github.MaxBodyBytes - 10_000, 10
	var list strings.Builder
	listed := 0
	for _, unplaced := range all {
		row := rowOf(unplaced.Finding)
		if list.Len()+len(row) > room {
			break
		}
		list.WriteString(row)
		listed++
	}
	if listed <= unfolded {
		return strings.TrimSpace(list.String())
	}
	folded := "<details><summary>The list, worst first</summary>\n\n" + list.String() + "\n</details>"
	if listed < len(all) {
		folded += fmt.Sprintf("\n\nThe list shows %d. The other %d are left out, and are `unplaced` records of the plan.", listed, len(all)-listed)
	}
	return folded
}

func rowOf(f record.Finding) string {
	place := text.OneLine(cmp.Or(f.File, "the whole change"), 200)
	if f.Line > 0 {
		place += fmt.Sprintf(":%d", f.Line)
	}
	row := "- " + markdown.Message("`"+strings.ReplaceAll(place, "`", "'")+"` "+text.OneLine(f.Message, 300))
	if label := labelOf(f); label != "" {
		row += " <sub>" + label + "</sub>"
	}
	return row + "\n"
}
