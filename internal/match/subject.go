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
	haveTwoIDs := len(without(p.A.ids, p.B.cites)) > 0 && len(without(p.B.ids, p.A.cites)) > 0
	return haveTwoIDs || p.Wording() == OtherSubject
}

// NamesTwoThings reports whether each text names code that the other does not
// mention: first of all, or as NamesOtherCode has it.
func (p Pair) NamesTwoThings() bool {
	leadsAlone := func(t, other *Text) bool { return len(t.lead) > 0 && !slices.ContainsFunc(t.lead, other.mentions) }
	return leadsAlone(p.A, p.B) && leadsAlone(p.B, p.A) || p.NamesOtherCode()
}

// NamesOtherCode is the surer sign: the other text mentions none of a text's names, or not one that is on its lines.
func (p Pair) NamesOtherCode() bool {
	ownA, ownB := without(p.A.subjects, p.B.mentions), without(p.B.subjects, p.A.mentions)
	if len(ownA) == 0 || len(ownB) == 0 {
		return false
	}
	if len(ownA) == len(p.A.subjects) && len(ownB) == len(p.B.subjects) {
		return true
	}
	return slices.ContainsFunc(ownA, p.A.isOnItsLines) && slices.ContainsFunc(ownB, p.B.isOnItsLines)
}

func (t *Text) cites(id string) bool          { return slices.Contains(t.ids, id) }
func (t *Text) mentions(name string) bool     { return words.Count(t.Plain, name) > 0 }
func (t *Text) isOnItsLines(name string) bool { return words.Count(t.Code, name) > 0 }

func without(terms []string, isLeftOut func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(terms), isLeftOut)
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

func isCommonWord(name string) bool {
	const shortest, rare = 4, 7
	return len(name) < shortest || !words.IsIdentifier(name) && rarity(strings.ToLower(name)) < rare
}
