package run

import (
	"encoding/json"
	"strings"
	"testing"

	"dokimi/internal/record"
	"dokimi/internal/sys/shell"
)

func TestWhatAnAnswerSaysOfItself(t *testing.T) {
	const usage = `"total_cost_usd": 0.5, "usage": {"input_tokens": 1, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 300, "output_tokens": 7}`
	const paid, unknown = `{"cost_usd":0.5,"input_tokens":321,"output_tokens":7,"seconds":null}`, `{"cost_usd":null,"input_tokens":null,"output_tokens":null,"seconds":null}`
	for _, c := range []struct{ output, usage, failure string }{
		{"[]", unknown, ""},
		{" \n", unknown, "it printed nothing"},
		{"You've hit your usage limit.", unknown, "it printed no list of findings: You've hit your usage limit."},
		{`{"type": "result", "result": "[]", ` + usage + `}`, paid, ""},
		{`{"type": "system"}` + "\n" + `{"type": "result", "result": "[]", ` + usage + `}`, paid, ""},
		{`{"type": "result", "result": "Looks fine.", ` + usage + `}`, paid, "it printed no list of findings: Looks fine."},
		{`{"type": "result", "is_error": true, "result": "Credit balance is too low"}`, unknown, "the tool says that its run failed: Credit balance is too low"},
		{`{"findings": [], "cost_usd": -1}`, unknown, ""},
	} {
		answer := record.Answer{Answer: c.output}
		interpret(&answer, nil)
		if got, _ := json.Marshal(answer.Usage); string(got) != c.usage || answer.Failed() != c.failure {
			t.Errorf("%s gives %s and %q", c.output, got, answer.Failed())
		}
	}
}

func TestWhenTheBudgetStops(t *testing.T) {
	costs := func(dollars float64) record.Answer { return record.Answer{Usage: record.Usage{CostUSD: &dollars}} }
	silent := record.Answer{Reviewer: "codex"}
	for _, c := range []struct {
		limit   *float64
		answers []record.Answer
		want    string
	}{
		{nil, []record.Answer{costs(99), silent}, ""},
		{new(0.0), nil, "this run has spent $0.00"},
		{new(0.8), []record.Answer{costs(0.7)}, ""},
		{new(0.8), []record.Answer{costs(0.7), costs(0.1)}, "this run has spent $0.80"},
		{new(1.0), []record.Answer{silent}, "codex does not say what it costs"},
		{new(1.0), []record.Answer{{Reviewer: "codex", Error: "exit status 1"}}, ""},
		{new(1.0), []record.Answer{{Reviewer: "codex", Error: "timed out after 1s"}}, "codex does not say what it costs"},
		{new(1.0), []record.Answer{costs(0.5), {Error: "timed out after 1s"}}, "this run has spent $1.00"},
		{new(1.0), []record.Answer{costs(0.5), {Error: "printed more than the limit of 8 MiB"}}, "this run has spent $1.00"},
		{new(1.0), []record.Answer{costs(0.5), {Error: "signal: killed"}}, "this run has spent $1.00"},
		{new(1.0), []record.Answer{costs(0.5), {Error: "exit status 137: Killed"}}, "this run has spent $1.00"},
		{new(1.0), []record.Answer{costs(0.5), {Error: "exit status 13: no"}}, ""},
	} {
		b := Runner{Meter: &shell.Meter{Limit: c.limit}}
		for _, answer := range c.answers {
			b.charge(answer)
		}
		got := ""
		if err := b.refusal(); err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestWhichValuesLeadToAPath(t *testing.T) {
	for value, want := range map[string]bool{
		"/src/shop": true, "/bin:/src/shop/bin": true, "-I /src/shop -v": true,
		"/src/shopping": false, "/src/shopping:/src/shop": true, "": false,
	} {
		if got := names(value, "/src/shop"); got != want {
			t.Errorf("%q leads there: %t", value, got)
		}
	}
}

func TestShardsShareOutARunThatEachKnowsWhole(t *testing.T) {
	var all []Attempt
	for _, task := range []string{"a", "b", "c"} {
		all = append(all, Attempt{Answer: record.Answer{Attempt: record.Attempt{Task: task}}})
	}
	name := Shard(all, 1, 1)[0].Run
	for shard, want := range map[[2]int]string{{1, 2}: "ac", {2, 2}: "b", {1, 1}: "abc"} {
		got := ""
		for _, a := range Shard(all, shard[0], shard[1]) {
			if got += a.Task; a.Planned != 3 || a.Run != name {
				t.Errorf("%s is one of %d in the run %s", a.Task, a.Planned, a.Run)
			}
		}
		if got != want {
			t.Errorf("the shard %v has %q", shard, got)
		}
	}
}
