package history

import (
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/prose/words"
)

// alike is the similarity from which a line is taken for an edit of another.
const alike = 0.6

// mostAlike returns the line of text that shares the most tokens with line.
func mostAlike(line string, text diff.Text) (best int, likeness float64) {
	tokens := words.Tokens(line)
	if len(tokens) < 4 {
		return 0, 0
	}
	// A line is only worth splitting if it has two of the longest words.
	longest, buffer := slices.Clone(tokens), []string(nil)
	slices.SortStableFunc(longest, func(a, b string) int { return len(b) - len(a) })
	for i, candidate := range text {
		if 3*len(candidate) > len(line) && holdsEnough(candidate, longest[:4]) {
			buffer = words.AppendTokens(buffer[:0], candidate)
			if similarity := words.Similarity(tokens, buffer); similarity > likeness {
				best, likeness = i+1, similarity
			}
		}
	}
	return best, likeness
}

func holdsEnough(line string, tokens []string) bool {
	held := 0
	for i, word := range tokens {
		if held+len(tokens)-i < 2 {
			break
		} else if strings.Contains(line, word) {
			held++
		}
	}
	return held >= 2
}

// align pairs rows with candidate lines, in order, so that the pairs are as
// alike as can be. It returns each row's index among the candidates, or -1.
func align(keys []string, candidates diff.Text) []int {
	const gapCost = 0.02 // so that of two equal lines the nearer is taken
	rowTokens := make([][]string, len(keys))
	candidateKeys, candidateTokens := make([]string, len(candidates)), make([][]string, len(candidates))
	for i, key := range keys {
		rowTokens[i] = words.Tokens(key)
	}
	for j, line := range candidates {
		candidateKeys[j] = matchKey(line)
		candidateTokens[j] = words.Tokens(line)
	}
	gain := func(i, j int) float64 {
		switch same := keys[i] == candidateKeys[j]; {
		case same && diff.IsTrivial(keys[i]):
			return 0.1
		case same:
			return 1
		case diff.IsTrivial(keys[i]) || slices.Contains(candidateKeys, keys[i]):
			return 0
		}
		if similarity := words.Similarity(rowTokens[i], candidateTokens[j]); similarity >= alike {
			return similarity * 0.8
		}
		return 0
	}
	type link struct {
		row, candidate int
		score          float64
		previous       int
	}
	var links []link
	best := -1
	for i := range keys {
		for j := range candidates {
			worth := gain(i, j)
			if worth == 0 {
				continue
			}
			next := link{i, j, worth, -1}
			for k, earlier := range links {
				score := earlier.score + worth - gapCost*float64(abs(j-earlier.candidate-(i-earlier.row)))
				if earlier.row < i && earlier.candidate < j && score > next.score {
					next.score, next.previous = score, k
				}
			}
			links = append(links, next)
			if best < 0 || next.score > links[best].score {
				best = len(links) - 1
			}
		}
	}
	twins := slices.Repeat([]int{-1}, len(keys))
	for k := best; k >= 0; k = links[k].previous {
		twins[links[k].row] = links[k].candidate
	}
	return twins
}
