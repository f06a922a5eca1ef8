package diff

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"sort"
)

// pair is a line of the old text and its twin in the updated one.
type pair struct{ old, updated int }

var seed = maphash.MakeSeed()

// uniquePairs returns the lines that each text has once, in old's order.
func uniquePairs(old, updated Text) []pair {
	const repeated = -1
	// A table of line numbers is much faster than a map, and this is much of a run.
	firstAt := make([]int32, 2<<bits.Len(uint(len(old))))
	slotOf := func(line string) *int32 {
		for i := maphash.String(seed, line); ; i++ {
			slot := &firstAt[i&uint64(len(firstAt)-1)]
			if *slot == 0 || old[*slot-1] == line {
				return slot
			}
		}
	}
	pairs := make([]pair, len(old))
	for i, line := range old {
		pairs[i].old = i + 1
		if first := slotOf(line); *first > 0 {
			pairs[*first-1].updated = repeated
		} else {
			*first = int32(i + 1)
		}
	}
	for i, line := range updated {
		switch first := *slotOf(line) - 1; {
		case first < 0:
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
