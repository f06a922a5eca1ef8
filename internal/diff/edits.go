// Package diff compares two texts, carries a line from one to the other, and reads and
// writes unified diffs. Lines are counted from 1 throughout.
package diff

import (
	"sort"
	"strings"
)

// Text is some lines, each with its line ending.
type Text []string

// Split cuts content into lines.
func Split(content string) Text {
	text := make(Text, 0, strings.Count(content, "\n")+1)
	for line := range strings.Lines(content) {
		text = append(text, line)
	}
	return text
}

// All is the range of the whole text.
func (t Text) All() Range { return Range{1, len(t) + 1} }

// Slice returns the lines of r that the text has.
func (t Text) Slice(r Range) Text {
	r = r.Intersect(t.All())
	if r.Len() == 0 {
		return nil
	}
	return t[r.Start-1 : r.End-1]
}

// Clamp returns the line of the text that is nearest to line.
func (t Text) Clamp(line int) int { return max(min(line, len(t)), 1) }

func (t Text) String() string { return strings.Join(t, "") }

// Range is the lines from Start up to but not including End. An empty range is
// the gap before line Start.
type Range struct{ Start, End int }

// Span returns the range from first to last, or of last alone if first is
// unknown (0) or after it.
func Span(first, last int) Range {
	if first <= 0 || first > last {
		first = last
	}
	return Range{first, last + 1}
}

// Len counts the lines.
func (r Range) Len() int { return max(r.End-r.Start, 0) }

// Last is the range's last line.
func (r Range) Last() int { return r.End - 1 }

// Contains reports whether line is in the range.
func (r Range) Contains(line int) bool { return r.Start <= line && line < r.End }

// Grow widens the range by n lines on both sides, but not above line 1.
func (r Range) Grow(n int) Range { return Range{max(r.Start-n, 1), r.End + n} }

func (r Range) shift(n int) Range { return Range{r.Start + n, r.End + n} }

// Intersect returns the lines in both ranges.
func (r Range) Intersect(other Range) Range {
	return Range{max(r.Start, other.Start), min(r.End, other.End)}
}

// Distance is 0 for ranges that share a line and 1 for neighbours. A gap is at
// distance 1 from the lines on both its sides.
func (r Range) Distance(other Range) int {
	return max(other.Start-r.Last(), r.Start-other.Last(), 0)
}

// Edit replaces the lines Old of one text by the lines New of another.
type Edit struct{ Old, New Range }

// Edits are the differences of two texts, in order.
type Edits []Edit

// Carry returns the place of an old line in the new text, and whether the line
// is unchanged. A changed line is placed within what replaced it, or after the
// gap that it left.
func (es Edits) Carry(line int) (place int, unchanged bool) {
	i := sort.Search(len(es), func(i int) bool { return es[i].Old.Start > line })
	if i == 0 {
		return line, true
	}
	edit := es[i-1]
	if edit.Old.Contains(line) {
		return edit.New.Start + min(line-edit.Old.Start, max(edit.New.Len()-1, 0)), false
	}
	return line + edit.New.End - edit.Old.End, true
}

// CarryRange returns the new lines that stand where r stood, taking in the
// whole of any edit that cuts through one of its ends.
func (es Edits) CarryRange(r Range) Range {
	start, _ := es.Carry(r.Start)
	last, _ := es.Carry(r.Last())
	carried := Range{start, last + 1}
	for _, edit := range es.Within(r, 1) {
		if edit.Old.Contains(r.Start) {
			carried.Start = edit.New.Start
		}
		if edit.Old.Contains(r.Last()) {
			carried.End = edit.New.End
		}
	}
	return carried
}

// Within returns the edits whose old side is at most distance lines from r.
// Distance 0 gives those that change r or insert inside it.
func (es Edits) Within(r Range, distance int) Edits {
	first := sort.Search(len(es), func(i int) bool { return r.Start-es[i].Old.Last() <= distance })
	end := sort.Search(len(es), func(i int) bool { return es[i].Old.Start-r.Last() > distance })
	if first >= end {
		return nil
	}
	return es[first:end:end]
}

// Adds reports whether the edits bring a line of the new text.
func (es Edits) Adds(line int) bool {
	i := sort.Search(len(es), func(i int) bool { return es[i].New.End > line })
	return i < len(es) && es[i].New.Contains(line)
}

// Reverse returns the edits from the new text back to the old.
func (es Edits) Reverse() Edits {
	reversed := make(Edits, len(es))
	for i, edit := range es {
		reversed[i] = Edit{edit.New, edit.Old}
	}
	return reversed
}

// Removed returns the lines of the old text that the edits take away.
func (es Edits) Removed(old *File) Text {
	var removed Text
	for _, edit := range es {
		removed = append(removed, old.Slice(edit.Old)...)
	}
	return removed
}

// Added returns the lines of the updated text that the edits bring.
func (es Edits) Added(updated *File) Text { return es.Reverse().Removed(updated) }
