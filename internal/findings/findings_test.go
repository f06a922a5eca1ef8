package findings

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func fence(json string) string { return "Prose.\n```json\n" + json + "\n```\n" }

const sarif = `{"runs": [{"tool": {"driver": {"rules": [{"id": "E1", "defaultConfiguration": {"level": "error"}}]}},
	"artifacts": [{"location": {"uri": "b.go"}}], "results": [
	{"ruleIndex": 0, "message": {"text": "m"}, "locations": [{"physicalLocation":
		{"artifactLocation": {"uri": "file:///work%20space/a%20b.go"}, "region": {"startLine": 3, "endLine": 5}}}]},
	{"ruleId": "N2", "level": "note", "locations": [{"physicalLocation": {"artifactLocation": {"index": 0}}}]},
	{"ruleId": "E1", "suppressions": [{"kind": "inSource"}]}, {"ruleId": "E1", "kind": "pass"}]}]}`

func TestRead(t *testing.T) {
	const none = "none"
	for output, want := range map[string]string{
		fence(`[{"file": "./a.go", "line": "7", "severity": "major", "rule": "r"}]`): "a.go:7-7 major r;",
		fence(`[{"file": "/eval/run/workspace/a.go"}]`):                              "a.go:0-0  ;",
		fence(`[{"file": "/work space/a.go", "line": 1}]`) + fence(`[broken`):        none,
		fence(`[broken`) + fence(`[{"file": "/work space/a.go", "line": 1}]`):        "a.go:1-1  ;",
		fence(`[]`) + "```json\n[{\"file\": \"a":                                     none,
		fence(`[]`) + "```js":                                                        none,
		fence(`[]`) + "```\n[{\"file\": \"a.go\"}]\n```":                             "a.go:0-0  ;",
		fence(`[]`) + fence(`[{"file": "a.go"},]`):                                   none,
		fence(`[]`) + fence(`["a.go:3 leaks"]`):                                      none,
		fence(`["abs", "min"]`):                                                      none,
		fence(`[{"file": "a.go"}, "b.go leaks"]`):                                    none,
		fence(`[{"file": "a.go", "line": 1}]`) + fence(`["abs", "min"]`):             "a.go:1-1  ;",
		fence(`[{"file": "a.go", "severity": "🔴 critical"}, {"file": "b", "severity": "P0"}, {"file": "c", "severity": "odd"}]`): "a.go:0-0 blocker ;b:0-0 blocker ;c:0-0 odd ;",
		fence(`[{"file": "a.go", "line": 1}]`) + fence(`[]`):                                                                     "",
		fence(`[{"file": "a.go", "line": 1}]`) + fence(`{"not": "an array"}`):                                                    "a.go:1-1  ;",
		fence("[{\"file\": \"a.go\", \"line\": 2, \"message\": \"```json [] ```\"}]"):                                            "a.go:2-2  ;",
		sarif: "a b.go:3-5 major E1;b.go:0-0 nit N2;",
		`{"message": "m", "location": {"path": "a.go", "range": {"start": {"line": 4}}}, "severity": "ERROR", "code": {"value": "X"}}`: "a.go:4-4 major X;",
		`{"diagnostics": [{"location": {"path": "a.go"}}]}`:                                                                            "a.go:0-0  ;",
		"\ufeff" + `[{"file": "a.go", "start_line": 1, "line": 2}]`:                                                                    "a.go:1-2  ;",
		`{"file": "a.go", "line": 1}` + "\r\n" + `{"file": "b.go", "line": 2}`:                                                         "a.go:1-1  ;b.go:2-2  ;",

		"[1/2] checking\ra.go:1: error: leak\r[2/2] checking\rb.go:2: warning: slow\r": "a.go:1-1 major ;b.go:2-2 minor ;",
		"50% done\r" + `[{"file": "a.go", "line": 1}]`:                                 "a.go:1-1  ;",
		"a.py:1:0: E0602: Undefined variable 'x' (undefined-variable)  \n":             "a.py:1-1 major E0602;",

		`[]`: "", ``: none, `Looks good.`: none, `{"error": "quota"}`: none, `[{"file": "a.go"`: none,
	} {
		report, err := Reader{Roots: []string{"/work space"}}.Read(output)
		var got strings.Builder
		for _, finding := range report.Findings {
			first, last := finding.Span()
			fmt.Fprintf(&got, "%s:%d-%d %s %s;", finding.File, first, last, finding.Severity, finding.Rule)
		}
		if errors.Is(err, ErrNone) {
			got.WriteString(none)
		}
		if got.String() != want {
			t.Errorf("%s\ngives %q, want %q", output, &got, want)
		}
	}
	if _, err := (Reader{Strict: true}).Read(sarif); !errors.Is(err, ErrNone) {
		t.Errorf("SARIF as a fence: %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sarif)
	f.Add("a.go:1:2: error: m [R]")
	f.Add(`<checkstyle><file name="a"><error line="1"/></file></checkstyle>`)
	f.Add(fence(`[{"file": "a", "line": 1e99, "end_line": -1}]`))
	samples, _ := filepath.Glob("formats/*.txtar")
	for _, path := range samples {
		archive, _ := txtar.ParseFile(path)
		for _, file := range archive.Files {
			if strings.Contains(file.Name, "/std") {
				f.Add(string(file.Data))
			}
		}
	}
	f.Fuzz(func(t *testing.T, output string) {
		report, _ := Reader{}.ReadRun(Exit{Stdout: output})
		byUser, _ := Reader{ErrorFormats: []string{"%E%f:%l: %t%n %m", "%C %m", "%Z", "%-P%f"}}.Read(output)
		report.Add(byUser)
		for _, finding := range report.Findings {
			if first, last := finding.Span(); first < 0 || first > last || strings.HasPrefix(finding.File, "/") {
				t.Fatalf("read %+v", finding)
			}
		}
	})
}
