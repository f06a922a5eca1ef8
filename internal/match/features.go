package match

import (
	"math"
	"strings"

	"dokimi/internal/prose/words"
)

// Pair is two texts, and how far apart they are.
type Pair struct {
	A, B *Text
	// Lines is 0 for places that share a line. OtherFile makes it meaningless.
	Lines     int
	OtherFile bool
}

// Feature is one measure of a pair. A model has a weight for each name.
type Feature struct {
	Name  string
	Value float64
}

// Features measures a pair. Roots are taken since the first shared word means the most.
func (p Pair) Features() []Feature {
	a, b := p.A, p.B
	claim, names := cosine(a.claim, b.claim), cosine(a.names, b.names)
	known := 0
	for _, name := range b.identifiers {
		if a.Change[name] > 0 || words.Count(a.Message, name) > 0 {
			known++
		}
	}
	return []Feature{
		{"bias", 1},
		{"words", math.Sqrt(cosine(a.terms, b.terms))},
		{"letters", math.Sqrt(cosine(a.letters, b.letters))},
		{"claim", math.Sqrt(claim)},
		{"names", math.Sqrt(names)},
		{"claim_and_names", math.Sqrt(claim * names)},
		{"other_names", disjoint(a.names, b.names)},
		{"topics", cosine(a.topics, b.topics)},
		{"other_topics", disjoint(a.topics, b.topics)},
		{"change", math.Sqrt(max(cosine(a.change, b.terms), cosine(b.change, a.terms)))},
		{"quotes_change", math.Sqrt(cosine(a.edits, b.quotes))},
		{"shorter_text", math.Log1p(float64(min(a.Size, b.Size)))},

		{"about_code", math.Sqrt(cosine(a.code, b.terms))},
		{"like_code_elsewhere", cosine(a.code, b.code) * flag(!p.sameLine())},
		{"specific", math.Log1p(sharedRarity(a.terms, b.terms) + sharedRarity(a.code, b.terms)/2)},
		{"known_names", math.Log1p(float64(known))},
		{"unknown_names", math.Log1p(float64(len(b.identifiers) - known))},
		{"rare_words", math.Log1p(sharedRarity(b.terms, b.terms))},
		{"longer_finding", math.Log1p(float64(b.Size))},
		{"own_code", math.Sqrt(cosine(b.code, b.terms))},
		{"other_code", flag(len(a.code) > 0 && len(b.code) > 0) * (1 - cosine(a.code, b.code))},
		{"wider_range", math.Log(float64(max(strings.Count(a.Code, "\n"), strings.Count(b.Code, "\n"), 1)))},
		{"same_line", flag(p.sameLine())},
		{"nearness", p.nearness()},
		{"other_file", flag(p.OtherFile)},
	}
}

func (p Pair) sameLine() bool { return p.Lines == 0 && !p.OtherFile }

// disjoint is 1 if both have something, and share nothing.
func disjoint(a, b vector) float64 { return flag(len(a) > 0 && len(b) > 0 && cosine(a, b) == 0) }

// nearness falls from 1 on the same line, through a half at four lines, to 0.
func (p Pair) nearness() float64 {
	if p.OtherFile {
		return 0
	}
	return 1 / (1 + float64(p.Lines)/4)
}

func flag(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
