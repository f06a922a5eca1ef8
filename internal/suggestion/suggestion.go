// Package suggestion decides whether the text that a comment proposes in place
// of its lines has been applied.
package suggestion

import (
	"slices"
	"strings"

	"dokimi/internal/history"
	"dokimi/internal/lines"
)

// Applied is proof: the suggested lines now stand where the commented lines
// stood, and did not before. White space counts only if it is all that the
// suggestion changes.
func Applied(s *history.Sighting, suggested string) bool {
	if s.Blind || s.Removed || !s.To.Exists() {
		return false
	}
	old, wanted := s.Before.Slice(s.Range), lines.Split(suggested)
	key := lines.Squeeze
	if lines.Squeeze(old.String()) == lines.Squeeze(suggested) {
		key = lines.TrimEnding
	}
	keys := func(text lines.Text) []string {
		var kept []string
		for _, line := range text {
			if k := key(line); k != "" || key(" ") != "" {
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
		dropped := lines.NewBag(oldKeys).Minus(lines.NewBag(wantedKeys))
		gone := lines.NewBag(before).Minus(lines.NewBag(after))
		return occurrences(after, wantedKeys) > 0 && dropped.Minus(gone).Size() == 0
	}
	if occurrences(after, wantedKeys) <= occurrences(before, wantedKeys) {
		return false
	}
	// The new text beside the old is no replacement.
	return occurrences(wantedKeys, oldKeys) > 0 || occurrences(after, oldKeys) < occurrences(before, oldKeys)
}

// isRemoved reports whether the commented lines went with nothing in their place.
func isRemoved(s *history.Sighting) bool {
	return !slices.ContainsFunc(s.Edits.Within(s.Range, 0), func(edit lines.Edit) bool {
		return strings.TrimSpace(s.After.Slice(edit.New).String()) != ""
	})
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

// Progress is the share, from 0 to 1, of what a suggestion brings that some
// edits bring as well. For one that only takes away, it is the share taken away.
func Progress(s *history.Sighting, edits lines.Edits, suggested string) float64 {
	removed, added := edits.Removed(s.Before).String(), edits.Added(s.After).String()
	commented := s.Before.Slice(s.Range).String()
	// Any edit may bring a bracket, so punctuation counts only where no word does.
	for _, change := range []struct{ from, to, was, is string }{
		{commented, suggested, removed, added},
		{suggested, commented, added, removed},
	} {
		for _, split := range []func(string) []string{lines.Words, lines.Tokens} {
			gain := func(from, to string) lines.Bag { return lines.NewBag(split(to)).Minus(lines.NewBag(split(from))) }
			if asked := gain(change.from, change.to); asked.Size() > 0 {
				return 1 - float64(asked.Minus(gain(change.was, change.is)).Size())/float64(asked.Size())
			}
		}
	}
	return 0
}
