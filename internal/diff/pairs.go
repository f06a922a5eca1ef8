package diff

import (
	"slices"
	"sort"
)

// pair is a line of the old text and its twin in the updated one.
type pair struct{ old, updated int }

// uniquePairs returns the lines that each text has once, in old's order.
func uniquePairs(old, updated Text) []pair {
	const repeated = -1
	pairs, firstAt := make([]pair, len(old)), make(map[string]int, len(old))
	for i, line := range old {
		pairs[i].old = i + 1
		if first, seen := firstAt[line]; seen {
			pairs[first].updated = repeated
		} else {
			firstAt[line] = i
		}
	}
	for i, line := range updated {
		switch first, found := firstAt[line]; {
		case !found:
		case pairs[first].updated == 0:
			pairs[first].updated = i + 1
		default:
			pairs[first].updated = repeated
		}
	}
	return slices.DeleteFunc(pairs, func(p pair) bool { return p.updated <= 0 })
}

// longestRising returns the most pairs that are in order on both sides.
func longestRising(pairs []pair) []pair {
	var tails []int // tails[n] ends the best run of n+1 pairs
	previous := make([]int, len(pairs))
	for i, p := range pairs {
		n := len(tails)
		if n > 0 && pairs[tails[n-1]].updated > p.updated {
			n = sort.Search(n, func(k int) bool { return pairs[tails[k]].updated > p.updated })
		}
		if n > 0 {
			previous[i] = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, i)
		}
		tails[n] = i
	}
	if len(tails) == 0 {
		return nil
	}
	run := make([]pair, len(tails))
	for n, i := len(tails)-1, tails[len(tails)-1]; n >= 0; n, i = n-1, previous[i] {
		run[n] = pairs[i]
	}
	return run
}
