package findings

import (
	"cmp"
	"fmt"

	"github.com/tidwall/gjson"
)

// isCleanRDJSON is true of a result that has no diagnostics: protobuf leaves an empty list out.
func isCleanRDJSON(document gjson.Result) bool {
	fields := document.Map()
	delete(fields, "severity")
	return len(fields) == 1 && fields["source"].IsObject()
}

func readRDJSON(result gjson.Result) ([]Finding, error) {
	fields := result.Map()
	diagnostics := fields["diagnostics"]
	if !diagnostics.IsArray() && diagnostics.Type != gjson.Null {
		return nil, fmt.Errorf(`"diagnostics" is no list; so there are %w`, ErrNone)
	}
	found := []Finding{}
	for _, diagnostic := range diagnostics.Array() {
		found = append(found, readDiagnostic(diagnostic, fields["source"], fields["severity"]))
	}
	return found, nil
}

// readDiagnostic reads one of reviewdog's diagnostics, with the defaults of its result.
func readDiagnostic(diagnostic, source, level gjson.Result) Finding {
	var f Finding
	f.File, f.Message = diagnostic.Get("location.path").Str, diagnostic.Get("message").Str
	f.Rule, f.HelpURL = diagnostic.Get("code.value").String(), diagnostic.Get("code.url").Str
	f.Severity = severity(cmp.Or(levelName(diagnostic.Get("severity")), levelName(level)))
	f.setRange(rangeOf(diagnostic.Get("location.range")))

	// Several suggestions are the parts of one fix, unless they overlap; Suggest refuses those.
	f.Fix.Unit = unitOf(cmp.Or(diagnostic.Get("source.name").Str, source.Get("name").Str), Bytes)
	for _, suggestion := range diagnostic.Get("suggestions").Array() {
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
	return position(r.Get("start"), "line", "column"), position(r.Get("end"), "line", "column")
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
