package findings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewdog/errorformat/fmts"

	"dokimi/internal/marker"
)

// shows says in a word what a run can show.
func shows(report Report, err error) string {
	switch {
	case errors.Is(err, ErrFailedRun):
		return "failed"
	case err != nil:
		return "refused"
	case !report.Run.IsWhole():
		return "partial"
	case report.Unproven != "":
		return "unproven"
	case len(report.Broken) > 0:
		return "broken"
	}
	return "whole"
}

func TestWhatASavedOutputShows(t *testing.T) {
	notified := func(level, location string) string {
		return run(`"tool": {"driver": {"name": "Bandit"}}, "results": [],
			"invocations": [{"toolConfigurationNotifications": [{"level": "` + level + `"` + location + `}]}]`)
	}
	for want, outputs := range map[string][]string{
		"whole": {
			"a.py:1:1: F401 unused\nFound 1 error.",
			"a.py:1:1: F401 unused\n  b.py:1:1: F401 unused\nFound 2 errors.",
			"a.py:1:1: F401 unused\n[*] 1 fixable with the `--fix` option.",
			"a.ts(1,1): error TS1192: Module has no default export.",
			"config.go:3:2: unreachable code",
			"a.x:1: warning: slow\n",
			"```json\n[]\n```\na.py:1:1: F401 is no longer there\nsee a.py:3\n",
			"Build succeeded.\n    0 Warning(s)\n",
			`[{"file": "a.py", "severity": "major", "message": "Parse errors are swallowed."}]`,
			fence(`{"findings": [], "read": [{"file": "a.go"}]}`),
			fence(`[{"file": "a.py", "message": "Syntax error: a bracket is missing."}]`),
			notified("warning", ""),
		},
		"broken": {
			"a.py:9:5: invalid-syntax: Expected a name",
			"a.py:1: [invalid-syntax] Expected a name",
			"a.py:1: [E0001(syntax-error), ] Parsing failed",
			"a.sh:3:1: error: Parsing stopped here. [SC1089]",
			`[{"filePath": "a.js", "messages": [{"fatal": true, "line": 1}]}]`,
			notified("error", ", "+place),
		},
		"unproven": {
			"a.x:1: error: what we have never heard of\n",
			"a.x:1: no level\n",
			"a.go:1:2: what the compiler may say\n",
			"a.py:2: error: Incompatible ret",
		},
		"partial": {
			"A.java:61: error: ';' expected\n",
			"a.py:1:1: F401 unused\nFound 2 errors.",
			"a.py:1:1: F401 unused\nTraceback (most recent call last):",
			"a.x:1: warning: slow\n\tat Lint.main(Lint.java:3)\n",
			"a.x:1: warning: slow\nb.x: cannot be read\n",
			"a.x:1: warning: slow\nin b.x, line 3: wrong\n",
			"a.py:9: error: Invalid syntax  [syntax]",
			"b.go:9:2: undefined: x (typecheck)",
			"a.ts(1,1): error TS1005: ')' expected.",
			"a.tsx(1,1): error TS17008: JSX element has no closing tag.",
			".pylintrc:1:0: E0013: Plugin 'house' is impossible to load (bad-plugin-value)",
			"setup.cfg:3: error: unknown option",
			"a.sh:1:1: note: Quote it [SC2086]\na.sh:2:1: note: Quo",
			"a.py:1:1: F401 unused\na.p",
			"a.go:1:1: unused (unused)\n2 issues:\n* unused: 2\n",
			fence(`[{"file": "a.py", "severity": "blocker", "message": "m"}]`) + fence("[]"),
			fence(`{"findings": [], "issues": [{"file": "a.go", "severity": "major"}]}`),
			notified("error", ""),
		},
		"refused": {"", "Looks good.\n", "All checks passed!\nKilled\n", `{"response": "Looks good."}`},
	} {
		for _, output := range outputs {
			if got := shows(Reader{}.Read(output)); got != want {
				t.Errorf("%s\nis %s, want %s", output, got, want)
			}
		}
	}
}

func TestWhatAnExitShows(t *testing.T) {
	const unused, slow = "a.py:1:1: F401 [*] unused\n", "a.x:1: warning: slow\n"
	for want, exits := range map[string][]Exit{
		"whole": {
			{}, {Stdout: "\n"}, {Stdout: "Nothing to do\n"}, {Stdout: "[]", Stderr: `{"level": "info"}`},
			{Stdout: unused, Status: 1}, {Stdout: unused, Status: 123}, {Stderr: slow}, {Stdout: slow + "a.x: done\n"},
			{Stdout: unused, Stderr: "make: *** [Makefile:2: lint] Error 1\n", Status: 2},
			{Stdout: unused, Stderr: "warning: Invalid `# noqa` directive on a.py:3: expected codes\n", Status: 1},
			{Stdout: "non-pep604-annotation: [*] Use it\n --> a.py:1:1\n", Status: 1},
			{Stdout: fence("[]"), Stderr: "a.py:3: error: in a file that the agent has read\n"},
		},
		"unproven": {{Stdout: slow, Status: 2}, {Stdout: unused, Status: 101}, {Stdout: `[{"file": "a.x", "message": "m"}]`, Status: 70}},
		"partial": {
			{Stdout: unused, Status: 2}, {Stdout: unused, Status: 124}, {Stdout: unused, Status: 139},
			{Stdout: unused, Stderr: "make: *** [Makefile:2: lint] Error 2\n", Status: 2},
			{Stdout: slow + "a.x: stopped\n", Status: 1}, {Stdout: slow, Stderr: "cannot reach the database\n", Status: 1},
			{Stdout: "[]", Stderr: "panic: nil map\n"},
			{Stdout: `[{"file": "a.x", "message": "m"}]`, Stderr: "Traceback (most recent call last):\n", Status: 1},
		},
		"failed": {
			{Status: 1}, {Stdout: "[]", Status: 1}, {Stdout: `[{"file": "a`, Status: 137},
			{Stdout: "Linting\n" + `[{"filePath": "a.js", "messages": [{"line": 1}]}]`},
			{Stdout: "a.x\n  3:1  slow\n"}, {Stdout: "│ a.x │ 3 │ slow │\n"},
			{Stdout: "a.x|3|e|in another shape\n"}, {Stderr: "Segmentation fault\n"},
		},
		"refused": {{Stdout: `[{"file": "a`}, {Stdout: `{"other": "JSON"}`}, {Stdout: "```json\n[{"}},
	} {
		for _, exit := range exits {
			if got := shows(Reader{}.ReadRun(exit)); got != want {
				t.Errorf("%+v is %s, want %s", exit, got, want)
			}
		}
	}
	if report, _ := (Reader{}).ReadRun(Exit{Stderr: "warning: Docstring at a.py:16:1 is ignored\n"}); len(report.Findings) > 0 {
		t.Errorf("a tool's remark is read as %+v", report.Findings)
	}
	if got := shows(Reader{Command: "claude -p"}.ReadRun(Exit{Stdout: "It loses orders.\n"})); got != "refused" {
		t.Errorf("an agent's prose is %s", got)
	}
	_, err := Reader{}.ReadRun(Exit{Stderr: strings.Repeat("noise\n", 999) + "no such option", Status: 2})
	if !strings.HasSuffix(err.Error(), "no such option") {
		t.Errorf("the error lacks the end of standard error: %v", err)
	}
}

func TestADiffAmongOtherLines(t *testing.T) {
	const change = "@@ -1 +1 @@\n-a\n+b\n"
	for output, want := range map[string]string{
		"1 file reformatted\ndiff --git a/a b/a\nindex 1..2\n--- a/a\n+++ b/a\n" + change: "whole a",
		"--- a/x\n+++ a/x\n" + change + "--- ab/x\n+++ ab/x\n" + change:                   "whole a/x ab/x",
		"--- \"a/\\303\\251\"\n+++ \"b/\\303\\251\"\n" + change:                           "whole é",
		"--- a\t2026\n+++ a\t2026\n" + change:                                             "whole a",
		"--- x\n+++ x\n" + change + "F401 [*] unused\n --> y.py:1:1\n":                    "whole y.py x",
		"--- x\n+++ x\n" + change + "Traceback (most recent call last):\n":                "partial x",
		"```diff\n--- x\n+++ x\n" + change + "```\n" + fence(`[{"file": "y"}]`):           "whole y",
	} {
		report, err := Reader{}.ReadRun(Exit{Stdout: output})
		got := shows(report, err)
		for _, f := range report.Findings {
			got += " " + f.File
		}
		if got != want {
			t.Errorf("%s\ngives %s, want %s", output, got, want)
		}
	}
}

func TestErrorFormat(t *testing.T) {
	const (
		usual   = "%f:%l: %t: %m\n%-G%.%#"
		bars    = "%f|%l|%t|%m\n%-Gchecked %s"
		entries = "%E%f:%l: %m\n%C  %m"
	)
	for _, c := range []struct{ patterns, output, want string }{
		{usual, "Traceback (most recent call last):\n  File \"x.py\", line 1\nKeyError: 1\n", "refused "},
		{usual, "sh: lint: command not found\n", "refused "},
		{usual, "cannot go on\n", "refused "},
		{usual, "a.x:1: W: slow\nTraceback (most recent call last):\n", "partial a.x:1-1 minor  slow"},
		{usual, "a.x:1: F: gone\n", "unproven a.x:1-1 major  gone"},
		{usual, "[]\n", "whole "},
		{bars, "a.go|3|w|leaks\nchecked 2 files", "whole a.go:3-3 minor  leaks"},
		{bars, "checked 2 files", "whole "},
		{bars, "a.py|3-4|e|SQL injection\na.py|5|w|slow\n", "partial a.py:5-5 minor  slow"},
		{bars, "Dockerfile|3-4|e|root\na.py|5|w|slow\n", "partial a.py:5-5 minor  slow"},
		{bars, "b.py:3: error: another shape\na.py|5|w|slow\n", "partial a.py:5-5 minor  slow"},
		{bars, "a.py|5|w|" + strings.Repeat("x", 1<<17) + "\n", "whole a.py:5-5 minor  " + strings.Repeat("x", 1<<17)},
		{
			entries, "a.x:1: one\n  more\n\na.x:2: two\n\na.x:3: three\n  more\n\n3 problems\n",
			"unproven a.x:1-1 major  one\nmore; a.x:2-2 major  two; a.x:3-3 major  three\nmore",
		},
		{"%f:%l: %t%n %m", "a.py:1: E999 SyntaxError\n", "partial a.py:1-1 major E999 SyntaxError"},
		{"%f:%l: %t%n %m", "a.py:1: W291 a\na.py:1: E291 b\n", "unproven a.py:1-1 minor W291 a; a.py:1-1 major E291 b"},
		{"%f(%l,%c): %trror TS%n: %m", "a.ts(1,2): error TS1005: ')' expected.\n", "partial a.ts:1-1 major TS1005 ')' expected."},
		{"%f:%l: %m", "a.x:1: [warning] slow (speed)\n", "whole a.x:1-1 minor speed slow"},
		{"%-P%f\n %l: %t %m", "a.x\n 1: w slow\nb.x\n 2: w slow\n", "whole a.x:1-1 minor  slow; b.x:2-2 minor  slow"},
	} {
		report, err := Reader{ErrorFormats: strings.Split(c.patterns, "\n")}.Read(c.output)
		if got := shows(report, err) + " " + describe(report, ""); got != c.want {
			t.Errorf("%.200q gives %.200q, %v; want %.200q", c.output, got, err, c.want)
		}
	}
}

func writeFile(t *testing.T, dir, name, content string) string {
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestChosenFormats(t *testing.T) {
	own := writeFile(t, t.TempDir(), "own.jq",
		`.[] | if .crash then error(.crash) else {file: .at, line: .row, severity: "high", message: .text} end`)
	for _, c := range []struct{ format, output, want string }{
		{own, `[{"at": "a.x", "row": 2, "text": "m"}]`, "whole a.x:2-2 major  m"},
		{own, `[]`, "whole "},
		{own, `[{"crash": "no licence"}]`, "failed "},
		{own, `[{"at": "a.x", "ro`, "refused "},
		{own, `[3]`, "refused "},
		{own, "a.x:1: error: text\n", "refused "},
		{own, "", "refused "},
		{"sarif", "a.x:1: error: text\n", "refused "},
		{"checkstyle", "<checkstyle/>", "whole "},
		{"gofmt", "a.go\n", "whole a.go:0-0 minor  File would be reformatted"},
		{"text", "a.py:1:1: F401 unused\n", "unproven a.py:1-1  F401 unused"},
		{"luacheck", "a.lua:1:7: (W211) unused variable\n", "unproven a.lua:1-1  W211 unused variable"},
	} {
		report, err := Reader{Format: c.format}.Read(c.output)
		if got := shows(report, err) + " " + describe(report, ""); got != c.want {
			t.Errorf("%s as %s gives %q, %v; want %q", c.output, c.format, got, err, c.want)
		}
	}
}

func TestCheck(t *testing.T) {
	for want, reader := range map[string]Reader{
		"middle of a % item": {ErrorFormats: []string{"%"}},
		"is not valid":       {ErrorFormats: []string{"%y"}},
		"rubocop, ruby":      {Format: "rufff"},
		"not both":           {Format: "ruff", ErrorFormats: []string{"%m"}},
		"absent.jq":          {Format: "absent.jq"},
		"is no jq program":   {Format: writeFile(t, t.TempDir(), "bad.jq", "{")},
	} {
		if err := reader.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %q", reader, err, want)
		}
	}
	for name := range fmts.DefinedFmts() {
		reader := Reader{Format: name}
		if _, err := reader.ReadRun(Exit{}); err != nil || reader.Check() != nil {
			t.Errorf("reviewdog's %s: %v, %v", name, err, reader.Check())
		}
	}
}

func TestCaps(t *testing.T) {
	const lifted = "golangci-lint run --max-same-issues 0 --max-issues-per-linter=0 --uniq-by-line=false"
	const liftedInFile = "issues:\n  max-same-issues: 0\n  max-issues-per-linter: 0\n  uniq-by-line: false\n"
	for _, c := range []struct {
		count                      int
		text, command, file        string
		reached, hides, onePerLine bool
	}{
		{count: 2, text: "m", onePerLine: true},
		{count: 3, text: "m", reached: true, hides: true, onePerLine: true},
		{count: 7, text: "m", hides: true, onePerLine: true},
		{count: 49, text: "m N", onePerLine: true},
		{count: 50, text: "m N", reached: true, hides: true, onePerLine: true},
		{count: 3, text: "m", command: lifted},
		{count: 50, text: "m N", file: liftedInFile},
		{count: 3, text: "m", file: "# max-same-issues: 0\n", reached: true, hides: true, onePerLine: true},
		{count: 7, text: "m", command: "golangci-lint run --max-same-issues 7", file: liftedInFile, reached: true, hides: true},
		{count: 3, text: "m", command: "golangci-lint run --no-config", file: liftedInFile, reached: true, hides: true, onePerLine: true},
	} {
		var output strings.Builder
		for n := range c.count {
			fmt.Fprintf(&output, "a.go:%d:1: %s (errcheck)\n", n+1, strings.ReplaceAll(c.text, "N", fmt.Sprint(n)))
		}
		root := t.TempDir()
		writeFile(t, root, ".golangci.yml", c.file)
		reader := Reader{Command: c.command, Dir: filepath.Join(root, "module")}
		report, _ := reader.Read(output.String())
		caps := reader.Caps(report)
		reached, hides := strings.Contains(caps.Reached, "--max-same-issues 0"), caps.MayHide("errcheck", marker.Digest("m"), false)
		if reached != c.reached || hides != c.hides || caps.OnePerLine != c.onePerLine {
			t.Errorf("%+v gives %+v", c, caps)
		}
	}
}

func TestASecurityScoreRanksAResult(t *testing.T) {
	for score, want := range map[string]string{`"9.8"`: "blocker", `7.0`: "major", `"4"`: "minor", `"2.5"`: "nit", `"0.0"`: "minor"} {
		report, err := Reader{}.Read(run(`"tool": {"driver": {"rules": [{"id": "R", "properties": {"security-severity": ` +
			score + `}}]}}, "results": [{"ruleId": "R", "level": "warning"}]`))
		if err != nil || report.Findings[0].Severity != want {
			t.Errorf("%s gives %+v, %v; want %s", score, report.Findings, err, want)
		}
	}
}

func TestAFixCountsTheLineEndsOfItsCheckout(t *testing.T) {
	const committed = "a();\nb();\nlet total = 2;\nc();\n"
	for source, want := range map[string]string{
		`"source": "a();\r\nb();\r\nlet total = 2;\r\nc();\r\n",`: ` => "const total = 2;\n"`,
		`"source": "a();\r\nb();\r\nlet total = 2;\nc();\n",`:     "",
		"": ` => "leconstotal = 2;\n" (plain)`,
	} {
		report, _ := Reader{}.Read(`[{"filePath": "a.js", ` + source + ` "messages": [
			{"ruleId": "r", "severity": 1, "message": "m", "line": 3, "fix": {"range": [12, 15], "text": "const"}}]}]`)
		if got := describe(report, committed); got != "a.js:3-3 minor r m"+want {
			t.Errorf("%s gives %s", source, got)
		}
	}
}

func TestTreeStartsInTheToolsFolder(t *testing.T) {
	tree := NewTree([]string{"x.py", "a/x.py", "b/x.py"})
	tree.Dir = "a"
	report, _ := Reader{Roots: []string{"/shop"}}.Read("x.py:1:1: E999 bad\n../b/x.py:1:1: E999 bad\n/shop/x.py:1:1: E999 bad\n")
	for i, want := range []string{"a/x.py", "b/x.py", "x.py"} {
		if got, _ := tree.Find(report.Broken[i]); got != want {
			t.Errorf("%s is read as %s, want %s", report.Broken[i].File, got, want)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for name, line := range map[string]string{
		"rdjson": `{"message": "v is not used", "severity": "WARNING", "code": {"value": "W1"}, "location": {"path": "a.py", "range": {"start": {"line": 3}}}}`,
		"jq": `{"cell": null, "code": "F841", "filename": "a.py", "fix": null, "location": {"column": 1, "row": 3}, ` +
			`"end_location": {"column": 2, "row": 3}, "message": "v is not used", "noqa_row": 3, "url": "https://example.invalid"}`,
		"text":    "src/shop/cart.py:3:1: F841 Local variable `v` is assigned to but never used",
		"unknown": "src/shop/cart.x:3:1: warning: Local variable `v` is assigned to but never used [unused]",
		"notes":   "src/shop/cart.c:3:1: note: candidate expects 2 arguments, 1 provided",
		"chatter": "Compiling the part of the shop that has the cart in it",
	} {
		for _, count := range []int{5000, 100_000} {
			output := strings.Repeat(line+"\n", count)
			if name == "notes" {
				output = "src/shop/cart.c:3:1: error: no matching function\n" + output
			}
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				for b.Loop() {
					if _, err := (Reader{}).ReadRun(Exit{Stdout: output}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
