package findings

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"dokimi/internal/diff"
	"dokimi/internal/record"
)

// describe shows findings with their fixes applied to a file.
func describe(report Report, content string) string {
	var all []string
	for _, read := range report.Findings {
		read.locateRegion(diff.NewFile(content))
		f, safe := read.Fix.Suggest(read.Finding, diff.NewFile(content))
		first, last := f.Span()
		line := fmt.Sprintf("%s:%d-%d %s %s %s", f.File, first, last, f.Severity, f.Rule, f.Message)
		if f.Suggestion != nil {
			line += fmt.Sprintf(" => %q", *f.Suggestion)
		}
		if f.Suggestion != nil && !safe {
			line += " (plain)"
		}
		if read.InBaseline {
			line += " (old)"
		}
		all = append(all, line)
	}
	return strings.Join(all, "; ")
}

func run(members string) string { return `{"runs": [{` + members + `}]}` }

const place = `"locations": [{"physicalLocation": {"artifactLocation": {"uri": "a.go", "uriBaseId": "SRC"}, "region": {"startLine": 1}}}]`

func TestFormats(t *testing.T) {
	for output, want := range map[string]string{
		run(`"tool": {"driver": {"rules": [{"id": "R", "messageStrings": {"m": {"text": "{0} in {{{1}}}"}}}]}},
			"results": [{"ruleId": "R", "ruleIndex": -1, "message": {"id": "m", "arguments": ["x", "y"]}, ` +
			place + `},
			{"message": {"text": "{0} [here](1)", "arguments": ["z"]}}, {"message": {"text": "use {{}} or a[i](0)"}}]`): "a.go:1-1 minor R x in {y}; :0-0 minor  z here; :0-0 minor  use {{}} or a[i](0)",
		run(`"originalUriBaseIds": {"SRC": {"uri": "src/", "uriBaseId": "ROOT"}, "ROOT": {"uri": "file:///repo/"}},
			"tool": {"driver": {"rules": [{"id": "other"}]}, "extensions": [{"rules": [{"id": "X", "defaultConfiguration": {"level": "error"}}]}]},
			"results": [{"rule": {"index": 0, "toolComponent": {"index": 0}}, "message": {"text": "m"}, "baselineState": "unchanged", ` + place + `},
			{"kind": "informational"}]`): "src/a.go:1-1 major X m (old)",
		run(`"results": [{"message": {"text": "m"}, ` + place +
			`, "fixes": [{"artifactChanges": [{"artifactLocation": {"uri": "a.go"},
			"replacements": [{"deletedRegion": {"startLine": 1, "startColumn": 9, "endColumn": 13}, "insertedContent": {"text": "cost"}}]}]}]}]`): `a.go:1-1 minor  m => "total = cost + 1\n"`,
		`{"severity": 1, "diagnostics": [{"message": "m", "location": {"path": "a.go", "range": {"start": {"line": 1}}},
			"suggestions": [{"range": {"start": {"line": 1, "column": 1}, "end": {"line": 2, "column": 1}}, "text": "new\n"}]}]}`: `a.go:1-1 major  m => "new\n"`,
		`{"message": "m", "location": {"path": "a.go", "range": {"start": {"line": 2}}}, "suggestions": [{"range": {"start": {"line": 2}}, "text": ""}]}`:   `a.go:2-2   m => ""`,
		`{"message": "m", "location": {"path": "a.go", "range": {"start": {"line": 2}}}, "suggestions": [{"range": {"start": {"line": 2}}, "text": "x"}]}`:  `a.go:2-2   m => "x\n"`,
		`{"message": "m", "location": {"path": "a.go", "range": {"start": {"line": 2}}}, "suggestions": [{"range": {"start": {"line": 99}}, "text": "x"}]}`: `a.go:2-2   m`,
		`{"file": "a.go", "line": 1, "message": "\u001b[32mm\u001b[0m"}`:                                                                                    "a.go:1-1   m",
		`[{"type": "convention", "path": "a.py", "line": 2, "endLine": 9, "symbol": "no-doc", "message": "m"}]`:                                             "a.py:2-2 nit no-doc m",
		`[{"file": "Dockerfile", "line": 2, "level": "error", "code": "DL3020", "message": "m"}]`:                                                           "Dockerfile:2-2 major DL3020 m",
		`{"findings": [{"title": "[P1] T", "body": "m", "priority": 0,
			"code_location": {"absolute_file_path": "/repo/a.go", "line_range": {"start": 1, "end": 2}}}]}`: "a.go:1-2 blocker  T\n\nm",
		"[1/2] Processing file\n[]": "",
		"[1/2] Processing file\nmy old notes.py:3:1: F401 m\nb.py:4:\u00a0no\u00a0break":                                    "my old notes.py:3-3 major F401 m; b.py:4-4   no break",
		"a.ts(30,7): error TS2339: No x.\n  Type A has none.\nDockerfile:3 DL3008 warning: Pin":                             "a.ts:30-30 major TS2339 No x.\nType A has none.; Dockerfile:3-3 minor DL3008 Pin",
		"a.py:3: error: No overload  [call-overload]\na.py:3: note: Possible:\nb.py:1: note: Here\nFound 1 error in 1 file": "a.py:3-3 major call-overload No overload\nPossible:\nb.py:1: Here",
		"a.ipynb:cell 2:1:8: F401 m": "a.ipynb:0-0 major F401 m",
		run(`"results": [{"analysisTarget": {"uri": "a.go"}, "locations": [{"logicalLocations": []}, {"physicalLocation": {"region": {"charOffset": 17}}}]},
			{"locations": [{"physicalLocation": {"region": {"byteOffset": 0, "byteLength": 18}}}]},
			{"locations": [{"physicalLocation": {"contextRegion": {"startLine": 2}}}]}]`): "a.go:2-2 minor  ; :1-2 minor  ; :2-2 minor  ",
		`{"source": {"name": "lint"}}`: "", "0 issues.": "",
		`{"type": "result", "result": "Hm.\n` + "```json" +
			`\n[{\"path\": \"a.go\", \"line\": \"10-12\"}]\n` + "```" + `"}`: "a.go:10-12   ",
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
		`[{"file": "a.go", "line": 1, "message": "m", "importance": "critical"}]`: ErrNone,
		`[{"file": "a.go", "line": 1, "message": "m", "rule_id": "X1"}]`:          ErrNone,
		`[{"file": "a.go", "lineNumber": 1, "message": "m"}]`:                     ErrNone,
		`{"findings": [], "error": "quota"}`:                                      ErrFailedRun,
		`{"findings": [], "issues": [{"file": "a.go", "severity": "major"}]}`:     ErrNone,
		"[1/2] Processing file":                                                   ErrNone,
		`{"message": "Internal Server Error"}`:                                    ErrFailedRun,
		"::error title=Ruff (F401),file=a.py,line=1::a.py:1:8: F401 unused":       ErrNone,
		fence("[]") + `On second thought: [{"file": "a.go", "message": "m"}]`:     ErrNone,
		"a.go:3: see below\n```json\n[{":                                          ErrNone,
	} {
		if found, err := (Reader{}).Read(output); !errors.Is(err, want) {
			t.Errorf("%s gives %v, %v; want %v", output, found, err, want)
		}
	}
}

func TestTreeFindsAPathsOneReading(t *testing.T) {
	tree := NewTree([]string{"src/a.py", "src/b.py", "lib/b.py", "b/c.py", "c.py"})
	for written, want := range map[string]string{
		`src\a.py`: "src/a.py", "b/src/a.py": "src/a.py", "a.py": "src/a.py",
		"../src/a.py": "src/a.py", "/ci/build/src/b.py": "src/b.py",
		`C:\ci\c.py`: "c.py", "node_modules/x/c.py": "", "/ci/node_modules/x/c.py": "",
		"/usr/lib/python3/c.py": "", "build/c.py": "", "/repo/a.py": "",
		"b/c.py": "b/c.py", "b.py": "", "d.py": "", "": "",
	} {
		var f Finding
		f.File, f.path = Reader{}.relative(written)
		if got, found := tree.Find(f); found != (want != "") || found && got != want {
			t.Errorf("%q is read as %q, %t; want %q", written, got, found, want)
		}
	}
}

func FuzzSuggest(f *testing.F) {
	f.Add("ab\né\r\nc", 1, 2, 2, 1, "x")
	f.Fuzz(func(t *testing.T, content string, line, column, endLine, endColumn int, text string) {
		fix := Fix{Unit: UTF16, Edits: []Edit{{Position{line, column}, Position{endLine, endColumn}, text}}}
		suggesting, _ := fix.Suggest(record.Finding{Line: 1}, diff.NewFile(content))
		if first, last := suggesting.Span(); first != 1 || last < first {
			t.Errorf("the range is %d to %d", first, last)
		}
	})
}
