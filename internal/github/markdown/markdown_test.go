package markdown

import (
	"strings"
	"testing"
)

func TestMessage(t *testing.T) {
	for message, want := range map[string]string{
		"Use @property, ask @org/team, mail a@b.c": "Use @\u200bproperty, ask @\u200borg/team, mail a@b.c",
		"List<String> in <details>":                "List&lt;String> in &lt;details>",
		"`@a <b>` and ``x ` <y>`` <z>":             "`@a <b>` and ``x ` <y>`` &lt;z>",
		"<details>\n`<kept>`":                      "&lt;details>\n`<kept>`",
		"a ` <b>":                                  "a ` &lt;b>",
		"&lt; in __init__, **bold**":               `&amp;lt; in \_\_init\_\_, **bold**`,
		"https://example.invalid/@a?b&c;":          "https://example.invalid/@a?b&c;",
		"See:\n````go\n@x <y>":                     "See:\n````go\n@x <y>\n````",
		"~~~\n```":                                 "~~~\n```\n~~~",
		"- a\n  ```\n  <b>\n  ```\n@c":             "- a\n  ```\n  <b>\n  ```\n@\u200bc",
	} {
		if got := Message(message); got != want {
			t.Errorf("%q gives %q, want %q", message, got, want)
		}
	}
}

func FuzzMessage(f *testing.F) {
	f.Add("a `b` <c>\n```\nd")
	f.Fuzz(func(t *testing.T, message string) {
		const after = "\n\nafter"
		whole := Message(message) + after
		for _, code := range codeIn(whole) {
			if code.Stop > len(whole)-len("after") && !strings.Contains(message, "\r") {
				t.Errorf("%q swallows what follows", whole)
			}
		}
	})
}

func TestLinkLeadsOnlyToTheWeb(t *testing.T) {
	if got := Link("a]", "https://x/(y)") + Link("b", "javascript:alert(1)"); got != `[a\]](https://x/%28y%29)b` {
		t.Errorf("got %s", got)
	}
}
