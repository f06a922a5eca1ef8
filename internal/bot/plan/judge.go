package plan

import (
	"context"

	"dokimi/internal/judge"
	"dokimi/internal/match"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

const judgeTask = `Decide whether a new review finding repeats an earlier remark on the same file: the same
problem in the same code, perhaps reworded or moved by a few lines. Another problem on the
same line is not a repeat, and neither is the same kind of problem in other code. If you
are in doubt, it is not a repeat.

Answer with one JSON object and nothing else. Its key "duplicate" is true or false.
`

type judgeData struct {
	Path       string      `json:"path"`
	LinesApart int         `json:"lines_apart"`
	New        judgeRemark `json:"new_finding"`
	Earlier    judgeRemark `json:"earlier_remark"`
}

// judgeRemark has no line number, so that an answer stays good when the code shifts.
type judgeRemark struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func remarkOf(t *match.Text) judgeRemark {
	const maxBytes = 6000
	return judgeRemark{text.Cut(t.Code, maxBytes), text.Cut(t.Shown(), maxBytes)}
}

// doubt is a pair that the words do not settle.
type doubt struct {
	finding *finding
	earlier candidate
}

// askJudge drops the findings that the judge calls repeats. Each call has one
// pair, so that no verdict sways another. After a failure, the finding is new.
func (p *planner) askJudge(ctx context.Context, doubts []doubt) {
	if len(doubts) == 0 {
		return
	}
	questions := make([]judge.Question[judge.YesNo], len(doubts))
	for i, d := range doubts {
		pair := d.earlier.pair
		data := judgeData{d.finding.File, pair.Lines, remarkOf(pair.B), remarkOf(pair.A)}
		questions[i] = judge.Question[judge.YesNo]{Task: judgeTask, Data: data, Parse: judge.ParseYesNo("duplicate")}
	}
	for i, answer := range judge.Ask(ctx, p.Judge, questions) {
		if d := doubts[i]; answer.Value.Yes && d.finding.repeats == nil {
			d.finding.drop(d.earlier.original, record.DuplicateJudged)
		}
	}
}
