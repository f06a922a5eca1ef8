package findings

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"dokimi/internal/record"
)

// GolangCI is the Tool of golangci-lint's findings.
const GolangCI = "golangci-lint"

// golangCILinters are those that it runs by default. They give it away in any format.
var golangCILinters = []string{"errcheck", "govet", "ineffassign", "staticcheck", "unused", "typecheck"}

func readGolangCI(document members) (Report, error) {
	if failure := document["Report"].Get("Error").Str; failure != "" {
		return Report{}, fmt.Errorf("%w: %s", ErrFailedRun, failure)
	}
	report := whole()
	for _, issue := range document["Issues"].Array() {
		f := Finding{Tool: GolangCI}
		f.File, f.Rule, f.Message = issue.Get("Pos.Filename").Str, issue.Get("FromLinter").Str, issue.Get("Text").Str
		f.Severity = severity(cmp.Or(issue.Get("Severity").Str, "error")) // as in its SARIF
		f.setLines(number(issue.Get("Pos.Line")), number(issue.Get("LineRange.To")))
		report.Findings = append(report.Findings, f)
	}
	return report, nil
}

// tally is what golangci-lint prints after its findings, in every format.
var tally = regexp.MustCompile(`(?:^|[\n\]}>])((\d+) issues?[.:](?:\s+\* \S+: \d+)*)$`)

// withoutTally cuts that off, and returns its count, or -1 if there is none.
func withoutTally(output string) (rest string, count int) {
	const longest = 8 << 10
	from := max(len(output)-longest, 0)
	found := tally.FindStringSubmatch(output[from:])
	if found == nil {
		return output, -1
	}
	count, _ = strconv.Atoi(found[2]) // the pattern admits only digits
	return strings.TrimSpace(strings.TrimSuffix(output, found[1])), count
}

// signGolangCI marks a report that ended in a tally.
func (r *Report) signGolangCI(tallied int) {
	r.expect(tallied)
	for i := range r.Findings {
		f := &r.Findings[i]
		// Its default severity is an error, which it calls critical in Code Climate and leaves out of text.
		if f.Tool == "" && (f.Severity == record.Blocker || f.Severity == record.Minor && !f.hasLevel) {
			f.Severity = record.Major
		}
		f.Tool = GolangCI
	}
}
