package findings

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// This file decides what a run shows, from how the tool ended and from what is known of it.

// Exit is what a tool left when it ended by itself.
type Exit struct {
	Stdout, Stderr string
	Status         int
}

// The statuses with which xargs tells of a plain failure, and from which on timeout, xargs and shells tell of worse.
const xargsFailure, firstBreakdown = 123, 124

// ReadRun is Read for a tool whose exit status is known.
func (r Reader) ReadRun(exit Exit) (Report, error) {
	r.exit, r.named = &exit, r.namedTools()
	report, err := r.read(exit.Stdout)
	if err == nil && report.silent && len(r.named) == 0 && !unknownTool().Fine.matches(exit.Stdout) {
		report.Unread = report.unexplainedLine
	}
	// An agent succeeds whatever it finds, and its standard error holds all that it has read.
	isAgent := report.byModel || slices.ContainsFunc(r.named, func(t *tool) bool { return t.Model })
	if err == nil && isAgent && report.silent {
		err = unreadable("the answer has no list of findings")
	} else if err == nil && !isAgent {
		err = r.addStandardError(&report)
	}
	switch {
	case errors.Is(err, ErrFailedRun), err != nil && exit.Status == 0:
		return Report{}, err
	case err != nil:
		return Report{}, exit.failure(cmp.Or(Cause(err), "no findings"), exit.Stderr)
	case len(report.Findings) == 0 && exit.Status != 0:
		printed := strings.TrimSpace(exit.Stdout)
		lastLine := printed[strings.LastIndex(printed, "\n")+1:]
		return Report{}, exit.failure("no finding", cmp.Or(strings.TrimSpace(exit.Stderr), lastLine))
	case report.silent && len(report.Findings) == 0 && !report.Run.IsWhole():
		return Report{}, failed(report.Run.Reason)
	}
	r.complete(&report)
	report.allowForStatus(exit.Status)
	return report, nil
}

// addStandardError reads that too, since compilers print their findings there, and any tool its crash.
func (r Reader) addStandardError(report *Report) error {
	if r.hasProgram() || slices.Contains(sharedFormats, r.Format) {
		r.Format = ""
	}
	part, err := r.readToolOutput(withoutColours(r.exit.Stderr))
	if err != nil && !report.silent { // beside a report, JSON is a log
		part, err = r.readLog(withoutColours(r.exit.Stderr))
	}
	report.Add(part)
	return err
}

// RequireFiles makes a run partial if a file that the tool could not check is not there at all, as after a typo in its command.
func (r Reader) RequireFiles(report *Report) {
	for _, broken := range report.Broken {
		isIn := func(dir string) bool {
			_, err := os.Lstat(filepath.Join(dir, broken.File))
			return err == nil
		}
		if broken.path != foreignPath && !isIn(r.Dir) && !slices.ContainsFunc(r.Roots, isIn) {
			report.spoil(broken.Message)
		}
	}
}

// failure is the error for a failing status, with the end of what the tool said.
func (e Exit) failure(cause, said string) error {
	reason := fmt.Sprintf("status %d, and %s", e.Status, text.OneLine(cause, 160))
	if said = strings.TrimSpace(withoutColours(said)); said != "" {
		reason += "; its last words: " + strings.ToValidUTF8(said[max(len(said)-300, 0):], "")
	}
	return failed(reason)
}

func (r *Report) allowForStatus(status int) {
	if status != 0 {
		status = cmp.Or(r.innerStatus, status)
	}
	ended := fmt.Sprintf("the tool ended with status %d", status)
	isFatal := func(f Finding) bool { return slices.Contains(toolNamed(f.Tool).Fatal, status) }
	isUnusual := func(f Finding) bool { return !toolNamed(f.Tool).findsWith(status) }
	switch {
	case status >= firstBreakdown, slices.ContainsFunc(r.Findings, isFatal):
		r.spoil(ended + ", which means that it could not finish")
	case status > 1 && status != xargsFailure && slices.ContainsFunc(r.Findings, isUnusual):
		r.Unproven = cmp.Or(r.Unproven, ended+", which may mean that it could not finish")
	}
}

// complete puts the findings in our terms, and notes what each of them spoils.
func (r Reader) complete(report *Report) {
	for i, broken := range report.Broken {
		report.Broken[i].File, report.Broken[i].path = r.relative(broken.File)
	}
	if report.IsDiff { // a formatter names the files of its diff once more
		report.Findings = slices.DeleteFunc(report.Findings, func(f Finding) bool { return f.Line == 0 && f.Rule == "" })
	}
	byRule := map[string]*tool{}
	for i := range report.Findings {
		f := &report.Findings[i]
		f.File, f.path = r.relative(f.File)
		f.Message = withoutColours(f.Message)
		if len(f.notes) > 0 {
			f.Headline, f.Message = f.Message, f.Message+"\n"+strings.Join(f.notes, "\n")
		}
		if r.Strict {
			continue
		}
		maker := r.makerOf(f, byRule)
		f.Severity = maker.severity(f.Severity)
		if !f.byModel && !maker.Model {
			f.Tool = cmp.Or(f.Tool, maker.name)
			f.allowForNotebook()
			report.allowForError(f, maker)
		}
	}
	if report.tallied > len(report.Findings) {
		report.spoil(fmt.Sprintf("the tool counts %s, and %d could be read",
			text.Count(report.tallied, "finding"), len(report.Findings)))
	}
}

// makerOf tells a finding's tool by its name, by its rule, or by the command. byRule remembers the rules' owners.
func (r Reader) makerOf(f *Finding, byRule map[string]*tool) *tool {
	if f.Tool != "" || f.byModel {
		return toolNamed(f.Tool)
	}
	if byRule[f.Rule] == nil {
		byRule[f.Rule] = ownerOf(f.Rule)
	}
	// A line that fits none of a tool's patterns, or a finding without a rule, may be from another part of the command.
	if !byRule[f.Rule].isKnown() && len(r.named) == 1 && !f.inLog && f.Rule != "" {
		return r.named[0]
	}
	return byRule[f.Rule]
}

func (r *Report) allowForError(f *Finding, maker *tool) {
	reach := maker.spoiledBy(f)
	if reach == spoilsNothing || reach == spoilsProof && !maker.isKnown() && !f.inLog {
		return
	}
	reason := text.OneLine(f.Place()+": "+text.Cut(f.Message, 400), 200)
	f.StopsTool = reach != spoilsProof
	switch {
	case reach == spoilsProof:
		r.Unproven = cmp.Or(r.Unproven, "an error may have stopped the tool: "+reason)
	case reach == spoilsFile && f.File != "":
		r.Broken = append(r.Broken, Finding{Finding: record.Finding{File: f.File, Message: reason}, path: f.path})
	default:
		r.Run = r.Run.And(record.PartialRun(reason))
	}
}

var ruleCode = regexp.MustCompile(`^[A-Z]+\d+$`)

// allowForNotebook leaves out what Python's linters count within a cell.
func (f *Finding) allowForNotebook() {
	if !strings.HasSuffix(f.File, ".ipynb") {
		return
	}
	f.Fix = Fix{}
	if toolNamed(f.Tool).CountsInCells || ruleCode.MatchString(f.Rule) {
		f.Line, f.EndLine = 0, 0
	}
}
