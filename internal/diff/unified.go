package diff

import (
	"fmt"
	"strings"
)

// Unified shows edits as hunks, one for each.
func Unified(edits Edits, old, updated *File) string {
	const context = 3
	var out strings.Builder
	rows := func(mark byte, text Text) {
		for _, line := range text {
			out.WriteString(string(mark) + TrimEnding(line) + "\n")
		}
	}
	for i, edit := range edits {
		around := edit.Old.Grow(context).Intersect(old.All())
		if i > 0 {
			around.Start = max(around.Start, edits[i-1].Old.End)
		}
		if i+1 < len(edits) {
			around.End = min(around.End, edits[i+1].Old.Start)
		}
		fmt.Fprintf(&out, "@@ -%d,%d +%d,%d @@\n", around.Start, around.Len(),
			edit.New.Start-(edit.Old.Start-around.Start), around.Len()+edit.New.Len()-edit.Old.Len())
		rows(Context, old.Slice(Range{Start: around.Start, End: edit.Old.Start}))
		rows(Removed, old.Slice(edit.Old))
		rows(Added, updated.Slice(edit.New))
		rows(Context, old.Slice(Range{Start: edit.Old.End, End: around.End}))
	}
	return out.String()
}
