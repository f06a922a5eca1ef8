// Package words splits code and prose into words, and compares them.
package words

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tokens splits code or prose into words and single marks of punctuation.
func Tokens(s string) []string { return AppendTokens(nil, s) }

// AppendTokens is Tokens into a buffer.
func AppendTokens(tokens []string, s string) []string {
	start := -1
	for i, r := range s {
		if isWordRune(r) {
			if start < 0 {
				start = i
			}
			continue
		}
		if start >= 0 {
			tokens, start = append(tokens, s[start:i]), -1
		}
		if !unicode.IsSpace(r) {
			_, size := utf8.DecodeRuneInString(s[i:])
			tokens = append(tokens, s[i:i+size])
		}
	}
	if start >= 0 {
		tokens = append(tokens, s[start:])
	}
	return tokens
}

// Split returns the identifiers, words and numbers of code or prose.
func Split(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return !isWordRune(r) })
}

// Count counts the places where s has word, and not as part of a longer one.
func Count(s, word string) int {
	n := 0
	for from := 0; word != ""; {
		at := strings.Index(s[from:], word)
		if at < 0 {
			break
		}
		before, _ := utf8.DecodeLastRuneInString(s[:from+at])
		from += at + len(word)
		if after, _ := utf8.DecodeRuneInString(s[from:]); !isWordRune(before) && !isWordRune(after) {
			n++
		}
	}
	return n
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.Is(unicode.Mc, r) || isVowelSign(r)
}

// Bag counts strings.
type Bag map[string]int

// NewBag counts items.
func NewBag(items []string) Bag {
	bag := make(Bag, len(items))
	for _, item := range items {
		bag[item]++
	}
	return bag
}

// Minus returns what b has more of than other.
func (b Bag) Minus(other Bag) Bag {
	rest := Bag{}
	for item, n := range b {
		if n > other[item] {
			rest[item] = n - other[item]
		}
	}
	return rest
}

// Size is the sum of the counts.
func (b Bag) Size() int {
	size := 0
	for _, n := range b {
		size += n
	}
	return size
}

// Similarity is Dice's coefficient of two lists of tokens, from 0 to 1.
func Similarity(a, b []string) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	return 2 * float64(shared(a, b)) / float64(len(a)+len(b))
}

func shared(a, b []string) int {
	if len(a) > 64 {
		return len(a) - NewBag(a).Minus(NewBag(b)).Size()
	}
	var taken uint64 // for one line, a scan is much faster than a map
	for _, token := range b {
		for i, other := range a {
			if taken&(1<<i) == 0 && token == other {
				taken |= 1 << i
				break
			}
		}
	}
	return bits.OnesCount64(taken)
}

// isVowelSign is true of the marks that Indic scripts and Thai spell words with,
// and not of the one that colours an emoji.
func isVowelSign(r rune) bool {
	return unicode.Is(unicode.Mn, r) && !unicode.Is(unicode.Variation_Selector, r)
}
