package guidance

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	source "github.com/yuin/goldmark/text"

	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
)

// Rule is an item of a list, or a paragraph.
type Rule struct {
	// Name is its first words, and Text all of it, with the code and the lists inside it.
	Name, Text string
	// Under is the heading over it, if there is one.
	Under string
	Line  int
}

// IsProse tells guidance for a model from a linter's settings.
func IsProse(file string) bool {
	return slices.Contains([]string{".md", ".mdc", ".txt"}, path.Ext(file)) || strings.HasSuffix(file, "rules")
}

var frontMatter = regexp.MustCompile(`(?s)\A(?:\x{feff})?(?:---\r?\n.*?\n---\r?\n)?`)

// Rules finds those of a Markdown file.
func Rules(content string) []Rule {
	skipped := frontMatter.FindString(content)
	markdown := []byte(strings.Repeat("\n", strings.Count(skipped, "\n")) + content[len(skipped):])
	var rules []Rule
	heading := ""
	for _, block := range blocksOf(markdown) {
		parts := textsOf(block, markdown)
		switch {
		case len(parts) == 0:
		case block.Kind() == ast.KindHeading:
			heading = parts[0]
		case isRule(block, parts[0]):
			rules = append(rules, Rule{
				Name: text.OneLine(parts[0], 300), Text: strings.Join(parts, " "), Under: heading,
				Line: 1 + strings.Count(string(markdown[:max(block.Pos(), 0)]), "\n"),
			})
		}
	}
	return rules
}

// isRule leaves out code, imports, and the words that only open a list.
func isRule(block ast.Node, words string) bool {
	if block.Kind() != ast.KindParagraph {
		return block.Kind() == ast.KindListItem
	}
	next := block.NextSibling()
	opensList := next != nil && next.Kind() == ast.KindList && strings.HasSuffix(words, ":")
	return !opensList && !strings.HasPrefix(words, "@")
}

// blocksOf returns the top-level blocks, with its items in place of each list.
func blocksOf(markdown []byte) []ast.Node {
	var blocks []ast.Node
	for _, block := range childrenOf(goldmark.DefaultParser().Parse(source.NewReader(markdown))) {
		if block.Kind() == ast.KindList {
			blocks = append(blocks, childrenOf(block)...)
		} else {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

func childrenOf(node ast.Node) []ast.Node {
	var children []ast.Node
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		children = append(children, child)
	}
	return children
}

// textsOf returns a line for a block that holds text, or for each such block inside it.
func textsOf(block ast.Node, markdown []byte) []string {
	var texts []string
	if block.Lines().Len() == 0 {
		for _, child := range childrenOf(block) {
			texts = append(texts, textsOf(child, markdown)...)
		}
		return texts
	}
	var words []string
	for _, line := range block.Lines().Sliced(0, block.Lines().Len()) {
		words = slices.AppendSeq(words, strings.FieldsSeq(string(line.Value(markdown))))
	}
	return []string{strings.Join(words, " ")}
}

var importLine = regexp.MustCompile(`(?:^|\s)@([\w.~/-]*[\w/])`)

// Imports lists what a text names after an @, as it is written.
func Imports(content string) []string {
	var names []string
	for _, found := range importLine.FindAllStringSubmatch(prose.Parse(content).Prose(), -1) {
		names = append(names, found[1])
	}
	return names
}
