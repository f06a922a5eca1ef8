package judge

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/prose/text"
	"dokimi/internal/sys/shell"
)

// maxAnswer is how much of the end of a model's output is searched for its answer.
const maxAnswer = 64 << 10

var errCutOff = errors.New("the answer is cut off")

// answerIn finds the answer among a model's thoughts, prose and fences: the last
// JSON object. One that is begun and not ended voids any before it.
func answerIn(output string) (gjson.Result, error) {
	if envelope := shell.Envelope(output); envelope.Get("type").Str == "result" {
		return answerInEnvelope(envelope)
	}
	if end := strings.LastIndex(output, "</think>"); end >= 0 {
		output = output[end:]
	}
	if strings.Contains(output, "<think>") {
		return gjson.Result{}, errCutOff
	}
	var last gjson.Result
	err := fmt.Errorf("the answer holds no JSON object: %q", text.OneLine(text.Cut(output, 400), 80))
	for rest := output[max(len(output)-maxAnswer, 0):]; ; {
		start := objectStart.FindStringIndex(rest)
		if start == nil {
			break
		}
		rest = rest[start[0]:]
		var object json.RawMessage
		failure := json.NewDecoder(strings.NewReader(rest)).Decode(&object)
		if syntax, broken := errors.AsType[*json.SyntaxError](failure); broken {
			last, err, rest = gjson.Result{}, errCutOff, rest[max(syntax.Offset-1, 1):]
			continue
		} else if failure != nil {
			return gjson.Result{}, errCutOff
		}
		last, err, rest = gjson.ParseBytes(object), nil, rest[len(object):]
	}
	if last.Get("type").Str == "result" { // among other output
		return answerInEnvelope(last)
	}
	return last, err
}

// objectStart tells JSON from the braces of prose and code.
var objectStart = regexp.MustCompile(`\{\s*(?:"|$)`)

// answerInEnvelope reads what claude -p --output-format json wraps around a model's text.
func answerInEnvelope(envelope gjson.Result) (gjson.Result, error) {
	switch {
	case envelope.Get("is_error").Bool():
		return gjson.Result{}, fmt.Errorf("the judge failed: %s", text.OneLine(envelope.Get("result").Str, 200))
	case envelope.Get("stop_reason").Str == "max_tokens":
		return gjson.Result{}, errCutOff
	case envelope.Get("structured_output").IsObject():
		return envelope.Get("structured_output"), nil
	}
	return answerIn(envelope.Get("result").Str)
}

// Bool returns a member of an answer that must be true or false.
func Bool(answer gjson.Result, name string) (bool, error) {
	value := answer.Get(name)
	if !value.IsBool() {
		return false, fmt.Errorf("the answer lacks %q as true or false: %s", name, text.OneLine(answer.Raw, 80))
	}
	return value.Bool(), nil
}

// Reason returns the reason that an answer gives.
func Reason(answer gjson.Result) string { return text.OneLine(answer.Get("reason").String(), 300) }

// YesNo is the answer to a question of yes or no.
type YesNo struct {
	Yes    bool
	Reason string
}

// ParseYesNo returns a parser of answers whose named member is true or false.
func ParseYesNo(name string) func(gjson.Result) (YesNo, error) {
	return func(answer gjson.Result) (YesNo, error) {
		yes, err := Bool(answer, name)
		return YesNo{yes, Reason(answer)}, err
	}
}
