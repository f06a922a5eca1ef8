package test

import (
	"html"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	renderer "github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"dokimi/internal/gittest"
)

var (
	labMarkdown = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough), goldmark.WithRendererOptions(renderer.WithUnsafe()))
	// GitLab looks for references in each text of the rendered page, but not in code or a link.
	labNoProse   = regexp.MustCompile(`(?s)<code.*?</code>|<a .*?</a>|<!--.*?-->|<[^>]*>`)
	labReference = regexp.MustCompile(`[!#&$]\d|[~%][\w"]|@\w|\[\w+:\w|\*iteration:|\[\[| 9ba12248 | PROJ-12|\w/\w+>|\{\+`)
)

func labRender(t *testing.T, body string) string {
	t.Helper()
	var page strings.Builder
	if err := labMarkdown.Convert([]byte(body), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// Each part of a finding is made of these, and goes through the whole bot: into a comment, a re-pinned one, or the summary.
func TestNoFindingRunsAQuickActionOrLinksOnGitLab(t *testing.T) {
	words := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
		"/close", "\n/merge\n", "\r/approve", "\n/label ~bug\n", "/", "\n", "\n\n", "\r", "\r\n", " ", "    ", "\t",
		"`", "``", "```", "\n```\n", "\n````\n", "~~~", "\n>>>\n", "<p>\n", "\n</p>\n", "<!--", "-->", `\`, "*", "_", "|", "](", "- ",
		"!12", "~label", `~"two words"`, "%milestone", `%"v 1"`, "&5", "$7", "#3", "@all", "^alert#1", "a/b!2", "a/b>", " 9ba12248 ", " PROJ-12",
		"[vulnerability:4]", `*iteration:"x"`, "[[page]]", "{+ x +}", "&excl;", "&#33;", "!", "~", "%", "&", "$", "12", "word",
	}), 1, 12), func(pieces []string) string { return strings.Join(pieces, "") })
	unchanged := []string{"~label/!12.txt", "%milestone &5 $7.txt", "x &excl;12 PROJ-12.txt", "[issue:4] 9ba12248 .txt"}
	files := gittest.Files{}
	for _, name := range unchanged {
		files[name] = gittest.Numbered(1, 200)
	}
	l := newLab(t, files)
	head := l.Commit(gittest.Files{"a.txt": gittest.Numbered(1, 600)})
	l.open(head)
	var findings []object
	for i := range 400 {
		text := func(part int) string { return words.Example(10*i + part) }
		finding := object{"file": "a.txt", "line": i + 1, "message": text(0), "rule": text(1), "suggestion": text(2)}
		if i%10 == 0 {
			finding["file"], finding["line"] = unchanged[i/10%len(unchanged)], i/2+1
			finding["severity"] = "major"
		}
		findings = append(findings, finding)
	}
	s := l.pipeline(labBot, head)
	gittest.Write(t, filepath.Join(s.dir, ".git", "findings"), toJSON(t, findings))
	const bot = "dokimi-bot --name '/close !1' --findings .git/findings --max-comments 300 --max-repinned 20 --pace 1ns"
	s.run(bot)
	posted := len(l.mrs[0].discussions)
	s.run(bot)

	if len(l.actions) > 0 || posted < 250 || len(l.mrs[0].discussions) != posted {
		t.Errorf("got %d and then %d discussions, and the quick actions %q", posted, len(l.mrs[0].discussions), l.actions)
	}
	const repinned = ` --pr 1 | dokimi-mine --from @me | dokimi-anchor --jq 'select(.comment // "" | startswith("(About")) | .anchor.file'`
	readBack := l.terminal(labBot).run(l.recordCommand() + repinned)
	for _, name := range unchanged {
		if !strings.Contains(readBack, name) {
			t.Errorf("no re-pinned comment reads back as on %s: %s", name, readBack)
		}
	}
	for _, d := range l.mrs[0].discussions {
		shown := html.UnescapeString(labNoProse.ReplaceAllString(labRender(t, d.notes[0].body), "\x00"))
		if found := labReference.FindString(shown); found != "" {
			t.Errorf("%q is a reference in %.1000q", found, d.notes[0].body)
		}
	}
}

func TestAScriptsPlanRunsNoQuickActionOnGitLabAndKeepsItsCode(t *testing.T) {
	l := newLab(t, gittest.Files{"a.txt": "start\n"})
	head := l.Commit(gittest.Files{"a.txt": "end\n"})
	l.open(head)
	thread := l.review(1, "Hello.")
	const body = "/merge\n\n````suggestion\n/close\n  ```\n\n    x\n````"
	var plan []string
	for _, kind := range []string{"comment", "reply", "summary"} {
		action := object{"type": "action", "action": kind, "body": body, "path": "a.txt", "line": 1}
		action["pr"] = object{"forge": "gitlab", "repo": labProject, "number": 1, "head": head}
		if kind == "reply" {
			action["thread"] = thread.id
		}
		plan = append(plan, toJSON(t, action))
	}
	file := filepath.Join(t.TempDir(), "plan")
	gittest.Write(t, file, strings.Join(plan, "\n"))
	for range 2 {
		l.terminal(labBot).run("dokimi-post --pace 1ms --forge gitlab --forge-url " + l.url + " " + file)
	}
	all := l.mrs[0].discussions
	if len(l.actions) > 0 || len(all) != 3 || len(thread.notes) != 2 {
		t.Fatalf("got %d discussions, %d notes in the first, and the quick actions %q", len(all), len(thread.notes), l.actions)
	}
	for _, n := range []*labNote{thread.notes[1], all[1].notes[0], all[2].notes[0]} {
		if got := labRender(t, n.body); !strings.Contains(got, labRender(t, body)) {
			t.Errorf("it shows as %s", got)
		}
	}
}
