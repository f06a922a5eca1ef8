package findings

import (
	"regexp"
	"strings"

	"dokimi/internal/diff/unified"
	"dokimi/internal/record"
)

// This file reads a formatter's diff as one suggestion for each run of changed lines.

// bareHeader has paths without the a/ and b/ that git puts before them.
var bareHeader = regexp.MustCompile(`(?m)^--- (.*)\n\+\+\+ (.*)\n@@`)

func readDiff(output string) Report {
	output = bareHeader.ReplaceAllStringFunc(output, func(header string) string {
		old, updated, _ := strings.Cut(header, "\n")
		if strings.HasPrefix(strings.Replace(old, `"`, "", 1), "--- a/") && !strings.HasPrefix(updated, "+++ a/") {
			return header
		}
		return old + "\n" + strings.Replace(updated, "+++ ", "+++ b/", 1)
	})
	report := whole()
	report.IsDiff = true
	for _, file := range unified.ParsePatch(output) {
		for _, hunk := range file.Hunks {
			found, isComplete := changesIn(file.Path, hunk)
			report.Findings = append(report.Findings, found...)
			if !isComplete {
				report.spoil("the diff is cut off in " + file.Path)
			}
		}
	}
	if len(report.Findings) == 0 {
		report.silent = true
		report.spoil("the diff changes no line")
	}
	return report
}

func changesIn(path string, hunk unified.Hunk) (found []Finding, isComplete bool) {
	line, rows := hunk.Old.Start, hunk.Rows
	for len(rows) > 0 {
		if rows[0].Mark == unified.Context {
			line, rows = line+1, rows[1:]
			continue
		}
		first := line
		var added strings.Builder
		for ; len(rows) > 0 && rows[0].Mark != unified.Context; rows = rows[1:] {
			if rows[0].Mark == unified.Added {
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
