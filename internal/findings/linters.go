package findings

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/record"
)

// This file reads the JSON of single tools.

func readCodeClimate(issue members) Finding {
	var f Finding
	location := issue["location"]
	f.File, f.Rule = location.Get("path").Str, issue["check_name"].Str
	f.Message = strings.TrimPrefix(issue["description"].Str, f.Rule+": ")
	f.Severity = severity(issue["severity"].Str)
	if lines := location.Get("lines"); lines.Exists() {
		f.setLines(number(lines.Get("begin")), number(lines.Get("end")))
	} else {
		begin, end := location.Get("positions.begin"), location.Get("positions.end")
		f.setRange(position(begin, "line", "column"), position(end, "line", "column"))
	}
	return f
}

func readRuff(item members) Finding {
	f := Finding{Tool: ruff, Fix: Fix{Unit: Characters}}
	f.File, f.Message = item["filename"].Str, item["message"].Str
	f.Rule, f.HelpURL = item["code"].Str, item["url"].Str
	f.Severity = severity(cmp.Or(item["severity"].Str, "error")) // as in its SARIF
	f.setRange(position(item["location"], "row", "column"), position(item["end_location"], "row", "column"))
	f.Fix.Unsafe = item["fix"].Get("applicability").Str != "safe"
	for _, edit := range item["fix"].Get("edits").Array() {
		start := position(edit.Get("location"), "row", "column")
		end := position(edit.Get("end_location"), "row", "column")
		f.Fix.Edits = append(f.Fix.Edits, Edit{start, end, edit.Get("content").Str})
	}
	return f
}

func readESLint(file members) Report {
	report := whole()
	for _, item := range file["messages"].Array() {
		f := Finding{Tool: "eslint", StopsTool: item.Get("fatal").Bool()}
		f.File, f.Rule, f.Message = file["filePath"].Str, item.Get("ruleId").Str, item.Get("message").Str
		f.Severity = severity(at([]string{"none", "warning", "error"}, item.Get("severity")))
		f.setRange(position(item, "line", "column"), position(item, "endLine", "endColumn"))
		if fix := item.Get("fix"); fix.Exists() {
			edit := offsetEdit(fix.Get("range.0").Int(), fix.Get("range.1").Int(), fix.Get("text").Str)
			f.Fix = Fix{Unit: UTF16, Edits: []Edit{edit}}
		}
		report.Findings = append(report.Findings, f)
	}
	return report
}

func readShellcheck(item members) Finding {
	f := Finding{Tool: "shellcheck", Fix: Fix{Unit: CharactersOrTabStops}}
	f.File, f.Message = item["file"].Str, item["message"].Str
	f.Rule, f.Severity = "SC"+item["code"].Raw, severity(item["level"].Str)
	f.HelpURL = "https://www.shellcheck.net/wiki/" + f.Rule
	f.setRange(Position{Line: number(item["line"])}, Position{number(item["endLine"]), number(item["endColumn"])})
	for _, edit := range item["fix"].Get("replacements").Array() {
		start, end := position(edit, "line", "column"), position(edit, "endLine", "endColumn")
		f.Fix.Edits = append(f.Fix.Edits, Edit{start, end, edit.Get("replacement").Str})
	}
	return f
}

func readHadolint(item members) Finding {
	var f Finding
	f.File, f.Message = item["file"].Str, item["message"].Str
	f.Rule, f.Severity = item["code"].Str, severity(item["level"].Str)
	f.setLines(number(item["line"]), 0)
	if strings.HasPrefix(f.Rule, "DL") {
		f.Tool = "hadolint"
	}
	return f
}

func readPylint(item members) Finding {
	f := Finding{Tool: "pylint", StopsTool: item["type"].Str == "fatal"}
	f.File, f.Message = item["path"].Str, item["message"].Str
	f.Rule, f.Severity = item["symbol"].Str, severity(item["type"].Str)
	// Its range is a whole class or function, where the finding is about the first line.
	f.setLines(number(item["line"]), 0)
	return f
}

func readMypy(item members) Finding {
	f := Finding{Tool: "mypy"}
	f.File, f.Message = item["file"].Str, item["message"].Str
	f.Rule, f.Severity = item["code"].Str, severity(item["severity"].Str)
	f.setLines(number(item["line"]), 0)
	f.StopsTool = f.Severity == record.Major && (f.Rule == "" || f.Line == 0)
	if hint := item["hint"].Str; hint != "" {
		f.addNote(hint)
	}
	return f
}

var priorityTag = regexp.MustCompile(`^\[(P\d)\]\s*`)

// readCodex reads a finding of codex review.
func readCodex(item members) Finding {
	f := Finding{Tool: "codex"}
	location, title := item["code_location"], item["title"].Str
	f.File = location.Get("absolute_file_path").Str
	f.setLines(number(location.Get("line_range.start")), number(location.Get("line_range.end")))
	if tag := priorityTag.FindStringSubmatch(title); tag != nil {
		f.Severity, title = severity(tag[1]), title[len(tag[0]):]
	}
	if priority := item["priority"]; priority.Type == gjson.Number {
		f.Severity = severity("P" + priority.Raw)
	}
	f.Message = strings.TrimSpace(title + "\n\n" + item["body"].Str)
	return f
}
