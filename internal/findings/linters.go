package findings

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

func readCodeClimate(issue gjson.Result) Finding {
	var f Finding
	f.File, f.Rule = issue.Get("location.path").Str, issue.Get("check_name").Str
	f.Message = strings.TrimPrefix(issue.Get("description").Str, f.Rule+": ")
	f.Severity = severity(issue.Get("severity").Str)
	if lines := issue.Get("location.lines"); lines.Exists() {
		f.setLines(number(lines.Get("begin")), number(lines.Get("end")))
	} else {
		positions := issue.Get("location.positions")
		f.setRange(position(positions.Get("begin"), "line", "column"), position(positions.Get("end"), "line", "column"))
	}
	return f
}

func readRuff(item gjson.Result) Finding {
	span := func(object gjson.Result) (start, end Position) {
		return position(object.Get("location"), "row", "column"), position(object.Get("end_location"), "row", "column")
	}
	f := Finding{Fix: Fix{Unit: Characters}}
	f.File, f.Message = item.Get("filename").Str, item.Get("message").Str
	f.Rule, f.HelpURL = item.Get("code").Str, item.Get("url").Str
	f.Severity = severity(cmp.Or(item.Get("severity").Str, "error")) // as in its SARIF
	if item.Get("cell").Type == gjson.Number {                       // the lines of a notebook's cell are not the file's
		return f
	}
	f.setRange(span(item))
	for _, edit := range item.Get("fix.edits").Array() {
		start, end := span(edit)
		f.Fix.Edits = append(f.Fix.Edits, Edit{start, end, edit.Get("content").Str})
	}
	return f
}

func readESLint(file gjson.Result) []Finding {
	path := file.Get("filePath").Str
	var found []Finding
	for _, item := range file.Get("messages").Array() {
		var f Finding
		f.File, f.Rule, f.Message = path, item.Get("ruleId").Str, item.Get("message").Str
		f.Severity = severity(at([]string{"none", "warning", "error"}, item.Get("severity")))
		f.setRange(position(item, "line", "column"), position(item, "endLine", "endColumn"))
		if fix := item.Get("fix"); fix.Exists() {
			f.Fix = Fix{UTF16, []Edit{offsetEdit(fix.Get("range.0").Int(), fix.Get("range.1").Int(), fix.Get("text").Str)}}
		}
		found = append(found, f)
	}
	return found
}

// addShellcheck completes a finding of shellcheck's, whose other keys are the plain ones.
func (f *Finding) addShellcheck(item gjson.Result) {
	f.Rule, f.Severity = "SC"+item.Get("code").Raw, severity(item.Get("level").Str)
	f.HelpURL = "https://www.shellcheck.net/wiki/" + f.Rule
	f.setRange(position(item, "line", "column"), position(item, "endLine", "endColumn"))
	f.Fix.Unit = CharactersOrTabStops
	for _, edit := range item.Get("fix.replacements").Array() {
		start, end := position(edit, "line", "column"), position(edit, "endLine", "endColumn")
		f.Fix.Edits = append(f.Fix.Edits, Edit{start, end, edit.Get("replacement").Str})
	}
}

func readGolangCI(report gjson.Result) ([]Finding, error) {
	if failure := report.Get("Report.Error").Str; failure != "" {
		return nil, fmt.Errorf("%w: %s", ErrFailedRun, failure)
	}
	found := []Finding{}
	for _, issue := range report.Get("Issues").Array() {
		var f Finding
		f.File, f.Rule, f.Message = issue.Get("Pos.Filename").Str, issue.Get("FromLinter").Str, issue.Get("Text").Str
		f.Severity = severity(cmp.Or(issue.Get("Severity").Str, "error")) // as in its SARIF
		f.setLines(number(issue.Get("Pos.Line")), number(issue.Get("LineRange.To")))
		found = append(found, f)
	}
	return found, nil
}

func readCheckstyle(output string) ([]Finding, error) {
	var report struct {
		XMLName xml.Name `xml:"checkstyle"`
		Files   []struct {
			Name   string `xml:"name,attr"`
			Errors []struct {
				Line     string `xml:"line,attr"`
				Severity string `xml:"severity,attr"`
				Message  string `xml:"message,attr"`
				Source   string `xml:"source,attr"`
			} `xml:"error"`
		} `xml:"file"`
	}
	decoder := xml.NewDecoder(strings.NewReader(output))
	// The text is UTF-8 by now, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	if err := decoder.Decode(&report); err != nil {
		return nil, fmt.Errorf("%w; so there are %w", err, ErrNone)
	}
	if rest := strings.TrimSpace(output[decoder.InputOffset():]); rest != "" {
		return nil, fmt.Errorf("the checkstyle report is followed by %.40q; so there are %w", rest, ErrNone)
	}
	found := []Finding{}
	for _, file := range report.Files {
		for _, item := range file.Errors {
			var f Finding
			f.File, f.Rule, f.Message, f.Severity = file.Name, item.Source, item.Message, severity(item.Severity)
			f.setLines(number(gjson.Parse(item.Line)), 0)
			found = append(found, f)
		}
	}
	return found, nil
}
