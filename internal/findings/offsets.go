package findings

import (
	"strings"

	"dokimi/internal/diff"
)

// offsets are a stretch of a file, counted from 0.
type offsets struct {
	start, end int
	unit       Unit
}

// NeedsFile reports whether the finding's lines can be told only from its file.
func (f *Finding) NeedsFile() bool { return f.offsets != nil }

// LocateIn sets the lines of a finding that came with offsets. It leaves them unknown if those are outside the file.
func (f *Finding) LocateIn(file *diff.File) {
	counter := Fix{Unit: f.offsets.unit}
	start, startFits := counter.offset(file, Position{Column: f.offsets.start + 1})
	end, endFits := counter.offset(file, Position{Column: f.offsets.end + 1})
	if !endFits {
		end = start
	}
	if startFits {
		f.setLines(lineAt(file, start), lineAt(file, max(end-1, start)))
	}
}

func lineAt(file *diff.File, offset int) int { return 1 + strings.Count(file.Content()[:offset], "\n") }
