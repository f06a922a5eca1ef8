package findings

import (
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/record"
)

// This file turns the places that a tool gives into those that git has.

// Locate gives git's paths and lines to a report's findings and broken files. It reads
// a file only for a tool that gives offsets, or that may count its lines otherwise.
func (t Tree) Locate(report Report, content func(path string) *diff.File) {
	for i, broken := range report.Broken {
		report.Broken[i].File, _ = t.Find(broken)
	}
	type countedFile struct{ path, breaks string }
	known := map[countedFile][]int{}
	for i := range report.Findings {
		f := &report.Findings[i]
		f.File, f.InTree = t.Find(*f)
		switch file := (countedFile{f.File, toolNamed(f.Tool).LineBreaks}); {
		case !f.InTree:
		case len(f.region.Edits) > 0:
			f.locateRegion(content(f.File))
		case file.breaks != "":
			if _, isKnown := known[file]; !isKnown {
				known[file] = gitLines(content(f.File).Content(), file.breaks)
			}
			if lines := known[file]; lines != nil {
				f.Finding = Moved(f.Finding, func(line int) int { return lines[min(line, len(lines)-1)] })
				f.Fix = Fix{} // which is in the tool's lines
			}
		}
	}
}

// locateRegion leaves the lines unknown if the offsets are outside the file.
func (f *Finding) locateRegion(file *diff.File) {
	if at, fits := f.region.locate(file); fits {
		f.setLines(lineAt(file, at[0].start), lineAt(file, max(at[0].end-1, at[0].start)))
	}
}

func lineAt(file *diff.File, offset int) int { return 1 + strings.Count(file.Content()[:offset], "\n") }

// Moved returns a finding with each line that it has at another place.
func Moved(f record.Finding, placeOf func(line int) int) record.Finding {
	for _, line := range []*int{&f.StartLine, (*int)(&f.Line), &f.EndLine} {
		if *line > 0 {
			*line = placeOf(*line)
		}
	}
	return f
}

// gitLines has git's line for each of a tool's, and is nil if the content has none of the breaks.
func gitLines(content, breaks string) []int {
	content = strings.ReplaceAll(content, "\r\n", "\n")
	if !strings.ContainsAny(content, breaks) {
		return nil
	}
	lines, line := []int{0, 1}, 1
	for _, character := range content {
		if character == '\n' {
			line++
		}
		if character == '\n' || strings.ContainsRune(breaks, character) {
			lines = append(lines, line)
		}
	}
	return lines
}
