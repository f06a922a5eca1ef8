package findings

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Reader reads findings.
type Reader struct {
	// Roots are folders that are cut from the front of a finding's file.
	Roots []string
	// Strict accepts only what the task format's own grader does: a fenced block,
	// with "file" and a number in "line".
	Strict bool
	// ErrorFormats, if there are any, describe the lines of the output in the manner of Vim's errorformat.
	ErrorFormats []string
	// Format is the name of a format, or the path of a jq program. If it is empty, the output tells.
	Format string
	// Command is the command line that made the output, and Dir the folder in which
	// it ran, if they are known. They tell the tool, and whether its caps are lifted.
	Command, Dir string

	// exit is nil unless the tool was seen to end.
	exit *Exit
	// named are the tools that Format or Command names.
	named []*tool
}

// Check fails if Format or ErrorFormats cannot be used.
func (r Reader) Check() error {
	switch {
	case r.Format == "":
		_, err := r.errorFormats()
		return err
	case len(r.ErrorFormats) > 0:
		return errors.New("give a format or an errorformat, not both")
	case r.hasProgram():
		_, err := loadProgram(r.Format)
		return err
	}
	var names []string
	for _, format := range Formats() {
		names = append(names, format.Name)
	}
	if !slices.Contains(names, r.Format) {
		return fmt.Errorf("the format %q is not known; give a file that ends in .jq, or one of %s",
			r.Format, strings.Join(slices.Compact(names), ", "))
	}
	return nil
}

func (r Reader) hasProgram() bool { return strings.HasSuffix(r.Format, ".jq") }

// Read returns the findings in a tool's output, and says whether they are all.
func (r Reader) Read(output string) (Report, error) {
	r.named = r.namedTools()
	report, err := r.read(output)
	switch {
	case err != nil:
		return Report{}, err
	case report.silent && !report.Run.IsWhole():
		return Report{}, unreadable("%s", report.Run.Reason)
	case report.silent && len(r.ErrorFormats) > 0:
		return Report{}, unreadable("no line fits the errorformat")
	case report.silent:
		return Report{}, ErrNone
	}
	r.complete(&report)
	return report, nil
}

var colours = regexp.MustCompile("\x1b\\[[0-9;]*[mK]")

func withoutColours(output string) string {
	if !strings.Contains(output, "\x1b") {
		return output
	}
	return colours.ReplaceAllString(output, "")
}

// read returns the findings as they are written.
func (r Reader) read(output string) (Report, error) {
	output = withoutColours(strings.TrimPrefix(output, byteOrderMark))
	if r.Strict {
		return r.readFenced(output)
	}
	report, err := r.readToolOutput(output)
	if r.isAnswer(output, report, err) {
		return asModels(r.readFenced(output))
	}
	return report, err
}

// isAnswer tells a model's answer from a tool's output, given how it reads as the latter.
func (r Reader) isAnswer(output string, report Report, err error) bool {
	isChosenAsOther := len(r.ErrorFormats) > 0 || r.Format != "" && !toolNamed(r.Format).Model
	switch {
	case isChosenAsOther, !strings.Contains(output, fenceMark):
		return false
	case errors.Is(err, ErrNone), report.silent:
		return true
	case len(report.Findings) == 0, !report.Findings[0].inLog:
		return false
	}
	// A known linter quotes a fence in the middle of a line, if at all.
	return report.Findings[0].Tool == "" || strings.Contains("\n"+output, "\n"+fenceMark+"json")
}

var startsJSON = regexp.MustCompile(`^(?:\{\s*(?:["}]|$)|\[\s*(?:[\[\]{"]|$))`)

// readToolOutput reads output that is all in one format, but for chatter before it and a tally after it.
func (r Reader) readToolOutput(output string) (report Report, err error) {
	output = strings.ReplaceAll(output, "\r\n", "\n")
	document, tallyOf, count := cutTally(withoutPreamble(output))
	start := document[:min(len(document), 1<<12)]
	switch {
	case r.hasProgram() && document != "":
		return r.readByProgram(document)
	case len(r.ErrorFormats) > 0 && document != "[]":
		report, err = r.readLog(output)
	case startsJSON.MatchString(start):
		report, err = r.readJSON(document)
	case strings.HasPrefix(start, "<?xml"), strings.HasPrefix(start, "<checkstyle"):
		report, err = readCheckstyle(document)
	case hasDiff(output):
		report, err = r.readDiffs(output)
	case slices.Contains(sharedFormats, r.Format) && document != "":
		return Report{}, unreadable("the output is not %s", r.Format)
	default:
		report, err = r.readLog(output)
	}
	if tallyOf != "" {
		report.tallied = count
		for i := range report.Findings {
			report.Findings[i].Tool = tallyOf
		}
	}
	return report, err
}

// withoutPreamble cuts the progress and the banners that stand before a report.
func withoutPreamble(output string) string {
	output = strings.TrimLeft(output, " \t\r\n")
	for unknownTool().Preamble.matches(output[:min(len(output), 200)]) {
		end := strings.IndexAny(output, "\r\n")
		if end < 0 {
			return ""
		}
		output = strings.TrimLeft(output[end:], " \t\r\n")
	}
	return output
}

// cutTally cuts the count that a tool prints after its findings, in every format.
func cutTally(output string) (rest, toolName string, count int) {
	const longest = 4 << 10
	output = strings.TrimSpace(output)
	for name, pattern := range unknownTool().Tallies {
		if found, fits := pattern.find(output[max(len(output)-longest, 0):]); fits {
			return strings.TrimSpace(strings.TrimSuffix(output, found.text("tally"))), name, found.number("count")
		}
	}
	return output, "", 0
}

// asModels marks the findings as a model's, whose review goes on after it has seen a syntax error.
func asModels(report Report, err error) (Report, error) {
	report.byModel = true
	for i := range report.Findings {
		report.Findings[i].byModel = true
	}
	return report, err
}
