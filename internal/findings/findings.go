// Package findings reads a reviewer's output in any format that is accepted:
// SARIF, reviewdog's rdjson and rdjsonl, plain JSON or NDJSON, and prose that
// ends in a fenced JSON block.
package findings

import (
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// ErrNone says that a text holds no list of findings, not even an empty one.
var ErrNone = errors.New("no findings in any known format: SARIF, rdjsonl, JSON, NDJSON or a fenced json block")

// harnessRoot is where the harness that defined the task format runs a reviewer.
const harnessRoot = "/eval/run/workspace"

// Reader reads findings.
type Reader struct {
	// Roots are folders that are cut from the front of a finding's file.
	Roots []string
	// FenceOnly accepts nothing but a fenced block.
	FenceOnly bool
}

// Read returns the findings in a reviewer's output, or ErrNone.
func (r Reader) Read(output string) ([]record.Finding, error) {
	var (
		found []record.Finding
		err   = ErrNone
	)
	if !r.FenceOnly {
		found, err = readWhole(output)
	}
	if err != nil {
		fenced, ok := readFenced(output)
		if !ok {
			return nil, err
		}
		found = fenced
	}
	for i := range found {
		found[i].File = r.relative(found[i].File)
	}
	return found, nil
}

func (r Reader) relative(file string) string {
	for _, root := range append(slices.Clip(r.Roots), harnessRoot) {
		root = strings.TrimSuffix(strings.ReplaceAll(root, `\`, "/"), "/")
		if rest, below := strings.CutPrefix(strings.ReplaceAll(file, `\`, "/"), root+"/"); below && root != "" {
			file = path.Clean(rest)
			break
		}
	}
	for strings.HasPrefix(file, "./") || strings.HasPrefix(file, "/") {
		_, file, _ = strings.Cut(file, "/")
	}
	return file
}

// readWhole reads output that is nothing but JSON values.
func readWhole(output string) ([]record.Finding, error) {
	output = strings.TrimSpace(strings.TrimPrefix(output, "\ufeff"))
	if !strings.HasPrefix(output, "{") && !strings.HasPrefix(output, "[") {
		return nil, ErrNone
	}
	found := []record.Finding{}
	for object, err := range stream.Objects("line", strings.NewReader(output)) {
		if err != nil {
			return nil, fmt.Errorf("%w; so there are %w", err, ErrNone)
		}
		more, ok := readDocument(gjson.ParseBytes(object.JSON))
		if !ok {
			return nil, object.Errorf(`a finding lacks "file"; so there are %w`, ErrNone)
		}
		found = append(found, more...)
	}
	return found, nil
}

func readDocument(document gjson.Result) ([]record.Finding, bool) {
	switch {
	case document.Get("runs").IsArray():
		return readSARIF(document), true
	case document.Get("diagnostics").IsArray():
		return each(document.Get("diagnostics"), readDiagnostic), true
	case document.Get("findings").IsArray():
		return each(document.Get("findings"), readPlain), true
	case document.Get("location.path").Exists():
		return []record.Finding{readDiagnostic(document)}, true
	}
	finding := readPlain(document)
	if finding.File == "" {
		finding.File = document.Get("path").Str
	}
	return []record.Finding{finding}, finding.File != "" || document.Get("file").Exists() || finding.Severity != "" && finding.Message != ""
}

// readFenced reads the last fenced json block that parses. It must be an array.
func readFenced(output string) ([]record.Finding, bool) {
	var last gjson.Result
	for {
		_, rest, found := strings.Cut(output, "```json")
		if !found {
			return each(last, readPlain), last.IsArray()
		}
		if length, ok := blockLength(rest); ok {
			last, rest = gjson.Parse(rest[:length]), rest[length+len("```"):]
		}
		output = rest
	}
}

// blockLength measures valid JSON up to a closing fence. One inside a JSON string, as in a
// message that quotes code, does not close the block.
func blockLength(rest string) (int, bool) {
	depth, inString := 0, false
	for i := 0; i < len(rest) && depth <= stream.MaxDepth; i++ {
		switch c := rest[i]; {
		case inString && c == '\\':
			i++
		case inString && c == '\n':
			return 0, false
		case c == '"':
			inString = !inString
		case inString:
		case c == '[', c == '{':
			depth++
		case c == ']', c == '}':
			depth--
		case c == '`':
			return i, strings.HasPrefix(rest[i:], "```") && gjson.Valid(rest[:i])
		}
	}
	return 0, false
}

func each(list gjson.Result, read func(gjson.Result) record.Finding) []record.Finding {
	found := []record.Finding{}
	for _, item := range list.Array() {
		if item.IsObject() {
			found = append(found, read(item))
		}
	}
	return found
}

func readPlain(item gjson.Result) record.Finding {
	finding := record.Finding{
		File: item.Get("file").String(), Severity: item.Get("severity").String(),
		Rule: item.Get("rule").String(), Message: item.Get("message").String(),
	}
	start := lineNumber(item.Get("start_line"))
	setLines(&finding, lineNumber(item.Get("line")), lineNumber(item.Get("end_line")))
	if start < int(finding.Line) {
		finding.StartLine = start
	}
	if suggestion := item.Get("suggestion"); suggestion.Type == gjson.String {
		finding.Suggestion = &suggestion.Str
	}
	return finding
}

func setLines(finding *record.Finding, line, end int) {
	finding.Line = record.Line(line)
	if line > 0 && end > line {
		finding.EndLine = end
	}
}

// lineNumber accepts a number or a numeric string, and gives 0 for all else.
func lineNumber(value gjson.Result) int {
	number, err := strconv.ParseFloat(strings.TrimSpace(value.String()), 64)
	if err != nil || !(number >= 1 && number <= math.MaxInt32) {
		return 0
	}
	return int(number)
}
