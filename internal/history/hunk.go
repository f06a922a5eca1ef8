package history

import (
	"dokimi/internal/diff"
)

// FindHunk returns the line of text at which the hunk's new side ends. Of several
// places it takes the one that matches the most rows, then the first hint that
// is among them, then the one nearest to the counted line.
func FindHunk(h diff.Hunk, file *diff.File, hints ...int) (line int, found bool) {
	const enough = 40 // rows beyond these settle nothing
	rows := h.NewSide()
	rows = rows[max(len(rows)-enough, 0):]
	matched := func(text diff.Text) int { // of the rows, at the end of text
		n := 0
		for n < min(len(rows), len(text)) && sameAsRecorded(text[len(text)-1-n], rows[len(rows)-1-n].Text) {
			n++
		}
		return n
	}
	counted, best := h.LastLine(), 0
	for _, hint := range append(hints, counted) {
		if n := matched(file.Slice(endingAt(hint, len(rows)))); n > best && hint <= file.Len() {
			line, best = hint, n
		}
	}
	if best == len(rows) {
		return line, best > 0
	}
	hinted, text := best, file.Lines()
	for end := 1; end <= len(text); end++ {
		n := matched(text[:end])
		nearer := abs(end-counted) < abs(line-counted)
		breaksTie := n == best && n > hinted && nearer
		if n > best || breaksTie {
			line, best = end, n
		}
	}
	return line, best > 0
}

func abs(n int) int { return max(n, -n) }

// endingAt is the range of count lines that ends with last.
func endingAt(last, count int) diff.Range { return diff.Range{Start: last + 1 - count, End: last + 1} }
