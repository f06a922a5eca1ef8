package test

import (
	"path/filepath"
	"strings"
	"testing"

	"dokimi/internal/gittest"
)

func TestALineIsNotEnoughToDropAFinding(t *testing.T) {
	b := newBot(t)
	b.pushTwice("a.go:13 a.go:13 a.go:13 a.go:43",
		finding("a.go", 13, "Add a docstring."), finding("a.go", 13, "The error is ignored."), finding("a.go", 13, "This handle leaks."),
		finding("a.go", 43, "这里的锁没有释放，可能会导致死锁。"))
	b.Replace("a.go", "open(path)", "query(text)")
	b.pushTwice("a.go:13 a.go:13 a.go:13 a.go:43 a.go:13 a.go:46",
		finding("a.go", 13, "SQL injection"), finding("a.go", 46, "这里的变量名可能会让人误解。"), finding("a.go", 43, "锁没有被释放，会导致死锁"))

	b.dedup = " --same-line always"
	b.push("a.go:13 a.go:13 a.go:13 a.go:43 a.go:13 a.go:46", finding("a.go", 13, "Something else entirely."))
}

func TestARulesNameIsNotEnoughToPostAFinding(t *testing.T) {
	b := newBot(t)
	b.pushTwice("a.go:13",
		lint("a.go", 13, "resource-leak", "The file opened from `path` is never closed, so its descriptor leaks."),
		lint("a.go", 13, "resource-leak", "The file opened from `path` is not closed afterwards and the descriptor leaks."))
	b.pushTwice("a.go:13", lint("a.go", 14, "unclosed-file", "Descriptor leak: close the file that is opened from `path`."))
}

func TestOnlyDoubtfulPairsReachTheJudge(t *testing.T) {
	b := newBot(t)
	const leak = "The file opened from `path` is never closed, so its descriptor leaks under load until the process fails."
	b.push("a.go:13", finding("a.go", 13, leak))
	b.dedup = ` --judge-cache '' --judge-cmd 'tail -1 >>"$FILES/asked"; echo "{\"duplicate\": false}"'`
	b.push("a.go:13 a.go:13", finding("a.go", 13, strings.Replace(leak, "is never", "does not get", 1)), finding("a.go", 13, "Release it."))
	if asked := gittest.Read(t, filepath.Join(b.files, "asked")); strings.Count(asked, "\n") != 1 || !strings.Contains(asked, "Release it.") {
		t.Errorf("the judge was asked\n%s", asked)
	}
}

func TestAnAppliedDiffBlockIsProof(t *testing.T) {
	b := newBot(t)
	b.push("a.go:13 a.go:43",
		finding("a.go", 13, "Check it.\n```diff\n-open(path)\n+check(path)\n+open(path, READ)\n```"),
		finding("a.go", 43, "Narrow it.\n```diff\n-lock(table)\n+lock(row)\n+unlock(row)\n```"))
	b.Commit(gittest.Files{"a.go": strings.NewReplacer("open(path)", "check(path)\nopen(path, READ)", "(table)", "(row)").Replace(b.Read("a.go"))})
	b.push("a.go:13+x a.go:43")
}

func TestTheJudgeIsAskedAgainOnlyAboutChangedCode(t *testing.T) {
	b := newBot(t)
	b.addressed = ` --judge-cache "$FILES/cache" --judge-cmd 'echo >>"$FILES/calls"; echo "{\"fixed\": false}"'`
	b.push("a.go:43", finding("a.go", 43, "This can deadlock."))
	for i, step := range []struct {
		old, updated string
		calls        int
	}{{"(table)", "(row)", 1}, {"step(1)\n", "", 1}, {"step(30)", "a()\nb()", 1}, {"(row)", "(cell)", 2}} {
		b.Replace("a.go", step.old, step.updated)
		b.push("a.go:43")
		if calls := len(gittest.Read(t, filepath.Join(b.files, "calls"))); calls != step.calls {
			t.Errorf("after push %d there were %d calls, want %d", i+1, calls, step.calls)
		}
	}
}
