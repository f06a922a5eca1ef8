package history

import (
	"slices"
	"strings"
	"unicode"

	"dokimi/internal/diff"
	"dokimi/internal/prose/words"
)

// SuggestionProven reports that the suggested lines, indented as suggested, now stand where
// the commented lines stood, and that nothing is left of those.
func (s *ThreadChange) SuggestionProven(suggested string) bool {
	asIndented := func(line string) string { return strings.TrimRightFunc(line, unicode.IsSpace) }
	return replaces(s, suggested, asIndented) && !lingers(s, suggested)
}

// SuggestionApplied is SuggestionProven with white space aside, unless that is all that the
// suggestion changes.
func (s *ThreadChange) SuggestionApplied(suggested string) bool {
	return replaces(s, suggested, diff.Squeeze) && !lingers(s, suggested)
}

// replaces compares lines by their key. Blank lines count only where nothing else does.
func replaces(s *ThreadChange, suggested string, key func(string) string) bool {
	if s.Blind || s.Removed || !s.To.Exists() || len(s.Branch.Within(s.Range, 1)) == 0 {
		return false
	}
	old, wanted := s.Before.Slice(s.Range), diff.Split(suggested)
	onlyLayout := diff.SameButForSpace(old.String(), suggested)
	keys := func(text diff.Text) []string {
		var kept []string
		for _, line := range text {
			if onlyLayout {
				kept = append(kept, diff.TrimEnding(line))
			} else if k := key(line); k != "" {
				kept = append(kept, k)
			}
		}
		return kept
	}
	oldKeys, wantedKeys := keys(old), keys(wanted)
	if slices.Equal(oldKeys, wantedKeys) {
		return false
	}
	// The same stretch of both versions, with room for a diff that pairs lines otherwise.
	region := s.Range.Grow(len(wanted) + 1).Intersect(s.Before.All())
	before, after := keys(s.Before.Slice(region)), keys(s.After.Slice(s.Edits.CarryRange(region)))
	if len(wantedKeys) == 0 {
		return isRemoved(s) && occurrences(after, oldKeys) < occurrences(before, oldKeys)
	}
	// A suggestion that drops some of its lines was there all along.
	if occurrences(oldKeys, wantedKeys) > 0 {
		dropped := words.NewBag(oldKeys).Minus(words.NewBag(wantedKeys))
		gone := words.NewBag(before).Minus(words.NewBag(after))
		return occurrences(after, wantedKeys) > 0 && dropped.Minus(gone).Size() == 0
	}
	if occurrences(after, wantedKeys) <= occurrences(before, wantedKeys) {
		return false
	}
	// The new text beside the old is no replacement, also where it holds the old.
	return occurrences(after, oldKeys) < occurrences(before, oldKeys)+occurrences(wantedKeys, oldKeys)
}

// lingers reports whether a line that the suggestion drops was only moved or
// touched up: some line added close by resembles it more than any other removed one.
func lingers(s *ThreadChange, suggested string) bool {
	const reach, alike, maxCompared = 25, 0.7, 200
	old, wanted := s.Before.Slice(s.Range), diff.Split(suggested)
	among := func(text diff.Text, line string) bool {
		return slices.ContainsFunc(text, func(other string) bool { return diff.SameButForSpace(line, other) })
	}
	edits := s.Edits.Within(s.Range, reach)
	removed, added := edits.Removed(s.Before), edits.Added(s.After)
	if len(removed) > maxCompared {
		removed = old
	}
	removedWords := make([][]string, len(removed))
	for i, line := range removed {
		removedWords[i] = words.Split(line)
	}
	for _, line := range added[:min(len(added), maxCompared)] {
		if diff.IsTrivial(line) || among(wanted, line) {
			continue
		}
		own, source, best := words.Split(line), "", alike
		for i, candidate := range removedWords {
			if likeness := words.Similarity(own, candidate); likeness > best || extends(own, candidate) {
				source, best = removed[i], max(likeness, best)
			}
		}
		if source != "" && among(old, source) && !among(wanted, source) {
			return true
		}
	}
	return false
}

// extends reports whether words are the old ones with more at their end.
func extends(words, old []string) bool {
	return len(old) > 1 && len(words) > len(old) && slices.Equal(words[:len(old)], old)
}

// isRemoved reports whether the commented lines went with nothing in their place.
func isRemoved(s *ThreadChange) bool {
	return strings.TrimSpace(s.Edits.Within(s.Range, 0).Added(s.After).String()) == ""
}

func occurrences(text, run []string) int {
	n := 0
	for i := 0; len(run) > 0 && i+len(run) <= len(text); i++ {
		if slices.Equal(text[i:i+len(run)], run) {
			n++
		}
	}
	return n
}

// SuggestionProgress is the share, from 0 to 1, of what a suggestion brings that some
// edits bring as well. For one that only takes away, it is the share taken away.
func (s *ThreadChange) SuggestionProgress(edits diff.Edits, suggested string) float64 {
	removed, added := edits.Removed(s.Before).String(), edits.Added(s.After).String()
	commented := s.Before.Slice(s.Range).String()
	// Any edit may bring a bracket, so punctuation counts only where no word does.
	for _, change := range []struct{ from, to, was, is string }{
		{commented, suggested, removed, added},
		{suggested, commented, added, removed},
	} {
		for _, split := range []func(string) []string{words.Split, words.Tokens} {
			gain := func(from, to string) words.Bag { return words.NewBag(split(to)).Minus(words.NewBag(split(from))) }
			if asked := gain(change.from, change.to); asked.Size() > 0 {
				return 1 - float64(asked.Minus(gain(change.was, change.is)).Size())/float64(asked.Size())
			}
		}
	}
	return 0
}
