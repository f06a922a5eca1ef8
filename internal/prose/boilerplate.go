package prose

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// This file knows what bots put around their words.

var (
	// badges is a line of short labels in italics, such as "_⚠️ Issue_ | _Major_".
	badges = regexp.MustCompile(`^(?:_[^\w\s][^_]{1,30}_[ |]*)+$`)
	// footer is a line with which a bot signs, asks for feedback or lists more lines.
	footer = regexp.MustCompile(`(?i)^\W*(?:spotted by \[|(?:is this|was this \w+) helpful\?|useful\? react|` +
		`also applies to: \d|copilot uses ai|copilot is powered by ai|copilot generated this|prompt for ai agents|` +
		`addressed in commits? [0-9a-f]{7})`)
)

// withoutBoilerplate takes badges and footers out of a paragraph.
type withoutBoilerplate struct{}

func (withoutBoilerplate) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	lines := paragraph.Lines()
	kept := slices.DeleteFunc(lines.Sliced(0, lines.Len()), func(line text.Segment) bool {
		return isBoilerplate(bytes.TrimSpace(line.Value(reader.Source())))
	})
	lines.SetSliced(0, len(kept))
	if len(kept) == 0 {
		paragraph.Parent().ReplaceChild(paragraph.Parent(), paragraph, ast.NewTextBlock())
	}
}

func isBoilerplate(line []byte) bool {
	const longestOpening = 60
	if bytes.HasPrefix(line, []byte("_")) && badges.Match(line) {
		return true
	}
	return footer.Match(line[:min(len(line), longestOpening)])
}

// layoutTags only arrange text. Any other tag, as in Vec<T>, is text itself.
var layoutTags = wordSet("a b br div em h1 h2 h3 h4 h5 h6 i img p picture source span strong sup")

// folding counts the open tags whose content is not the comment's point.
type folding struct {
	// details fold text away. The label of a fold and small print say nothing at all.
	details, silent int
	// closes has the folding tags that the comment closes. One that it never closes is only spoken of.
	closes map[string]bool
}

func newFolding(markdown string) folding {
	if !strings.Contains(markdown, "</") {
		return folding{}
	}
	closes := map[string]bool{}
	for _, name := range []string{"details", "summary", "sub"} {
		closes[name] = strings.Contains(markdown, "</"+name+">")
	}
	return folding{closes: closes}
}

// read follows a piece of HTML, and reports whether it is markup rather than text.
func (f *folding) read(tag string) bool {
	if strings.HasPrefix(tag, "<!--") {
		return true
	}
	name, closing := strings.CutPrefix(tag[len("<"):], "/")
	name = name[:strings.IndexAny(name, " \t\n/>")]
	if !f.closes[name] {
		return layoutTags[name]
	}
	depth := &f.silent
	if name == "details" {
		depth, f.silent = &f.details, 0
	}
	if closing {
		*depth = max(*depth-1, 0)
	} else {
		*depth++
	}
	return true
}
