package run

import (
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
	// mask takes its keys out of what it printed.
	mask func(string) string
}

// NewReviewer takes a label that tells reviewers apart which have the same command line.
func NewReviewer(name, command, label string) Reviewer {
	return Reviewer{name, command, shell.Identity(command, filepath.IsAbs) + label, shell.Masker(command)}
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
	if result := shell.Envelope(answer).Get("result"); result.Type == gjson.String {
		said = result.Str
	}
	return "it printed no list of findings: " + text.OneLine(text.Cut(said, 1000), 200)
}

// usageIn reads what an answer says that it took.
func usageIn(answer string) record.Usage {
	usage := record.Usage{CostUSD: shell.CostIn(answer)}
	if tokens := shell.Envelope(answer).Get("usage"); tokens.Get("input_tokens").Exists() {
		cached := tokens.Get("cache_read_input_tokens").Int() + tokens.Get("cache_creation_input_tokens").Int()
		usage.InputTokens = new(int(tokens.Get("input_tokens").Int() + cached))
		usage.OutputTokens = new(int(tokens.Get("output_tokens").Int()))
	}
	return usage
}

// modelIn reads which model an answer says that it is from. Of several, the one that cost most did the review.
func modelIn(answer string) string {
	envelope := shell.Envelope(answer)
	model, dearest := envelope.Get("model").Str, -1.0
	for name, usage := range envelope.Get("modelUsage").ForEach {
		if cost := usage.Get("costUSD").Num; cost > dearest {
			model, dearest = name.Str, cost
		}
	}
	return text.OneLine(model, 80)
}

// interpret sets what can be read from an answer's text, so that one stored by any version has it.
func interpret(answer *record.Answer, seconds *float64) {
	answer.Usage = usageIn(answer.Answer)
	answer.Seconds = seconds
	answer.Model = modelIn(answer.Answer)
	if answer.Error == "" {
		answer.Unreadable = whyUnreadable(answer.Answer)
	}
}
