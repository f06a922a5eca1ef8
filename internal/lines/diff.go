package lines

import (
	"sort"

	"github.com/aymanbagabas/go-udiff/lcs"
)

const (
	// exactSize is the size of a region up to which lcs finds a minimal diff.
	// Larger regions are first split at lines that both sides have once.
	exactSize = 100
	// maxSplitDepth bounds the work on texts that split badly.
	maxSplitDepth = 32
)

// Diff returns the edits that turn old into updated. Most versions of a file
// differ in few places, so it skips what is equal, and compares closely only the
// stretches up to where the two fall into step again.
func Diff(old, updated *File) Edits {
	var edits Edits
	for at := (pair{1, 1}); at.old <= old.Len() || at.updated <= updated.Len(); {
		same := commonLines(old.from(at.old), updated.from(at.updated))
		at = pair{at.old + same, at.updated + same}
		d, end := nextStretch(old, updated, at)
		d.compare(Range{1, end.old}, Range{1, end.updated}, 0)
		for _, edit := range d.edits {
			edits = append(edits, Edit{edit.Old.shift(at.old - 1), edit.New.shift(at.updated - 1)})
		}
		at = pair{at.old + end.old - 1, at.updated + end.updated - 1}
	}
	return edits
}

// nextStretch returns the lines from a place on, and where among them the files
// agree again for so long that it is unlikely to be a copied passage.
func nextStretch(old, updated *File, at pair) (d differ, end pair) {
	const longEnough = 40
	for reach := 4; ; reach *= 4 {
		d = differ{old: old.Slice(Range{at.old, at.old + reach}), updated: updated.Slice(Range{at.updated, at.updated + reach})}
		if max(len(d.old), len(d.updated)) < reach {
			return d, pair{len(d.old) + 1, len(d.updated) + 1}
		}
		tried := pair{}
		for _, p := range d.uniquePairs(d.old.All(), d.updated.All()) {
			inSameRun := p.old < tried.old && p.old-p.updated == tried.old-tried.updated
			if inSameRun {
				continue
			}
			const enoughBytes = 1 << 14 // more are not worth comparing twice
			rest, updatedRest := old.from(at.old+p.old-1), updated.from(at.updated+p.updated-1)
			same := commonLines(rest[:min(len(rest), enoughBytes)], updatedRest)
			if same >= longEnough || rest == updatedRest && p != (pair{1, 1}) {
				return d, p
			}
			tried = pair{p.old + same, p.updated + same}
		}
	}
}

type differ struct {
	old, updated Text
	edits        Edits
}

// pair is a line of the old text and its twin in the updated one.
type pair struct{ old, updated int }

// run counts the equal lines from p on, up to limit.
func (d *differ) run(p pair, limit int) int {
	old, updated := d.old[p.old-1:][:limit], d.updated[p.updated-1:][:limit]
	for n := range old {
		if old[n] != updated[n] {
			return n
		}
	}
	return limit
}

func (d *differ) compare(a, b Range, depth int) {
	same := d.run(pair{a.Start, b.Start}, min(a.Len(), b.Len()))
	a.Start, b.Start = a.Start+same, b.Start+same
	for a.Len() > 0 && b.Len() > 0 && d.old[a.End-2] == d.updated[b.End-2] {
		a.End--
		b.End--
	}
	if a.Len() == 0 || b.Len() == 0 {
		d.add(a, b)
		return
	}
	var anchors []pair
	if a.Len()+b.Len() > exactSize && depth < maxSplitDepth {
		anchors = longestRising(d.uniquePairs(a, b))
	}
	if len(anchors) == 0 {
		for _, diff := range lcs.DiffLines(d.old.Slice(a), d.updated.Slice(b)) {
			d.add(Range{a.Start + diff.Start, a.Start + diff.End}, Range{b.Start + diff.ReplStart, b.Start + diff.ReplEnd})
		}
		return
	}
	for _, anchor := range anchors {
		d.compare(Range{a.Start, anchor.old}, Range{b.Start, anchor.updated}, depth+1)
		a.Start, b.Start = anchor.old+1, anchor.updated+1
	}
	d.compare(a, b, depth+1)
}

func (d *differ) add(a, b Range) {
	if a.Len() == 0 && b.Len() == 0 {
		return
	}
	if last := len(d.edits) - 1; last >= 0 && d.edits[last].Old.End == a.Start {
		d.edits[last].Old.End, d.edits[last].New.End = a.End, b.End
		return
	}
	d.edits = append(d.edits, Edit{a, b})
}

// uniquePairs returns the lines that occur once in a and once in b, in a's order.
func (d *differ) uniquePairs(a, b Range) []pair {
	const repeated = -1
	firstAt := make(map[string]int32, a.Len())
	twins := make([]int, a.Len())
	for i, line := range d.old.Slice(a) {
		if first, seen := firstAt[line]; seen {
			twins[first] = repeated
		} else {
			firstAt[line] = int32(i)
		}
	}
	for i, line := range d.updated.Slice(b) {
		switch first, seen := firstAt[line]; {
		case !seen:
		case twins[first] == 0:
			twins[first] = b.Start + i
		default:
			twins[first] = repeated
		}
	}
	pairs := make([]pair, 0, len(twins))
	for i, twin := range twins {
		if twin > 0 {
			pairs = append(pairs, pair{a.Start + i, twin})
		}
	}
	return pairs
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
