package test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"dokimi/internal/gittest"
	"dokimi/internal/record"
)

func lint(file string, line int, rule, message string) record.Finding {
	return record.Finding{File: file, Line: record.Line(line), Rule: rule, Message: message}
}

func tooLong(file string, line int) record.Finding { return lint(file, line, "E501", "Line too long") }

func TestALintersCommentIsFixedWhenItIsNoLongerReported(t *testing.T) {
	b := newBot(t)
	b.dedup = " --name lint --exhaustive --only added"
	b.Replace("a.go", "lock(table)\n", "lock(table)\nwait(long)\n")
	unused := lint("a.go", 13, "F401", "`path` imported but unused")
	b.pushTwice("a.go:13 a.go:43 a.go:44", tooLong("b.go", 3), tooLong("a.go", 45), unused, tooLong("a.go", 43), lint("a.go", 44, "C901", "Too complex (12 > 10)"))

	// A crash is no clean run.
	b.Replace("b.go", "step(9)", "use(path)")
	b.push("a.go:13 a.go:43 a.go:44")

	// One is fixed in another file, one moves, and one is edited and still wrong.
	moved := strings.NewReplacer("lock(table)\nwait(long)\n", "wait(longer)\n", "step(80)\n", "lock(table)\nstep(80)\n")
	b.Commit(gittest.Files{"a.go": moved.Replace(b.Read("a.go"))})
	b.pushTwice("a.go:13+x a.go:43 a.go:44",
		tooLong("a.go", 44), tooLong("a.go", 80), lint("a.go", 43, "C901", "Too complex (13 > 10)"))

	// An old warning that slides into a removed line's place is another finding.
	b.Commit(gittest.Files{
		"a.go": strings.NewReplacer("lock(table)\n", "", "wait(longer)\n", "").Replace(b.Read("a.go")),
	})
	b.pushTwice("a.go:13+x a.go:43+x a.go:44+x", tooLong("a.go", 43), tooLong("a.go", 79))
}

func TestAFailedRunResolvesNothing(t *testing.T) {
	b := newBot(t)
	b.dedup = " --name lint --exhaustive"
	b.push("a.go:13", tooLong("a.go", 13))
	b.plan(tooLong("a.go", 13))
	for _, output := range []string{`{"runs": [{"results": null}]}`, `{"runs": [{"results": [], "invocations": [{"executionSuccessful": false}]}]}`, "Segmentation fault"} {
		gittest.Write(t, filepath.Join(b.files, "failed"), output)
		if plan, _, err := b.try(`dokimi-dedup "$FILES/pushed" --findings "$FILES/failed"` + b.dedup); err == nil || plan != "" {
			t.Errorf("%s gives %v and the plan %s", output, err, plan)
		}
	}
	b.run(`echo '[]' >"$FILES/clean"`)
	if plan := b.run(`dokimi-dedup "$FILES/pushed" --findings "$FILES/clean" --findings "$FILES/findings"` + b.dedup); strings.Contains(plan, `"action"`) {
		t.Errorf("with two files the plan is %s", plan)
	}
	if plan := b.run(`sed -E 's/"reviewThreads":\{/&"pageInfo":{"hasNextPage":true},/' "$FILES/pr" | dokimi-mine --from 'acme[bot]' | dokimi-anchor |
		dokimi-addressed --push HEAD..HEAD | dokimi-dedup --findings "$FILES/clean"` +
		b.dedup); strings.Contains(plan, `"action"`) {
		t.Errorf("on a recording that lacks a page the plan is %s", plan)
	}
	b.Replace("a.go", "open(path)", "open(p)")
	b.planFrom(`{"runs": [{"results": []}]}`)
	b.run(postPlan)
	b.expect("a.go:13+x")
}

func TestOtherToolsThreadsAreLeftAlone(t *testing.T) {
	b := newBot(t)
	b.push("a.go:43", tooLong("a.go", 43))
	b.github.threads = append(b.github.threads, &standInThread{path: "a.go", line: 13, commit: b.Head()})
	b.github.threads[1].say("acme", "Line too long")
	b.dedup = " --name other"
	b.push("a.go:43 a.go:13 a.go:14", tooLong("a.go", 14))

	// What was posted before the tool had a name is neither posted again nor resolved.
	b.dedup = " --name lint --exhaustive"
	b.pushTwice("a.go:43 a.go:13 a.go:14 a.go:13 a.go:14",
		tooLong("a.go", 43), tooLong("a.go", 13), tooLong("a.go", 14))
	b.Replace("a.go", "open(path)", "open(p)")
	b.pushOutput("a.go:43 a.go:13 a.go:14 a.go:13+x a.go:14+x", "[]")
}

func TestAFloodGoesIntoOneSummary(t *testing.T) {
	b := newBot(t)
	b.dedup = " --name lint --exhaustive --max-comments 3 --max-repinned 2"
	var old []record.Finding
	for n := range 2000 {
		old = append(old, lint("b.go", 1+n%40, fmt.Sprint("W", n), fmt.Sprintf("The name `v%d` is too short for @team", n)))
	}
	worst := record.Finding{File: "a.go", Line: 43, Severity: "blocker", Message: "Deadlock."}
	b.pushTwice("a.go:43 a.go:10 a.go:13", append(old, tooLong("a.go", 13), worst)...)
	summary := func() string { return b.github.notes[0]["body"].(string) }
	if !strings.Contains(summary(), "1999 findings") || !strings.Contains(summary(), "are left out") || strings.Contains(summary(), " @team") {
		t.Errorf("the summary is %.500s", summary())
	}
	b.Replace("a.go", "open(path)", "open(p)")
	b.pushTwice("a.go:43+x a.go:10 a.go:13+x a.go:10", old[:5]...)
	if !strings.Contains(summary(), "3 findings without a comment on the code (3 outside the diff)") {
		t.Errorf("the summary is %s", summary())
	}
	b.pushTwice("a.go:43+x a.go:10 a.go:13+x a.go:10", old[:2]...)
	if len(b.github.notes) != 1 || !strings.Contains(summary(), "2 open threads.") {
		t.Errorf("the notes are %v", b.github.notes)
	}
}

func TestWhichFindingsCount(t *testing.T) {
	b := newBot(t)
	b.plan(
		record.Finding{File: "a.go", Line: 13, Severity: "nit", Message: "Added."},
		record.Finding{File: "b/a.go", Line: 15, Severity: "error", Message: "Context."},
		record.Finding{File: "a.go", Line: 90, Message: "Far."},
		finding("b.go", 1, "Untouched."), finding("absent.go", 1, "Nowhere."),
	)
	for options, want := range map[string]int{"": 4, "--only files": 3, "--only diff": 2, "--only added": 1, "--min-severity minor": 3, "--min-severity major": 1} {
		plan := b.run(`dokimi-dedup "$FILES/pushed" --findings "$FILES/findings" ` + options)
		if got := strings.Count(plan, `"action":"comment"`); got != want {
			t.Errorf("%s gives %d comments, want %d", options, got, want)
		}
	}
	failOn := `dokimi-dedup "$FILES/pushed" --findings "$FILES/findings" --fail-on major`
	if plan, _, err := b.try(failOn); err == nil || !strings.Contains(plan, `"reason":"unknown_file"`) {
		t.Errorf("--fail-on gives %v and the plan %s", err, plan)
	}
	b.run(failOn + " --only added")
}

func TestAFileTooLargeForCommentsHostsNone(t *testing.T) {
	b := newBot(t)
	b.Commit(gittest.Files{"0.lock": gittest.Numbered(1, 25_000)})
	wide := tooLong("b.go", 1)
	wide.EndLine = 3
	b.pushTwice("a.go:10 a.go:10 a.go:10", finding("0.lock", 7, "An old version."), wide, tooLong("b.go", 2))
}

func TestAFixBecomesASuggestion(t *testing.T) {
	b := newBot(t)
	report := `{"diagnostics": [{"message": "Use a constant", "code": {"value": "K1", "url": "https://example.invalid/K1"},
		"location": {"path": "a.go", "range": {"start": {"line": 13}}}, "suggestions": [
		{"range": {"start": {"line": 13, "column": 6}, "end": {"line": 14, "column": 5}}, "text": "PATH)\nnext"}]}]}`
	b.planFrom(report)
	b.run(postPlan)
	b.expect("a.go:13-14")
	want := "Use a constant\n\n```suggestion\nopen(PATH)\nnext(14)\n```\n\n<sub>[K1](https://example.invalid/K1)</sub>"
	if got := b.github.threads[0].bodies[0]; !strings.HasPrefix(got, want) {
		t.Errorf("the comment is %q", got)
	}
	b.Replace("a.go", "step(1)\n", "")
	if plan := b.planFrom(strings.NewReplacer("13", "12", "14", "13").Replace(report)); strings.Contains(plan, `"action"`) {
		t.Errorf("after a shift the plan is %s", plan)
	}
}
