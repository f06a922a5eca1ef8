package findings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dokimi/internal/record"
)

// describe shows findings with their fixes applied to a file.
func describe(found []Finding, content string) string {
	var all []string
	for _, read := range found {
		f := read.Fix.Suggest(read.Finding, content)
		first, last := f.Span()
		line := fmt.Sprintf("%s:%d-%d %s %s %s", f.File, first, last, f.Severity, f.Rule, f.Message)
		if f.Suggestion != nil {
			line += fmt.Sprintf(" => %q", *f.Suggestion)
		}
		if read.InBaseline {
			line += " (old)"
		}
		all = append(all, line)
	}
	return strings.Join(all, "; ")
}

// testdata holds what the real tools print for the sources beside it, in /work space.
func TestRealOutput(t *testing.T) {
	const (
		ruff     = "F541 f-string without any placeholders"
		ruffFix  = ` => "x = \"é😀\"; y = \"a\"\n"`
		errcheck = "errcheck Error return value of `os.Chdir` is not checked"
		quoting  = "SC2086 Double quote to prevent globbing and word splitting."
	)
	for name, want := range map[string]string{
		"ruff.sarif": "a.py:1-1 major " + ruff + ruffFix, "ruff.json": "a.py:1-1 major " + ruff + ruffFix,
		"ruff.rdjson": "a.py:1-1 minor " + ruff + ruffFix, "ruff.gitlab": "a.py:1-1 major " + ruff, "ruff.concise": "a.py:1-1 minor " + ruff,
		"golangci.sarif": "m.go:6-6 major " + errcheck, "golangci.json": "m.go:6-6 major " + errcheck, "golangci.text": "m.go:6-6 minor " + errcheck,
		"golangci.checkstyle": "m.go:6-6 major " + errcheck, "golangci.code-climate": "m.go:6-6 blocker " + errcheck,
		"shellcheck.json": "a.sh:2-2 nit " + quoting + ` => "echo \"$1\"\n"`, "shellcheck.json1": "a.sh:2-2 nit " + quoting + ` => "echo \"$1\"\n"`,
		"shellcheck.gcc": "a.sh:2-2 nit " + quoting, "shellcheck.checkstyle": "a.sh:2-2 nit ShellCheck." + quoting,
		"eslint.json": `a.js:2-2 minor prefer-const 'b' is never reassigned. Use 'const' instead. => "const b = 2;\n"`,
	} {
		output, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		found, err := Reader{Roots: []string{"/work space"}, NeedsText: true}.Read(string(output))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		source, _ := os.ReadFile(filepath.Join("testdata", found[0].File+".txt"))
		if got := describe(found, string(source)); got != want {
			t.Errorf("%s gives\n%s, want\n%s", name, got, want)
		}
	}
}

func run(members string) string { return `{"runs": [{` + members + `}]}` }

const place = `"locations": [{"physicalLocation": {"artifactLocation": {"uri": "a.go", "uriBaseId": "SRC"}, "region": {"startLine": 1}}}]`

func TestFormats(t *testing.T) {
	for output, want := range map[string]string{
		run(`"tool": {"driver": {"rules": [{"id": "R", "messageStrings": {"m": {"text": "{0} in {{{1}}}"}}}]}},
			"results": [{"ruleId": "R", "ruleIndex": -1, "message": {"id": "m", "arguments": ["x", "y"]}, ` + place + `},
			{"message": {"text": "{0} [here](1)", "arguments": ["z"]}}, {"message": {"text": "use {{}} or a[i](0)"}}]`): "a.go:1-1 minor R x in {y}; :0-0 minor  z here; :0-0 minor  use {{}} or a[i](0)",
		run(`"originalUriBaseIds": {"SRC": {"uri": "src/", "uriBaseId": "ROOT"}, "ROOT": {"uri": "file:///repo/"}},
			"tool": {"driver": {"rules": [{"id": "other"}]}, "extensions": [{"rules": [{"id": "X", "defaultConfiguration": {"level": "error"}}]}]},
			"results": [{"rule": {"index": 0, "toolComponent": {"index": 0}}, "message": {"text": "m"}, "baselineState": "unchanged", ` + place + `},
			{"kind": "informational"}]`): "src/a.go:1-1 major X m (old)",
		run(`"results": [{"message": {"text": "m"}, ` + place + `, "fixes": [{"artifactChanges": [{"artifactLocation": {"uri": "a.go"},
			"replacements": [{"deletedRegion": {"startLine": 1, "startColumn": 9, "endColumn": 13}, "insertedContent": {"text": "cost"}}]}]}]}]`): `a.go:1-1 minor  m => "total = cost + 1\n"`,
		`{"severity": 1, "diagnostics": [{"message": "m", "location": {"path": "a.go", "range": {"start": {"line": 1}}},
			"suggestions": [{"range": {"start": {"line": 1, "column": 1}, "end": {"line": 2, "column": 1}}, "text": "new\n"}]}]}`: `a.go:1-1 major  m => "new\n"`,
		`{"message": "m", "location": {"path": "a.go", "range": {"start": {"line": 2}}}, "suggestions": [{"range": {"start": {"line": 2}}, "text": ""}]}`:   `a.go:2-2 minor  m => ""`,
		`{"message": "m", "location": {"path": "a.go", "range": {"start": {"line": 2}}}, "suggestions": [{"range": {"start": {"line": 2}}, "text": "x"}]}`:  `a.go:2-2 minor  m => "x\n"`,
		`{"message": "m", "location": {"path": "a.go", "range": {"start": {"line": 2}}}, "suggestions": [{"range": {"start": {"line": 99}}, "text": "x"}]}`: `a.go:2-2 minor  m`,
		`{"file": "a.go", "line": 1, "message": "\u001b[32mm\u001b[0m"}`:                                                                                    "a.go:1-1   m",
		`{"source": {"name": "lint"}}`: "", "0 issues.": "",
		`{"type": "result", "result": "Hm.\n` + "```json" + `\n[{\"path\": \"a.go\", \"line\": \"10-12\"}]\n` + "```" + `"}`:      "a.go:10-12   ",
		`{"type": "result", "result": "", "structured_output": {"findings": [{"file": "a.go", "start_line": 3, "end_line": 4}]}}`: "a.go:3-4   ",
		"# pkg\nC:\\src\\a.c:3: error: no such type [-Wx]":                                                                        `C:\src\a.c:3-3 major -Wx no such type`,
	} {
		found, err := Reader{}.Read(output)
		if got := describe(found, "total = item + 1\nnext\n"); got != want || err != nil {
			t.Errorf("%s\ngives %s, %v; want %s", output, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for output, want := range map[string]error{
		run(`"results": null`): ErrFailedRun, `{"runs": []}`: ErrFailedRun,
		run(`"results": [], "invocations": [{"executionSuccessful": false}]`): ErrFailedRun,
		`{"type": "result", "is_error": true, "result": "[]"}`:                ErrFailedRun,
		`[{"type": "system"}]`:                       ErrFailedRun,
		`[{"path": "a.go", "line": 1, "body": "m"}]`: ErrNone, `{}`: ErrNone,
		"2024-01-01 12:30:45: failed": ErrNone, "I could not open a.go:3: sorry": ErrNone,
		"<checkstyle><file name='a'>": ErrNone, "<?xml version='1.0'?><testsuite/>": ErrNone,
		"a.go:3: see below\n```json\n[{": ErrNone,
	} {
		if found, err := (Reader{NeedsText: true}).Read(output); !errors.Is(err, want) {
			t.Errorf("%s gives %v, %v; want %v", output, found, err, want)
		}
	}
}

func TestTreeFindsAPathsOneReading(t *testing.T) {
	tree := NewTree([]string{"src/a.py", "src/b.py", "lib/b.py", "b/c.py", "c.py"})
	for written, want := range map[string]string{
		`src\a.py`: "src/a.py", "b/src/a.py": "src/a.py", "a.py": "src/a.py", "../src/a.py": "src/a.py", "ci/build/src/b.py": "src/b.py",
		"b/c.py": "b/c.py", "b.py": "", "d.py": "", "": "",
	} {
		if got, found := tree.Find(written); found != (want != "") || found && got != want {
			t.Errorf("%q is read as %q, %t; want %q", written, got, found, want)
		}
	}
}

func FuzzSuggest(f *testing.F) {
	f.Add("ab\né\r\nc", 1, 2, 2, 1, "x")
	f.Fuzz(func(t *testing.T, content string, line, column, endLine, endColumn int, text string) {
		fix := Fix{UTF16, []Edit{{Position{line, column}, Position{endLine, endColumn}, text}}}
		if first, last := fix.Suggest(record.Finding{Line: 1}, content).Span(); first != 1 || last < first {
			t.Errorf("the range is %d to %d", first, last)
		}
	})
}
