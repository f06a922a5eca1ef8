package test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"dokimi/internal/gittest"
)

// checker is a small linter. A line "use NAME" needs "import NAME" in some file, and "debt" is always a finding.
// It needs an untracked file, as a real one needs node_modules, and writes beside it.
const checker = `echo run >>"$RUNS"
test -f "$(git rev-parse --show-toplevel)/deps/ready" || exit 3
test -z "$GH_TOKEN" || exit 4
echo "$PWD" >"$(git rev-parse --show-toplevel)/deps/cache"
awk '
	$1 == "import" { imported[$2] = 1 }
	$1 == "use" { n++; name[n] = $2; file[n] = FILENAME; line[n] = FNR }
	$1 == "debt" { report(FILENAME, FNR, "D1", "Debt of " length($0) " letters") }
	function report(f, l, rule, text) {
		printf "{\"file\": \"%s\", \"line\": %d, \"rule\": \"%s\", \"severity\": \"major\", \"message\": \"%s\"}\n", f, l, rule, text
		found = 1
	}
	END { for (i = 1; i <= n; i++) if (!imported[name[i]]) report(file[i], line[i], "U1", "Undefined name " name[i]); exit found }
' $(git ls-files '*.src')`

// linted is a pull request on which dokimi-dedup runs a tool. Its threads are those that the plans have posted.
type linted struct {
	shell
	*gittest.PR
	files string
}

func newLinted(t *testing.T, base, change gittest.Files) linted {
	t.Helper()
	t.Parallel()
	base[".gitignore"] = "deps/\n"
	l := linted{PR: gittest.New(t, base).OpenPR(change), files: t.TempDir()}
	gittest.Write(t, filepath.Join(l.Dir, "deps", "ready"), "")
	gittest.Write(t, filepath.Join(l.files, "check"), checker)
	l.shell = shell{TB: t, dir: l.Dir, env: []string{
		"GH_TOKEN=secret", "FILES=" + l.files, "RUNS=" + filepath.Join(l.files, "runs"),
		"DOKIMI_BASE_CACHE=" + filepath.Join(l.files, "cache"), "HEAD=" + l.Head(),
	}}
	return l
}

const onlyNew = `--run 'sh "$FILES/check"' --only new`

// plan returns the places that fail the gate, and the log.
func (l linted) plan(options string) (failing, log string) {
	l.Helper()
	recording := object{
		"number": 1, "state": "OPEN", "author": nil, "baseRefOid": l.Ref.Base, "mergeCommit": nil,
		"reviewThreads": object{"nodes": []object{}},
	}
	gittest.Write(l, filepath.Join(l.files, "pr"), toJSON(l, recording))
	plan, log, err := l.try(`dokimi-mine --from 'acme[bot]' "$FILES/pr" | dokimi-anchor | dokimi-addressed --push "..$HEAD" |
		dokimi-dedup --name lint --exhaustive --fail-on major ` + options)
	closing := gjson.Get(plan, `..#(type=="plan")`)
	if !closing.Exists() {
		return "no plan", log
	}
	if closing.Get("gate_failure").Exists() != (err != nil) {
		l.Fatalf("got %v with the plan %s", err, plan)
	}
	var places []string
	for _, f := range closing.Get("failing").Array() {
		places = append(places, f.Get("file").Str+":"+f.Get("line").String())
	}
	return strings.Join(append(places, closing.Get("run.state").Str), " "), log
}

func (l linted) expect(options, want string) (log string) {
	l.Helper()
	got, log := l.plan(options)
	if got != want {
		l.Errorf("%s: got %q, want %q\n%s", options, got, want, log)
	}
	return log
}

func TestOnlyNewCountsWhatTheBaseLacks(t *testing.T) {
	padding := gittest.Numbered(1, 30)
	old := "import json\ndebt of one kind\n" + padding + "use json\n"
	for name, c := range map[string]struct {
		change gittest.Files
		want   string
	}{
		"a deleted import":  {gittest.Files{"a.src": strings.TrimPrefix(old, "import json\n")}, "a.src:32 whole"},
		"touched debt":      {gittest.Files{"a.src": strings.Replace(old, "one kind", "quite another kind", 1)}, "whole"},
		"shifted debt":      {gittest.Files{"a.src": "first\nsecond\n" + old}, "whole"},
		"moved debt":        {gittest.Files{"a.src": "import json\n" + padding + "use json\ndebt of one kind\n"}, "whole"},
		"a rename":          {gittest.Files{"a.src": gittest.Gone, "b.src": "first\n" + old}, "whole"},
		"to another file":   {gittest.Files{"a.src": "import json\n" + padding, "b.src": "debt of one kind\n"}, "whole"},
		"a copy of debt":    {gittest.Files{"a.src": old + "debt of one kind\n"}, "a.src:34 whole"},
		"one debt for more": {gittest.Files{"a.src": "import json\n" + padding + "debt that is new\n"}, "a.src:32 whole"},
	} {
		t.Run(name, func(t *testing.T) {
			newLinted(t, gittest.Files{"a.src": old}, c.change).expect(onlyNew, c.want)
		})
	}
}

func TestAFixOfOldDebtPaysForNoNewFault(t *testing.T) {
	// Each "bad" is a finding, unless the line above it is "guard".
	const rule = `/bad/ && above != "guard" {
		printf "{\"file\": \"%s\", \"line\": %d, \"severity\": \"major\", \"message\": \"Wrong.\"}\n", FILENAME, FNR
	}
	{ above = $0 }`
	for name, c := range map[string]struct {
		base, change gittest.Files
		want         string
	}{
		"beside it": {
			gittest.Files{"a.src": "top\necho one bad\n"}, gittest.Files{"a.src": "top\necho one\nremove all bad\n"}, "a.src:3 whole",
		},
		"on an equal line": {
			gittest.Files{"a.src": "top\nbad\nmiddle\nguard\nbad\n"}, gittest.Files{"a.src": "guard\nbad\nmiddle\nend\nbad\n"}, "a.src:5 whole",
		},
		"in another file": {
			gittest.Files{"a.src": "top\nbad\none\n"}, gittest.Files{"a.src": "top\n", "b.src": "first\nbad\ntwo\n"}, "b.src:2 whole",
		},
		"but it may move there": {
			gittest.Files{"a.src": "top\nbad\none\n"}, gittest.Files{"a.src": "top\n", "b.src": "first\nbad\none\n"}, "whole",
		},
		"or be wrapped": {
			gittest.Files{"a.src": "top\ncall(one, two, bad)\n"}, gittest.Files{"a.src": "top\ncall(\none, two,\nbad,\n)\n"}, "whole",
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLinted(t, c.base, c.change)
			gittest.Write(t, filepath.Join(l.files, "rule"), rule)
			l.expect(`--only new --run 'awk -f "$FILES/rule" *.src'`, c.want)
		})
	}
}

func TestTheBaseRunsOnceAndLeavesTheCheckoutAlone(t *testing.T) {
	l := newLinted(t, gittest.Files{"a.src": "import json\nuse json\n"}, gittest.Files{"a.src": "use json\n"})
	state := `git status --short; git worktree list; git for-each-ref; cat deps/cache`
	l.expect(`--run 'sh "$FILES/check"' --only added`, "whole")
	before := l.run(state)
	l.expect(onlyNew, "a.src:1 whole")
	if after := l.run(state); after != before {
		t.Errorf("the checkout was\n%sand is\n%s", before, after)
	}
	l.expect(onlyNew, "a.src:1 whole")
	if runs := strings.Count(l.run(`cat "$RUNS"`), "run"); runs != 4 {
		t.Errorf("the tool ran %d times, want 3 on the head and 1 on the base", runs)
	}

	// A command that names the checkout still sees the base, and edits that are not committed are not checked.
	l.expect(`--run "cd $PWD && sh $FILES/check" --only new`, "a.src:1 whole")
	l.run(`echo 'import json' >>a.src`)
	l.expect(onlyNew, "a.src:1 whole")
}

func TestABaseThatFailsLeavesTheAddedLines(t *testing.T) {
	l := newLinted(t, gittest.Files{"a.src": "debt\n"}, gittest.Files{"a.src": "debt\nuse json\n", "config": "new\n"})
	log := l.expect(`--run 'test -f config && sh "$FILES/check"' --only new`, "a.src:2 whole")
	if !strings.Contains(log, "added lines count") {
		t.Errorf("the log is %s", log)
	}
}

func TestHowAToolEnds(t *testing.T) {
	l := newLinted(t, gittest.Files{"a.src": "debt\n"}, gittest.Files{"a.src": "debt\nmore\n"})
	for run, want := range map[string]string{
		`true`:                                  "whole",
		`false`:                                 "no plan",
		`no-such-linter`:                        "no plan",
		`sh "$FILES/check"; kill -9 $$`:         "no plan",
		`sh "$FILES/check"; exec sleep 600`:     "no plan",
		`echo Traceback >&2; echo "[]"; exit 2`: "no plan",
		`echo fixed >a.src`:                     "partial",
		`echo "x.py:1:1: E902 Absent" # ruff`:   "x.py:1 partial",
	} {
		timeout := "1h"
		if strings.Contains(run, "sleep") {
			timeout = "200ms"
		}
		l.expect(`--run '`+run+`' --run-timeout `+timeout, want)
		l.Git("checkout", "--", ".")
	}
	l.Git("switch", "--detach", "main")
	if log := l.expect(`--run 'touch ran'`, "no plan"); !strings.Contains(log, "checked out") {
		t.Errorf("on another commit the log is %s", log)
	}
}

func TestAReviewersWordsAreNoCleanRun(t *testing.T) {
	l := newLinted(t, gittest.Files{"a.src": "one\n"}, gittest.Files{"a.src": "two\n"})
	for said, want := range map[string]string{
		"Credit balance is too low": "empty", "API Error: 529 overloaded": "empty", "No issues found.": "whole", "": "whole",
	} {
		l.expect(`--exhaustive=false --run 'echo `+said+`'`, want)
	}
	l.expect(`--run 'echo Linted in 2 s'`, "whole")
}

func TestLinesOfATrialMergeAreCarriedToTheHead(t *testing.T) {
	old := gittest.Numbered(1, 30)
	l := newLinted(t, gittest.Files{"a.src": old}, gittest.Files{"a.src": old + "use json\n"})
	l.OnMain(func() {
		l.Commit(gittest.Files{"a.src": "debt\n" + gittest.Numbered(101, 114) + old, "b.src": "debt\n"})
	})
	head := l.Head()
	l.Git("switch", "--detach", "main")
	l.Git("merge", "--no-ff", "--no-edit", head)
	for _, only := range []string{"--only new", "--only added", ""} {
		l.expect(`--run 'sh "$FILES/check"' `+only, "a.src:31 whole")
	}
}

func TestAnOldFileThatDoesNotParseSpoilsItselfAlone(t *testing.T) {
	if _, err := exec.LookPath("shellcheck"); err != nil {
		t.Skip("shellcheck is not on the PATH")
	}
	const broken = "#!/bin/sh\nif true; then\n"
	l := newLinted(t, gittest.Files{"old.sh": broken, "a.sh": "#!/bin/sh\n"}, gittest.Files{"README": "Hello.\n"})
	const run = `--run 'shellcheck --format gcc *.sh' --only `
	l.expect(run+"added", "whole")
	l.expect(run+"new", "whole")
	l.env = append(l.env, "HEAD="+l.Commit(gittest.Files{"a.sh": broken}))
	if got, _ := l.plan(run + "new"); !strings.HasPrefix(got, "a.sh:") || !strings.HasSuffix(got, "partial") {
		t.Errorf("a new error gives %q", got)
	}
}

func TestAJobAnswersOnlyForItsWorkingDirectory(t *testing.T) {
	b := newBot(t)
	b.Commit(gittest.Files{"a/x.py": "one\n", "b/x.py": "two\n", "x.py": "three\n"})
	job := func(dir, want, output string) {
		t.Helper()
		b.dedup = " --name lint --exhaustive --repo " + dir
		b.pushOutput(want, output)
	}
	found := toJSON(t, tooLong("x.py", 1))
	job("a", "a/x.py:1", found)
	job("b", "a/x.py:1 b/x.py:1", found)
	b.Commit(gittest.Files{"a/x.py": "1\n", "b/x.py": "2\n"})
	job(".", "a/x.py:1 b/x.py:1", "[]")
	job("a", "a/x.py:1+x b/x.py:1", "[]")
}
