package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/report/document"
)

// This file words what the rules are worth.

// Document is the report where no reviewer was paid.
func (w Worth) Document() document.Document {
	lead := slices.DeleteFunc([]string{w.Covered, w.advice()}, func(line string) bool { return line == "" })
	return document.Document{
		Title: "What the rules are worth", Lead: lead, Sections: slices.DeleteFunc(w.ruleSections(), document.Section.IsEmpty),
	}
}

func (w Worth) coveredShare() string {
	c := w.Coverage
	if c == nil {
		return ""
	} else if c.Comments == 0 {
		return "The later pull requests have no addressed comment to measure the rules on."
	}
	share := func(n int) string { return (document.Number(n) / document.Number(c.Comments)).Percent() }
	covered := fmt.Sprintf("Rules cover %s of the later addressed comments (%d of %d), and leave %s.",
		share(c.Covered), c.Covered, c.Comments, text.Count(len(c.Gaps), "gap")) + w.lopsided()
	if !w.hasDraft() {
		return covered
	}
	return fmt.Sprintf("%s The draft accounts for %d (%s), which is the most that it could gain.", covered, c.ByDraft, share(c.ByDraft))
}

func (w Worth) hasDraft() bool {
	return slices.ContainsFunc(w.Rules, func(r Rule) bool { return r.InDraft })
}

func (w Worth) advice() string {
	c := w.Coverage
	switch {
	case c == nil:
		return "No pull request was held out, so the rules are not measured; see --hold-out."
	case c.Replay:
		return "The draft is ready for a replay, which needs a --reviewer."
	case !w.hasDraft():
		return "No new rule is in the draft, so there is nothing to replay."
	}
	advice := fmt.Sprintf("A replay could not show that gain, so no reviewer is paid. The tasks hold %d of those comments, "+
		"on %s, and it takes %d on %d. Judge the draft by the table, or give --always-replay.",
		c.Testable.Comments, text.Count(c.Testable.PullRequests, "pull request"), c.Needed.Comments, c.Needed.PullRequests)
	if c.ByDraft > c.Testable.Comments {
		advice += " With --fetch and --per revision, the tasks may hold more."
	}
	return advice
}

// lopsided says if the share is mostly that of one pull request.
func (w Worth) lopsided() string {
	later := slices.Clone(w.Coverage.Gaps)
	for _, rule := range w.Rules {
		later = append(later, rule.Covers...)
	}
	byPR := map[int]int{}
	for _, c := range later {
		byPR[c.PR]++
	}
	for pr, n := range byPR {
		if 2*n > len(later) {
			return fmt.Sprintf(" Pull request %d holds %d of the %d.", pr, n, len(later))
		}
	}
	return ""
}

func (w Worth) ruleSections() []document.Section {
	table := document.Section{Heading: "What each rule is worth", Columns: ruleColumns}
	idle := document.Section{Heading: "Passages that cover nothing, and that no earlier comment asked for", Columns: ruleColumns[:2], Folded: true}
	drafted := document.Section{Heading: "The drafted rules, and the earlier comments that they stand on"}
	candidates := document.Section{Heading: "Candidates, which are not in the draft"}
	for _, rule := range w.Rules {
		switch {
		case rule.Candidate != "":
			candidates.Items = append(candidates.Items, rule.item())
		case !rule.InDraft && !rule.OnlyNoise && len(rule.Comments)+len(rule.Covers)+rule.Overlaps == 0:
			idle.Add(rule.Rule.Rule, rule.StatedAt)
		default:
			table.Add(rule.cells(w.Coverage != nil)...)
		}
		if rule.InDraft {
			drafted.Items = append(drafted.Items, rule.item())
		}
	}
	table = table.WithoutEmptyColumns()
	table.Notes = legendOf(table)
	gaps := document.Section{Heading: "Gaps: later comments that no rule covers", Columns: []string{"", "at", "comment"}, Folded: true}
	if w.Coverage != nil {
		gaps.Rows = citedRows(w.Coverage.Gaps)
	}
	return []document.Section{table, idle, drafted, candidates, gaps}
}

var ruleColumns = []string{"rule", "from", "PRs", "last", "covers", "caught", "unasked", "note"}

// meanings explains the table's columns and notes.
var meanings = [][2]string{
	{"PRs", "the earlier pull requests that asked for the rule"},
	{"covers", "the later comments that it would have asked for, each counted for one rule"},
	{"caught", "how many of those the reviewer caught with the rule, and without it"},
	{"unasked", "the findings that name it and match no comment"},
	{"overlaps", "its comments count for another rule"},
	{"only noise", "all its findings are unasked, and nothing more is caught with it"},
	{"stated", "a CONTRIBUTING file says so already"},
	{"lint", "a linter could enforce it"},
}

// legendOf explains the words that a table uses.
func legendOf(table document.Section) []string {
	used := slices.Clone(table.Columns)
	for _, row := range table.Rows {
		used = append(used, strings.Split(row.Cells[len(row.Cells)-1], ", ")...)
	}
	var legend []string
	for _, meaning := range meanings {
		if slices.Contains(used, meaning[0]) {
			legend = append(legend, meaning[0]+": "+meaning[1]+".")
		}
	}
	return legend
}

func (r Rule) cells(isMeasured bool) []string {
	var earlier, last, covers, caught, unasked string
	if r.Comments != nil {
		earlier = strconv.Itoa(r.PullRequests())
	}
	for _, c := range r.Comments {
		last = max(last, text.Cut(c.Date, len("2006-01")))
	}
	last = strings.Replace(last, "-", "/", 1) // a page would break the line at a hyphen
	if isMeasured {
		covers = strconv.Itoa(len(r.Covers))
	}
	if r.Replayed > 0 {
		caught = r.With.Count() + " v " + r.Without.Count()
	}
	if r.Replayed > 0 && r.Replayed < len(r.Covers) {
		caught += fmt.Sprintf(" of %d", r.Replayed)
	}
	if r.Unasked.Defined() {
		unasked = r.Unasked.Count()
	}
	from := cmp.Or(r.StatedAt, record.FromDraft)
	if r.InDraft {
		from = record.FromDraft
	}
	return []string{r.Rule.Rule, from, earlier, last, covers, caught, unasked, r.note(isMeasured)}
}

func (r Rule) note(isMeasured bool) string {
	var notes []string
	switch {
	case r.OnlyNoise:
		notes = append(notes, "only noise")
	case !isMeasured, len(r.Covers) > 0:
	case r.Overlaps > 0:
		notes = append(notes, "overlaps")
	default:
		notes = append(notes, "covers nothing")
	}
	if r.InDraft && r.StatedAt != "" {
		notes = append(notes, "stated")
	}
	if r.Linter != "" {
		notes = append(notes, "lint")
	}
	return strings.Join(notes, ", ")
}

// item is a drafted rule in full.
func (r Rule) item() document.Item {
	var marks []string
	if r.Candidate != "" {
		marks = append(marks, r.Candidate)
	}
	if r.StatedAt != "" {
		marks = append(marks, "stated at "+r.StatedAt)
	}
	if r.Linter != "" {
		marks = append(marks, "a linter could enforce it: "+r.Linter)
	}
	item := document.Item{Text: r.Rule.Rule, Rows: citedRows(r.Comments)}
	if len(marks) > 0 {
		item.Text += " (" + strings.Join(marks, "; ") + ")"
	}
	return item
}

func citedRows(comments []record.Citation) []document.Row {
	var rows []document.Row
	for _, c := range comments {
		rows = append(rows, commentRow(record.GoldThread{ID: c.ID, File: c.File, Line: c.Line, Comment: c.Comment, URL: c.URL}))
	}
	return rows
}
