package prose

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// This file says which parts of Markdown goldmark looks for. Emphasis, headings and
// links are not among them, so that *args, #include and a[i](x) stay as they are.

// codeGrammar finds code, in lists too, and takes all else for text.
var codeGrammar = parser.NewParser(codeParsers(parser.NewFencedCodeBlockParser())...)

// commentGrammar also finds what is quoted, hidden and struck out.
var commentGrammar = parser.NewParser(append(codeParsers(strayFences{parser.NewFencedCodeBlockParser()}),
	parser.WithBlockParsers(
		util.Prioritized(quotations{}, 800),
		util.Prioritized(longHTMLComments{parser.NewHTMLBlockParser()}, 900),
	),
	parser.WithInlineParsers(
		util.Prioritized(parser.NewRawHTMLParser(), 400),
		util.Prioritized(extension.NewStrikethroughParser(), 500),
	),
	parser.WithParagraphTransformers(util.Prioritized(withoutBoilerplate{}, 100)),
)...)

func codeParsers(fences parser.BlockParser) []parser.Option {
	return []parser.Option{
		parser.WithBlockParsers(
			util.Prioritized(shallowLists{parser.NewListParser()}, 300),
			util.Prioritized(markedItems{parser.NewListItemParser()}, 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(fences, 700),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 100)),
	}
}

// maxNesting is how deep lists nest. Each level costs time on every line, so a deeper one is text.
const maxNesting = 8

type shallowLists struct{ parser.BlockParser }

func (p shallowLists) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		if node.Kind() == ast.KindList {
			depth++
		}
	}
	if depth >= maxNesting {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, context)
}

// markedItems notes each list item's marker, such as "2." or "-". An item's own position is wrong after a tab.
type markedItems struct{ parser.BlockParser }

const markerAttribute = "marker"

func (p markedItems) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	item, state := p.BlockParser.Open(parent, reader, context)
	if item != nil {
		line = util.TrimLeftSpace(line)
		digits := len(line) - len(bytes.TrimLeft(line, "0123456789"))
		item.SetAttributeString(markerAttribute, string(line[:digits+1]))
	}
	return item, state
}

func markerOf(item *ast.ListItem) string {
	attribute, _ := item.AttributeString(markerAttribute)
	marker, _ := attribute.(string)
	return marker
}

// quotations takes the lines that start with ">" as they are, so quotations never
// nest. Markdown would take the next line too, which its writer most often meant as the answer.
type quotations struct{}

type quotation struct{ ast.Blockquote }

func (*quotation) IsRaw() bool { return true }

func (quotations) Trigger() []byte                             { return []byte{'>'} }
func (quotations) CanInterruptParagraph() bool                 { return true }
func (quotations) CanAcceptIndentedLine() bool                 { return false }
func (quotations) Close(ast.Node, text.Reader, parser.Context) {}

func (p quotations) Open(_ ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	node := &quotation{}
	p.Continue(node, reader, context)
	return node, parser.NoChildren
}

func (quotations) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, segment := reader.PeekLine()
	if !bytes.HasPrefix(util.TrimLeftSpace(line), []byte(">")) {
		return parser.Close
	}
	node.Lines().Append(segment)
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

// longHTMLComments finds the comments that go on past their line. Other HTML is
// read tag by tag, since an HTML block would swallow the code that follows a tag.
type longHTMLComments struct{ parser.BlockParser }

func (p longHTMLComments) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	if !bytes.HasPrefix(util.TrimLeftSpace(line), []byte("<!--")) || bytes.Contains(line, []byte("-->")) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, context)
}

// strayFences ends a block of no language at </details>, since the logs that bots fold away often leave one open.
type strayFences struct{ parser.BlockParser }

func (p strayFences) Continue(node ast.Node, reader text.Reader, context parser.Context) parser.State {
	line, _ := reader.PeekLine()
	block, _ := node.(*ast.FencedCodeBlock)
	if block.Info == nil && bytes.HasPrefix(line, []byte("</details>")) {
		return parser.Close
	}
	return p.BlockParser.Continue(node, reader, context)
}
