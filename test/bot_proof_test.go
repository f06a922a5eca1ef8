package test

import (
	"fmt"
	"strings"
	"testing"

	"dokimi/internal/gittest"
	"dokimi/internal/record"
)

const asLinter = " --name lint --exhaustive --only added"

func (b *bot) summary() string { return b.github.notes[0]["body"].(string) }

// gate runs the last push again with a gate.
func (b *bot) gate(wantPass bool) {
	b.Helper()
	_, stderr, err := b.try(`dokimi-dedup "$FILES/pushed" --findings "$FILES/findings" --fail-on blocker` + b.dedup)
	if (err == nil) != wantPass || err != nil && !strings.Contains(stderr, "--fail-on") {
		b.Fatalf("the gate gives %v: %s", err, stderr)
	}
}

func TestASyntaxErrorResolvesNothing(t *testing.T) {
	b := newBot(t)
	b.dedup = asLinter
	b.push("a.go:13", lint("a.go", 13, "S307", "Use of eval"))
	b.Replace("a.go", "open(path)", "def (")
	for _, output := range []string{"b.go:9:1: undefined: x (typecheck)", "setup.cfg:3: error: unknown option"} {
		b.pushOutput("a.go:13", output)
		b.gate(false)
		if !strings.Contains(b.summary(), "partial") || !strings.Contains(b.summary(), "1 open thread") {
			t.Errorf("the summary is %s", b.summary())
		}
	}
	b.pushOutput("a.go:13+x", "[]")
	b.gate(true)
	if strings.Contains(b.summary(), "partial") {
		t.Errorf("the summary is %s", b.summary())
	}
}

func TestSilenceNeedsAChangedFileAndNoCap(t *testing.T) {
	b := newBot(t)
	b.dedup = asLinter
	unchecked := func(file string, line int) record.Finding {
		return lint(file, line, "errcheck", "The error is not checked")
	}
	b.push("a.go:13 a.go:43", unchecked("a.go", 13), lint("a.go", 43, "unused", "lock is unused"))
	b.Replace("b.go", "step(1)\n", "")
	b.pushOutput("a.go:13 a.go:43", "[]")

	b.Replace("a.go", "step(90)", "use(lock)")
	b.push("a.go:13 a.go:43+x", unchecked("b.go", 5), unchecked("b.go", 6), unchecked("b.go", 7))
	if reply := b.github.threads[1].bodies[1]; !strings.HasPrefix(reply, "This is no longer reported") {
		t.Errorf("the reply is %s", reply)
	}
	b.push("a.go:13+x a.go:43+x", unchecked("b.go", 5))
	b.pushTwice("a.go:13++xo a.go:43+x", unchecked("a.go", 13))
}

func TestARevertedFixIsReopenedOnce(t *testing.T) {
	for name, saidAgain := range map[string][]record.Finding{"silent": nil, "again": {suggesting(13, "<!-- toc -->")}} {
		t.Run(name, func(t *testing.T) {
			b := newBot(t)
			b.push("a.go:13", suggesting(13, "<!-- toc -->"))
			b.Replace("a.go", "open(path)\n", "")
			b.push("a.go:13")
			b.Replace("a.go", "step(14)", "<!-- toc -->\nstep(14)")
			b.push("a.go:13+x")
			b.Replace("a.go", "<!-- toc -->", "open(path)")
			b.pushTwice("a.go:13++xo", saidAgain...)
			b.Replace("a.go", "open(path)", "<!-- toc -->")
			b.pushTwice("a.go:13+++xxo")

			b.github.threads[0].resolvedBy = "owner"
			b.Replace("a.go", "<!-- toc -->", "open(path)")
			b.pushTwice("a.go:13+++xxo")
		})
	}
}

func TestTheGateHolds(t *testing.T) {
	b := newBot(t)
	blocker := record.Finding{File: "a.go", Line: 13, Severity: "blocker", Message: "Anyone can read any file."}
	b.push("a.go:13", blocker)
	b.planFrom("[]")
	b.gate(false)
	for resolver, passes := range map[string]bool{"author": false, "owner": true} {
		b.github.threads[0].resolvedBy = resolver
		b.pushTwice("a.go:13", blocker)
		b.gate(passes)
	}
	b.planFrom("")
	b.gate(false)
}

func TestWhatTheSummaryListsStays(t *testing.T) {
	b := newBot(t)
	b.dedup = " --max-comments 0"
	lists := func(wanted ...string) {
		t.Helper()
		var got []string
		for line := range strings.Lines(b.summary()) {
			if place, isRow := strings.CutPrefix(line, "- `"); isRow {
				place, _, _ = strings.Cut(place, "`")
				got = append(got, place)
			}
		}
		if fmt.Sprint(got) != fmt.Sprint(wanted) {
			t.Fatalf("the summary is %s", b.summary())
		}
	}
	leak := finding("a.go", 43, "The lock is never released.")
	b.pushTwice("", record.Finding{File: "absent.go", Line: 1, Severity: "blocker", Message: "A `key` for @all."}, finding("a.go", 13, "Leaks."), leak)
	b.pushOutput("", "[]")
	lists("absent.go:1", "a.go:13", "a.go:43")
	b.gate(false)

	b.Commit(gittest.Files{"a.go": strings.Replace(b.Read("a.go"), "open(path)\n", "", 1)})
	b.pushOutput("", "[]")
	lists("absent.go:1", "a.go:42")

	b.dedup, leak.Line = "", 42
	b.pushTwice("a.go:42", leak)
	lists("absent.go:1")
	if !strings.Contains(b.summary(), "1 open thread") || !strings.Contains(b.summary(), "A `key` for `@all`.") {
		t.Errorf("the summary is %s", b.summary())
	}
}

func TestAGuardInTheWrongPlaceIsNoProof(t *testing.T) {
	for name, block := range map[string]string{"context": "+guard(path)\n open(path)", "none": "+guard(path)"} {
		t.Run(name, func(t *testing.T) {
			b := newBot(t)
			b.push("a.go:13", finding("a.go", 13, "Check it first.\n```diff\n"+block+"\n```"))
			b.Replace("a.go", "open(path)\n", "open(path)\nguard(path)\n")
			b.push("a.go:13")
			b.Replace("a.go", "open(path)\nguard(path)\n", "guard(path)\nopen(path)\n")
			b.push("a.go:13+x")
		})
	}
}

func TestCodeThatComesBackTouchedUpIsReopened(t *testing.T) {
	b := newBot(t)
	b.push("a.go:13", suggesting(13, "read(name)"))
	b.Replace("a.go", "open(path)", "read(name)")
	b.push("a.go:13+x")
	b.Replace("a.go", "read(name)", "open(path) // as before")
	b.pushTwice("a.go:13++xo")
}

func TestTheGateFollowsCodeThatOnlyMoved(t *testing.T) {
	b := newBot(t)
	b.dedup = " --max-comments 1"
	blocker := func(line int, message string) record.Finding {
		return record.Finding{File: "a.go", Line: record.Line(line), Severity: "blocker", Message: message}
	}
	b.push("a.go:13", blocker(13, "Anyone can read any file."), blocker(43, "The lock is never released."))
	b.Commit(gittest.Files{
		"a.go": gittest.Gone, "c.go": strings.Replace(b.Read("a.go"), "open(path)\n", "", 1) + "open(path)  \n",
	})
	if plan := b.planFrom("[]"); !strings.Contains(plan, `"standing":2`) {
		t.Errorf("the plan is %s", plan)
	}
}

func TestADismissalCoversNoOtherArgument(t *testing.T) {
	for dismissed, next := range map[string]string{
		`Argument 1 to "open" has incompatible type "int"`:           `Argument 2 to "open" has incompatible type "int"`,
		"SQL injection: name is interpolated into the query string.": "SQL injection: limit is interpolated into the query string.",
	} {
		t.Run(next, func(t *testing.T) {
			b := newBot(t)
			b.push("a.go:13", finding("a.go", 13, dismissed))
			b.github.threads[0].resolvedBy = "owner"
			b.pushTwice("a.go:13 a.go:13", finding("a.go", 13, next))
		})
	}
}

func TestAToolThatFixesInPlaceProvesNothing(t *testing.T) {
	b := newBot(t)
	b.dedup = " --name lint --exhaustive"
	unused := record.Finding{File: "a.go", Line: 13, Rule: "unused", Message: "Never used."}
	b.push("a.go:13", unused)
	b.Replace("a.go", "step(100)", "step(hundred)")
	for edit, want := range map[string]record.RunState{
		`sed -i.old 13d a.go`:        record.RunPartial,
		`sed -i.old 13d b.go`:        record.RunWhole,
		`sed -i.old $'s/$/\r/' a.go`: record.RunWhole,
		`chmod +x a.go`:              record.RunWhole,
	} {
		b.run("git checkout -q . && " + edit)
		for _, output := range []string{"[]", toJSON(t, unused)} {
			if plan := b.planFrom(output); !strings.Contains(plan, `"run":{"state":"`+string(want)) {
				t.Errorf("after %s, the run of %s is not %s:\n%s", edit, output, want, plan)
			}
		}
	}
	b.run("git checkout -q . && sed -i.old 13d a.go")
	b.pushOutput("a.go:13", "[]")
}
