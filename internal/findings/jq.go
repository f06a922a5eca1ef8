package findings

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/itchyny/gojq"
	"github.com/tidwall/gjson"
)

// This file reads a tool's own JSON through a jq program, which prints plain findings.

type jsonFormat struct {
	Command string
	Real    bool
	Tells   []string
	Slurp   bool
	Jq      string
}

func compile(program string) (*gojq.Code, error) {
	query, err := gojq.Parse(strings.TrimPrefix(program, byteOrderMark))
	if err != nil {
		return nil, err
	}
	return gojq.Compile(query)
}

func loadProgram(path string) (*gojq.Code, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("the format: %w", err)
	}
	code, err := compile(string(source))
	if err != nil {
		return nil, fmt.Errorf("the format %s is no jq program: %w", path, err)
	}
	return code, nil
}

// readByProgram gives each JSON value to the user's program, as jq would.
func (r Reader) readByProgram(output string) (Report, error) {
	code, err := loadProgram(r.Format)
	if err != nil {
		return Report{}, err
	}
	report, decoder := jsonReport{Report: whole(), reader: r}, json.NewDecoder(strings.NewReader(output))
	for {
		var input any
		if err := decoder.Decode(&input); errors.Is(err, io.EOF) {
			return report.Report, nil
		} else if err != nil {
			return Report{}, unreadable("%s needs JSON: %w", r.Format, err)
		}
		if err := report.run(code, input, unknownTool()); err != nil {
			return Report{}, fmt.Errorf("%s: %w", r.Format, err)
		}
	}
}

// toolOf returns the tool whose own JSON an object is, or nil.
func (r Reader) toolOf(object members) *tool {
	if has(object, "runs") || isSharedFinding(object) {
		return nil
	}
	for _, t := range knownTools() {
		if t.JSON.isTold(object) {
			return t
		}
	}
	// Where a tool's JSON has no fixed keys, only its name tells it.
	if len(r.named) == 1 && r.named[0].JSON.Command != "" && len(r.named[0].JSON.Tells) == 0 {
		return r.named[0]
	}
	return nil
}

func (j jsonFormat) isTold(object members) bool {
	return slices.ContainsFunc(j.Tells, func(tell string) bool { return hasKeys(object, tell) })
}

// hasKeys takes words of the forms key, key=value and !key.
func hasKeys(object members, tell string) bool {
	for word := range strings.SplitSeq(tell, " ") {
		word, isNegated := strings.CutPrefix(word, "!")
		key, value, hasValue := strings.Cut(word, "=")
		if has(object, key) == isNegated || hasValue && object[key].Str != value {
			return false
		}
	}
	return true
}

func (j *jsonReport) run(code *gojq.Code, input any, maker *tool) error {
	results, reused := code.Run(input), make(members, 8)
	for result, more := results.Next(); more; result, more = results.Next() {
		if raised, isRaised := result.(gojq.ValueError); isRaised {
			return failed(fmt.Sprint(raised.Value()))
		} else if err, isError := result.(error); isError {
			return unreadable("the JSON is not as its format expects: %w", err)
		}
		items, isList := result.([]any)
		if !isList {
			items = []any{result}
		}
		for _, item := range items {
			if err := j.addResult(printedAs(item, reused), maker); err != nil {
				return err
			}
		}
	}
	return nil
}

// printedAs splits an object into a map that is used again. Its strings are spared the way through JSON.
func printedAs(item any, into members) members {
	clear(into)
	object, _ := item.(map[string]any) // all else has no members, and is refused for that
	for key, value := range object {
		if text, isText := value.(string); isText {
			into[key] = gjson.Result{Type: gjson.String, Str: text}
		} else if value != nil || key == "answer" {
			printed, _ := gojq.Marshal(value) // it takes all that a program can give
			into[key] = gjson.ParseBytes(printed)
		}
	}
	return into
}

// addResult takes what a program printed: a finding, a model's answer, or word of trouble.
func (j *jsonReport) addResult(item members, maker *tool) error {
	switch {
	case has(item, "partial"):
		j.spoil("the tool reports: " + item["partial"].String())
	case has(item, "broken"):
		j.addBroken(item["file"].Str, item["broken"].String())
	case has(item, "answer"):
		answer, err := asModels(Reader{named: j.reader.named}.read(item["answer"].String()))
		if err == nil && answer.silent {
			return ErrNone
		}
		j.Add(answer)
		return err
	default:
		f, err := readPlain(item)
		f.Tool, f.Fix = maker.name, readEdits(item, maker.Columns)
		j.Findings = append(j.Findings, f)
		return err
	}
	return nil
}

func readEdits(item members, unit Unit) Fix {
	fix := Fix{Unit: unit, Unsafe: item["unsafe"].Bool(), lineEnd: item["counted_newline"].Str}
	for _, edit := range item["edits"].Array() {
		start, end := position(edit, "line", "column"), position(edit, "end_line", "end_column")
		fix.Edits = append(fix.Edits, Edit{start, end, edit.Get("text").Str})
	}
	return fix
}
