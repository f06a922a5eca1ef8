package diff

import (
	"strconv"
	"strings"
)

// FilePatch is the hunks of one file in a patch.
type FilePatch struct {
	// Path is the file's new name, or its old one if it is Deleted.
	Path    string
	Deleted bool
	Hunks   []Hunk
}

// ParsePatch reads the text hunks of a unified diff. Text around them, such as
// the headers of a mail, is passed over.
func ParsePatch(patch string) []FilePatch {
	var (
		files            []FilePatch
		oldPath          string
		oldLeft, newLeft int // rows that the open hunk still lacks
	)
	for line := range strings.Lines(patch) {
		if oldLeft > 0 || newLeft > 0 {
			row, ok := parseRow(line)
			if !ok {
				continue
			}
			hunks := files[len(files)-1].Hunks
			hunks[len(hunks)-1].Rows = append(hunks[len(hunks)-1].Rows, row)
			if row.Mark != Added {
				oldLeft--
			}
			if row.Mark != Removed {
				newLeft--
			}
		} else if name, ok := strings.CutPrefix(line, "--- "); ok {
			oldPath = patchPath(name)
		} else if name, ok := strings.CutPrefix(line, "+++ "); ok {
			file := FilePatch{Path: patchPath(name)}
			if file.Path == "" {
				file = FilePatch{Path: oldPath, Deleted: true}
			}
			files = append(files, file)
		} else if hunk, ok := parseHeader(line); ok && len(files) > 0 {
			files[len(files)-1].Hunks = append(files[len(files)-1].Hunks, hunk)
			oldLeft, newLeft = hunk.Old.Len(), hunk.New.Len()
		}
	}
	return files
}

// patchPath undoes git's quoting and drops the a/ or b/. It gives "" for /dev/null.
func patchPath(name string) string {
	name, _, _ = strings.Cut(TrimEnding(name), "\t")
	if name == "/dev/null" {
		return ""
	}
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	_, path, _ := strings.Cut(name, "/")
	return path
}

// ChangedLines returns the new-side lines that the patch adds, and for each
// plain removal the line after the gap.
func (f FilePatch) ChangedLines() []int {
	if f.Deleted {
		return nil
	}
	var changed []int
	for _, hunk := range f.Hunks {
		line := hunk.New.Start
		for _, row := range hunk.Rows {
			place := max(min(line, hunk.New.Last()), 1)
			if row.Mark != Context && (len(changed) == 0 || changed[len(changed)-1] != place) {
				changed = append(changed, place)
			}
			if row.Mark != Removed {
				line++
			}
		}
	}
	return changed
}
