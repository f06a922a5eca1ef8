package guidance

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestRules(t *testing.T) {
	for content, want := range map[string][]string{
		"# Title\n\n- One,\n  wrapped.\n  - A part.\n- Two.\n":       {"3 Title: One, wrapped. A part.", "6 Title: Two."},
		"## A\nText.\n```\n# no\n```\n## B\nSo:\n1. x\n2. y\n## C\n": {"2 A: Text.", "8 B: x", "9 B: y"},
		"---\nglobs: x\n---\nFirst.\n\n@AGENTS.md\n\nSecond.":        {"4 : First.", "8 : Second."},
		"\ufeff# Title\r\n\r\nOnly this.\r\n":                        {"3 Title: Only this."},
		"-\n":                                                        nil,
	} {
		var got []string
		for _, rule := range Rules(content) {
			got = append(got, fmt.Sprintf("%d %s: %s", rule.Line, rule.Under, rule.Text))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q has the rules %q, want %q", content, got, want)
		}
	}
}

func FuzzRules(f *testing.F) {
	f.Add("# T\n- a\n\n  c\n\nb\n===\n[x]: y\n")
	f.Fuzz(func(t *testing.T, content string) {
		for _, rule := range Rules(content) {
			if rule.Line < 1 || rule.Line > 1+strings.Count(content, "\n") {
				t.Errorf("%+v is on no line", rule)
			}
		}
	})
}
