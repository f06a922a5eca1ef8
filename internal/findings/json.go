package findings

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/prose/text"
	"dokimi/internal/stream"
)

// This file tells the JSON formats apart, by keys that only one of them has.

// members is a JSON object, split once.
type members = map[string]gjson.Result

func (r Reader) readJSON(output string) (Report, error) {
	report, events := whole(), 0
	report.Findings = make([]Finding, 0, strings.Count(output, "\n{")+1) // for one finding a line
	reused := members{}
	for object, err := range stream.ObjectsUpTo(MaxSize, "JSON", strings.NewReader(output)) {
		if err != nil {
			return Report{}, unreadable("%w", err)
		}
		document := membersOf(gjson.ParseBytes(object.JSON), reused)
		switch document["type"].Str {
		case "result":
			return r.readAgentResult(document)
		case "system", "assistant", "user", "stream_event", "rate_limit_event":
			events++
			continue
		}
		part, err := r.readDocument(document)
		if err != nil {
			return Report{}, object.Errorf("%w", err)
		}
		report.Add(part)
	}
	if events > 0 {
		return Report{}, fmt.Errorf("%w: an agent's events end before its result", ErrFailedRun)
	}
	return report, nil
}

// readAgentResult reads the envelope of claude -p --output-format json.
func (r Reader) readAgentResult(result members) (Report, error) {
	said, ending := result["result"].Str, result["subtype"].Str
	switch structured := result["structured_output"]; {
	case result["is_error"].Bool(), strings.HasPrefix(ending, "error"):
		return Report{}, fmt.Errorf("%w: %s", ErrFailedRun, text.OneLine(cmp.Or(said, ending), 200))
	case result["stop_reason"].Str == "max_tokens":
		return Report{}, fmt.Errorf("%w: its answer was cut off at the limit on tokens", ErrFailedRun)
	case structured.Type == gjson.JSON:
		return asModels(r.readJSON(structured.Raw))
	}
	return asModels(r.read(strings.TrimSpace(said)))
}

// asModels marks the findings as a model's, whose review goes on after it has seen a syntax error.
func asModels(report Report, err error) (Report, error) {
	for i := range report.Findings {
		report.Findings[i].byModel, report.Findings[i].StopsTool = true, false
	}
	return report, err
}

// readDocument reads an object that is a whole report, or one finding.
func (r Reader) readDocument(document members) (Report, error) {
	switch {
	case has(document, "runs"):
		return readSARIF(document["runs"].Array())
	case has(document, "diagnostics"), isCleanRDJSON(document):
		return readRDJSON(document)
	case has(document, "Issues", "Report"):
		return readGolangCI(document)
	case has(document, "filePath", "messages"):
		return readESLint(document), nil
	case document["findings"].IsArray():
		return r.readWrappedList(document, "findings")
	case document["comments"].IsArray() && len(document) == 1: // shellcheck's json1
		return r.readList(document["comments"])
	case document["messages"].IsArray() && has(document, "statistics"): // pylint's json2
		return r.readList(document["messages"])
	case has(document, "message") && // as an API answers
		!hasAny(document, "file", "path", "filename", "location", "severity", "rule"):
		return Report{}, fmt.Errorf("%w: %s", ErrFailedRun, text.OneLine(document["message"].String(), 200))
	}
	finding, err := r.readFinding(document)
	return whole(finding), err
}

// readWrappedList reads a list that stands beside other keys, of which one may tell of a failure.
func (r Reader) readWrappedList(document members, key string) (Report, error) {
	for _, name := range []string{"error", "errors"} {
		if failure := document[name]; failure.Str != "" || failure.Type == gjson.True || len(failure.Map()) > 0 ||
			failure.IsArray() && len(failure.Array()) > 0 {
			return Report{}, fmt.Errorf("%w: %s", ErrFailedRun, text.OneLine(failure.String(), 200))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(document)) {
		if other := document[name]; name != key && other.IsArray() && worstIn(other) > worstIn(document[key]) {
			return Report{}, unreadable("the list %.40q has a worse finding than %q, which alone is read", name, key)
		}
	}
	return r.readList(document[key])
}

func (r Reader) readList(list gjson.Result) (Report, error) {
	report := whole()
	for _, item := range list.Array() {
		if !item.IsObject() && r.Strict { // as the task format's grader does
			continue
		} else if !item.IsObject() {
			return Report{}, unreadable("the list holds %.40s in place of a finding", item.Raw)
		}
		finding, err := r.readFinding(item.Map())
		if err != nil {
			return Report{}, err
		}
		report.Findings = append(report.Findings, finding)
	}
	return report, nil
}

func (r Reader) readFinding(item members) (Finding, error) {
	location := item["location"]
	switch {
	case r.Strict:
		return readStrict(item), nil
	case has(item, "filename") && location.Get("row").Exists():
		return readRuff(item), nil
	case has(item, "description") && location.Get("path").Exists():
		return readCodeClimate(item), nil
	case location.Get("path").Exists():
		return readDiagnostic(item, nil), nil
	case has(item, "code_location"):
		return readCodex(item), nil
	case has(item, "path", "symbol", "type", "message"):
		return readPylint(item), nil
	case has(item, "file", "level", "message") && item["code"].Type == gjson.Number:
		return readShellcheck(item), nil
	case has(item, "file", "level", "code", "message"):
		return readHadolint(item), nil
	case has(item, "file", "severity", "code", "hint", "message"):
		return readMypy(item), nil
	}
	return readPlain(item)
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
