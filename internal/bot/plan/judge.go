package plan

import (
	"context"

	"dokimi/internal/judge"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

const judgeTask = `Decide whether a new review finding repeats an earlier remark on the same file: the same
problem in the same code, perhaps reworded or moved by a few lines. The same kind of problem
in other code is not a repeat. If you are in doubt, it is not a repeat.

Answer with one JSON object and nothing else. Its key "duplicate" is true or false.
`

type judgeData struct {
	Path    string      `json:"path"`
	New     judgeRemark `json:"new_finding"`
	Earlier judgeRemark `json:"earlier_remark"`
}

type judgeRemark struct {
	Line    record.Line `json:"line"`
	Code    string      `json:"code"`
	Message string      `json:"message"`
}

// askJudge is the semantic pass. Each call has one pair, so that no verdict sways another.
func (p *planner) askJudge(ctx context.Context) {
	const maxPairs, maxBytes = 3, 6000
	type pair struct {
		finding, other *issue
	}
	remark := func(i *issue) judgeRemark {
		return judgeRemark{i.Line, text.Cut(p.code(i), maxBytes), text.Cut(i.Message, maxBytes)}
	}
	var (
		pairs     []*pair
		questions []judge.Question[judge.YesNo]
	)
	for n, finding := range p.findings {
		if finding.repeats != nil {
			continue
		}
		others := p.candidates(n, p.Distance)
		for _, other := range others[:min(len(others), maxPairs)] {
			asked := &pair{finding: finding, other: other}
			pairs = append(pairs, asked)
			questions = append(questions, judge.Question[judge.YesNo]{
				Task: judgeTask, Data: judgeData{finding.File, remark(finding), remark(other)},
				Parse: judge.ParseYesNo("duplicate"),
			})
		}
	}
	answers := judge.Ask(ctx, p.Judge, questions)
	for i, asked := range pairs {
		if answers[i].Value.Yes && asked.finding.repeats == nil && asked.other.repeats == nil {
			asked.finding.drop(asked.other, record.DuplicateJudged)
		}
	}
}
