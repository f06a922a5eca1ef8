package evidence

import (
	"math"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/history"
	"dokimi/internal/match"
	"dokimi/internal/prose/text"
	"dokimi/internal/prose/words"
)

// delta is the text that some edits take away and bring.
type delta struct{ removed, added string }

// maxDelta is how much of either side is read.
const maxDelta = 32 << 10

func deltaOf(c *history.Change, edits diff.Edits) delta {
	const maxLines = 600
	var removed, added strings.Builder
	for _, edit := range edits {
		if removed.Len() < maxDelta {
			removed.WriteString(c.Before.Slice(edit.Old.Intersect(diff.Range{End: edit.Old.Start + maxLines})).String())
		}
		if added.Len() < maxDelta {
			added.WriteString(c.After.Slice(edit.New.Intersect(diff.Range{End: edit.New.Start + maxLines})).String())
		}
	}
	return delta{removed.String(), added.String()}
}

// shifted returns the names of which the edits change the number.
func (d delta) shifted(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return words.Count(d.removed, name) == words.Count(d.added, name)
	})
}

// term is a telling word of a comment.
type term struct {
	stem, spelled string
	rarity        float64
}

// termsOf returns the first distinct ones of some prose.
func termsOf(prose string) []term {
	const most, shortest = 60, 3
	var terms []term
	for _, word := range words.Split(prose) {
		for _, stem := range words.Terms(word) {
			isNew := !slices.ContainsFunc(terms, func(t term) bool { return t.stem == stem })
			if rarity := match.Rarity(stem); isNew && rarity > 0 && len(stem) >= shortest && len(terms) < most {
				terms = append(terms, term{stem, word, rarity})
			}
		}
	}
	return terms
}

type stems map[string]bool

// changedWords are those that the edits bring in or take out.
func (d delta) changedWords() stems {
	removed, added := stemsOf(d.removed), stemsOf(d.added)
	for stem := range removed {
		if added[stem] {
			delete(added, stem)
		} else {
			added[stem] = true
		}
	}
	return added
}

func stemsOf(text string) stems {
	found := stems{}
	for _, stem := range words.Terms(text) {
		found[stem] = true
	}
	return found
}

// echo says how far a comment's words are among the stems, from 0 to 1, and which
// are. A long comment and a large change share some by chance.
func (n stems) echo(terms []term) (degree float64, echoed []string) {
	const usualRarity, padding = 6, 4
	shared := 0.0
	for _, t := range terms {
		if n[t.stem] {
			shared += t.rarity / usualRarity
			echoed = append(echoed, t.spelled)
		}
	}
	return math.Sqrt(shared / math.Sqrt(float64((len(terms)+padding)*(len(n)+padding)))), slices.Compact(echoed)
}

func list(words []string) string { return text.OneLine(strings.Join(words, ", "), 80) }
