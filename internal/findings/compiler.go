package findings

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"unicode"

	"github.com/reviewdog/errorformat"

	"dokimi/internal/record"
)

var (
	// Tools put the rule before the message, as in "F401 [*] ", or after it, as
	// in " [SC2086]" and " (errcheck)".
	ruleBefore = regexp.MustCompile(`^([A-Z]{1,5}\d{3,4}):? (?:\[\*\] )?`)
	ruleAfter  = regexp.MustCompile(` +(?:\[([\w@/.=-]+)\]|\(([a-z][a-z0-9_-]{2,})\))$`)
	colours    = regexp.MustCompile("\x1b\\[[0-9;]*[mK]")
	// cleanRun is what golangci-lint, ruff and mypy print in place of findings.
	cleanRun = regexp.MustCompile(`^(?:0 issues\.|All checks passed!|Success: no issues found in \d+ source files?)$`)
)

// linesPerFinding allows for the code and the summary that tools print between findings.
const linesPerFinding = 8

// readCompilerText reads lines of the form file:line:column: message.
func readCompilerText(output string) ([]Finding, error) {
	output = colours.ReplaceAllString(output, "")
	if cleanRun.MatchString(output) {
		return []Finding{}, nil
	}
	format, err := errorformat.NewErrorformat([]string{"%f:%l:%c: %m", "%f:%l: %m"})
	if err != nil {
		return nil, err
	}
	var found []Finding
	lines := 0
	for line := range strings.Lines(output) {
		lines++
		for _, pattern := range format.Efms {
			if match := pattern.Match(strings.TrimRight(line, "\r\n")); match != nil && isPath(match.F) {
				found = append(found, compilerFinding(match))
				break
			}
		}
	}
	switch {
	case len(found) == 0:
		return nil, ErrNone
	case lines > linesPerFinding*(len(found)+1):
		return nil, fmt.Errorf("only %d of %d lines look like file:line: text; so there are %w", len(found), lines, ErrNone)
	}
	return found, nil
}

// isPath keeps the time of a log line, and a sentence, from passing for a file.
func isPath(name string) bool {
	isDate := len(name) > 4 && unicode.IsDigit(rune(name[0])) && !strings.Contains(name, ".")
	first, _, _ := strings.Cut(name, "/")
	isSentence := strings.Contains(first, " ") && (strings.Count(first, " ") > 1 || !strings.Contains(name, "."))
	return strings.ContainsFunc(name, unicode.IsLetter) && name == strings.TrimSpace(name) && !isDate && !isSentence
}

func compilerFinding(match *errorformat.Match) Finding {
	var f Finding
	f.File, f.Message, f.Severity = match.F, match.M, record.Minor
	f.setLines(min(match.L, math.MaxInt32), 0)
	if level, rest, found := strings.Cut(f.Message, ": "); found {
		if parsed, known := record.ParseSeverity(strings.TrimPrefix(level, "fatal ")); known {
			f.Severity, f.Message = parsed, rest
		}
	}
	if rule := ruleBefore.FindStringSubmatch(f.Message); rule != nil {
		f.Rule, f.Message = rule[1], f.Message[len(rule[0]):]
	} else if rule := ruleAfter.FindStringSubmatch(f.Message); rule != nil {
		f.Rule, f.Message = rule[1]+rule[2], strings.TrimSuffix(f.Message, rule[0])
	}
	return f
}
