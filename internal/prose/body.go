package prose

import (
	"html"
	"slices"
	"strings"

	"github.com/yuin/goldmark/util"
)

// Kind is what a segment of a comment is.
type Kind int

// The kinds. Those from CodeBlock on are blocks, which take whole lines.
const (
	Prose Kind = iota
	InlineCode
	// Address is a web address.
	Address
	// Quotation is somebody else's words, which say nothing of the writer's mind.
	Quotation
	CodeBlock
	// Suggestion and Diff are the code blocks that propose a change.
	Suggestion
	Diff
)

// Segment is a stretch of a comment.
type Segment struct {
	Kind Kind
	// Text is as it was written, without the marks around code.
	Text string
	// Language is the word after a block's opening fence.
	Language string
}

// IsBlock reports whether the segment is a block of code.
func (s Segment) IsBlock() bool { return s.Kind >= CodeBlock }

// Markdown writes the segment with the marks of its kind, in a way that no text can end early.
func (s Segment) Markdown() string {
	switch {
	case s.IsBlock():
		fence := strings.Repeat("`", max(longestBacktickRun(s.Text)+1, 3))
		code := s.Text
		if code != "" && !strings.HasSuffix(code, "\n") {
			code += "\n"
		}
		return fence + s.Language + "\n" + code + fence
	case s.Kind == InlineCode:
		marks := strings.Repeat("`", longestBacktickRun(s.Text)+1)
		if len(marks) > 1 || strings.HasPrefix(s.Text, " ") && strings.TrimSpace(s.Text) != "" {
			return marks + " " + s.Text + " " + marks
		}
		return marks + s.Text + marks
	}
	return s.Text
}

func longestBacktickRun(code string) int {
	longest, run := 0, 0
	for _, c := range []byte(code) {
		run++
		if c != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// Body is a comment taken apart, in its order.
type Body []Segment

// Texts returns the text of each segment of some kinds.
func (b Body) Texts(kinds ...Kind) []string {
	var texts []string
	for _, segment := range b {
		if slices.Contains(kinds, segment.Kind) {
			texts = append(texts, segment.Text)
		}
	}
	return texts
}

// Prose returns the writer's own words, with no code or address.
func (b Body) Prose() string {
	return b.sentences(func(Segment) string { return " " })
}

// Text returns the writer's sentences with their inline code, and no address.
func (b Body) Text() string {
	return b.sentences(func(segment Segment) string {
		if segment.Kind == Address {
			return ""
		}
		return "`" + segment.Text + "`"
	})
}

// spoken returns the sentences as one would read them aloud, so that a phrase
// sees a word where code or an address stands.
func (b Body) spoken() string {
	return b.sentences(func(segment Segment) string {
		if segment.Kind == Address {
			return "link"
		}
		return " code "
	})
}

// sentences joins the prose, with what inPlaceOf gives for inline code and addresses.
func (b Body) sentences(inPlaceOf func(Segment) string) string {
	var joined strings.Builder
	for _, segment := range b {
		switch segment.Kind {
		case Prose:
			joined.WriteString(unescape(segment.Text))
		case InlineCode, Address:
			joined.WriteString(inPlaceOf(segment))
		}
	}
	return joined.String()
}

func unescape(prose string) string {
	if strings.Contains(prose, `\`) {
		prose = string(util.UnescapePunctuations([]byte(prose)))
	}
	return html.UnescapeString(prose)
}

// Markdown returns all of it as it was written, for a judge to read.
func (b Body) Markdown() string {
	var written strings.Builder
	for _, segment := range b {
		if !segment.IsBlock() {
			written.WriteString(segment.Markdown())
			continue
		}
		if !strings.HasSuffix(written.String(), "\n") {
			written.WriteString("\n")
		}
		written.WriteString(segment.Markdown() + "\n")
	}
	return strings.TrimSpace(written.String())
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
