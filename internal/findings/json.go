package findings

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/stream"
)

// This file tells the JSON formats apart, by keys that only one of them has.

// members is a JSON object, split once.
type members = map[string]gjson.Result

func (r Reader) readJSON(output string) (Report, error) {
	report, reused := whole(), members{}
	report.Findings = make([]Finding, 0, strings.Count(output, "\n{")+1) // for one finding a line
	// An agent's events are read together, once they have ended.
	var agent *tool
	var events []any
	for object, err := range stream.ObjectsUpTo(MaxSize, "JSON", strings.NewReader(output)) {
		if err != nil {
			return Report{}, unreadable("%w", err)
		}
		document := membersOf(gjson.ParseBytes(object.JSON), reused)
		if agent == nil && !hasAny(document, "location", "runs", "file") {
			agent = r.toolOfJSON(document)
		}
		switch {
		case agent != nil && agent.JSON.Slurp:
			events = append(events, decoded(object.JSON))
			continue
		case agent == nil && has(document, "message") && // as an API answers
			!hasAny(document, "file", "path", "filename", "location", "severity", "rule"):
			return Report{}, failed(document["message"].String())
		}
		agent = nil
		if err := r.readObject(document, object.JSON, &report); err != nil {
			return Report{}, object.Errorf("%w", err)
		}
	}
	if agent != nil {
		err := r.readByTool(agent, events, &report)
		return report, err
	}
	return report, nil
}

func decoded(valid []byte) (value any) {
	_ = json.Unmarshal(valid, &value) // only a number out of range fails, and is left out
	return value
}

// readObject reads an object that is a whole report, or one finding.
func (r Reader) readObject(object members, raw []byte, report *Report) error {
	switch inShared := object["location"].Get("path").Exists(); {
	case has(object, "runs"):
		return readSARIF(object["runs"].Array(), report)
	case inShared && has(object, "description"):
		report.Findings = append(report.Findings, readCodeClimate(object))
		return nil
	case inShared:
		report.Findings = append(report.Findings, readDiagnostic(object, nil))
		return nil
	}
	switch maker := r.toolOfJSON(object); {
	case maker != nil && !maker.JSON.Slurp:
		return r.readByTool(maker, decoded(raw), report)
	case has(object, "diagnostics"), isCleanRDJSON(object):
		return readRDJSON(object, report)
	case object["findings"].IsArray():
		return r.readWrappedList(object, report)
	}
	finding, err := readPlain(object)
	report.Findings = append(report.Findings, finding)
	return err
}

// readWrappedList reads a list that stands beside other keys, of which one may tell of a failure.
func (r Reader) readWrappedList(document members, report *Report) error {
	for _, name := range []string{"error", "errors"} {
		if failure := document[name]; failure.Str != "" || failure.Type == gjson.True || len(failure.Map()) > 0 ||
			failure.IsArray() && len(failure.Array()) > 0 {
			return failed(failure.String())
		}
	}
	list := document["findings"]
	for _, name := range slices.Sorted(maps.Keys(document)) {
		if other := document[name]; name != "findings" && other.IsArray() && worstIn(other) > worstIn(list) {
			return unreadable(`the list %.40q has a worse finding than "findings", which alone is read`, name)
		}
	}
	return r.readList(list, report)
}

func (r Reader) readList(list gjson.Result, report *Report) error {
	for _, item := range list.Array() {
		switch {
		case r.Strict && item.IsObject():
			report.Findings = append(report.Findings, readStrict(item.Map()))
		case r.Strict: // as the task format's grader does
		case !item.IsObject():
			return unreadable("the list holds %.40s in place of a finding", item.Raw)
		default:
			if err := r.readObject(item.Map(), []byte(item.Raw), report); err != nil {
				return err
			}
		}
	}
	return nil
}

func readCodeClimate(issue members) Finding {
	var f Finding
	location := issue["location"]
	f.File, f.Rule, f.Severity = location.Get("path").Str, issue["check_name"].Str, issue["severity"].Str
	f.Message = strings.TrimPrefix(issue["description"].Str, f.Rule+": ")
	if lines := location.Get("lines"); lines.Exists() {
		f.setLines(number(lines.Get("begin")), number(lines.Get("end")))
	} else {
		f.setRange(position(location, "positions.begin.line", ""), position(location.Get("positions.end"), "line", "column"))
	}
	return f
}

// membersOf is Map into a map that is used again. No finding holds on to one.
func membersOf(object gjson.Result, into members) members {
	clear(into)
	object.ForEach(func(key, value gjson.Result) bool {
		into[key.Str] = value
		return true
	})
	return into
}

func has(object members, keys ...string) bool {
	for _, key := range keys {
		if _, found := object[key]; !found {
			return false
		}
	}
	return true
}

func hasAny(object members, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return has(object, key) })
}

// number accepts a number from 1 up, also in a string, and gives 0 for all else.
func number(value gjson.Result) int {
	parsed := value.Num
	if value.Type == gjson.String {
		parsed, _ = strconv.ParseFloat(strings.TrimSpace(value.Str), 64) // 0 for what is no number
	}
	if !(parsed >= 1 && parsed <= math.MaxInt32) {
		return 0
	}
	return int(parsed)
}

// position reads the named line and column of an object.
func position(object gjson.Result, line, column string) Position {
	return Position{number(object.Get(line)), number(object.Get(column))}
}

// at returns the item at an index, where -1 means none.
func at[T any](items []T, index gjson.Result) (item T) {
	if index.Type == gjson.Number && index.Num >= 0 && index.Num < float64(len(items)) {
		return items[int(index.Num)]
	}
	return item
}
