package findings

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/record"
)

// severity puts a linter's level in the terms of a review.
func severity(level string) string {
	switch strings.ToLower(level) {
	case "error":
		return "major"
	case "note", "info", "none":
		return "nit"
	}
	return "minor"
}

func readSARIF(log gjson.Result) []record.Finding {
	found := []record.Finding{}
	for _, run := range log.Get("runs").Array() {
		rules := run.Get("tool.driver.rules").Array()
		for _, result := range run.Get("results").Array() {
			if isProblem(result) {
				found = append(found, readResult(run, rules, result))
			}
		}
	}
	return found
}

// isProblem is false for a check that passed, and for a result that is
// suppressed or no longer there.
func isProblem(result gjson.Result) bool {
	for _, suppression := range result.Get("suppressions").Array() {
		if status := suppression.Get("status").Str; status == "" || status == "accepted" {
			return false
		}
	}
	kind := result.Get("kind").Str
	return kind != "pass" && kind != "notApplicable" && result.Get("baselineState").Str != "absent"
}

func readResult(run gjson.Result, rules []gjson.Result, result gjson.Result) record.Finding {
	id, rule := cmp.Or(result.Get("ruleId").Str, result.Get("rule.id").Str), gjson.Result{}
	index := result.Get("ruleIndex")
	for i, candidate := range rules {
		if index.Exists() && int(index.Int()) == i || !index.Exists() && candidate.Get("id").Str == id {
			rule = candidate
			break
		}
	}
	place := result.Get("locations.0.physicalLocation")
	finding := record.Finding{
		File:     artifactPath(run, place.Get("artifactLocation")),
		Severity: severity(cmp.Or(result.Get("level").Str, rule.Get("defaultConfiguration.level").Str)),
		Rule:     cmp.Or(id, rule.Get("id").Str),
		Message:  cmp.Or(result.Get("message.text").Str, result.Get("message.markdown").Str, rule.Get("shortDescription.text").Str),
	}
	setLines(&finding, lineNumber(place.Get("region.startLine")), lineNumber(place.Get("region.endLine")))
	return finding
}

// artifactPath leaves a relative URI relative: its base is the repository's root.
func artifactPath(run, location gjson.Result) string {
	uri := location.Get("uri").Str
	if index := location.Get("index"); uri == "" && index.Type == gjson.Number {
		uri = run.Get("artifacts." + index.Raw + ".location.uri").Str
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

// readDiagnostic reads one of reviewdog's diagnostics.
func readDiagnostic(diagnostic gjson.Result) record.Finding {
	finding := record.Finding{
		File: diagnostic.Get("location.path").Str, Severity: severity(diagnostic.Get("severity").Str),
		Rule: diagnostic.Get("code.value").String(), Message: diagnostic.Get("message").Str,
	}
	start, end := diagnostic.Get("location.range.start"), diagnostic.Get("location.range.end")
	setLines(&finding, lineNumber(start.Get("line")), lineNumber(end.Get("line")))

	// Only a suggestion for whole lines, the finding's own, can be shown as one.
	suggestion := diagnostic.Get("suggestions.0")
	start, end = suggestion.Get("range.start"), suggestion.Get("range.end")
	first, last := finding.Span()
	if suggestion.Exists() && start.Get("column").Int() == 0 && end.Get("column").Int() == 0 &&
		lineNumber(start.Get("line")) == first && max(lineNumber(end.Get("line")), first) == last {
		finding.Suggestion = new(suggestion.Get("text").Str)
	}
	return finding
}
