// Package markdown makes other people's text safe in a comment on a forge.
package markdown

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"dokimi/internal/forge"
	"dokimi/internal/prose"
)

// Writer writes Markdown that shows a text as it was written, and loads, links and
// notifies nothing. Its code stays code. The zero value knows only what all forges act on.
type Writer struct{ live *regexp.Regexp }

// For returns the writer for one forge.
func For(dialect forge.Dialect) Writer {
	if dialect.Live == "" {
		return Writer{}
	}
	return Writer{regexp.MustCompile("(?:" + dialect.Live + ")|" + live.String())}
}

// IsLive reports whether a forge with habits of its own would act on a text that is written as it is.
func (w Writer) IsLive(text string) bool { return w.live != nil && w.live.MatchString(text) }

// Shorthands for a text that goes to no forge in particular.
var (
	Line  = Writer{}.Line
	Plain = Writer{}.Plain
	Write = Writer{}.Write
	Link  = Writer{}.Link
)

// Line writes one line that goes into another, and so can hold no block.
func (w Writer) Line(line string) string {
	if !strings.Contains(line, "`") {
		return w.Plain(line)
	}
	body := prose.Split(line)
	if slices.ContainsFunc(body, prose.Segment.IsBlock) {
		return w.Plain(line)
	}
	return w.Write(body)
}

// Plain writes one line in which not even backticks mean anything.
func (w Writer) Plain(line string) string { return w.Write(prose.Body{{Text: line}}) }

// Write writes a text that is taken apart. Each part is written anew, so
// that it does not matter whether the forge would have read the original as we do.
func (w Writer) Write(body prose.Body) string {
	var written prose.Body
	for _, segment := range body {
		switch {
		case segment.IsBlock():
			segment.Language = language.FindString(segment.Language)
			written = append(written, segment)
		case segment.Kind == prose.InlineCode:
			written = appendCode(written, segment.Text)
		default:
			written = w.appendProse(written, segment.Text)
		}
	}
	return written.Markdown()
}

// language also admits the lines that a suggestion replaces.
var language = regexp.MustCompile(`^(?:suggestion:-\d+\+\d+|[\w+#.-]{0,30})`)

// appendCode joins two stretches of code that touch, whose backticks would run together.
func appendCode(body prose.Body, code string) prose.Body {
	if last := len(body) - 1; last >= 0 && body[last].Kind == prose.InlineCode {
		body[last].Text += code
		return body
	}
	return append(body, prose.Segment{Kind: prose.InlineCode, Text: code})
}

// live matches what a forge acts on whatever is escaped: addresses, mentions, references
// and emoji. Only in code does it leave them alone, and there they can be copied.
var live = regexp.MustCompile(`(?i)(?:[a-z][a-z+.-]*://|www\.|mailto:|xmpp:)[^\s<>]*[^\s<>.,;:!?)\]'"]|` +
	`[\w.+-]*@[\w][\w./-]*\w|[\w.+-]*@\w|[\w./-]*#\d+|\bGH-\d+|\B:[a-z0-9_+-]+:\B`)

func (w Writer) appendProse(body prose.Body, text string) prose.Body {
	from := 0
	lower := strings.ToLower(text)
	if w.live != nil || strings.ContainsAny(text, "@#:") || strings.Contains(lower, "www.") || strings.Contains(lower, "gh-") {
		for _, found := range cmp.Or(w.live, live).FindAllStringIndex(text, -1) {
			body = appendCode(appendEscaped(body, text[from:found[0]]), text[found[0]:found[1]])
			from = found[1]
		}
	}
	return appendEscaped(body, text[from:])
}

func appendEscaped(body prose.Body, text string) prose.Body {
	if text == "" {
		return body
	}
	startsLine := len(body) == 0 || body[len(body)-1].IsBlock()
	var escaped strings.Builder
	for line := range strings.Lines(text) {
		if startsLine {
			escaped.WriteString(escapeLine(strings.TrimLeftFunc(line, isIndent)))
		} else {
			escaped.WriteString(escapeMarks(line))
		}
		startsLine = true
	}
	return append(body, prose.Segment{Text: escaped.String()})
}

func isIndent(r rune) bool { return unicode.IsSpace(r) && r != '\n' }

// opensBlock matches what would start a list, a heading or a rule, or pass for a re-pinned comment's.
var opensBlock = regexp.MustCompile(`^(?:(?:\d+[.)]|[-+])(?:\D|$)|[=#(:])`)

func escapeLine(line string) string {
	if !opensBlock.MatchString(line) {
		return escapeMarks(line)
	}
	rest := strings.TrimLeft(line, "0123456789")
	return strings.TrimSuffix(line, rest) + `\` + escapeMarks(rest)
}

func escapeMarks(text string) string {
	var escaped strings.Builder
	characters := []rune(text)
	for i, r := range characters {
		switch {
		case r == '<':
			escaped.WriteString("&lt;")
		case r == '&':
			escaped.WriteString("&amp;")
		case r == '_' && isInWord(characters, i):
			escaped.WriteRune(r)
		case strings.ContainsRune("\\`*_[]|~$>", r):
			escaped.WriteString(`\` + string(r))
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

func isInWord(characters []rune, i int) bool {
	isMark := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return i > 0 && i+1 < len(characters) && !slices.ContainsFunc([]rune{characters[i-1], characters[i+1]}, isMark)
}

var inAddress = strings.NewReplacer(
	"(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "|", "%7C", `\`, "%5C", "`", "%60", `"`, "%22",
)

// Link returns plain text that leads to a web address. Any other address is left out.
func (w Writer) Link(label, address string) string {
	isWeb := strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
	if !isWeb || strings.ContainsFunc(address, func(r rune) bool { return r <= ' ' }) {
		return w.Plain(label)
	}
	return "[" + w.Plain(label) + "](" + inAddress.Replace(address) + ")"
}
