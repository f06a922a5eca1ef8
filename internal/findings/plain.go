package findings

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

func (r Reader) readPlainList(list gjson.Result) ([]Finding, error) {
	found := []Finding{}
	for _, item := range list.Array() {
		if !item.IsObject() {
			continue
		}
		finding, err := r.readPlain(item)
		if err != nil {
			return nil, err
		}
		found = append(found, finding)
	}
	return found, nil
}

// readPlain reads the project's own format, as models and scripts write it.
func (r Reader) readPlain(item gjson.Result) (Finding, error) {
	var f Finding
	f.File, f.Severity = item.Get("file").String(), item.Get("severity").String()
	f.Rule, f.Message, f.HelpURL = item.Get("rule").String(), item.Get("message").String(), item.Get("help_url").Str
	if suggestion := item.Get("suggestion"); suggestion.Type == gjson.String {
		f.Suggestion = &suggestion.Str
	}
	start, line, end := number(item.Get("start_line")), number(item.Get("line")), number(item.Get("end_line"))
	if !r.Strict {
		f.File = cmp.Or(f.File, item.Get("path").Str)
		if span := lineSpan.FindStringSubmatch(item.Get("line").Str); span != nil {
			line, _ = strconv.Atoi(span[1]) // the pattern admits only digits
			end, _ = strconv.Atoi(span[2])
		}
		line = cmp.Or(line, start, end)
	}
	f.setLines(line, end)
	if start < line {
		f.StartLine = start
	}
	if !r.Strict && item.Get("code").Type == gjson.Number && item.Get("level").Exists() {
		f.addShellcheck(item)
	}
	if r.NeedsText && f.Message == "" {
		return f, unknownText(item)
	}
	return f, nil
}

var lineSpan = regexp.MustCompile(`^\s*L?(\d{1,9})\s*(?:(?:-|–|\.\.|:)\s*L?(\d{1,9})\s*)?$`)

var plainKeys = []string{"file", "path", "line", "start_line", "end_line", "severity", "rule", "message", "suggestion", "help_url"}

// unknownText fails if a finding without a message has a key that may hold one.
func unknownText(item gjson.Result) (err error) {
	item.ForEach(func(key, value gjson.Result) bool {
		if (value.Type == gjson.String || value.IsObject()) && !slices.Contains(plainKeys, key.Str) {
			err = fmt.Errorf(`a finding has %q and no "message"; so there are %w`, key.Str, ErrNone)
		}
		return err == nil
	})
	return err
}
