// Package findings turns the output of a reviewer or a linter into one type. A
// format that it does not know is refused, and never guessed at.
package findings

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// MaxSize is the size of the largest report. SARIF takes over a kilobyte for each finding.
const MaxSize = 1 << 30

var (
	// ErrNone says that a text holds no list of findings, not even an empty one.
	ErrNone = errors.New("no findings in any known format: SARIF, rdjson, Code Climate, checkstyle, " +
		"the JSON of ruff, eslint, shellcheck or golangci-lint, file:line: text, plain JSON or a fenced json block")
	// ErrFailedRun says that the tool reports its own failure.
	ErrFailedRun = errors.New("the tool says that its run failed")
)

// Finding is a finding with what only a linter says of it.
type Finding struct {
	record.Finding
	// Fix repairs it.
	Fix Fix
	// InBaseline says that the tool still sees it, and knows it to be old.
	InBaseline bool
}

// Reader reads findings.
type Reader struct {
	// Roots are folders that are cut from the front of a finding's file.
	Roots []string
	// Strict accepts only what the task format's own grader does: a fenced block,
	// with "file" and a number in "line".
	Strict bool
	// NeedsText refuses plain JSON whose text is under a key that is not known.
	NeedsText bool
}

// Read returns the findings in a reviewer's output.
func (r Reader) Read(output string) ([]Finding, error) {
	found, err := r.read(strings.TrimSpace(strings.TrimPrefix(output, "\ufeff")))
	for i := range found {
		found[i].File = r.relative(found[i].File)
		found[i].Message = colours.ReplaceAllString(found[i].Message, "")
	}
	return found, err
}

func (r Reader) read(output string) ([]Finding, error) {
	err := ErrNone
	if !r.Strict {
		var found []Finding
		if found, err = r.readWhole(output); err == nil || errors.Is(err, ErrFailedRun) {
			return found, err
		}
	}
	if block, found := lastFenced(output); found {
		return r.readPlainList(block)
	}
	return nil, err
}

// tally is what golangci-lint prints after its findings, in every format.
var tally = regexp.MustCompile(`^\s*\d+ issues?[.:](?:\s+\* \S+: \d+)*$`)

// withoutTally cuts that off a report in JSON or XML.
func withoutTally(output string) string {
	end := strings.LastIndexAny(output, "}]>") + 1
	if end > 0 && tally.MatchString(output[end:]) {
		return output[:end]
	}
	return output
}

// readWhole reads output that is all in one format.
func (r Reader) readWhole(output string) ([]Finding, error) {
	switch {
	case strings.HasPrefix(output, "{"), strings.HasPrefix(output, "["):
		return r.readJSON(withoutTally(output))
	case strings.HasPrefix(output, "<?xml"), strings.HasPrefix(output, "<checkstyle"):
		return readCheckstyle(withoutTally(output))
	case strings.Contains(output, "```"): // a model's answer, whose block is broken or comes later
		return nil, ErrNone
	}
	return readCompilerText(output)
}

func (r Reader) readJSON(output string) ([]Finding, error) {
	found, events := []Finding{}, 0
	for object, err := range stream.ObjectsUpTo(MaxSize, "JSON", strings.NewReader(output)) {
		if err != nil {
			return nil, fmt.Errorf("%w; so there are %w", err, ErrNone)
		}
		document := gjson.ParseBytes(object.JSON)
		switch document.Get("type").Str {
		case "result":
			return r.readAgentResult(document)
		case "system", "assistant", "user", "stream_event", "rate_limit_event":
			events++
			continue
		}
		more, err := r.readDocument(document)
		if err != nil {
			return nil, object.Errorf("%w", err)
		}
		found = append(found, more...)
	}
	if events > 0 {
		return nil, fmt.Errorf("%w: an agent's events end before its result", ErrFailedRun)
	}
	return found, nil
}

// readAgentResult reads the envelope of claude -p --output-format json.
func (r Reader) readAgentResult(result gjson.Result) ([]Finding, error) {
	if result.Get("is_error").Bool() || strings.HasPrefix(result.Get("subtype").Str, "error") {
		return nil, fmt.Errorf("%w: %s", ErrFailedRun, text.OneLine(result.Get("subtype").Str+" "+result.Get("result").Str, 200))
	}
	if structured := result.Get("structured_output"); structured.Type == gjson.JSON {
		return r.readJSON(structured.Raw)
	}
	return r.read(strings.TrimSpace(result.Get("result").Str))
}

// readDocument tells the formats apart by keys that only one of them has.
func (r Reader) readDocument(document gjson.Result) ([]Finding, error) {
	has := func(path string) bool { return document.Get(path).Exists() }
	switch {
	case has("runs"):
		return readSARIF(document)
	case has("diagnostics"), isCleanRDJSON(document):
		return readRDJSON(document)
	case document.Get("findings").IsArray():
		return r.readPlainList(document.Get("findings"))
	case has("Issues") && has("Report"):
		return readGolangCI(document)
	case document.Get("comments").IsArray() && len(document.Map()) == 1:
		return r.readPlainList(document.Get("comments")) // shellcheck's json1
	case has("filePath") && has("messages"):
		return readESLint(document), nil
	case has("filename") && has("location.row"):
		return []Finding{readRuff(document)}, nil
	case has("description") && has("location.path"):
		return []Finding{readCodeClimate(document)}, nil
	case has("location.path"):
		return []Finding{readDiagnostic(document, gjson.Result{}, gjson.Result{})}, nil
	case has("file"), has("path"), has("severity") && has("message"):
		finding, err := r.readPlain(document)
		return []Finding{finding}, err
	}
	return nil, fmt.Errorf(`a finding lacks "file"; so there are %w`, ErrNone)
}

// severity puts a linter's level in the terms of a review.
func severity(level string) string {
	parsed, _ := record.ParseSeverity(level)
	return parsed
}

func (f *Finding) setLines(line, end int) {
	f.Line = record.Line(line)
	if line > 0 && end > line {
		f.EndLine = end
	}
}

// setRange is setLines for a range that may end before the first column of a line.
func (f *Finding) setRange(start, end Position) {
	if end.Column == 1 {
		end.Line--
	}
	f.setLines(start.Line, end.Line)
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

// Plain returns the findings that are news, as records.
func Plain(found []Finding) []record.Finding {
	plain := []record.Finding{}
	for _, f := range found {
		if !f.InBaseline {
			plain = append(plain, f.Finding)
		}
	}
	return plain
}
