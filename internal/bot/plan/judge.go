package plan

import (
	"context"
	"fmt"

	"github.com/tidwall/gjson"

	"dokimi/internal/judge"
	"dokimi/internal/marker"
	"dokimi/internal/match"
	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

const judgeTask = `Decide whether a new review finding repeats one of the earlier remarks near it: the same
problem in the same code, perhaps reworded or moved by a few lines. Another problem on the
same line is not a repeat, and neither is the same kind of problem in other code or with
another name. A remark that a person dismissed covers only the very problem that they saw,
and nothing worse. If you are in doubt, it is not a repeat.
Answer with one JSON object and nothing else. Its key "duplicate" is true or false. If it is
true, the key "of" is the number of the remark that is repeated.
`

type judgeData struct {
	Path    string          `json:"path"`
	New     judgeRemark     `json:"new_finding"`
	Earlier []earlierRemark `json:"earlier_remarks"`
}

// judgeRemark has no line number, so that an answer stays good when the code shifts.
type judgeRemark struct {
	Code     string `json:"code"`
	Message  string `json:"message"`
	Severity string `json:"severity,omitempty"`
}

type earlierRemark struct {
	Number int `json:"number"`
	judgeRemark
	LinesApart int      `json:"lines_apart"`
	Dismissed  bool     `json:"dismissed"`
	Replies    []string `json:"replies,omitempty"`
}

// The most remarks that one question shows, and the most bytes of each text in it.
const maxShown, maxShownBytes = 20, 3000

func remarkOf(t *match.Text, severity string) judgeRemark {
	return judgeRemark{text.Cut(t.Code, maxShownBytes), text.Cut(t.Shown(), maxShownBytes), severity}
}

// doubt is a finding with all that is near it, the likeliest first.
type doubt struct {
	finding *finding
	near    []candidate
}

func (d doubt) question() judge.Question[int] {
	data := judgeData{Path: d.finding.File, New: remarkOf(d.finding.text(), d.finding.Severity)}
	for i, c := range d.near[:min(len(d.near), maxShown)] {
		earlier := earlierRemark{Number: i + 1, LinesApart: c.pair.Lines, Dismissed: c.dismissal() != nil}
		earlier.judgeRemark = remarkOf(c.pair.A, c.severity)
		if thread := c.thread(); thread != nil {
			earlier.Replies = repliesTo(thread)
		}
		data.Earlier = append(data.Earlier, earlier)
	}
	return judge.Question[int]{Task: judgeTask, Data: data, Parse: parseRepeated(len(data.Earlier))}
}

// repliesTo returns the last replies that are not our own.
func repliesTo(c *comment) []string {
	const most, maxBytes = 4, 600
	var replies []string
	for _, reply := range prose.RepliesOf(&c.thread.Mined) {
		if _, _, ours := marker.Parse(reply.Body); !ours {
			replies = append(replies, text.Cut(reply.Body, maxBytes))
		}
	}
	return replies[max(len(replies)-most, 0):]
}

// parseRepeated reads the number of the remark that is repeated, or 0. A bare yes means the first.
func parseRepeated(remarks int) func(gjson.Result) (int, error) {
	return func(answer gjson.Result) (int, error) {
		isRepeat, err := judge.Bool(answer, "duplicate")
		of := answer.Get("of")
		switch number := int(of.Int()); {
		case err != nil || !isRepeat:
			return 0, err
		case !of.Exists():
			return 1, nil
		case number >= 1 && number <= remarks:
			return number, nil
		}
		return 0, fmt.Errorf(`the answer's "of" is not a number from 1 to %d: %s`,
			remarks, text.OneLine(answer.Raw, 80))
	}
}

// askJudge drops the findings that the judge calls repeats. After a failure, the
// finding is new, and the comments near it stay open.
func (m *matcher) askJudge(ctx context.Context, doubts []doubt) {
	if len(doubts) == 0 {
		return
	}
	questions := make([]judge.Question[int], len(doubts))
	for i, d := range doubts {
		questions[i] = d.question()
	}
	for i, answer := range judge.Ask(ctx, m.Judge, questions) {
		switch d := doubts[i]; {
		case answer.Err != nil:
			m.judgeFailures[answer.Err.Error()]++
			for _, c := range d.near {
				if c.comment != nil {
					c.comment.unjudged = true
				}
			}
		case answer.Value > 0 && m.mayRepeat(d.finding, d.near[answer.Value-1]):
			d.finding.drop(d.near[answer.Value-1].original, record.DuplicateJudged, true)
		}
	}
}
