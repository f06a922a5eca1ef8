// Package findings turns the output of a reviewer or a linter into one type. A
// format that it does not know, or knows only in part, is refused.
package findings

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"dokimi/internal/record"
)

// MaxSize is the size of the largest report. SARIF takes over a kilobyte for each finding.
const MaxSize = 1 << 30

var (
	// ErrNone says that a text holds no list of findings, not even an empty one.
	ErrNone = errors.New("no findings in any known format: SARIF, rdjson, Code Climate, checkstyle, " +
		"a known tool's JSON, file:line: text, plain JSON or a fenced json block")
	// ErrFailedRun says that the tool reports its own failure.
	ErrFailedRun = errors.New("the tool says that its run failed")
)

func unreadable(format string, args ...any) error {
	return fmt.Errorf("%w; so there are %w", fmt.Errorf(format, args...), ErrNone)
}

// Finding is a finding with what only a linter says of it.
type Finding struct {
	record.Finding
	// Tool is the name of the tool, where its output gives that away.
	Tool string
	// Headline is the message without the notes that follow it, if it has any.
	Headline string
	// Fix repairs it.
	Fix Fix
	// InBaseline says that the tool still sees it, and knows it to be old.
	InBaseline bool
	// StopsTool says that it is an error, such as one of syntax, after which the tool reports less than it would.
	StopsTool bool

	path pathKind
	// hasLevel says that the tool gave the severity. byModel says that no linter wrote it.
	hasLevel, byModel bool
	// offsets stand in for the lines, where a tool gives only those.
	offsets *offsets
}

// Report is what one run of a tool said.
type Report struct {
	Findings []Finding
	// Run is partial when a finding's absence shows nothing, in any file.
	Run record.Run
	// Broken lists the files that a tool which checks file by file could not check. They leave Run whole.
	Broken []BrokenFile
	// Unproven, if set, says why an error may have stopped the tool. Nothing may then
	// be resolved, but the run has not failed.
	Unproven string
	// IsDiff says that it is a formatter's diff, whose lines are those from before the formatter ran.
	IsDiff bool
}

// BrokenFile is a file that a tool could not check. Tree.FindBroken tells which file is meant.
type BrokenFile struct {
	File, Reason string
	path         pathKind
}

func whole(found ...Finding) Report { return Report{Findings: found, Run: record.WholeRun} }

// Add takes in another part of the same run.
func (r *Report) Add(other Report) {
	if r.Findings == nil { // which spares the copy of a flood
		r.Findings = other.Findings
	} else {
		r.Findings = append(r.Findings, other.Findings...)
	}
	r.Run = r.Run.And(other.Run)
	r.Broken = append(r.Broken, other.Broken...)
	r.Unproven = cmp.Or(r.Unproven, other.Unproven)
	r.IsDiff = r.IsDiff || other.IsDiff
}

// Records returns the findings that are news.
func (r Report) Records() []record.Finding {
	records := []record.Finding{}
	for _, f := range r.Findings {
		if !f.InBaseline {
			records = append(records, f.Finding)
		}
	}
	return records
}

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

	// endsInMidLine says that no line break follows the output's last word.
	endsInMidLine bool
}

var colours = regexp.MustCompile("\x1b\\[[0-9;]*[mK]")

func withoutColours(output string) string {
	if !strings.Contains(output, "\x1b") {
		return output
	}
	return colours.ReplaceAllString(output, "")
}

// Read returns the findings in a tool's output, and says whether they are all.
func (r Reader) Read(output string) (Report, error) {
	output = withoutColours(strings.TrimPrefix(output, "\ufeff"))
	r.endsInMidLine = !strings.HasSuffix(strings.TrimRight(output, " \t"), "\n")
	report, err := r.read(strings.TrimSpace(output))
	if err != nil {
		return Report{}, err
	}
	for i := range report.Findings {
		f := &report.Findings[i]
		f.File, f.path = r.relative(f.File)
		f.Message = withoutColours(f.Message)
	}
	if i := slices.IndexFunc(report.Findings, func(f Finding) bool { return f.StopsTool }); i >= 0 {
		report.Run = record.PartialRun(report.Findings[i].asReason())
	}
	return report, nil
}

func (r Reader) read(output string) (Report, error) {
	if r.Strict {
		return r.readFenced(output)
	}
	report, err := r.readToolOutput(output)
	if errors.Is(err, ErrNone) && len(r.ErrorFormats) == 0 && strings.Contains(output, fenceMark) {
		return r.readFenced(output)
	}
	for i := range report.Findings {
		report.Findings[i].allowForTool()
	}
	return report, err
}

var startsJSON = regexp.MustCompile(`^(?:\{|\[\s*(?:[\[\]{"]|$))`)

// readToolOutput reads output that is all in one format, but for lines of progress before it and a tally after it.
func (r Reader) readToolOutput(output string) (report Report, err error) {
	output = strings.ReplaceAll(output, "\r\n", "\n")
	output = strings.ReplaceAll(output, "\r", "\n") // tools write over a line of progress
	output, tallied := withoutTally(output)
	switch document := withoutProgress(output); {
	case len(r.ErrorFormats) > 0:
		report, err = readByErrorFormat(output, r.ErrorFormats)
	case startsJSON.MatchString(document[:min(len(document), 1<<10)]):
		report, err = r.readJSON(document)
	case strings.HasPrefix(document, "<?xml"), strings.HasPrefix(document, "<checkstyle"):
		report, err = readCheckstyle(document)
	case strings.Contains(output, fenceMark): // a model's answer
		return Report{}, ErrNone
	case document == "" && tallied == 0:
		return whole(), nil
	default:
		report, err = readText(output, r.endsInMidLine)
	}
	if err == nil && tallied >= 0 {
		report.signGolangCI(tallied)
	}
	return report, err
}

// severity puts a linter's level in the terms of a review. A word that is not known stays, to be warned of.
func severity(level string) string {
	if parsed, known := record.ParseSeverity(level); known || level == "" {
		return parsed
	}
	return level
}

func (f *Finding) setLines(line, end int) {
	f.Line = record.Line(line)
	if line > 0 && end > line {
		f.EndLine = end
	}
}

// setRange is setLines for a range that may end before the first column of a line.
func (f *Finding) setRange(start, end Position) {
	if end.Column == 1 {
		end.Line--
	}
	f.setLines(start.Line, end.Line)
}

// addNote makes a further part of a diagnostic a line of its message.
func (f *Finding) addNote(note string) {
	if f.Headline == "" {
		f.Headline = f.Message
	}
	f.Message += "\n" + note
}

// Cause is an error of Read without the list of formats. It is empty if there is no more to say than ErrNone.
func Cause(err error) string {
	cause, _ := strings.CutSuffix(err.Error(), ErrNone.Error())
	return strings.TrimSuffix(cause, "; so there are ")
}
