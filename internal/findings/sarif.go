package findings

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

func readSARIF(log gjson.Result) ([]Finding, error) {
	runs := log.Get("runs").Array()
	if len(runs) == 0 {
		return nil, fmt.Errorf("%w: the SARIF log holds no run", ErrFailedRun)
	}
	found := []Finding{}
	for _, object := range runs {
		members := object.Map()
		if members["invocations"].Get("#(executionSuccessful==false)").Exists() {
			return nil, fmt.Errorf("%w: its SARIF has executionSuccessful: false", ErrFailedRun)
		}
		if !members["results"].IsArray() {
			return nil, fmt.Errorf("%w: its SARIF has no list of results", ErrFailedRun)
		}
		run := newSARIFRun(members)
		for _, result := range members["results"].Array() {
			if fields := result.Map(); isProblem(fields) {
				found = append(found, run.finding(fields))
			}
		}
	}
	return found, nil
}

// members is a JSON object, split once.
type members = map[string]gjson.Result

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
	unit       Unit
}

func newSARIFRun(run members) sarifRun {
	r := sarifRun{
		driver:    newComponent(run["tool"].Get("driver")),
		artifacts: run["artifacts"].Array(), bases: run["originalUriBaseIds"].Map(),
	}
	for _, extension := range run["tool"].Get("extensions").Array() {
		r.extensions = append(r.extensions, newComponent(extension))
	}
	r.unit = unitOf(r.driver.name, UTF16)
	if run["columnKind"].Str == "unicodeCodePoints" {
		r.unit = Characters
	}
	return r
}

func (r sarifRun) finding(result members) Finding {
	owner, rule := r.rule(result)
	place := result["locations"].Get("0.physicalLocation")
	f := Finding{InBaseline: result["baselineState"].Str == "unchanged"}
	f.File = r.path(place.Get("artifactLocation"))
	f.Rule = cmp.Or(result["ruleId"].Str, result["rule"].Get("id").Str, rule["id"].Str)
	f.HelpURL = rule["helpUri"].Str
	f.Message = message(result["message"], rule, owner)
	level := cmp.Or(result["level"].Str, rule["defaultConfiguration"].Get("level").Str)
	if kind := result["kind"].Str; kind != "" && kind != "fail" {
		level = "none"
	}
	f.Severity = severity(level)
	region := place.Get("region")
	f.setRange(position(region, "startLine", "startColumn"), position(region, "endLine", "endColumn"))
	f.Fix = r.fix(result["fixes"].Get("0.artifactChanges").Array(), f.File)
	return f
}

// fix reads a fix that changes the finding's file and no other.
func (r sarifRun) fix(changes []gjson.Result, file string) Fix {
	if len(changes) != 1 || r.path(changes[0].Get("artifactLocation")) != file {
		return Fix{}
	}
	fix := Fix{Unit: r.unit}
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

// path resolves a location through its bases. One that stays relative is taken
// to start at the repository's root.
func (r sarifRun) path(location gjson.Result) string {
	if !location.Get("uri").Exists() {
		location = at(r.artifacts, location.Get("index")).Get("location")
	}
	uri := location.Get("uri").Str
	for range len(r.bases) { // which ends a cycle
		location = r.bases[location.Get("uriBaseId").Str]
		if base := location.Get("uri").Str; base != "" && uri != "" && !strings.HasPrefix(uri, "file:") && uri[0] != '/' {
			uri = strings.TrimSuffix(base, "/") + "/" + uri
		}
	}
	if rest, isFile := strings.CutPrefix(uri, "file:"); isFile {
		uri = "/" + strings.TrimLeft(strings.TrimPrefix(rest, "//localhost/"), "/")
		if len(uri) > 2 && uri[2] == ':' { // a Windows drive
			uri = uri[1:]
		}
	}
	if decoded, err := url.PathUnescape(uri); err == nil {
		return decoded
	}
	return uri
}

// at returns the item at an index of SARIF's, where -1 means none.
func at[T any](items []T, index gjson.Result) (item T) {
	if index.Type == gjson.Number && index.Num >= 0 && index.Num < float64(len(items)) {
		return items[int(index.Num)]
	}
	return item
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
