package findings

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/record"
)

// This file reads the project's own format, as models and scripts write it.

// readStrict reads a list as the task format's grader does.
func readStrict(list gjson.Result) Report {
	report := whole()
	for _, item := range list.Array() {
		if object := item.Map(); item.IsObject() {
			report.Findings = append(report.Findings, plainAt(object, number(object["line"]), number(object["end_line"])))
		}
	}
	return report
}

func plainAt(item members, line, end int) (f Finding) {
	f.File, f.Severity = item["file"].String(), item["severity"].String()
	f.Rule, f.Message, f.HelpURL = item["rule"].String(), item["message"].String(), item["help_url"].Str
	if suggestion := item["suggestion"]; suggestion.Type == gjson.String {
		f.Suggestion = &suggestion.Str
	}
	f.setLines(line, end)
	if start := number(item["start_line"]); start < line {
		f.StartLine = start
	}
	return f
}

var lineSpan = regexp.MustCompile(`^\s*L?(\d{1,9})\s*(?:(?:-|–|\.\.|:)\s*L?(\d{1,9})\s*)?$`)

func readPlain(item members) (Finding, error) {
	if !hasAny(item, "file", "path", "message") {
		return Finding{}, unreadable(`a finding lacks "file" and "message"`)
	}
	line, end := number(item["line"]), number(item["end_line"])
	if span := lineSpan.FindStringSubmatch(item["line"].Str); span != nil {
		line, _ = strconv.Atoi(span[1]) // the pattern admits only digits
		end, _ = strconv.Atoi(span[2])
	}
	f := plainAt(item, cmp.Or(line, number(item["start_line"]), end), end)
	f.File = cmp.Or(f.File, item["path"].Str)
	if note := item["note"].Str; note != "" {
		f.notes = []string{note}
	}
	var others []string
	for key := range item {
		if !slices.Contains(plainKeys, key) {
			others = append(others, key)
		}
	}
	slices.Sort(others)
	for _, key := range others {
		if field := f.lackingFieldLike(key, item[key]); field != "" {
			return f, unreadable("a finding has %q and no %q", key, field)
		}
	}
	return f, nil
}

var plainKeys = []string{
	"file", "path", "line", "start_line", "end_line", "severity", "rule", "message", "suggestion", "help_url",
	"edits", "unsafe", "counted_newline",
}

var (
	namesSeverity = regexp.MustCompile(`(?i)sever|level|priorit`)
	namesRating   = regexp.MustCompile(`(?i)confiden|certain|likel|effort|categor`)
	namesRule     = regexp.MustCompile(`(?i)rule|check|^code$|symbol|linter|(?:test|message|error|vulnerability).?(?:id|code)$`)
	namesLine     = regexp.MustCompile(`(?i)line|^row$|^loc|^pos|range|^start|^begin`)
	namesFile     = regexp.MustCompile(`(?i)file|path|^loc`)
)

// lackingFieldLike returns a field that the finding lacks, if a key may be that field by another name.
func (f *Finding) lackingFieldLike(key string, value gjson.Result) string {
	isWord := !strings.Contains(value.String(), " ")
	_, isLevel := record.ParseSeverity(value.Str)
	looksLikeSeverity := namesSeverity.MatchString(key) || isWord && isLevel && !namesRating.MatchString(key)
	switch {
	case value.String() == "":
		return ""
	case f.Message == "" && (value.Type == gjson.String || value.IsObject()):
		return "message"
	case f.Severity == "" && looksLikeSeverity:
		return "severity"
	case f.Rule == "" && isWord && namesRule.MatchString(key):
		return "rule"
	case f.File == "" && namesFile.MatchString(key):
		return "file"
	case f.Line == 0 && namesLine.MatchString(key):
		return "line"
	}
	return ""
}
