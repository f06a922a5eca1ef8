package words

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
)

// IsIdentifier is true of snake_case and camelCase.
func IsIdentifier(word string) bool {
	_, size := utf8.DecodeRuneInString(word)
	rest := word[size:]
	return strings.Contains(strings.Trim(word, "_"), "_") ||
		strings.ContainsFunc(rest, unicode.IsUpper) && strings.ContainsFunc(rest, unicode.IsLower)
}

// Terms returns what a text is compared by, in its order: the stems of its
// words and of the parts of its identifiers. A script without spaces gives its
// pairs of characters.
func Terms(text string) []string {
	var terms []string
	for _, word := range Split(text) {
		for _, part := range parts(word) {
			if first, _ := utf8.DecodeRuneInString(part); IsUnspaced(first) {
				terms = appendPairs(terms, part)
			} else {
				terms = append(terms, stem(strings.ToLower(part)))
			}
		}
	}
	return terms
}

// IsUnspaced reports whether a character is of a script that does not mark where words end.
func IsUnspaced(r rune) bool {
	const firstUnspaced = 0x0e00 // Thai
	return r >= firstUnspaced && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// parts cuts a word at underscores, at the humps of camelCase, and where its script changes.
func parts(word string) []string {
	var found []string
	for piece := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '_' }) {
		start, previous := 0, rune(0)
		for i, r := range piece {
			if i > start && startsPart(previous, r, piece[i+utf8.RuneLen(r):]) {
				found, start = append(found, piece[start:i]), i
			}
			previous = r
		}
		found = append(found, piece[start:])
	}
	return found
}

func startsPart(previous, r rune, rest string) bool {
	if !unicode.IsUpper(r) {
		return IsUnspaced(r) != IsUnspaced(previous)
	}
	next, _ := utf8.DecodeRuneInString(rest)
	endsAcronym := unicode.IsLower(next) && rest != "s"
	return !unicode.IsUpper(previous) || endsAcronym
}

func appendPairs(terms []string, run string) []string {
	characters := []rune(run)
	if len(characters) == 1 {
		return append(terms, run)
	}
	for i := range len(characters) - 1 {
		terms = append(terms, string(characters[i:i+2]))
	}
	return terms
}

// stems remembers the stemmer's answers, which are slow to get. It is emptied when full.
var stems = struct {
	sync.RWMutex
	of map[string]string
}{of: map[string]string{}}

func stem(word string) string {
	const shortest, longest, remembered = 4, 30, 50_000
	isNoLetter := func(r rune) bool { return r < 'a' || r > 'z' }
	if len(word) < shortest || len(word) > longest || strings.ContainsFunc(word, isNoLetter) {
		return word
	}
	stems.RLock()
	stemmed, known := stems.of[word]
	stems.RUnlock()
	if known {
		return stemmed
	}
	word = strings.Clone(word) // or the map would keep a whole file alive
	stemmed = english.Stem(word, true)
	stems.Lock()
	defer stems.Unlock()
	if len(stems.of) >= remembered {
		clear(stems.of)
	}
	stems.of[word] = stemmed
	return stemmed
}
