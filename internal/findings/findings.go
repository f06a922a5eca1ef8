// Package findings turns the output of a reviewer or a linter into one type, and says how far
// it can be relied on. A format that it does not know, or knows only in part, is refused.
//
// The formats that many tools share are read in Go. All that is known of a single tool is
// in its file in the folder formats, beside samples of its output.
package findings

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// MaxSize is the size of the largest report. SARIF takes over a kilobyte for each finding.
const MaxSize = 256 << 20

var (
	// ErrNone says that a text holds no list of findings, not even an empty one.
	ErrNone = errors.New("no findings in any known format: SARIF, rdjson, Code Climate, checkstyle, " +
		"a known tool's JSON or text, file:line: text, a diff, plain JSON or a fenced json block")
	// ErrFailedRun says that the tool reports its own failure, in words or by its status.
	ErrFailedRun = errors.New("the tool says that its run failed")
)

func unreadable(format string, args ...any) error {
	return fmt.Errorf("%w; so there are %w", fmt.Errorf(format, args...), ErrNone)
}

func failed(said string) error { return fmt.Errorf("%w: %s", ErrFailedRun, text.OneLine(said, 500)) }

// Cause is an error of Read without the list of formats. It is empty if there is no more to say than ErrNone.
func Cause(err error) string {
	cause, _ := strings.CutSuffix(err.Error(), ErrNone.Error())
	return strings.TrimSuffix(cause, "; so there are ")
}

// Finding is a finding with what only a linter says of it. Its severity is empty if nothing tells it.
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
	// InTree says that Tree.Locate has found its file.
	InTree bool

	path pathKind
	// byModel says that no linter wrote it, and inLog that it is from a text.
	byModel, inLog bool
	notes          []string
	// region stands in for the lines, where a tool gives only offsets. Its one edit is never made.
	region Fix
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

// Report is what one run of a tool said.
type Report struct {
	Findings []Finding
	// Run is partial when a finding's absence shows nothing, in any file.
	Run record.Run
	// Broken lists the files that a tool which checks file by file could not check, with the reason as the message. They leave Run whole.
	Broken []Finding
	// Unproven, if set, says why an error may have stopped the tool. Nothing may then
	// be resolved, but the run has not failed.
	Unproven string
	// Unread is what an unknown command has printed in place of findings, unless that says that all is well.
	Unread string
	// IsDiff says that it is a formatter's diff, whose lines are those from before the formatter ran.
	IsDiff bool

	// tallied is how many findings the tool counts. innerStatus is its status, as a wrapper such as make tells it.
	tallied, innerStatus int
	// silent says that a text has no finding, and does not say that there is none.
	silent bool
	// unexplainedLine is the first of a text that is nothing which tools are known to print.
	unexplainedLine string
	// byModel says that it is a model's answer.
	byModel bool
}

func (r *Report) addBroken(file, reason string) {
	r.Broken = append(r.Broken, Finding{Finding: record.Finding{File: file, Message: reason}})
}

func whole() Report { return Report{Run: record.WholeRun} }

// spoil makes the run partial, unless it is so already.
func (r *Report) spoil(reason string) {
	r.Run = r.Run.And(record.PartialRun(text.OneLine(reason, 250)))
}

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
	r.IsDiff, r.byModel = r.IsDiff || other.IsDiff, r.byModel || other.byModel
	r.tallied, r.innerStatus = max(r.tallied, other.tallied), max(r.innerStatus, other.innerStatus)
}

// Gap says why findings are known to be missing, from any file or from one. It is empty if none are.
func (r Report) Gap() string {
	if r.Run.IsWhole() && len(r.Broken) > 0 {
		return r.Broken[0].Message
	}
	return r.Run.Reason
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
