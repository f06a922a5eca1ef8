package test

import (
	"path/filepath"
	"strings"
	"testing"

	"dokimi/internal/gittest"
	"dokimi/internal/record"
)

func TestALineIsNotEnoughToDropAFinding(t *testing.T) {
	b := newBot(t)
	b.pushTwice("a.go:13 a.go:13 a.go:13 a.go:43",
		finding("a.go", 13, "Add a docstring."), finding("a.go", 13, "The error is ignored."),
		finding("a.go", 13, "This handle leaks."),
		finding("a.go", 43, "这里的锁没有释放，可能会导致死锁。"))
	b.Replace("a.go", "open(path)", "query(text)")
	b.pushTwice("a.go:13 a.go:13 a.go:13 a.go:43 a.go:13 a.go:46",
		finding("a.go", 13, "SQL injection"),
		finding("a.go", 46, "这里的变量名可能会让人误解。"), finding("a.go", 43, "锁没有被释放，会导致死锁"))

	b.dedup = " --same-line always"
	b.push("a.go:13 a.go:13 a.go:13 a.go:43 a.go:13 a.go:46", finding("a.go", 13, "Something else entirely."))
}

func TestARulesNameIsNotEnoughToPostAFinding(t *testing.T) {
	b := newBot(t)
	b.pushTwice("a.go:13",
		lint("a.go", 13, "resource-leak", "The file opened from `path` is never closed, so its descriptor leaks."),
		lint("a.go", 13, "resource-leak",
			"The file opened from `path` is not closed afterwards and the descriptor leaks."))
	b.pushTwice("a.go:13",
		lint("a.go", 14, "unclosed-file", "Descriptor leak: close the file that is opened from `path`."))
}

func TestAJudgeSeesAllThatIsNearAFinding(t *testing.T) {
	b := newBot(t)
	money, docs := finding("a.go", 13, "Using float for money loses cents"), finding("a.go", 15, "Add a docstring.")
	money.Severity = "minor"
	b.push("a.go:13 a.go:15", money, docs)
	b.github.threads[1].say("author", "Not for private functions.")
	b.github.threads[1].resolvedBy = "author"
	b.dedup = ` --judge-cache '' --judge-cmd 'grep new_finding >>"$FILES/asked"; echo "{\"duplicate\": true, \"of\": 2}"'`
	plan := b.plan(finding("a.go", 12, "Binary floating point is unsuitable for currency"))
	asked := gittest.Read(t, filepath.Join(b.files, "asked"))
	for _, want := range []string{"loses cents", "unsuitable", `"dismissed":true,"replies":["Not for private`, `"severity":"minor"`} {
		if strings.Count(asked, "\n") != 1 || !strings.Contains(asked, want) {
			t.Errorf("the judge was not asked once, with %s:\n%s", want, asked)
		}
	}
	if !strings.Contains(plan, `"of":{"id":"pr1-t2"`) || !strings.Contains(plan, `"likeness":true`) {
		t.Errorf("the plan is %s", plan)
	}
}

func TestTwoIDsOrNamesAreTwoFindings(t *testing.T) {
	b := newBot(t)
	advisory := func(id string) record.Finding {
		return finding("a.go", 43, "Package lodash is vulnerable to "+id+", which is fixed in a later version.")
	}
	injection := func(name string) record.Finding {
		return finding("a.go", 13, "SQL injection: `"+name+"` is interpolated into the query.")
	}
	style := record.Finding{File: "a.go", Line: 15, Severity: "minor", Message: "The handle is left open here."}
	b.pushTwice("a.go:43 a.go:43 a.go:13 a.go:15",
		advisory("CVE-2031-1111"), advisory("CVE-2032-2468"), injection("name"), style)
	b.github.threads[2].resolvedBy, b.github.threads[3].resolvedBy = "owner", "owner"
	style.Severity = "blocker"
	b.dedup = ` --judge-cache '' --judge-cmd 'echo "{\"duplicate\": true}"'`
	b.push("a.go:43 a.go:43 a.go:13 a.go:15 a.go:15 a.go:43 a.go:13",
		advisory("CVE-2033-1357"), injection("limit"), style)
}

func TestAJudgeOfAFixSeesTheCodeThatDecides(t *testing.T) {
	b := newBot(t)
	b.push("a.go:13", finding("a.go", 13, "Nothing checks `user_path`."))
	b.addressed = ` --judge-cache '' --judge-cmd 'cat >"$FILES/asked"; echo "{\"fixed\": true}"'`
	b.Commit(gittest.Files{
		"a.go":    strings.NewReplacer("step(6)\n", "confine(user_path)\n", "step(99)", "unrelated()").Replace(b.Read("a.go")),
		"util.go": "func confine(p string) {\n\tmustBeBelowRoot(p)\n}\n",
	})
	b.pushOutput("a.go:13+x", "[]")
	if asked := gittest.Read(t, filepath.Join(b.files, "asked")); !strings.Contains(asked, "mustBeBelowRoot") || !strings.Contains(asked, "unrelated()") {
		t.Errorf("the judge was asked\n%s", asked)
	}
	b.pushOutput("a.go:13+x", "[]")
	b.Git("revert", "HEAD")
	b.pushOutput("a.go:13++xo", "[]")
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
