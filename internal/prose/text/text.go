// Package text prepares words for people to read: users' text made harmless,
// and counts put into phrases.
package text

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Printable replaces what a terminal would obey rather than show.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// OneLine returns s as one printable line of at most limit characters.
func OneLine(s string, limit int) string {
	runes := []rune(Printable(strings.Join(strings.Fields(s), " ")))
	if len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return string(runes)
}

// Cut returns at most limit bytes of s, ending on a whole character.
func Cut(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "")
}

// Count is "1 thread" or "2 threads".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ry"), strings.HasSuffix(noun, "ly"):
		noun = noun[:len(noun)-1] + "ies"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Tally counts things by name.
type Tally map[string]int

// Total is the sum of the counts.
func (t Tally) Total() int {
	total := 0
	for _, n := range t {
		total += n
	}
	return total
}

// Names lists the names, the most frequent first.
func (t Tally) Names() []string {
	return slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(t[b]-t[a], cmp.Compare(a, b)) })
}

// String is "3 fixed, 1 declined", or "none".
func (t Tally) String() string {
	var parts []string
	for _, name := range t.Names() {
		parts = append(parts, fmt.Sprintf("%d %s", t[name], name))
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}

// Top is String for the n most frequent names.
func (t Tally) Top(n int) string {
	top := Tally{}
	for _, name := range t.Names()[:min(len(t), n)] {
		top[name] = t[name]
	}
	return top.String()
}

// leadingColons starts a workflow command, whatever white space is before it.
var leadingColons = regexp.MustCompile(`(?m)^([\t\pZ]*):(:)`)

// ForLog is Printable for a log, in which a CI runner obeys "::" at the start of a line, and "##[" anywhere.
func ForLog(s string) string {
	s = strings.ReplaceAll(Printable(s), "##[", "## [")
	return leadingColons.ReplaceAllString(s, "$1: $2")
}
