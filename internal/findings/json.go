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

// jsonReport gathers what some JSON objects say.
type jsonReport struct {
	Report
	reader Reader
	// held are objects of one tool, maker, whose program reads them in one run.
	held  []any
	maker *tool
}

func (r Reader) readJSON(output string) (Report, error) {
	j, object := jsonReport{Report: whole(), reader: r}, members{}
	j.Findings = make([]Finding, 0, strings.Count(output, `"message"`))
	for raw, err := range stream.ObjectsUpTo(MaxSize, "JSON", strings.NewReader(output)) {
		if err != nil {
			return Report{}, unreadable("%w", err)
		}
		clear(object) // no finding holds on to it
		for key, value := range gjson.ParseBytes(raw.JSON).ForEach {
			object[key.Str] = value
		}
		switch isHeld, err := j.hold(object); {
		case err != nil:
			return Report{}, err
		case isHeld:
		case has(object, "message") && !hasAny(object, "file", "path", "filename", "location", "severity", "rule"):
			return Report{}, failed(object["message"].String()) // as an API answers
		default:
			if err := j.readObject(object); err != nil {
				return Report{}, raw.Errorf("%w", err)
			}
		}
	}
	err := j.readHeld()
	return j.Report, err
}

// hold keeps an object for its tool's program, if it has a tool. An agent's events are all read together.
func (j *jsonReport) hold(object members) (isHeld bool, err error) {
	const most = 256
	belongs := len(j.held) > 0 && (j.maker.JSON.Slurp || len(j.held) < most && j.maker.JSON.isTold(object))
	if !belongs {
		err = j.readHeld()
		j.maker = j.reader.toolOf(object)
	}
	if j.maker != nil {
		input := make(map[string]any, len(object))
		for key, value := range object {
			input[key] = value.Value()
		}
		j.held = append(j.held, input)
	}
	return j.maker != nil, err
}

func (j *jsonReport) readHeld() error {
	held := j.held
	if j.held = nil; held == nil {
		return nil
	}
	code, err := j.maker.program()
	if err != nil {
		return err
	}
	j.byModel = j.byModel || j.maker.Model
	return j.run(code, held, j.maker)
}

// isSharedFinding is true of one of rdjson or of Code Climate.
func isSharedFinding(object members) bool { return object["location"].Get("path").Exists() }

// readObject reads a whole report, or one finding, in a format that is no single tool's.
func (j *jsonReport) readObject(object members) (err error) {
	var f Finding
	switch {
	case has(object, "runs"):
		return readSARIF(object["runs"].Array(), &j.Report)
	case has(object, "diagnostics"), isCleanRDJSON(object):
		return readRDJSON(object, &j.Report)
	case object["findings"].IsArray():
		return j.readWrappedList(object)
	case !isSharedFinding(object):
		f, err = readPlain(object)
	case has(object, "description"):
		f = readCodeClimate(object)
	default:
		f = readDiagnostic(object, nil)
	}
	j.Findings = append(j.Findings, f)
	return err
}

// readWrappedList reads a list that stands beside other keys, of which one may tell of a failure.
func (j *jsonReport) readWrappedList(document members) error {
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
	return j.readList(list)
}

func (j *jsonReport) readList(list gjson.Result) (err error) {
	for _, item := range list.Array() {
		object := item.Map()
		switch maker := j.reader.toolOf(object); {
		case !item.IsObject():
			err = unreadable("the list holds %.40s in place of a finding", item.Raw)
		case maker != nil && !maker.JSON.Slurp:
			j.held, j.maker = []any{item.Value()}, maker
			err = j.readHeld()
		default:
			err = j.readObject(object)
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

func has(object members, key string) bool {
	_, found := object[key]
	return found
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
