package findings

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"

	"github.com/tidwall/gjson"
)

func readSARIF(runs []gjson.Result) (Report, error) {
	if len(runs) == 0 {
		return Report{}, fmt.Errorf("%w: the SARIF log holds no run", ErrFailedRun)
	}
	report := whole()
	for _, object := range runs {
		members := object.Map()
		if members["invocations"].Get("#(executionSuccessful==false)").Exists() {
			return Report{}, fmt.Errorf("%w: its SARIF has executionSuccessful: false", ErrFailedRun)
		}
		if !members["results"].IsArray() {
			return Report{}, fmt.Errorf("%w: its SARIF has no list of results", ErrFailedRun)
		}
		report.Run = report.Run.And(runOf(members["invocations"].Array()))
		run := newSARIFRun(members)
		for _, result := range members["results"].Array() {
			if fields := result.Map(); isProblem(fields) {
				report.Findings = append(report.Findings, run.finding(fields))
			}
		}
	}
	return report, nil
}

// runOf is partial if the tool notifies of an error of its own.
func runOf(invocations []gjson.Result) record.Run {
	for _, invocation := range invocations {
		for _, list := range []string{"toolExecutionNotifications", "toolConfigurationNotifications"} {
			if failure := invocation.Get(list + `.#(level=="error")`); failure.Exists() {
				said := cmp.Or(failure.Get("message.text").Str, failure.Get("descriptor.id").Str, "an error")
				return record.PartialRun("the tool reports: " + text.OneLine(said, 200))
			}
		}
	}
	return record.WholeRun
}

// isProblem is false for a check that passed or only informs, and for a result
// that is suppressed or no longer there.
func isProblem(result members) bool {
	for _, suppression := range result["suppressions"].Array() {
		if status := suppression.Get("status").Str; status == "" || status == "accepted" {
			return false
		}
	}
	switch result["kind"].Str {
	case "pass", "notApplicable", "informational":
		return false
	}
	return result["baselineState"].Str != "absent"
}

// sarifRun is what the results of one run refer to.
type sarifRun struct {
	driver     component
	extensions []component
	artifacts  []gjson.Result
	bases      members
	tool       string
	emptyFix   Fix
}

func newSARIFRun(run members) sarifRun {
	r := sarifRun{
		driver:    newComponent(run["tool"].Get("driver")),
		artifacts: run["artifacts"].Array(), bases: run["originalUriBaseIds"].Map(),
	}
	for _, extension := range run["tool"].Get("extensions").Array() {
		r.extensions = append(r.extensions, newComponent(extension))
	}
	r.tool = strings.ToLower(r.driver.name)
	r.emptyFix = formatsFix(r.tool, UTF16)
	if run["columnKind"].Str == "unicodeCodePoints" {
		r.emptyFix.Unit = Characters
	}
	return r
}

func (r sarifRun) finding(result members) Finding {
	owner, rule := r.rule(result)
	f := Finding{Tool: r.tool, InBaseline: result["baselineState"].Str == "unchanged"}
	r.locate(&f, result)
	f.Rule = cmp.Or(result["ruleId"].Str, result["rule"].Get("id").Str, rule["id"].Str)
	f.HelpURL = rule["helpUri"].Str
	f.Message = message(result["message"], rule, owner)
	level := cmp.Or(result["level"].Str, rule["defaultConfiguration"].Get("level").Str)
	if kind := result["kind"].Str; kind != "" && kind != "fail" {
		level = "none"
	}
	f.Severity = severity(level)
	f.Fix = r.fix(result["fixes"].Get("0.artifactChanges").Array(), f.File)
	return f
}

// fix reads a fix that changes the finding's file and no other.
func (r sarifRun) fix(changes []gjson.Result, file string) Fix {
	if len(changes) != 1 || r.path(changes[0].Get("artifactLocation")) != file {
		return Fix{}
	}
	fix := r.emptyFix
	for _, replacement := range changes[0].Get("replacements").Array() {
		region := replacement.Get("deletedRegion")
		edit := Edit{
			Start: position(region, "startLine", "startColumn"), End: position(region, "endLine", "endColumn"),
			Text: replacement.Get("insertedContent.text").Str,
		}
		edit.End.Line = cmp.Or(edit.End.Line, edit.Start.Line)
		if offset := region.Get("charOffset"); edit.Start.Line == 0 && offset.Exists() {
			edit = offsetEdit(offset.Int(), offset.Int()+region.Get("charLength").Int(), edit.Text)
		} else if edit.Start.Line == 0 || replacement.Get("insertedContent.binary").Exists() {
			return Fix{}
		}
		fix.Edits = append(fix.Edits, edit)
	}
	return fix
}

var (
	placeholder = regexp.MustCompile(`\{\{|\}\}|\{(\d{1,4})\}`)
	// locationLink leads to one of a result's related locations, which a comment cannot.
	locationLink = regexp.MustCompile(`(^|\s)\[([^\[\]]+)\]\(\d+\)`)
)

// message returns a result's text with its arguments filled in.
func message(object gjson.Result, rule members, owner component) string {
	written := object.Get("text").Str
	id, arguments := object.Get("id").Str, object.Get("arguments").Array()
	if written == "" && id != "" {
		written = cmp.Or(rule["messageStrings"].Map()[id].Get("text").Str, owner.messages[id].Get("text").Str)
	}
	written = cmp.Or(written, object.Get("markdown").Str, rule["shortDescription"].Get("text").Str)
	if strings.Contains(written, "](") {
		written = locationLink.ReplaceAllString(written, "$1$2")
	}
	// Many tools leave the braces of a plain message single.
	if id == "" && len(arguments) == 0 {
		return written
	}
	return placeholder.ReplaceAllStringFunc(written, func(found string) string {
		index, err := strconv.Atoi(strings.Trim(found, "{}"))
		switch {
		case err != nil:
			return found[:1]
		case index < len(arguments):
			return arguments[index].String()
		}
		return found
	})
}
