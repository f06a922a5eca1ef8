package grade

import (
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/diff/unified"
	"dokimi/internal/record"
	"dokimi/internal/replay/task/taskdir"
)

// Source is a task with what its patch shows of the reviewed code. Grading
// needs no clone.
type Source struct {
	*taskdir.Task
	lines map[string]map[int]string
	// changed has a finding on each changed line.
	changed []record.Finding
}

// NewSource reads a task's patch.
func NewSource(task *taskdir.Task) (*Source, error) {
	patch, err := task.Diff()
	if err != nil {
		return nil, err
	}
	s := &Source{Task: task, lines: map[string]map[int]string{}}
	for _, file := range unified.ParsePatch(patch) {
		shown := map[int]string{}
		for _, hunk := range file.Hunks {
			for i, row := range hunk.NewSide() {
				shown[hunk.New.Start+i] = row.Text
			}
		}
		s.lines[file.Path] = shown
		for _, line := range file.ChangedLines() {
			s.changed = append(s.changed, record.Finding{File: file.Path, Line: record.Line(line)})
		}
	}
	return s, nil
}

// code returns the lines of a range that the patch shows.
func (s *Source) code(file string, r diff.Range) string {
	const maxLines = 60
	var code strings.Builder
	for line := max(r.Start, r.End-maxLines); line < r.End; line++ {
		if text, shown := s.lines[file][line]; shown {
			code.WriteString(text + "\n")
		}
	}
	return code.String()
}
