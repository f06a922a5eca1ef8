package plan

import (
	"strings"
	"testing"

	"dokimi/internal/record"
)

func TestDecideGate(t *testing.T) {
	of := func(severity string, c charge) []charge {
		c.Severity, c.remedy = severity, byResolving
		return []charge{c}
	}
	reported := charge{reported: true}
	for name, c := range map[string]struct {
		failOn, capped string
		run            record.RunState
		charges        []charge
		failing        int
		fails          bool
	}{
		"no gate":             {run: record.RunPartial, capped: "capped", charges: of("major", reported)},
		"nothing found":       {failOn: "nit"},
		"at the severity":     {failOn: "major", charges: of("major", reported), failing: 1, fails: true},
		"under it":            {failOn: "blocker", charges: of("major", reported)},
		"no severity":         {failOn: "blocker", charges: of("", reported), failing: 1, fails: true},
		"an unknown one":      {failOn: "blocker", charges: of("spicy", reported), failing: 1, fails: true},
		"a partial run":       {failOn: "blocker", run: record.RunPartial, fails: true},
		"an empty run":        {failOn: "blocker", run: record.RunEmpty, fails: true},
		"a limit is met":      {failOn: "blocker", capped: "capped", fails: true},
		"forgotten":           {failOn: "major", charges: of("major", charge{}), failing: 1, fails: true},
		"fixed":               {failOn: "major", charges: of("major", charge{fixIsSeen: true})},
		"fixed, and reported": {failOn: "major", charges: of("major", charge{fixIsSeen: true, reported: true}), failing: 1, fails: true},
		"a linter is silent":  {failOn: "major", charges: of("major", charge{silenceIsProof: true})},
		"dismissed":           {failOn: "major", charges: of("major", charge{reported: true, dismissed: true})},
		"counted once":        {failOn: "major", charges: of("major", charge{reported: true, countedAlready: true})},
	} {
		run := record.WholeRun
		if c.run != "" {
			run.State = c.run
		}
		got := decideGate(c.failOn, run, c.capped, c.charges)
		if (got.failure != "") != c.fails || len(got.failing) != c.failing || (got.remedy != "") != (c.failing > 0) {
			t.Errorf("%s gives %+v", name, got)
		}
	}
}

func gated(o *Options) { o.FailOn = record.Major }

func TestTheGateStaysShutUntilAFixIsSeen(t *testing.T) {
	blocker, suggesting := rated("blocker", leak), rated("blocker", suggestive)
	judged := func(by record.Optional, status string) []posted {
		return []posted{{Finding: blocker, resolvedBy: by, judged: &record.Judgement{}, status: status}}
	}
	newStage(t).play([]scene{
		{name: "edited, and forgotten", head: "widened", comments: opened(blocker), want: "1"},
		{name: "and not fixed, says the judge", head: "widened", comments: judged("", record.StillPresent), want: "1"},
		{name: "and fixed", head: "mended", comments: judged("", record.StatusFixed), want: resolvedWords},
		{name: "the author resolved it", comments: closed(blocker, "author"), want: "1"},
		{name: "after an edit", head: "widened", comments: closed(blocker, "author", "Fixed."), want: "1"},
		{name: "and the judge sees the fix", head: "mended", comments: judged("author", record.StatusFixed), want: "0"},
		{name: "or its suggestion is applied", head: "mended", comments: closed(suggesting, "author"), want: "0"},
		{name: "on an earlier push", before: "mended", head: "mended", comments: closed(suggesting, "author"), want: "0"},
		{name: "or a linter is silent", head: "widened", comments: closed(blocker, "author"), options: asLinter, want: "0"},
		{name: "it comes back, and counts once", head: "widened", comments: closed(blocker, "author"), found: all(blocker), want: "comment 13, 1"},
		{name: "a reviewer resolved it", head: "widened", comments: closed(blocker, "owner"), want: "0"},
		{name: "a row's line is edited", head: "mended", summary: rowAt("a.go:13", flawed), options: gated, want: "summary a.go:13, 1"},
	})
}

func TestAFailedGateListsJustWhatFailsIt(t *testing.T) {
	made := newStage(t).plan(scene{found: all(rated("major", leak), says(40, otherWords)), options: gated})
	summary := made.Actions[len(made.Actions)-1].Body
	if failing := made.Closing.Failing; len(failing) != 1 || failing[0].Message != leakWords {
		t.Errorf("failing: %+v", failing)
	}
	if !strings.Contains(summary, "1. `a.go:13` "+leakWords) || strings.Contains(summary, otherWords) || !strings.Contains(summary, byResolving) {
		t.Errorf("the summary is %s", summary)
	}
	if rows := rowsIn(summary); len(rows) > 0 {
		t.Errorf("it is read back as %+v", rows)
	}
}

func TestALikenessHidesNothing(t *testing.T) {
	s := newStage(t)
	redundant := says(13, "The optional chaining on `file` is redundant, since `file` is never undefined.")
	throws := rated("blocker", says(13, "Without optional chaining `file` may be undefined, so this throws."))
	first := s.plan(scene{comments: opened(redundant), found: all(throws), options: gated})
	summary := first.Actions[0].Body
	if !strings.Contains(summary, "so this throws") || !strings.Contains(summary, "like the comment on `a.go:13` The optional") {
		t.Fatalf("the summary is %s", summary)
	}
	repeat := s.plan(scene{comments: opened(leak), found: all(says(13, leakReworded))}).Actions[0].Body
	s.play([]scene{
		{name: "forgotten", comments: opened(redundant), summary: summary, options: gated, want: "summary a.go:13, 2"},
		{name: "only the comment is said again", comments: opened(redundant), found: all(redundant), summary: summary, options: gated, want: "summary a.go:13, same_line t1, 2"},
		{name: "it outlives a lesser comment", comments: closed(redundant, "owner"), summary: summary, options: gated, want: "summary a.go:13, 1"},
		{name: "a repeat stays beside its comment", comments: opened(leak), summary: repeat, want: "summary a.go:13, 2"},
		{name: "and goes with it", comments: closed(leak, "owner"), summary: repeat, want: "summary, 0"},
		{
			name: "what fails the gate needs a thread", comments: closed(rated("major", leak), "owner"),
			found: all(rated("major", says(13, leakReworded))), options: gated, want: "comment 13, summary, 1",
		},
	})
}

func TestARepeatThatIsWorseThanItsCommentIsRemembered(t *testing.T) {
	s := newStage(t)
	summary := s.plan(scene{comments: opened(leak), found: all(rated("blocker", leak)), options: gated}).Actions[0].Body
	s.play([]scene{
		{name: "forgotten", comments: opened(leak), summary: summary, options: gated, want: "summary a.go:13, 2"},
		{name: "dismissed", comments: closed(leak, "owner"), summary: summary, options: gated, want: "summary, 0"},
	})
}

func TestARowIsReadBackWhateverItsPath(t *testing.T) {
	for _, file := range []string{"a  b.go", "a`b.go", strings.Repeat("long/", 60) + "a.go", "a--> b.go"} {
		written := row{Finding: record.Finding{File: file}, said: "Leaks.", code: "abc", endsWith: "k", like: "`a.go:1` Old."}
		read := rowsIn(written.String())
		if len(read) != 1 || read[0].File != file || read[0].String() != written.String() {
			t.Errorf("%q is read back as %+v", file, read)
		}
	}
}
