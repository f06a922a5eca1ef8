package prose

import (
	"slices"
	"strings"
	"testing"
)

func TestAJudgeSeesACommentAsItWasWritten(t *testing.T) {
	for _, comment := range []string{
		"DEAD CODE now; call `log.debug` and set `LINK_FLAGS`",
		"Pass *args and **kwargs to __init__, not a*b.",
		"A Vec<T> in C:\\_x\\\nis [documented](https://example.invalid/a).",
		"> It never fails.\nIt does:\n\n```go\nf(nil)\n```\n\nSo check.",
		"1. Use `` a`b ``.\n1. Close the <details> tag.",
		"````suggestion\n```\n<!-- toc -->\n~~x~~\n````",
	} {
		if got := Parse(comment).Markdown(); got != comment {
			t.Errorf("%q is shown as %q", comment, got)
		}
	}
}

func TestParse(t *testing.T) {
	for _, c := range []struct {
		comment, text string
		suggestions   []string
	}{
		{"```suggestion\n<!-- toc -->\n```", "", []string{"<!-- toc -->\n"}},
		{"- Try:\n  ```suggestion\n    x\n  ```", "- Try:", []string{"  x\n"}},
		{"- a\n\t1. b + c\n\t-", "- a 1. b + c -", nil},
		{"*\n\t*", "* *", nil},
		{"> ```suggestion\n> x\n> ```\nNo.", "No.", nil},
		{"Keep `<!--` and `-->`.", "Keep `<!--` and `-->`.", nil},
		{"Said.<!-- a -->\n<!-- b\n\n```suggestion\nx\n```\n--> More.", "Said. More.", nil},
		{"_⚠️ Issue_ | _🟠 Major_\n\nIt leaks. ![m](https://example.invalid/m.svg)\n\n<sub>Small</sub>\nIs this helpful? Vote", "It leaks.", nil},
		{"It leaks.\n<details><summary>Log</summary>\n\nx\n```\n</details>\n\nClose it.", "It leaks. Close it.", nil},
		{"It leaks.\n<details>\n<summary>Fix</summary>\n```suggestion\ny\n```\n</details>", "It leaks.", []string{
			"y\n",
		}},
		{"<details><summary>Why</summary>\n\nIt leaks.\n</details>", "It leaks.", nil},
		{`See https://example.invalid/x for \_\_a\_\_ &amp; ~~not~~ b`, "See for __a__ & b", nil},
	} {
		body := Parse(c.comment)
		text := strings.Join(strings.Fields(body.Text()), " ")
		if suggestions := body.Texts(Suggestion); text != c.text || !slices.Equal(suggestions, c.suggestions) {
			t.Errorf("%q says %q and suggests %q", c.comment, text, suggestions)
		}
	}
}

func TestNestingPastTheLimitIsText(t *testing.T) {
	for _, mark := range []string{"> ", "- ", "1. ", "- > "} {
		comment := strings.Repeat(mark, 100_000) + "deep"
		if got := Parse(comment).Markdown(); got != comment {
			t.Errorf("nested %q gives %.60q", mark, got)
		}
	}
}

// BenchmarkParseUnclosedMarks has comments of GitHub's largest size, full of marks that open and never close.
func BenchmarkParseUnclosedMarks(b *testing.B) {
	for _, mark := range []string{"[", "[a](", "a <!--", "<a b='", "~~a ", "![[", "`a``", "<?", "[a](<b"} {
		comment := strings.Repeat(mark, 65536/len(mark))
		b.Run(mark, func(b *testing.B) {
			for b.Loop() {
				Parse(comment)
			}
		})
	}
}
