package findings

import (
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/record"
)

// Recounter turns the lines that a tool counts into those that git does.
type Recounter struct {
	content func(path string) *diff.File
	// known has git's line for each of a tool's, or nil where the two agree.
	known map[countedFile][]int
}

type countedFile struct{ path, breaks string }

// NewRecounter reads each file once, and only for a tool that may count otherwise.
func NewRecounter(content func(path string) *diff.File) Recounter {
	return Recounter{content, map[countedFile][]int{}}
}

// Recount moves a finding in a file to git's lines. Its fix, which is in the tool's lines, is then left out.
func (r Recounter) Recount(f *Finding, path string) {
	file := countedFile{path, toolNamed(f.Tool).LineBreaks}
	if file.breaks == "" {
		return
	}
	lines, isKnown := r.known[file]
	if !isKnown {
		lines = gitLines(r.content(path).Content(), file.breaks)
		r.known[file] = lines
	}
	if lines == nil {
		return
	}
	inGit := func(line int) int { return lines[min(line, len(lines)-1)] }
	f.StartLine, f.Line, f.EndLine = inGit(f.StartLine), record.Line(inGit(int(f.Line))), inGit(f.EndLine)
	f.Fix = Fix{}
}

// gitLines starts with 0, which stands for no line. It is nil if the content has none of the breaks.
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
