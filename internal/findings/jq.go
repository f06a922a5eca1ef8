package findings

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/itchyny/gojq"
	"github.com/tidwall/gjson"
)

// This file reads a tool's own JSON through a jq program, which prints plain findings.

type jsonFormat struct {
	Command string
	Real    bool
	Tells   []string
	Slurp   bool
	Jq      program
}

// program is compiled when it is first needed.
type program struct{ compiled func() (*gojq.Code, error) }

// UnmarshalText takes the program's source.
func (p *program) UnmarshalText(source []byte) error {
	written := string(source)
	p.compiled = sync.OnceValues(func() (*gojq.Code, error) { return compileProgram(written) })
	return nil
}

func compileProgram(source string) (*gojq.Code, error) {
	query, err := gojq.Parse(source)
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
	code, err := compileProgram(strings.TrimPrefix(string(source), byteOrderMark))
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
	report, decoder := whole(), json.NewDecoder(strings.NewReader(output))
	for {
		var input any
		if err := decoder.Decode(&input); errors.Is(err, io.EOF) {
			return report, nil
		} else if err != nil {
			return Report{}, unreadable("%s needs JSON: %w", r.Format, err)
		}
		if err := r.run(code, input, "", &report); err != nil {
			return Report{}, fmt.Errorf("%s: %w", r.Format, err)
		}
	}
}

// toolOfJSON returns the tool whose keys an object has, or else a named one whose JSON has no fixed keys, or nil.
func (r Reader) toolOfJSON(object members) *tool {
	isTold := func(tell string) bool { return hasKeys(object, tell) }
	for _, t := range knownTools() {
		if slices.ContainsFunc(t.JSON.Tells, isTold) {
			return t
		}
	}
	if len(r.named) == 1 && r.named[0].JSON.Command != "" && len(r.named[0].JSON.Tells) == 0 {
		return r.named[0]
	}
	return nil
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

func (r Reader) readByTool(t *tool, input any, report *Report) error {
	code, err := t.JSON.Jq.compiled()
	if err != nil {
		return err
	}
	return r.run(code, input, t.name, report)
}

func (r Reader) run(code *gojq.Code, input any, toolName string, report *Report) error {
	results := code.Run(input)
	for result, more := results.Next(); more; result, more = results.Next() {
		if raised, isRaised := result.(gojq.ValueError); isRaised {
			return failed(fmt.Sprint(raised.Value()))
		} else if err, isError := result.(error); isError {
			return unreadable("the JSON is not as its format expects: %w", err)
		}
		printed, _ := gojq.Marshal(result) // it takes all that a program can give
		for _, item := range gjson.ParseBytes(printed).Array() {
			if err := r.addResult(item.Map(), toolName, report); err != nil {
				return err
			}
		}
	}
	return nil
}

// addResult takes what a program printed: a finding, a model's answer, or word of trouble.
func (r Reader) addResult(item members, toolName string, report *Report) error {
	switch {
	case has(item, "partial"):
		report.spoil("the tool reports: " + item["partial"].String())
	case has(item, "broken"):
		report.Broken = append(report.Broken, BrokenFile{File: item["file"].Str, Reason: item["broken"].String()})
	case has(item, "answer"):
		answer, err := asModels(Reader{}.read(item["answer"].String()))
		if err == nil && answer.silent {
			return ErrNone
		}
		report.Add(answer)
		return err
	default:
		f, err := readPlain(item)
		f.Tool, f.Fix = toolName, readEdits(item, toolNamed(toolName).Columns)
		report.Findings = append(report.Findings, f)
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
