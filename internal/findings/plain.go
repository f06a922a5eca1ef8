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

// readStrict reads a finding as the task format's grader does.
func readStrict(item members) Finding {
	f := plainText(item)
	f.setPlainLines(number(item["start_line"]), number(item["line"]), number(item["end_line"]))
	return f
}

func plainText(item members) Finding {
	var f Finding
	f.File, f.Severity = item["file"].String(), item["severity"].String()
	f.Rule, f.Message, f.HelpURL = item["rule"].String(), item["message"].String(), item["help_url"].Str
	if suggestion := item["suggestion"]; suggestion.Type == gjson.String {
		f.Suggestion = &suggestion.Str
	}
	return f
}

func (f *Finding) setPlainLines(start, line, end int) {
	f.setLines(line, end)
	if start < line {
		f.StartLine = start
	}
}

var lineSpan = regexp.MustCompile(`^\s*L?(\d{1,9})\s*(?:(?:-|–|\.\.|:)\s*L?(\d{1,9})\s*)?$`)

func readPlain(item members) (Finding, error) {
	if !has(item, "file") && !has(item, "path") && !has(item, "message") {
		return Finding{}, unreadable(`a finding lacks "file" and "message"`)
	}
	f := plainText(item)
	f.File = cmp.Or(f.File, item["path"].Str)
	if note := item["note"].Str; note != "" {
		f.notes = []string{note}
	}
	start, line, end := number(item["start_line"]), number(item["line"]), number(item["end_line"])
	if span := lineSpan.FindStringSubmatch(item["line"].Str); span != nil {
		line, _ = strconv.Atoi(span[1]) // the pattern admits only digits
		end, _ = strconv.Atoi(span[2])
	}
	f.setPlainLines(start, cmp.Or(line, start, end), end)
	return f, f.checkNothingIsLost(item)
}

var plainKeys = []string{
	"file", "path", "line", "start_line", "end_line", "severity", "rule", "message", "suggestion", "help_url",
	"edits", "unsafe", "counted_newline",
}

// checkNothingIsLost fails if a finding lacks a field, and has a key that may be that field by another name.
func (f *Finding) checkNothingIsLost(item members) error {
	var others []string
	for key, value := range item {
		if !slices.Contains(plainKeys, key) && value.String() != "" {
			others = append(others, key)
		}
	}
	slices.Sort(others)
	for _, key := range others {
		if field := f.lackingFieldLike(key, item[key]); field != "" {
			return unreadable("a finding has %q and no %q", key, field)
		}
	}
	return nil
}

var (
	namesSeverity = regexp.MustCompile(`(?i)sever|level|priorit`)
	namesRating   = regexp.MustCompile(`(?i)confiden|certain|likel|effort|categor`)
	namesRule     = regexp.MustCompile(`(?i)rule|check|^code$|symbol|linter|(?:test|message|error|vulnerability).?(?:id|code)$`)
	namesLine     = regexp.MustCompile(`(?i)line|^row$|^loc|^pos|range|^start|^begin`)
	namesFile     = regexp.MustCompile(`(?i)file|path|^loc`)
)

func (f *Finding) lackingFieldLike(key string, value gjson.Result) string {
	isWord := !strings.Contains(value.String(), " ")
	_, isLevel := record.ParseSeverity(value.Str)
	looksLikeSeverity := namesSeverity.MatchString(key) || isWord && isLevel && !namesRating.MatchString(key)
	switch {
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
