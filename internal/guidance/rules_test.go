package guidance

import (
	"slices"
	"strings"
	"testing"
)

func TestRules(t *testing.T) {
	for content, want := range map[string][]string{
		"# Title\n\n- One,\n  wrapped.\n  - A part.\n- Two.\n":                        {"One, wrapped.", "Two."},
		"# Title\nIntro.\n## A\nText.\n```\n# no\n```\n## B\nSo:\n1. x\n2. y\n## C\n": {"A", "x", "y"},
		"---\nglobs: x\n---\nFirst.\n\n@AGENTS.md\n\nSecond.":                         {"First.", "Second."},
		"# Title\r\n\r\nOnly this.\r\n":                                               {"Only this."},
		"-\n":                                                                         nil,
	} {
		var names []string
		for _, rule := range Rules(content) {
			names = append(names, rule.Name)
		}
		if !slices.Equal(names, want) {
			t.Errorf("%q has the rules %q, want %q", content, names, want)
		}
	}
}

func TestRemovingARuleLeavesTheRest(t *testing.T) {
	const content = "# T\n\n## A\n\nText.\n\n## B\n\n- x\n  - part\n- y\n"
	for i, removed := range []string{"## A\n\nText.\n\n", "- x\n  - part\n", "- y\n"} {
		if got := Rules(content)[i].RemoveFrom(content); got != strings.Replace(content, removed, "", 1) {
			t.Errorf("without rule %d it is %q", i, got)
		}
	}
}

func FuzzRules(f *testing.F) {
	f.Add("# T\n- a\n\nb\n===\n[x]: y\n")
	f.Fuzz(func(t *testing.T, content string) {
		for _, rule := range Rules(content) {
			if len(rule.RemoveFrom(content)) > len(content) {
				t.Errorf("%+v adds text", rule)
			}
		}
	})
}
