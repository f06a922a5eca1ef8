package guidance

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	source "github.com/yuin/goldmark/text"

	"dokimi/internal/prose/text"
)

// Rule is a part of a guidance file that can be left out: an item of a list, or a
// section that has no list, or a paragraph that is in no section.
type Rule struct {
	// Name is its heading, or its first words.
	Name string
	// Under is the heading over an item of a list, if there is one.
	Under string
	// start and end are the bytes of its lines.
	start, end int
}

// RemoveFrom returns the file that the rule was found in, without it.
func (r Rule) RemoveFrom(content string) string { return content[:r.start] + content[r.end:] }

// block is a top-level block of a file, or an item of a top-level list.
type block struct {
	Rule
	kind ast.NodeKind
	// level is a heading's.
	level int
}

var frontMatter = regexp.MustCompile(`(?s)\A(?:\x{feff})?(?:---\r?\n.*?\n---\r?\n)?`)

// Rules finds those of a Markdown file.
func Rules(content string) []Rule {
	blocks := blocksOf(content)
	isItem := func(b block) bool { return b.kind == ast.KindListItem }
	isHeading := func(b block) bool { return b.kind == ast.KindHeading }
	var rules []Rule
	for first := true; len(blocks) > 0; first = false {
		length := 1 + slices.IndexFunc(blocks[1:], isHeading)
		if length == 0 {
			length = len(blocks)
		}
		section, rest := blocks[:length], blocks[length:]
		// What stands under a file's title only introduces its sections.
		isTitle := first && len(rest) > 0 && section[0].level < rest[0].level
		switch {
		case slices.ContainsFunc(section, isItem):
			rules = appendKind(rules, section, ast.KindListItem)
		case isTitle:
		case !isHeading(section[0]), first && len(rest) == 0:
			rules = appendKind(rules, section, ast.KindParagraph)
		case len(section) > 1:
			rules = append(rules, Rule{
				Name: section[0].Name, start: section[0].start, end: section[len(section)-1].end,
			})
		}
		blocks = rest
	}
	return rules
}

func appendKind(rules []Rule, blocks []block, kind ast.NodeKind) []Rule {
	for _, b := range blocks {
		if blocks[0].kind == ast.KindHeading {
			b.Under = blocks[0].Name
		}
		isImport := strings.HasPrefix(b.Name, "@")
		if b.kind == kind && b.Name != "" && !isImport {
			rules = append(rules, b.Rule)
		}
	}
	return rules
}

func blocksOf(content string) []block {
	skipped := len(frontMatter.FindString(content))
	markdown := []byte(content[skipped:])
	var blocks []block
	add := func(node ast.Node) {
		b := block{kind: node.Kind()}
		lineStart := bytes.LastIndexByte(markdown[:max(node.Pos(), 0)], '\n') + 1
		b.Name, b.start, b.end = firstWords(node, markdown), skipped+lineStart, len(content)
		if heading, ok := node.(*ast.Heading); ok {
			b.level = heading.Level
		}
		if last := len(blocks) - 1; last >= 0 {
			b.start = max(b.start, blocks[last].start)
			blocks[last].end = b.start
		}
		blocks = append(blocks, b)
	}
	document := goldmark.DefaultParser().Parse(source.NewReader(markdown))
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() != ast.KindList {
			add(node)
			continue
		}
		for item := node.FirstChild(); item != nil; item = item.NextSibling() {
			add(item)
		}
	}
	return blocks
}

func firstWords(node ast.Node, markdown []byte) string {
	for node != nil && node.Lines().Len() == 0 {
		node = node.FirstChild()
	}
	if node == nil {
		return ""
	}
	var lines []string
	for _, line := range node.Lines().Sliced(0, node.Lines().Len()) {
		lines = append(lines, string(line.Value(markdown)))
	}
	return text.OneLine(strings.Join(lines, " "), 300)
}
