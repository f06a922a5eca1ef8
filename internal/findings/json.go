package findings

import (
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
	report, reused, waiting := whole(), members{}, batch{}
	report.Findings = make([]Finding, 0, strings.Count(output, `"message"`))
	for object, err := range stream.ObjectsUpTo(MaxSize, "JSON", strings.NewReader(output)) {
		if err != nil {
			return Report{}, unreadable("%w", err)
		}
		document := membersOf(gjson.ParseBytes(object.JSON), reused)
		if waiting.takes(document) {
			continue
		}
		if err := r.readBatch(waiting, &report); err != nil {
			return Report{}, err
		}
		if waiting = r.batchOf(document); waiting.tool != nil {
			continue
		}
		isAPIError := has(document, "message") && !hasAny(document, "file", "path", "filename", "location", "severity", "rule")
		if isAPIError {
			return Report{}, failed(document["message"].String())
		}
		if err := r.readObject(document, &report); err != nil {
			return Report{}, object.Errorf("%w", err)
		}
	}
	err := r.readBatch(waiting, &report)
	return report, err
}

// isSharedFinding is true of one of rdjson or of Code Climate.
func isSharedFinding(object members) bool { return object["location"].Get("path").Exists() }

// readObject reads a whole report, or one finding, in a format that is no single tool's.
func (r Reader) readObject(object members, report *Report) (err error) {
	var f Finding
	switch {
	case has(object, "runs"):
		return readSARIF(object["runs"].Array(), report)
	case has(object, "diagnostics"), isCleanRDJSON(object):
		return readRDJSON(object, report)
	case object["findings"].IsArray():
		return r.readWrappedList(object, report)
	case !isSharedFinding(object):
		f, err = readPlain(object)
	case has(object, "description"):
		f = readCodeClimate(object)
	default:
		f = readDiagnostic(object, nil)
	}
	report.Findings = append(report.Findings, f)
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

func (r Reader) readList(list gjson.Result, report *Report) (err error) {
	for _, item := range list.Array() {
		object := item.Map()
		switch {
		case r.Strict && item.IsObject():
			report.Findings = append(report.Findings, readStrict(object))
		case r.Strict: // as the task format's grader does
		case !item.IsObject():
			err = unreadable("the list holds %.40s in place of a finding", item.Raw)
		default:
			if ofTool := r.batchOf(object); ofTool.tool != nil && !ofTool.tool.JSON.Slurp {
				err = r.readBatch(ofTool, report)
			} else {
				err = r.readObject(object, report)
			}
		}
		if err != nil {
			return err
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
