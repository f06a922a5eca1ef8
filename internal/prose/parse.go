package prose

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Parse takes a comment apart, and leaves out what is hidden, struck out, or a bot's boilerplate.
func Parse(markdown string) Body {
	r := reader{folding: newFolding(markdown)}
	r.read(commentGrammar, markdown)
	if strings.TrimSpace(r.open.Text()) == "" { // all that it says may be folded away
		return withAddresses(r.all)
	}
	return withAddresses(r.open)
}

// Split takes a text apart into prose and code, and leaves nothing out.
func Split(markdown string) Body {
	var r reader
	r.read(codeGrammar, markdown)
	return r.all
}

// reader turns goldmark's tree into segments.
type reader struct {
	source []byte
	folding
	// all has each segment, and open those that are not folded away.
	all, open Body
	prose     strings.Builder
}

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (r *reader) read(grammar parser.Parser, markdown string) {
	r.source = []byte(lineEndings.Replace(strings.ToValidUTF8(markdown, "")))
	r.children(grammar.Parse(text.NewReader(r.source)))
	r.endProse()
}

func (r *reader) children(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Type() == ast.TypeBlock {
			r.block(node)
		} else {
			r.inline(node)
		}
	}
}

func (r *reader) block(node ast.Node) {
	if node.HasBlankPreviousLines() && node.PreviousSibling() != nil {
		r.prose.WriteString("\n")
	}
	switch node := node.(type) {
	case *ast.FencedCodeBlock:
		r.add(codeBlock(string(node.Language(r.source)), r.lines(node)))
	case *ast.CodeBlock:
		r.add(codeBlock("", r.lines(node)))
	case *quotation:
		r.add(Segment{Kind: Quotation, Text: r.lines(node)})
	case *ast.HTMLBlock:
		if node.HasClosure() {
			_, after, _ := bytes.Cut(node.ClosureLine.Value(r.source), []byte("-->"))
			r.prose.Write(after)
		}
	case *ast.ListItem:
		r.listItem(node)
	case *ast.List:
		r.children(node)
	default:
		r.children(node)
		r.prose.WriteString("\n")
	}
}

func (r *reader) lines(node ast.Node) string { return string(node.Lines().Value(r.source)) }

func codeBlock(language, code string) Segment {
	block := Segment{Kind: CodeBlock, Text: code, Language: language}
	switch language {
	case "suggestion":
		block.Kind = Suggestion
	case "diff":
		block.Kind = Diff
	}
	return block
}

func (r *reader) listItem(item *ast.ListItem) {
	r.prose.WriteString(markerOf(item) + " ")
	r.children(item)
	if !item.HasChildren() {
		r.prose.WriteString("\n")
	}
}

func (r *reader) inline(node ast.Node) {
	switch node := node.(type) {
	case *ast.Text:
		r.prose.Write(node.Value(r.source))
		r.endLine(node)
	case *ast.CodeSpan:
		r.add(Segment{Kind: InlineCode, Text: r.codeOf(node)})
	case *ast.RawHTML:
		r.html(string(node.Segments.Value(r.source)))
	case *extast.Strikethrough:
	}
}

func (r *reader) endLine(node *ast.Text) {
	// Markdown takes a backslash at the end of a line for a break, but a path may end in one.
	if node.HardLineBreak() && r.source[node.Segment.Stop] == '\\' {
		r.prose.WriteString(`\`)
	}
	if node.SoftLineBreak() || node.HardLineBreak() {
		r.prose.WriteString("\n")
	}
}

func (r *reader) codeOf(span *ast.CodeSpan) string {
	var code []byte
	for node := span.FirstChild(); node != nil; node = node.NextSibling() {
		if part, ok := node.(*ast.Text); ok {
			code = append(code, part.Value(r.source)...)
		}
	}
	return strings.ReplaceAll(string(code), "\n", " ")
}

func (r *reader) html(tag string) {
	r.endProse()
	if !r.folding.read(tag) {
		r.prose.WriteString(tag)
	}
}

func (r *reader) add(segment Segment) {
	r.endProse()
	r.keep(segment)
}

func (r *reader) endProse() {
	if r.prose.Len() > 0 {
		r.keep(Segment{Kind: Prose, Text: r.prose.String()})
		r.prose.Reset()
	}
}

func (r *reader) keep(segment Segment) {
	if r.silent > 0 && !segment.IsBlock() {
		return
	}
	r.all = append(r.all, segment)
	if r.details == 0 || segment.Kind == Suggestion || segment.Kind == Diff {
		r.open = append(r.open, segment)
	}
}

var imageOrAddress = regexp.MustCompile(`!\[[^\]]*\]\(https?://[^)]*\)|https?://[^\s)>]+`)

// withAddresses gives each web address a segment of its own, and leaves out images, which are mostly badges.
func withAddresses(body Body) Body {
	hasAddress := func(s Segment) bool { return s.Kind == Prose && strings.Contains(s.Text, "://") }
	if !slices.ContainsFunc(body, hasAddress) {
		return body
	}
	var cut Body
	for _, segment := range body {
		if !hasAddress(segment) {
			cut = append(cut, segment)
			continue
		}
		from := 0
		for _, found := range imageOrAddress.FindAllStringIndex(segment.Text, -1) {
			cut = append(cut, Segment{Kind: Prose, Text: segment.Text[from:found[0]]})
			if segment.Text[found[0]] != '!' {
				cut = append(cut, Segment{Kind: Address, Text: segment.Text[found[0]:found[1]]})
			}
			from = found[1]
		}
		cut = append(cut, Segment{Kind: Prose, Text: segment.Text[from:]})
	}
	return cut
}
