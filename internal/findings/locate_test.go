package findings

import (
	"testing"

	"dokimi/internal/diff"
	"dokimi/internal/record"
)

func TestLinesAreCountedAsGitDoes(t *testing.T) {
	for _, c := range []struct {
		tool, content string
		line, want    record.Line
		keepsFix      bool
	}{
		{"ruff", "a\rb\nc\n", 3, 2, false},
		{"ruff", "a\rb\nc\n", 2, 1, false},
		{"ruff", "a\rb\nc\n", 0, 0, false},
		{"ruff", "a\rb\nc", 9, 2, false},
		{"ruff", "a\r\nb\r\nc\r\n", 3, 3, true},
		{"ruff", "a\u2028b\nc\n", 2, 2, true},
		{"eslint", "a\u2028b\r\nc\r\n", 3, 2, false},
		{"golangci-lint", "a\rb\nc\n", 2, 2, true},
	} {
		f := Finding{Tool: c.tool, Fix: Fix{Edits: []Edit{{}}}}
		f.File, f.Line = "a", c.line
		report := Report{Findings: []Finding{f}}
		NewTree([]string{"a"}).Locate(report, func(string) *diff.File { return diff.NewFile(c.content) })
		if f = report.Findings[0]; f.Line != c.want || (len(f.Fix.Edits) > 0) != c.keepsFix {
			t.Errorf("line %d of %q for %s gives %+v", c.line, c.content, c.tool, f)
		}
	}
}
