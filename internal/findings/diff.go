package findings

import (
	"regexp"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/record"
)

// This file reads a formatter's diff as one suggestion for each run of changed lines.

var (
	diffInLog = regexp.MustCompile(`(?m)^(?:diff .*\n(?:[a-z].*\n){0,3})?--- .*\n\+\+\+ .*\n(?:@@ .*\n(?:[-+ \\].*\n|\n)*)+`)
	// bareHeader lacks the a/ and b/ that git puts before its paths.
	bareHeader = regexp.MustCompile(`(?m)^(--- (?:[^a"\n].*|a[^/\n].*|a)\n\+\+\+ )|^(--- a/.*\n\+\+\+ )(a/)`)
)

// hasDiff is false for a model's answer, which may quote one. No line of a diff starts with a fence.
func hasDiff(output string) bool {
	return strings.Contains(output, "\n+++ ") && !strings.Contains("\n"+output, "\n"+fenceMark)
}

// readDiffs also reads what stands around them, such as the formatter's own words, as a log.
func (r Reader) readDiffs(output string) (Report, error) {
	output += "\n"
	report, err := r.readLog(diffInLog.ReplaceAllString(output, ""))
	diffs := strings.Join(diffInLog.FindAllString(output, -1), "")
	for _, file := range diff.ParsePatch(bareHeader.ReplaceAllString(diffs, "$1${2}b/$3")) {
		for _, hunk := range file.Hunks {
			found, isComplete := changesIn(file.Path, hunk)
			report.Findings = append(report.Findings, found...)
			report.IsDiff, report.silent = true, false
			if !isComplete {
				report.spoil("the diff is cut off in " + file.Path)
			}
		}
	}
	return report, err
}

func changesIn(path string, hunk diff.Hunk) (found []Finding, isComplete bool) {
	line, rows := hunk.Old.Start, hunk.Rows
	for len(rows) > 0 {
		if rows[0].Mark == diff.Context {
			line, rows = line+1, rows[1:]
			continue
		}
		first := line
		var added strings.Builder
		for ; len(rows) > 0 && rows[0].Mark != diff.Context; rows = rows[1:] {
			if rows[0].Mark == diff.Added {
				added.WriteString(rows[0].Text + "\n")
			} else {
				line++
			}
		}
		f := Finding{Tool: "diff", Fix: Fix{Edits: []Edit{{Position{first, 1}, Position{line, 1}, added.String()}}}}
		f.File, f.Severity, f.Rule, f.Message = path, record.Minor, "format", "The formatter would change this."
		if first == line && len(rows) == 0 { // no line is known to follow what is added
			first--
		}
		f.setLines(max(first, 1), line-1)
		found = append(found, f)
	}
	return found, line == hunk.Old.End && len(hunk.NewSide()) == hunk.New.Len()
}
