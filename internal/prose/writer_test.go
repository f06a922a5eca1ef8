package prose

import (
	"flag"
	"html"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	renderer "github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"dokimi/internal/diff"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestMessage(t *testing.T) {
	for message, want := range map[string]string{
		"Ask @org/team about @typescript-eslint/no-shadow.": "Ask `@org/team` about `@typescript-eslint/no-shadow`.",
		"Argument #2 of max_len":                            "Argument `#2` of max_len",
		"![x](https://example.invalid/a)":                   "!\\[x\\](`https://example.invalid/a`)",
		`C:\_x\*.py`:                                        `C:\\\_x\\\*.py`,
		"*args and **kwargs, not a*b":                       `\*args and \*\*kwargs, not a\*b`,
		"`<img>\n---\n@name` and ``x ` <y>`` <z>":           "`<img> --- @name` and `` x ` <y> `` &lt;z\\>",
		"See:\n````go\n@x <y>":                              "See:\n```go\n@x <y>\n```",
		"- a\n  ```\n  <b>\n  ```\n@c":                      "\\- a\n```\n<b>\n```\n`@c`",
	} {
		if got := (Writer{}).Write(Split(message)); got != want {
			t.Errorf("%q gives %q, want %q", message, got, want)
		}
	}
}

var (
	// gfmMail is a mail address as GFM defines it. By itself, goldmark also takes backticks for part of one.
	gfmMail = regexp.MustCompile(`^[\w.+-]+@[\w-]+(?:\.[\w-]+)+`)
	gfm     = goldmark.New(
		goldmark.WithExtensions(extension.GFM, extension.Footnote),
		goldmark.WithParserOptions(extension.WithLinkifyEmailRegexp(gfmMail)),
		goldmark.WithRendererOptions(renderer.WithUnsafe()),
	)

	harmlessTags = regexp.MustCompile(`</?(?:p|pre|code)(?: class="[^"]*")?>|<br>`)
	renderedCode = regexp.MustCompile(`(?s)<code.*?</code>`)
	notifies     = regexp.MustCompile(`@\w|#\d`)
)

// checkStaysText renders a message as GitHub would, with a line after it that it must not swallow.
func checkStaysText(t interface{ Fatalf(string, ...any) }, message string) {
	var page strings.Builder
	written := (Writer{}).Write(Split(message))
	if err := gfm.Convert([]byte(written+"\n\nafter"), &page); err != nil {
		t.Fatalf("%v", err)
	}
	rendered, hasEnd := strings.CutSuffix(page.String(), "<p>after</p>\n")
	shown := harmlessTags.ReplaceAllString(rendered, "")
	var said strings.Builder
	for _, segment := range Split(message) {
		said.WriteString(strings.ReplaceAll(segment.Text, "\x00", "\ufffd")) // as CommonMark shows it
	}
	switch {
	case !hasEnd, strings.Contains(shown, "<"):
		t.Fatalf("%q has markup: %s", written, &page)
	case notifies.MatchString(html.UnescapeString(renderedCode.ReplaceAllString(rendered, " "))):
		t.Fatalf("%q notifies: %s", written, &page)
	case diff.Squeeze(html.UnescapeString(shown)) != diff.Squeeze(said.String()):
		t.Fatalf("%q shows as %q, want %q", written, shown, &said)
	}
}

func TestAnyMessageStaysText(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"`", "``", "```", "~~~", "\n", "\n\n", "\r", " ", "    ", "\t", "\f", "\u00a0",
		"|", "---", "===", "-", "1.", "> ", "#", "2", "*", "_", "~", "\\",
		"<img src=x>", "<!--", "&amp;", "![", "[^1]", "](", ")",
		":", "@", "name", "a.b", "https://x.y/", "www.x.y", "é", "$",
	})
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			checkStaysText(t, strings.Join(rapid.SliceOfN(piece, 1, 20).Draw(t, "pieces"), ""))
		}
	})
}

func FuzzMessage(f *testing.F) {
	f.Add("a `b` <c>\n```\nd")
	f.Fuzz(func(t *testing.T, message string) { checkStaysText(t, strings.ToValidUTF8(message, "")) })
}

func TestLinkLeadsOnlyToTheWeb(t *testing.T) {
	if got := (Writer{}).Link("a]", "https://x/(y)") + (Writer{}).Link("b", "javascript:alert(1)"); got != `[a\]](https://x/%28y%29)b` {
		t.Errorf("got %s", got)
	}
}
