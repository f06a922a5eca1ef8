package diff

import (
	"slices"
	"sync"

	"github.com/aymanbagabas/go-udiff/lcs"
)

const (
	// exactSize is the size of a region up to which lcs finds a minimal diff.
	// Larger regions are first split at lines that both sides have once.
	exactSize = 100
	// maxSplitDepth bounds the work on texts that split badly.
	maxSplitDepth = 32
)

// Compare returns the edits that turn old into updated. Most versions of a file
// differ in few places, so it skips what is equal, and compares closely only the
// stretches up to where the two fall into step again.
func Compare(old, updated *File) Edits {
	d := differs.Get().(*differ)
	defer differs.Put(d)
	d.old.open(old)
	d.updated.open(updated)
	d.edits = nil
	for same := commonLines(old.content, updated.content); ; {
		d.old.skip(same)
		d.updated.skip(same)
		if d.old.rest == "" && d.updated.rest == "" {
			return d.edits
		}
		var end pair
		end, same = d.nextAgreement()
		d.compare(Range{1, end.old}, Range{1, end.updated}, 0)
		d.old.skip(d.old.before(end.old))
		d.updated.skip(d.updated.before(end.updated))
	}
}

// differs keeps the buffers of a differ from one file to the next.
var differs = sync.Pool{New: func() any { return new(differ) }}

// differ numbers lines from its cursors on, except in the edits.
type differ struct {
	old, updated cursor
	edits        Edits
}

// nextAgreement returns where the files agree again for so long that it is
// unlikely to be a copied passage, and for how long. That may be their ends.
func (d *differ) nextAgreement() (at pair, same extent) {
	const longEnough = 40
	for reach := 4; ; reach *= 4 {
		d.old.readAhead(reach)
		d.updated.readAhead(reach)
		old, updated := d.old.ahead, d.updated.ahead
		if max(len(old), len(updated)) < reach {
			return pair{len(old) + 1, len(updated) + 1}, extent{}
		}
		tried := pair{}
		for _, p := range uniquePairs(old, updated) {
			inSameRun := p.old < tried.old && p.old-p.updated == tried.old-tried.updated
			if inSameRun {
				continue
			}
			rest, updatedRest := d.old.from(p.old), d.updated.from(p.updated)
			same = commonLines(rest, updatedRest)
			if same.lines >= longEnough || rest == updatedRest && p != (pair{1, 1}) {
				return p, same
			}
			tried = pair{p.old + same.lines, p.updated + same.lines}
		}
	}
}

// compare adds the edits between two ranges of the lines read ahead.
func (d *differ) compare(a, b Range, depth int) {
	old, updated := d.old.ahead, d.updated.ahead
	for a.Len() > 0 && b.Len() > 0 && old[a.Start-1] == updated[b.Start-1] {
		a.Start++
		b.Start++
	}
	for a.Len() > 0 && b.Len() > 0 && old[a.End-2] == updated[b.End-2] {
		a.End--
		b.End--
	}
	old, updated = old.Slice(a), updated.Slice(b)
	var anchors []pair
	switch large := a.Len()+b.Len() > exactSize; {
	case a.Len() == 0, b.Len() == 0, !large && !shareLine(old, updated):
		d.add(a, b)
		return
	case large && depth < maxSplitDepth:
		anchors = longestRising(uniquePairs(old, updated))
	}
	if len(anchors) == 0 {
		for _, diff := range lcs.DiffLines(old, updated) {
			d.add(Range{diff.Start, diff.End}.shift(a.Start), Range{diff.ReplStart, diff.ReplEnd}.shift(b.Start))
		}
		return
	}
	above := pair{a.Start - 1, b.Start - 1}
	for _, anchor := range anchors {
		at := pair{above.old + anchor.old, above.updated + anchor.updated}
		d.compare(Range{a.Start, at.old}, Range{b.Start, at.updated}, depth+1)
		a.Start, b.Start = at.old+1, at.updated+1
	}
	d.compare(a, b, depth+1)
}

func shareLine(a, b Text) bool {
	return slices.ContainsFunc(a, func(line string) bool { return slices.Contains(b, line) })
}

func (d *differ) add(a, b Range) {
	if a.Len() == 0 && b.Len() == 0 {
		return
	}
	a, b = a.shift(d.old.passed), b.shift(d.updated.passed)
	if last := len(d.edits) - 1; last >= 0 && d.edits[last].Old.End == a.Start {
		d.edits[last].Old.End, d.edits[last].New.End = a.End, b.End
		return
	}
	d.edits = append(d.edits, Edit{a, b})
}
