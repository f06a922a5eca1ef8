package run

import (
	"cmp"
	"path/filepath"
	"strings"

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

// interpret sets what can be read from an answer's text, so that one stored by any version has it.
func interpret(answer *record.Answer, seconds *float64) {
	envelope := shell.Envelope(answer.Answer)
	answer.Usage = record.Usage{CostUSD: shell.CostIn(answer.Answer), Seconds: seconds}
	if tokens := envelope.Get("usage"); tokens.Get("input_tokens").Exists() {
		cached := tokens.Get("cache_read_input_tokens").Int() + tokens.Get("cache_creation_input_tokens").Int()
		answer.InputTokens = new(int(tokens.Get("input_tokens").Int() + cached))
		answer.OutputTokens = new(int(tokens.Get("output_tokens").Int()))
	}
	// Of several models, the one that cost most did the review.
	model, dearest := envelope.Get("model").Str, -1.0
	for name, usage := range envelope.Get("modelUsage").ForEach {
		if cost := usage.Get("costUSD").Num; cost > dearest {
			model, dearest = name.Str, cost
		}
	}
	answer.Model = text.OneLine(model, 80)
	if answer.Error != "" {
		return
	}
	if _, err := (findings.Reader{}).Read(answer.Answer); err != nil {
		said := text.OneLine(text.Cut(cmp.Or(envelope.Get("result").Str, answer.Answer), 1000), 200)
		answer.Unreadable = cmp.Or(findings.Cause(err), "it printed no list of findings: "+said)
		if strings.TrimSpace(answer.Answer) == "" {
			answer.Unreadable = "it printed nothing"
		}
	}
}
