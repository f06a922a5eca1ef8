package prose

import (
	"slices"
	"strings"
)

// phrases is a set of word patterns. In a pattern, a|b is either word, a
// trailing ? makes a word optional, * is up to three words, DID is a regular
// past verb of action, and ^ and $ are the ends of a clause.
type phrases map[string][]pattern

// pattern is what follows a phrase's first word.
type pattern struct {
	atStart bool
	rest    []slot
}

type slot struct {
	words    []string
	optional bool
}

func newPhrases(patterns ...string) phrases {
	set := phrases{}
	for _, source := range patterns {
		source, atStart := strings.CutPrefix(source, "^ ")
		var slots []slot
		for field := range strings.FieldsSeq(source) {
			field, optional := strings.CutSuffix(field, "?")
			slots = append(slots, slot{strings.Split(field, "|"), optional})
		}
		for _, first := range slots[0].words {
			set[first] = append(set[first], pattern{atStart, slots[1:]})
		}
	}
	return set
}

// in reports whether any clause has one of the phrases, not negated.
func (p phrases) in(text []clause) bool {
	return slices.ContainsFunc(text, func(c clause) bool { return p.find(c) >= 0 })
}

// stated is like in, less the questions, conditions and asides, and returns the index of
// the last such clause, or -1.
func (p phrases) stated(text []clause) int {
	for i, c := range slices.Backward(text) {
		at := p.find(c)
		if at < 0 || c.question {
			continue
		}
		isConditional := slices.Contains(c.words[:at], "if") || at > 0 && subordinators[c.words[at-1]]
		if !isConditional {
			return i
		}
	}
	return -1
}

func (p phrases) find(c clause) int {
	for at, word := range c.words {
		for _, candidate := range p[word] {
			isInPlace := !candidate.atStart || startsClause(c.words[:at])
			if isInPlace && matches(candidate.rest, c.words[at+1:]) && !negates(c.words[:at]) {
				return at
			}
		}
	}
	return -1
}

func startsClause(before []string) bool {
	return !slices.ContainsFunc(before, func(word string) bool { return !fillers[word] })
}

func negates(before []string) bool {
	return slices.ContainsFunc(before[max(len(before)-3, 0):], func(word string) bool {
		return word == "not" || word == "never"
	})
}

func matches(slots []slot, words []string) bool {
	if len(slots) == 0 {
		return true
	}
	switch next := slots[0]; next.words[0] {
	case "$":
		return len(words) == 0
	case "DID":
		isPastAction := len(words) > 0 && strings.HasSuffix(words[0], "ed") && !notActions[words[0]]
		return isPastAction && matches(slots[1:], words[1:])
	case "*":
		for skipped := 0; skipped <= min(3, len(words)); skipped++ {
			if matches(slots[1:], words[skipped:]) {
				return true
			}
			if skipped < len(words) && words[skipped] == "not" {
				break
			}
		}
		return false
	default:
		isThere := len(words) > 0 && slices.Contains(next.words, words[0])
		if isThere && matches(slots[1:], words[1:]) {
			return true
		}
		return next.optional && matches(slots[1:], words)
	}
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
