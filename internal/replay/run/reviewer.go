package run

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/findings"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/sys/shell"
)

// Reviewer is a command that answers tasks. Records show only its name, since a command line may hold a key.
type Reviewer struct {
	Name, Command string
	// identity is its part of a stored answer's key.
	identity string
}

// NewReviewer takes a label that tells reviewers apart which have the same command line.
func NewReviewer(name, command, label string) Reviewer {
	return Reviewer{name, command, shell.Identity(command, filepath.IsAbs) + label}
}

// whyUnreadable says what an answer holds in place of a list of findings, or is empty.
func whyUnreadable(answer string) string {
	if _, err := (findings.Reader{}).Read(answer); err == nil {
		return ""
	} else if strings.TrimSpace(answer) == "" {
		return "it printed nothing"
	} else if cause := findings.Cause(err); cause != "" {
		return cause
	}
	said := answer
	if result := lastObject(answer).Get("result"); result.Type == gjson.String {
		said = result.Str
	}
	return "it printed no list of findings: " + text.OneLine(text.Cut(said, 1000), 200)
}

// lastObject is the JSON of an agent's envelope, which may follow its events. It does not exist in other output.
func lastObject(output string) gjson.Result {
	output = strings.TrimSpace(output)
	for _, candidate := range []string{output, output[strings.LastIndexByte(output, '\n')+1:]} {
		if !json.Valid([]byte(candidate)) {
			continue
		}
		if items := gjson.Parse(candidate).Array(); len(items) > 0 {
			return items[len(items)-1]
		}
	}
	return gjson.Result{}
}

// usageIn reads what an answer says that it took.
func usageIn(answer string) record.Usage {
	var usage record.Usage
	envelope := lastObject(answer)
	for _, name := range []string{"total_cost_usd", "cost_usd"} {
		if cost := envelope.Get(name); cost.Type == gjson.Number && cost.Num >= 0 {
			usage.CostUSD = &cost.Num
		}
	}
	if tokens := envelope.Get("usage"); tokens.Get("input_tokens").Exists() {
		cached := tokens.Get("cache_read_input_tokens").Int() + tokens.Get("cache_creation_input_tokens").Int()
		usage.InputTokens = new(int(tokens.Get("input_tokens").Int() + cached))
		usage.OutputTokens = new(int(tokens.Get("output_tokens").Int()))
	}
	return usage
}

// interpret sets what can be read from an answer's text, so that one stored by any version has it.
func interpret(answer *record.Answer, seconds *float64) {
	answer.Usage = usageIn(answer.Answer)
	answer.Seconds = seconds
	if answer.Error == "" {
		answer.Unreadable = whyUnreadable(answer.Answer)
	}
}
