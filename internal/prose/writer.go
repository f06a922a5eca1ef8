package prose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Writer writes Markdown that shows a text as it was written, and loads, links and
// notifies nothing. Its code stays code. The zero value knows only what all forges act on.
type Writer struct{ live *regexp.Regexp }

// WriterFor returns the writer for a forge that also acts on what a pattern matches.
func WriterFor(alsoLive string) Writer {
	if alsoLive == "" {
		return Writer{}
	}
	return Writer{regexp.MustCompile("(?:" + alsoLive + ")|" + live.String())}
}

// IsLive reports whether a forge with habits of its own would act on a text that is written as it is.
func (w Writer) IsLive(text string) bool { return w.live != nil && w.live.MatchString(text) }

// Line writes one line that goes into another, and so can hold no block.
func (w Writer) Line(line string) string {
	if !strings.Contains(line, "`") {
		return w.Plain(line)
	}
	body := Split(line)
	if slices.ContainsFunc(body, Segment.IsBlock) {
		return w.Plain(line)
	}
	return w.Write(body)
}

// Plain writes one line in which not even backticks mean anything.
func (w Writer) Plain(line string) string { return w.Write(Body{{Text: line}}) }

// Write writes a text that is taken apart. Each part is written anew, so
// that it does not matter whether the forge would have read the original as we do.
func (w Writer) Write(body Body) string {
	var written Body
	for _, segment := range body {
		switch {
		case segment.IsBlock():
			segment.Language = language.FindString(segment.Language)
			written = append(written, segment)
		case segment.Kind == InlineCode:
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
func appendCode(body Body, code string) Body {
	if last := len(body) - 1; last >= 0 && body[last].Kind == InlineCode {
		body[last].Text += code
		return body
	}
	return append(body, Segment{Kind: InlineCode, Text: code})
}

// live matches what a forge acts on whatever is escaped: addresses, mentions, references
// and emoji. Only in code does it leave them alone, and there they can be copied.
var live = regexp.MustCompile(`(?i)(?:[a-z][a-z+.-]*://|www\.|mailto:|xmpp:)[^\s<>]*[^\s<>.,;:!?)\]'"]|` +
	`[\w.+-]*@[\w][\w./-]*\w|[\w.+-]*@\w|[\w./-]*#\d+|\bGH-\d+|\B:[a-z0-9_+-]+:\B`)

func (w Writer) appendProse(body Body, text string) Body {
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

func appendEscaped(body Body, text string) Body {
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
	return append(body, Segment{Text: escaped.String()})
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
		case r == '_' && !isInWord(characters, i), strings.ContainsRune("\\`*[]|~$>", r):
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
