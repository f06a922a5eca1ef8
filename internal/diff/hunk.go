package diff

import (
	"regexp"
	"strconv"
	"strings"
)

// The marks in the first column of a hunk.
const (
	Context = ' '
	Added   = '+'
	Removed = '-'
)

// Row is one line of a hunk, without its mark and line ending.
type Row struct {
	Mark byte
	Text string
}

// Hunk is a piece of a unified diff.
type Hunk struct {
	// Old and New are what the header claims.
	Old, New Range
	Rows     []Row
}

var hunkHeader = regexp.MustCompile(`^@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@`)

func parseHeader(line string) (Hunk, bool) {
	if !strings.HasPrefix(line, "@@") {
		return Hunk{}, false
	}
	match := hunkHeader.FindStringSubmatch(line)
	if match == nil {
		return Hunk{}, false
	}
	return Hunk{Old: headerRange(match[1], match[2]), New: headerRange(match[3], match[4])}, true
}

func headerRange(startDigits, countDigits string) Range {
	start, _ := strconv.Atoi(startDigits) // the pattern admits only digits
	count := 1
	if countDigits != "" {
		count, _ = strconv.Atoi(countDigits)
	}
	if count == 0 || start == 0 {
		start++ // an empty side names the line before the gap
	}
	return Range{Start: start, End: start + count}
}

// ParseHunk reads a hunk that may stop early, as that of a review comment does,
// so the counts in its header are not checked. The result has no rows if the
// text is no hunk.
func ParseHunk(text string) Hunk {
	var hunk Hunk
	started := false
	for line := range strings.Lines(text) {
		if header, ok := parseHeader(line); ok {
			hunk, started = header, true
		} else if row, ok := parseRow(line); ok && started {
			hunk.Rows = append(hunk.Rows, row)
		}
	}
	return hunk
}

func parseRow(line string) (Row, bool) {
	line = TrimEnding(line)
	switch {
	case line == "": // an empty context line that lost its mark
		return Row{Mark: Context}, true
	case line[0] == Context, line[0] == Added, line[0] == Removed:
		return Row{line[0], line[1:]}, true
	}
	return Row{}, false
}

// OnRemoved reports whether the hunk ends on a removed line.
func (h Hunk) OnRemoved() bool {
	return len(h.Rows) > 0 && h.Rows[len(h.Rows)-1].Mark == Removed
}

// NewSide returns the rows that the new file has.
func (h Hunk) NewSide() []Row {
	var rows []Row
	for _, row := range h.Rows {
		if row.Mark != Removed {
			rows = append(rows, row)
		}
	}
	return rows
}

// LastLine is the new-side line reached by counting down the hunk.
func (h Hunk) LastLine() int { return h.New.Start + len(h.NewSide()) - 1 }
