package findings

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tidwall/gjson"
)

// isCleanRDJSON is true of a result that has no diagnostics: protobuf leaves an empty list out.
func isCleanRDJSON(document members) bool {
	return document["source"].IsObject() && (len(document) == 1 || len(document) == 2 && has(document, "severity"))
}

func readRDJSON(result members, report *Report) error {
	diagnostics := result["diagnostics"]
	if !diagnostics.IsArray() && diagnostics.Type != gjson.Null {
		return unreadable(`"diagnostics" is no list`)
	}
	for _, item := range diagnostics.Array() {
		diagnostic := item.Map()
		if !isDiagnostic(diagnostic) {
			return unreadable(`"diagnostics" holds %.40s, which is not rdjson`, item.Raw)
		}
		report.Findings = append(report.Findings, readDiagnostic(diagnostic, result))
	}
	return nil
}

// readDiagnostic reads one of reviewdog's diagnostics, with the defaults of its result.
func readDiagnostic(diagnostic, result members) Finding {
	f := Finding{Tool: cmp.Or(diagnostic["source"].Get("name").Str, result["source"].Get("name").Str)}
	location, code := diagnostic["location"], diagnostic["code"]
	f.File, f.Message = location.Get("path").Str, diagnostic["message"].Str
	f.Rule, f.HelpURL = cmp.Or(code.Str, code.Get("value").String()), code.Get("url").Str
	f.Severity = cmp.Or(levelName(diagnostic["severity"]), levelName(result["severity"]))
	f.setRange(rangeOf(location.Get("range")))
	// Several suggestions are the parts of one fix, unless they overlap; Suggest refuses those.
	f.Fix = formatsFix(f.Tool, Bytes)
	for _, suggestion := range diagnostic["suggestions"].Array() {
		start, end := rangeOf(suggestion.Get("range"))
		if start.Line == 0 {
			f.Fix = Fix{}
			break
		}
		edit := Edit{Start: start, End: cmp.Or(end, start), Text: suggestion.Get("text").Str}
		if wholeLines := start.Column == 0 && end.Column == 0; wholeLines && edit.Text == "" {
			edit.End = Position{edit.End.Line + 1, 1}
		}
		f.Fix.Edits = append(f.Fix.Edits, edit)
	}
	return f
}

func rangeOf(r gjson.Result) (start, end Position) {
	for key, value := range r.ForEach {
		switch key.Str {
		case "start":
			start = position(value, "line", "column")
		case "end":
			end = position(value, "line", "column")
		}
	}
	return start, end
}

// levelName reads a severity by its name or its number, and gives "" for an unknown one.
func levelName(level gjson.Result) string {
	if level.Type == gjson.Number {
		return at([]string{"", "error", "warning", "info"}, level)
	}
	if level.Str == "UNKNOWN_SEVERITY" {
		return ""
	}
	return level.Str
}

var diagnosticKeys = []string{
	"message", "location", "severity", "source", "code", "suggestions", "original_output", "originalOutput",
	"related_locations", "relatedLocations",
}

// isDiagnostic tells reviewdog's diagnostics from those of other tools that use the word.
func isDiagnostic(item members) bool {
	if path := item["location"].Get("path"); path.Exists() {
		return path.Type == gjson.String && !item["location"].Get("span").Exists()
	}
	isForeign := func(key string) bool { return !slices.Contains(diagnosticKeys, key) }
	return len(item) > 0 && !slices.ContainsFunc(slices.Collect(maps.Keys(item)), isForeign)
}
