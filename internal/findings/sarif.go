package findings

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/record"
)

func readSARIF(runs []gjson.Result, report *Report) error {
	if len(runs) == 0 {
		return failed("the SARIF log holds no run")
	}
	for _, object := range runs {
		members := object.Map()
		if members["invocations"].Get("#(executionSuccessful==false)").Exists() {
			return failed("its SARIF has executionSuccessful: false")
		}
		if !members["results"].IsArray() {
			return failed("its SARIF has no list of results")
		}
		run := newSARIFRun(members)
		run.addNotifications(members["invocations"], report)
		for _, result := range members["results"].Array() {
			if fields := result.Map(); isProblem(fields) {
				report.Findings = append(report.Findings, run.finding(fields))
			}
		}
	}
	return nil
}

// addNotifications takes in the errors that the tool reports of itself.
func (r sarifRun) addNotifications(invocations gjson.Result, report *Report) {
	const errors = `#.[toolExecutionNotifications,toolConfigurationNotifications]|@flatten:{"deep":true}|#(level=="error")#`
	for _, failure := range invocations.Get(errors).Array() {
		f := Finding{Tool: r.tool, Finding: record.Finding{Severity: record.Major}}
		r.locate(&f, failure.Map())
		f.Message = cmp.Or(failure.Get("message.text").Str, failure.Get("descriptor.id").Str, "an error")
		if f.File != "" && toolNamed(r.tool).spoiledBy(&f) == spoilsFile {
			report.addBroken(f.File, f.Message)
		} else {
			report.spoil("the tool reports: " + f.Message)
		}
	}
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
	// components are the driver, and then its extensions.
	components []component
	rulesByID  map[string]members
	artifacts  []gjson.Result
	bases      members
	tool       string
	emptyFix   Fix
}

func newSARIFRun(run members) sarifRun {
	r := sarifRun{rulesByID: map[string]members{}, artifacts: run["artifacts"].Array(), bases: run["originalUriBaseIds"].Map()}
	r.addComponent(run["tool"].Get("driver"))
	for _, extension := range run["tool"].Get("extensions").Array() {
		r.addComponent(extension)
	}
	r.tool = strings.ToLower(r.components[0].name)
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
	f.Severity = levelOf(result, rule)
	f.Fix = r.fix(result["fixes"].Get("0.artifactChanges").Array(), f.File)
	return f
}

// levelOf ranks a security rule by its score, whatever its level, as GitHub does.
func levelOf(result, rule members) string {
	const key = "security-severity"
	switch score := cmp.Or(result["properties"].Get(key).Float(), rule["properties"].Get(key).Float()); {
	case result["kind"].Str != "" && result["kind"].Str != "fail":
		return record.Nit
	case score >= 9:
		return record.Blocker
	case score >= 7:
		return record.Major
	case score >= 4:
		return record.Minor
	case score > 0:
		return record.Nit
	}
	return cmp.Or(result["level"].Str, rule["defaultConfiguration"].Get("level").Str, "warning")
}

// fix reads a fix that changes the finding's file and no other.
func (r sarifRun) fix(changes []gjson.Result, file string) Fix {
	if len(changes) != 1 || r.path(changes[0].Get("artifactLocation")) != file {
		return Fix{}
	}
	fix := r.emptyFix
	for _, replacement := range changes[0].Get("replacements").Array() {
		edit, isPlaced := stretchOf(replacement.Get("deletedRegion"), "char")
		if !isPlaced || replacement.Get("insertedContent.binary").Exists() {
			return Fix{}
		}
		edit.Text = replacement.Get("insertedContent.text").Str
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
