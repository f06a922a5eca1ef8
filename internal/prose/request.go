package prose

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"dokimi/internal/prose/words"
)

// Tone is what kind of utterance a first comment is.
type Tone int

// The tones.
const (
	Statement Tone = iota
	// Demand asks for a change in so many words, or shows code.
	Demand
	// Question only asks.
	Question
	// Remark praises or notes, and asks for nothing.
	Remark
)

// Request is what a thread's first comment asks for.
type Request struct {
	Tone Tone
	// Later says that the reviewer speaks of another pull request.
	Later bool
	// The kinds of change that the comment speaks of.
	Layout, Move, Removal, Rename, Test bool
	// Asks says that it holds a question.
	Asks bool
	// Suggestions are texts proposed in place of the commented lines.
	Suggestions []string
	// Diffs are the changes that it proposes in diff blocks.
	Diffs []string
	// Quotes are its inline code and the lines of its code blocks.
	Quotes []string
	// Names are the identifiers and words that it quotes, and Words the
	// telling ones of its prose.
	Names, Words []string
}

var (
	substitution = regexp.MustCompile(`\bs/([^/\n]+)/([^/\n]*)`)
	quotation    = regexp.MustCompile(`["“]([^"”\n]{2,80})["”]`)
)

// ReadRequest reads a thread's first comment.
func ReadRequest(comment string) Request {
	b := Parse(comment)
	text := clauses(b.Prose)
	r := Request{
		Suggestions: b.Suggestions, Diffs: b.Diffs, Later: defers.in(text),
		Layout: asksLayout.in(text), Move: asksMove.in(text), Rename: asksRename.in(text),
		Removal: asksRemoval.in(text), Test: asksTest.in(text),
	}
	quoted := slices.Concat(b.Spans, b.Blocks, b.Diffs)
	substitutes := strings.Contains(b.Prose, "s/")
	if substitutes {
		for _, match := range substitution.FindAllStringSubmatch(b.Prose, -1) {
			quoted = append(quoted, match[1:]...)
		}
	}
	if strings.ContainsAny(b.Prose, `"“`) {
		for _, match := range quotation.FindAllStringSubmatch(b.Prose, -1) {
			quoted = append(quoted, match[1])
		}
	}
	for _, word := range words.Split(b.Prose) {
		if words.IsIdentifier(word) {
			quoted = append(quoted, word)
		}
	}
	r.Quotes = strings.Split(strings.Join(quoted, "\n"), "\n")
	r.Names = distinct(words.Split(strings.Join(quoted, " ")))
	r.Words = Stems(b.Prose)

	r.Asks = slices.ContainsFunc(text, func(c clause) bool { return c.question })
	switch {
	case len(b.Suggestions)+len(b.Blocks)+len(b.Diffs) > 0, substitutes, proposes.in(text), requests.stated(text) >= 0:
		r.Tone = Demand
	case r.Asks:
		r.Tone = Question
	case praises.in(text) && !complains.in(text) && !slices.ContainsFunc(text, func(c clause) bool { return c.contrast }), len(text) == 1 && slices.Equal(text[0].words, []string{"yes"}):
		r.Tone = Remark
	}
	return r
}

// Stems returns the telling words of prose or code, in lower case and cut so
// that the forms of one word agree.
func Stems(text string) []string {
	const stemLength = 5
	var stems []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if len(word) >= 3 && !commonWords[word] {
			word = strings.TrimSuffix(word, "s")
			stems = append(stems, word[:min(len(word), stemLength)])
		}
	}
	return distinct(stems)
}

func distinct(words []string) []string {
	slices.Sort(words)
	return slices.Compact(words)
}
