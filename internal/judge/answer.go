package judge

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/prose/text"
)

// lastObject finds the answer among a model's prose and fences.
func lastObject(output string) gjson.Result {
	const maxLength = 64 << 10
	var last gjson.Result
	for rest := output[max(len(output)-maxLength, 0):]; ; {
		start := strings.IndexByte(rest, '{')
		if start < 0 {
			break
		}
		var object json.RawMessage
		if json.NewDecoder(strings.NewReader(rest[start:])).Decode(&object) == nil {
			last = gjson.ParseBytes(object)
		}
		rest = rest[start+max(len(object), 1):]
	}
	// claude -p --output-format json wraps the model's text.
	if result := last.Get("result"); result.Type == gjson.String && last.Get("type").Str == "result" {
		return lastObject(result.Str)
	}
	return last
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
