package match

import (
	"regexp"
	"slices"
	"strings"

	"dokimi/internal/prose/words"
)

// Wording says how two texts compare word by word.
type Wording int

// The wordings.
const (
	// OwnWords are two sentences, which only a model can compare.
	OwnWords Wording = iota
	// SameSentence may differ in punctuation, case and numbers.
	SameSentence
	// OtherSubject is one sentence about two things: "x is unused", "y is unused".
	OtherSubject
)

var quotedSpan = regexp.MustCompile("`[^`]+`|\\B'[^']+'\\B|\"[^\"]+\"|‘[^’]+’|“[^”]+”")

// counted matches a word after which a number names a thing, and is no measure.
var counted = regexp.MustCompile(`(?i)^(?:arg|argument|param|parameter|item|entry|element|index|operand|position|field|key|step)$`)

// differences returns the places, within the shorter text, at which the two have words that are not the same.
func (p Pair) differences(areSame func(a, b string) bool) (places []int) {
	for i := range min(len(p.A.frame), len(p.B.frame)) {
		if !areSame(p.A.frame[i], p.B.frame[i]) {
			places = append(places, i)
		}
	}
	return places
}

// Wording compares the sentences of a pair, since a linter says one of many places.
func (p Pair) Wording() Wording {
	frameA, frameB := p.A.frame, p.B.frame
	if len(frameA) != len(frameB) || len(frameA) == 0 {
		return OwnWords
	}
	const mostFilledIn = 2
	filledIn := 0
	for _, i := range p.differences(strings.EqualFold) {
		word, other := frameA[i], frameB[i]
		areNumbers := isNumber(word) && isNumber(other)
		areOrdinals := areNumbers && i > 0 && counted.MatchString(frameA[i-1])
		if areNumbers && !areOrdinals {
			continue
		}
		filledIn++
		areNames := areOrdinals || p.A.isName(word) && p.B.isName(other)
		if filledIn > mostFilledIn || !areNames {
			return OwnWords
		}
	}
	if filledIn > 0 || !slices.Equal(p.A.quoted, p.B.quoted) {
		return OtherSubject
	}
	return SameSentence
}

// sentenceOf returns the words of a text with a blank for each quotation, and the quotations.
func sentenceOf(plain string) (frame, quoted []string) {
	blanked := quotedSpan.ReplaceAllStringFunc(plain, func(span string) string {
		quoted = append(quoted, span)
		return " _ "
	})
	return words.Split(blanked), quoted
}

// isName reports whether a word stands for something in the code.
func (t *Text) isName(word string) bool {
	return len(word) == 1 || words.IsIdentifier(word) || t.isOnItsLines(word)
}

func isNumber(word string) bool { return strings.Trim(word, "0123456789") == "" }

// SwapsAWord reports whether one text is the other with one word replaced, which may be what it is about.
func (p Pair) SwapsAWord() bool {
	swapped := p.differences(func(a, b string) bool { return strings.EqualFold(a, b) || isNumber(a) })
	return len(p.A.frame) == len(p.B.frame) && len(swapped) == 1
}

// IsNearCopy reports whether one text is the other with a word or two replaced, or with more at its end.
func (p Pair) IsNearCopy() bool {
	const mostReplaced = 2
	a, b := p.A.frame, p.B.frame
	replaced := len(p.differences(func(a, b string) bool { return a == b }))
	return min(len(a), len(b)) > 0 && (replaced == 0 || len(a) == len(b) && replaced <= mostReplaced)
}
