package match

import (
	"regexp"
	"slices"
	"strings"

	"dokimi/internal/prose/words"
)

// This file tells two findings apart by what they are about, however alike their words.

// advisoryID is a number that a registry gave, as in CVE-2031-1111, GO-2031-0001 or GHSA-aaaa-bbbb-cccc.
var advisoryID = regexp.MustCompile(`\b(?:[A-Z][A-Z-]*[A-Z]-\d[\d-]{2,}\d|GHSA(?:-\w{4}){3})\b`)

func idsIn(text string) []string {
	if !strings.Contains(text, "-") {
		return nil
	}
	// A class of weakness or a standard is shared by many findings.
	return slices.DeleteFunc(advisoryID.FindAllString(text, -1), func(id string) bool {
		return strings.HasPrefix(id, "CWE-") || strings.HasPrefix(id, "RFC-") || strings.HasPrefix(id, "ISO-")
	})
}

// subjectsIn returns the names that a text quotes, and those that can only be code.
func subjectsIn(plain string, quoted []string) []string {
	subjects := words.Split(strings.Join(quoted, " "))
	for _, word := range words.Split(plain) {
		if words.IsIdentifier(word) {
			subjects = append(subjects, word)
		}
	}
	return first(subjects, maxTerms)
}

// IsTwoFindings reports whether the texts have two ids, or are one sentence said of two things.
func (p Pair) IsTwoFindings() bool {
	return eachHasItsOwn(p.A.ids, p.B.ids) || p.Wording() == OtherSubject
}

// NamesTwoThings reports whether each text names code that the other does not
// mention: first of all, or as NamesOtherCode has it.
func (p Pair) NamesTwoThings() bool {
	return p.A.leadIsNotIn(p.B) && p.B.leadIsNotIn(p.A) || p.NamesOtherCode()
}

// NamesOtherCode is the surer sign: the other text mentions none of a text's names, or not one that is on its lines.
func (p Pair) NamesOtherCode() bool {
	ownA, ownB := p.A.subjectsNotIn(p.B), p.B.subjectsNotIn(p.A)
	if len(ownA) == 0 || len(ownB) == 0 {
		return false
	}
	if len(ownA) == len(p.A.subjects) && len(ownB) == len(p.B.subjects) {
		return true
	}
	return slices.ContainsFunc(ownA, p.A.isOnItsLines) && slices.ContainsFunc(ownB, p.B.isOnItsLines)
}

func (t *Text) subjectsNotIn(other *Text) []string {
	return slices.DeleteFunc(slices.Clone(t.subjects), func(name string) bool {
		return words.Count(other.Plain, name) > 0
	})
}

func (t *Text) isOnItsLines(name string) bool { return words.Count(t.Code, name) > 0 }

func eachHasItsOwn(a, b []string) bool {
	hasOwn := func(some, others []string) bool {
		return slices.ContainsFunc(some, func(item string) bool { return !slices.Contains(others, item) })
	}
	return hasOwn(a, b) && hasOwn(b, a)
}

// leadIn returns the words of the first piece of code that a text names, which is most often what it is about.
func leadIn(plain string) []string {
	for field := range strings.FieldsSeq(plain) {
		isSelector := len(field) > 1 && strings.ContainsRune(".$@", rune(field[0]))
		if strings.HasPrefix(field, "`") || isSelector || looksLikeCode(field) {
			name, _, _ := strings.Cut(field, "(")
			return words.Split(name)
		}
	}
	return nil
}

func (t *Text) leadIsNotIn(other *Text) bool {
	isMentioned := func(word string) bool { return words.Count(other.Plain, word) > 0 }
	return len(t.lead) > 0 && !slices.ContainsFunc(t.lead, isMentioned)
}

func isCommonWord(name string) bool {
	const shortest, rare = 4, 7
	return len(name) < shortest || !words.IsIdentifier(name) && rarity(strings.ToLower(name)) < rare
}
