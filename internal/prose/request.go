package prose

import (
	"regexp"
	"slices"
	"strings"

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
	Layout, Move, Removal, RenameFile, Test, Naming, Explanation bool
	// Complains says that it finds a fault in what the code does.
	// Aside says that it does not, and is marked as a joke or a note.
	Complains, Aside bool
	// Asks says that it holds a question.
	Asks bool
	// Suggestions are texts proposed in place of the commented lines.
	Suggestions []string
	// Diffs are the changes that it proposes in diff blocks.
	Diffs []string
	// Blocks is its other fenced code.
	Blocks []string
	// Quotes are its inline code and the lines of its code blocks.
	Quotes []string
	// Names are the identifiers and words that it quotes, less keywords.
	Names []string
	// Prose is what it says, without its code.
	Prose string
}

var (
	substitution = regexp.MustCompile(`(?:^|[\s(])s/([^/\n]+)/([^/\n]*)`)
	inQuotes     = regexp.MustCompile(`["“]([^"”\n]{2,80})["”]`)
)

const laughter = "😄😆😂🤣😁😃😀😅😉😜🙂😊🙃👍🎉"

// ReadRequest reads a thread's first comment.
func ReadRequest(comment string) Request {
	b := Parse(comment)
	text := clauses(b.spoken())
	r := Request{
		Prose: b.Prose(), Suggestions: b.Texts(Suggestion), Diffs: b.Texts(Diff), Blocks: b.Texts(CodeBlock),
		Later: defers.in(text), Layout: asksLayout.in(text), Move: asksMove.in(text),
		Removal: asksRemoval.in(text), Test: asksTest.in(text),
		Naming: asksNaming.in(text), Explanation: asksExplanation.in(text),
	}
	r.Complains = findsFault.in(text)
	isLight := asides.in(text) || strings.ContainsAny(comment, laughter)
	r.Aside = isLight && !complains.in(text) && !r.Complains
	r.RenameFile = asksRename.in(text) && (namesFile.in(text) || !namesCode.in(text))
	quoted := b.Texts(InlineCode, CodeBlock)
	substitutes := strings.Contains(r.Prose, "s/") && substitution.MatchString(r.Prose)
	if substitutes {
		for _, match := range substitution.FindAllStringSubmatch(r.Prose, -1) {
			quoted = append(quoted, match[1:]...)
		}
	}
	if strings.ContainsAny(r.Prose, `"“`) {
		for _, match := range inQuotes.FindAllStringSubmatch(r.Prose, -1) {
			quoted = append(quoted, match[1])
		}
	}
	for _, word := range words.Split(r.Prose) {
		if words.IsIdentifier(word) {
			quoted = append(quoted, word)
		}
	}
	if len(quoted) > 0 {
		r.Quotes = strings.Split(strings.Join(quoted, "\n"), "\n")
	}
	r.Names = distinct(words.Split(strings.Join(quoted, " ")))
	r.Names = slices.DeleteFunc(r.Names, func(name string) bool { return keywords[name] })

	r.Asks = slices.ContainsFunc(text, func(c clause) bool { return c.question })
	switch {
	case slices.ContainsFunc(b, Segment.IsBlock), substitutes, proposes.in(text), requests.stated(text) >= 0:
		r.Tone = Demand
	case r.Asks:
		r.Tone = Question
	case onlyPraises(text), len(text) == 0 && strings.ContainsAny(comment, "👍🎉❤"):
		r.Tone = Remark
	}
	return r
}

// onlyPraises is true if nothing that follows the praise could be a complaint.
func onlyPraises(text []clause) bool {
	const fewWords = 2
	first := slices.IndexFunc(text, func(c clause) bool { return praises.find(c) >= 0 })
	if first < 0 || complains.in(text) {
		return false
	}
	isNeutral := func(c clause) bool {
		return !c.contrast && (praises.find(c) >= 0 || len(c.words) <= fewWords || approves.find(c) >= 0)
	}
	return !slices.ContainsFunc(text, func(c clause) bool { return !isNeutral(c) })
}

func distinct(words []string) []string {
	slices.Sort(words)
	return slices.Compact(words)
}
