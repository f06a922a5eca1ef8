package diff

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"sort"
)

// pair is a line of the old text and its twin in the updated one.
type pair struct{ old, updated int }

// matcher pairs up equal lines. It is a hash table of its own because it is
// emptied and sized anew at every edit, which with a map was most of a diff's time.
type matcher struct {
	// slots holds numbers of old lines, by open addressing.
	slots []int32
	pairs []pair
}

var lineSeed = maphash.MakeSeed()

// uniquePairs returns the lines that each text has once, in old's order. The
// result is valid until the next call.
func (m *matcher) uniquePairs(old, updated Text) []pair {
	const repeated = -1
	size := 2 << bits.Len(uint(len(old)))
	m.slots, m.pairs = append(m.slots[:0], make([]int32, size)...), m.pairs[:0]
	slotOf := func(line string) *int32 {
		for i := maphash.String(lineSeed, line); ; i++ {
			if slot := &m.slots[i&uint64(size-1)]; *slot == 0 || old[*slot-1] == line {
				return slot
			}
		}
	}
	for i, line := range old {
		m.pairs = append(m.pairs, pair{old: i + 1})
		if first := slotOf(line); *first == 0 {
			*first = int32(i + 1)
		} else {
			m.pairs[*first-1].updated = repeated
		}
	}
	for i, line := range updated {
		switch first := *slotOf(line); {
		case first == 0:
		case m.pairs[first-1].updated == 0:
			m.pairs[first-1].updated = i + 1
		default:
			m.pairs[first-1].updated = repeated
		}
	}
	return slices.DeleteFunc(m.pairs, func(p pair) bool { return p.updated <= 0 })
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
