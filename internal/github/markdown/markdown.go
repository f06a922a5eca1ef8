// Package markdown makes other people's text safe in a comment on GitHub.
package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// codeParser finds code, and takes HTML for the text that Message makes of it.
var codeParser = parser.NewParser(
	parser.WithBlockParsers(
		util.Prioritized(parser.NewListParser(), 300), util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500), util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700), util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	),
	parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 100), util.Prioritized(parser.NewEmphasisParser(), 500)),
)

// Message returns Markdown that shows as it was written: it holds no HTML,
// mentions nobody and leaves no code block open. Its code stays as it is.
func Message(message string) string {
	message = closeFence(message)
	var out strings.Builder
	at := 0
	for _, code := range codeIn(message) {
		out.WriteString(escapeProse(message[at:code.Start]) + message[code.Start:code.Stop])
		at = code.Stop
	}
	return out.String() + escapeProse(message[at:])
}

// codeIn returns the stretches of a text that are code, in order.
func codeIn(source string) []text.Segment {
	if !strings.ContainsAny(source, "`~\n\t") && !strings.HasPrefix(source, "    ") {
		return nil
	}
	var code []text.Segment
	_ = ast.Walk(codeParser.Parse(text.NewReader([]byte(source))), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch span, isText := node.(*ast.Text); {
		case !entering:
		case isText && node.Parent().Kind() == ast.KindCodeSpan:
			code = append(code, span.Segment)
		case node.Kind() == ast.KindFencedCodeBlock, node.Kind() == ast.KindCodeBlock:
			code = append(code, node.Lines().Sliced(0, node.Lines().Len())...)
		}
		return ast.WalkContinue, nil // so the walk cannot fail
	})
	return code
}

var fences = regexp.MustCompile("(?m)^ {0,3}(`{3,}|~{3,})")

// closeFence ends a code block that would swallow whatever follows the message.
func closeFence(message string) string {
	isOpen := func(text string) bool {
		code := codeIn(text + "\n\nend")
		return len(code) > 0 && code[len(code)-1].Stop > len(text)+len("\n\n")
	}
	if !isOpen(message) {
		return message
	}
	longest := map[byte]string{}
	for _, found := range fences.FindAllStringSubmatch(message, -1) {
		longest[found[1][0]] = max(longest[found[1][0]], found[1])
	}
	if closed := message + "\n" + longest['`']; !isOpen(closed) {
		return closed
	}
	return message + "\n" + longest['~']
}

var special = regexp.MustCompile(`https?://[^\s<]+|\\[!-~]|<|&#?\w+;|\B@\w|\b__\w+__\b`)

func escapeProse(prose string) string {
	return special.ReplaceAllStringFunc(prose, func(found string) string {
		switch {
		case found == "<":
			return "&lt;"
		case found[0] == '&':
			return "&amp;" + found[1:]
		case found[0] == '@', found == `\@`:
			return strings.Replace(found, "@", "@\u200b", 1)
		case found[0] == '_':
			return strings.ReplaceAll(found, "_", `\_`)
		}
		return found // an address, or what its writer has escaped
	})
}

var plain = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "#", `\#`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "@\u200b", "://", `\://`,
)

// Plain returns one line of plain text as Markdown that shows it as it is.
func Plain(line string) string { return plain.Replace(line) }

var inAddress = strings.NewReplacer("(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "|", "%7C", `\`, "%5C", "`", "%60", `"`, "%22")

// Link returns plain text that leads to a web address. Any other address is left out.
func Link(label, address string) string {
	isWeb := strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
	if !isWeb || strings.ContainsFunc(address, func(r rune) bool { return r <= ' ' }) {
		return Plain(label)
	}
	return "[" + Plain(label) + "](" + inAddress.Replace(address) + ")"
}

// Block returns code as a fenced block of a language.
func Block(language, code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	if code != "" && !strings.HasSuffix(code, "\n") {
		code += "\n"
	}
	return fence + language + "\n" + code + fence
}

var toHTML = goldmark.New(goldmark.WithParser(codeParser), goldmark.WithRendererOptions(html.WithHardWraps()))

// HTML renders a comment for a page. Its tags, links and images stay text.
func HTML(comment string) string {
	var out strings.Builder
	_ = toHTML.Convert([]byte(comment), &out) // a Builder does not fail
	return out.String()
}
