package prose

import (
	"html"
	"regexp"
	"strings"
)

// Body is a comment taken apart, without the boilerplate that bots put around it.
type Body struct {
	// Prose has no quotation, code block, link or markup. CodeWord stands in
	// it for each of Spans, the inline code.
	Prose string
	Spans []string
	// Blocks is fenced code. Suggestions and Diffs are the blocks that propose a change.
	Blocks, Suggestions, Diffs []string
}

// CodeWord stands in prose for inline code.
const CodeWord = " CODE "

var (
	hidden = regexp.MustCompile(`(?s)<!--.*?-->|~~[^~\n].*?~~`)
	link   = regexp.MustCompile(`https?://[^\s)>]+`)
	// markup is an image, small print, or one of the tags that bots lay text out with.
	markup = regexp.MustCompile(`!\[[^\]]*\]\([^)]*\)|<sub>.*</sub>|</?(?:a|b|br|div|em|h\d|i|img|p|picture|source|span|strong|sub|sup)\b[^<>]*>`)
	// badges is a line of short labels in italics, such as "_⚠️ Issue_ | _Major_".
	badges = regexp.MustCompile(`^(?:_[^\w\s][^_]{1,30}_[ |]*)+$`)
	// footer is a line with which a bot signs, asks for feedback or lists more lines.
	footer = regexp.MustCompile(`(?i)^\W*(?:spotted by \[|(?:is this|was this \w+) helpful\?|useful\? react|also applies to: \d|` +
		`copilot uses ai|copilot is powered by ai|copilot generated this|prompt for ai agents|addressed in commits? [0-9a-f]{7})`)
)

// Parse takes a comment apart.
func Parse(markdown string) Body {
	markdown = strings.ToValidUTF8(markdown, "")
	if strings.Contains(markdown, "<!--") || strings.Contains(markdown, "~~") {
		markdown = hidden.ReplaceAllString(markdown, "")
	}
	body := scan(markdown, false)
	if strings.TrimSpace(body.Prose) == "" && strings.Contains(markdown, "<details") {
		body = scan(markdown, true) // all that it says is folded away
	}
	if strings.Contains(body.Prose, "://") {
		body.Prose = link.ReplaceAllString(body.Prose, "LINK")
	}
	body.Prose = html.UnescapeString(body.Prose)
	return body
}

// scanner reads a comment line by line.
type scanner struct {
	body        Body
	prose, code strings.Builder
	// fence and language are those of the open code block.
	fence, language string
	// folded is the depth of <details>, in which bots put their boilerplate.
	folded int
	unfold bool
}

func scan(markdown string, unfold bool) Body {
	s := scanner{unfold: unfold}
	for line := range strings.Lines(markdown) {
		s.read(line)
	}
	s.closeBlock()
	s.body.Prose = s.prose.String()
	return s.body
}

func (s *scanner) read(line string) {
	trimmed := strings.TrimSpace(line)
	fence := fenceOf(trimmed)
	if s.folded > 0 && strings.HasPrefix(line, "</details>") { // a bot's logs often leave a fence open
		s.closeBlock()
	}
	switch {
	case s.fence != "" && strings.HasPrefix(fence, s.fence) && fence == trimmed:
		s.closeBlock()
	case s.fence != "":
		s.code.WriteString(strings.TrimRight(line, "\r\n") + "\n")
	case fence != "":
		s.fence, s.language = fence, strings.TrimSpace(trimmed[len(fence):])
	case isFolding(trimmed):
		s.folded = max(s.folded+strings.Count(line, "<details")-strings.Count(line, "</details"), 0)
	case s.folded > 0 && !s.unfold, strings.HasPrefix(trimmed, ">"), isBoilerplate(trimmed):
	default:
		line = s.takeSpans(line)
		if strings.Contains(line, "<") || strings.Contains(line, "![") {
			line = markup.ReplaceAllString(line, "")
		}
		s.prose.WriteString(line)
	}
}

func isFolding(line string) bool {
	return strings.HasPrefix(line, "<details") || strings.HasPrefix(line, "<summary") || strings.HasSuffix(line, "</details>")
}

func isBoilerplate(line string) bool {
	const longestOpening = 60
	return strings.HasPrefix(line, "_") && badges.MatchString(line) || footer.MatchString(line[:min(len(line), longestOpening)])
}

func (s *scanner) closeBlock() {
	switch code := s.code.String(); {
	case s.fence == "":
	case s.language == "suggestion":
		s.body.Suggestions = append(s.body.Suggestions, code)
	case s.language == "diff":
		s.body.Diffs = append(s.body.Diffs, code)
	case s.folded == 0:
		s.body.Blocks = append(s.body.Blocks, code)
	}
	s.code.Reset()
	s.fence = ""
}

// fenceOf returns the fence with which a line starts, or "".
func fenceOf(line string) string {
	for _, mark := range []string{"`", "~"} {
		if rest := strings.TrimLeft(line, mark); len(line)-len(rest) >= 3 && !strings.Contains(rest, "`") {
			return line[:len(line)-len(rest)]
		}
	}
	return ""
}

// takeSpans moves a line's inline code to the body's Spans.
func (s *scanner) takeSpans(line string) string {
	var prose strings.Builder
	for {
		before, rest, opened := strings.Cut(line, "`")
		span, after, closed := strings.Cut(strings.TrimLeft(rest, "`"), "`")
		if !opened || !closed {
			return prose.String() + line
		}
		s.body.Spans = append(s.body.Spans, span)
		prose.WriteString(before + CodeWord)
		line = strings.TrimLeft(after, "`")
	}
}

// Text returns the prose with its inline code put back.
func (b Body) Text() string {
	var text strings.Builder
	rest := b.Prose
	for _, span := range b.Spans {
		before, after, found := strings.Cut(rest, CodeWord)
		if !found {
			break
		}
		text.WriteString(before + "`" + span + "`")
		rest = after
	}
	return text.String() + rest
}

// DiffSides returns the text of a diff block before and after its change.
func DiffSides(block string) (old, updated string) {
	var before, after strings.Builder
	for line := range strings.Lines(block) {
		switch {
		case strings.HasPrefix(line, "@@"), strings.HasPrefix(line, "--- "), strings.HasPrefix(line, "+++ "):
		case line[0] == '-':
			before.WriteString(line[1:])
		case line[0] == '+':
			after.WriteString(line[1:])
		default:
			before.WriteString(strings.TrimPrefix(line, " "))
			after.WriteString(strings.TrimPrefix(line, " "))
		}
	}
	return before.String(), after.String()
}

// Shown returns the text with its code blocks after it.
func (b Body) Shown() string {
	shown := []string{strings.TrimSpace(b.Text())}
	for _, kind := range []struct {
		language string
		blocks   []string
	}{{"", b.Blocks}, {"diff", b.Diffs}, {"suggestion", b.Suggestions}} {
		for _, block := range kind.blocks {
			shown = append(shown, "```"+kind.language+"\n"+block+"```")
		}
	}
	return strings.TrimSpace(strings.Join(shown, "\n"))
}
