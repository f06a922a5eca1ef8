// Package match answers one question, for the bot and for the replay: do two
// review texts make the same point?
package match

import (
	"regexp"
	"slices"
	"strings"

	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/prose/words"
)

// Remark is a comment or a finding, with the code that it is on.
type Remark struct {
	// Message is Markdown, and may hold a bot's boilerplate and suggestions.
	Message string
	// Suggestion is a text proposed in place of Code.
	Suggestion *string
	Rule       string
	// Code is the lines that it is on, or empty if they are not known.
	Code string
	// Change has the words of the whole change that it is on, where that is known.
	Change words.Bag
}

// How much of a remark is read. A point is made early, and a text that goes on
// to name everything must gain nothing by it.
const maxBytes, maxTerms, maxCodeBytes = 16 << 10, 120, 4 << 10

// Text is a remark made ready to be compared.
type Text struct {
	Remark
	// Plain is what it says, without boilerplate and code blocks.
	Plain string
	// Size counts the words that say something.
	Size int
	body prose.Body

	// All its terms; those that are no code; and those that its suggestion
	// brings or takes away.
	terms, claim, change vector
	// Its runs of letters, its identifiers and its kinds of complaint.
	letters, names, topics vector
	// code is the terms of Code.
	code vector
	// edits are those of its change, and quotes the like of its own words.
	edits, quotes vector
	// shows says that it is mostly code, and so says little in words.
	shows bool
	// speaks says that it has any word that is no code.
	speaks bool
	// frame is its words with a blank for each of quoted.
	frame, quoted []string
	// ids are the advisories that it cites, subjects the code that it names, and lead the first of that.
	ids, subjects, lead []string
	// identifiers are the subjects that are no common word.
	identifiers []string
}

// Prepare reads a remark.
func Prepare(remark Remark) *Text {
	remark.Code = text.Cut(remark.Code, maxCodeBytes)
	body := prose.Parse(text.Cut(remark.Message, maxBytes))
	if remark.Suggestion != nil {
		suggested := text.Cut(*remark.Suggestion, maxCodeBytes)
		body = append(body, prose.Segment{Kind: prose.Suggestion, Language: "suggestion", Text: suggested})
	}
	t := &Text{Remark: remark, body: body, Plain: strings.TrimSpace(body.Text())}
	change := changeOf(body, remark.Code)
	said := words.Terms(t.Plain)
	shown := first(words.Terms(change.text()), max(maxTerms-len(said), 0))
	plain, quoted := splitProse(body)
	names := first(words.Split(strings.ToLower(quoted+" "+change.text())), maxTerms)
	claimed := first(words.Terms(plain), maxTerms)
	named := first(words.Terms(quoted), maxTerms)

	t.terms = weigh(part{claimed, 1}, part{named, 0.5}, part{shown, 0.5})
	t.change = weigh(part{shown, 1})
	t.code = weigh(part{words.Terms(remark.Code), 1})
	t.claim = weigh(part{claimed, 1})
	t.letters = weigh(part{letterRuns(claimed), 1}, part{letterRuns(slices.Concat(named, shown)), 0.5})
	t.names = weigh(part{names, 1})
	t.topics = weigh(part{slices.Concat(topicsOf(claimed), topicsOf(words.Terms(remark.Rule)), change.topics()), 1})
	t.edits = weigh(part{change.edits, 1})
	t.quotes = weigh(part{first(tokenPairs(t.Plain), maxTerms), 1})
	t.frame, t.quoted = sentenceOf(t.Plain)
	t.ids, t.subjects = idsIn(t.Plain+" "+remark.Rule), subjectsIn(t.Plain, t.quoted)
	t.identifiers = without(t.subjects, isCommonWord)
	t.lead = leadIn(t.Plain)
	inCode := words.NewBag(words.Terms(remark.Code))
	t.speaks = slices.ContainsFunc(claimed, func(term string) bool { return inCode[term] == 0 && len(term) != 1 })
	t.Size = len(telling(said)) + len(telling(shown))
	t.shows = len(body.Texts(prose.Suggestion)) > 0 && len(telling(claimed)) < 5
	return t
}

// Shown is what it says and the code that it proposes, for a judge to read.
func (t *Text) Shown() string { return t.body.Markdown() }

func first(terms []string, n int) []string { return terms[:min(len(terms), n)] }

// letterRuns lets two forms of a word agree in any language.
func letterRuns(terms []string) []string {
	const length = 4
	var runs []string
	for _, term := range telling(terms) {
		letters := []rune("^" + term + "$")
		for i := range max(len(letters)-length, 0) + 1 {
			runs = append(runs, string(letters[i:min(i+length, len(letters))]))
		}
	}
	return runs
}

// splitProse parts the plain words of a text from the code in it, quoted or not.
// The code says what a remark is about, and the words what is wrong with it.
func splitProse(body prose.Body) (plain, code string) {
	var plainWords strings.Builder
	quoted := body.Texts(prose.InlineCode)
	for line := range strings.Lines(body.Prose()) {
		for field := range strings.FieldsSeq(line) {
			if looksLikeCode(field) {
				quoted = append(quoted, field)
			} else {
				plainWords.WriteString(field + " ")
			}
		}
		plainWords.WriteString("\n")
	}
	return plainWords.String(), strings.Join(quoted, " ")
}

var codeMarks = regexp.MustCompile(`\w\w(?:\.|::|->)\w\w|\w[(\[]`)

func looksLikeCode(field string) bool {
	if strings.ContainsFunc(field, words.IsUnspaced) {
		return false
	}
	return slices.ContainsFunc(words.Split(field), words.IsIdentifier) || codeMarks.MatchString(field)
}
