package replay

import (
	"slices"
	"strings"
	"testing"

	"dokimi/internal/record"
)

func TestTheTableOfRules(t *testing.T) {
	earlier := []record.Citation{{PR: 7, Date: "2024-03-09"}, {PR: 7, Date: "2024-05-01"}, {PR: 8, Date: "2023-12-31"}}
	covers := func(ids ...string) (cited []record.Citation) {
		for _, id := range ids {
			cited = append(cited, record.Citation{ID: "review_replay_pr" + id})
		}
		return cited
	}
	rules := []record.Rule{
		{Rule: "Use tabs.", From: record.FromGuidance, StatedAt: "AGENTS.md:3", Heading: "Layout", Covers: covers("1_r0-0")},
		{Rule: "Close files: close each file.", InDraft: true, Comments: earlier, Covers: covers("1_r0-1", "2_r0-1", "9_r0-1")},
		{Rule: "Close comments: end with a stop.", InDraft: true, Comments: earlier[:1], Linter: "godot", StatedAt: "CONTRIBUTING.md:9"},
		{Rule: "Be kind.", From: record.FromContributing, StatedAt: "CONTRIBUTING.md:1", Comments: []record.Citation{}},
		{Rule: "Close it.", From: record.FromContributing, StatedAt: "CONTRIBUTING.md:2", Overlaps: 1},
		{Rule: "Rare: once.", Candidate: "too few"},
	}
	answers := changed(prs(1, 2, duel(2, 1, 2)...), "a", func(g *record.Grade) { g.Headings = []string{"Use tabs."} })
	answers = changed(answers, "b", func(g *record.Grade) {
		g.Headings = []string{"Use tabs.", "Close files: close…", "Close comments: end with a stop."}
		g.Findings[1].Rule = "close-files"
		for _, name := range []string{"AGENTS.md: Close comments", "Close files", "close", "Layout"} {
			g.Findings = append(g.Findings, record.Finding{File: "b.go", Message: name, Rule: name})
		}
	})
	var grades Grades
	for _, a := range answers {
		if err := grades.Add(a.grade()); err != nil {
			t.Fatal(err)
		}
	}
	coverage := &record.Coverage{Comments: 10, Covered: 4, ByDraft: 3, Gaps: make([]record.Citation, 6)}
	r, err := grades.Replay(Options{Worth: WorthOf(rules, coverage)})
	if err != nil {
		t.Fatal(err)
	}
	sections := r.ruleSections()
	var got []string
	for _, row := range slices.Concat(sections[0].Rows, sections[1].Rows) {
		got = append(got, strings.Join(row.Cells, "|"))
	}
	want := []string{
		"Close files: close each file.|draft|2|2024/05|3|2 v 0 of 2|2|",
		"Use tabs.|AGENTS.md:3|||1|1 v n/a|1|",
		"Close comments: end with a stop.|draft|1|2024/03|0||2|only noise, stated, lint",
		"Close it.|CONTRIBUTING.md:2|||0|||overlaps",
		"Be kind.|CONTRIBUTING.md:1",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the table is\n%s", strings.Join(got, "\n"))
	}
	shown := string(r.Document().Text())
	if !strings.HasPrefix(shown, "Rules cover 40% of the later addressed comments (4 of 10), and leave 6 gaps.") {
		t.Errorf("the report opens otherwise:\n%s", shown)
	}
	for _, want := range []string{"Rare: once. (too few)", "stated at CONTRIBUTING.md:9", "lint: a linter"} {
		if !strings.Contains(shown, want) {
			t.Errorf("the report lacks %q:\n%s", want, shown)
		}
	}
}

func TestAShareThatIsMostlyOfOnePullRequestSaysSo(t *testing.T) {
	rules := []record.Rule{{Covers: []record.Citation{{PR: 7}, {PR: 8}}}}
	for gapPR, want := range map[int]string{7: "1 gap. Pull request 7 holds 2 of the 3.", 9: "1 gap."} {
		coverage := &record.Coverage{Comments: 3, Covered: 2, Gaps: []record.Citation{{PR: gapPR}}}
		if got := WorthOf(rules, coverage).Covered; !strings.HasSuffix(got, want) {
			t.Errorf("got %q, want it to end in %q", got, want)
		}
	}
}
