package grade

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"dokimi/internal/judge"
	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

const judgeTask = `A maintainer wrote a comment on a change, and a reviewer listed findings on the same change.
Decide which finding, if any, makes the comment's point: the same problem, so that an author
who acted on it would have made the change that the comment asks for. The place does not
matter. A finding about something else on the same line does not count, and neither does a
vague one, or one that lists many possible problems. A suggestion block in the comment
replaces the commented code.

Answer with one JSON object and nothing else. Its key "reason" is one sentence. Its key
"same_point" is the number of the finding, or null.
`

type judgeData struct {
	Comment  judgeComment   `json:"comment"`
	Findings []judgeFinding `json:"findings"`
}

type judgeComment struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Code string `json:"code"`
	Text string `json:"text"`
}

// judgeFinding has no rule, since a rule named after the guidance would give the arm away.
type judgeFinding struct {
	Number     int         `json:"number"`
	File       string      `json:"file"`
	Line       record.Line `json:"line"`
	Message    string      `json:"message"`
	Suggestion *string     `json:"suggestion,omitempty"`
}

// Choice is the finding that the judge names, counted from 1, or 0 for none.
type Choice struct {
	Number int
	Reason string
}

// inAnswerOrder hides from the judge what the text made of the findings.
func (c contest) inAnswerOrder() []scored {
	return slices.SortedFunc(slices.Values(c.ranked), func(a, b scored) int { return a.position - b.position })
}

// Questions returns one for each comment that has a finding to be compared with.
func (s Provisional) Questions() []judge.Question[Choice] {
	const maxBytes = 3000
	var questions []judge.Question[Choice]
	for _, c := range s.contests {
		thread := c.thread
		shown := text.Cut(prose.Parse(thread.Comment).Markdown(), 2*maxBytes)
		data := judgeData{Comment: judgeComment{thread.File, thread.Line, text.Cut(thread.Code, maxBytes), shown}}
		for i, candidate := range c.inAnswerOrder() {
			f := candidate.finding
			data.Findings = append(data.Findings, judgeFinding{
				i + 1, f.File, f.Line, text.Cut(f.Message, maxBytes), f.Suggestion,
			})
		}
		questions = append(questions, judge.Question[Choice]{
			Task: judgeTask, Data: data, Parse: parseChoice(len(c.ranked)),
		})
	}
	return questions
}

func parseChoice(findings int) func(gjson.Result) (Choice, error) {
	return func(answer gjson.Result) (Choice, error) {
		choice, named := Choice{Reason: judge.Reason(answer)}, answer.Get("same_point")
		if named.Raw == "null" || named.Type == gjson.False || named.IsArray() && len(named.Array()) == 0 {
			return choice, nil
		}
		if named.IsArray() {
			named = named.Array()[0]
		}
		choice.Number = int(named.Int())
		isAmbiguous := named.Type == gjson.True && findings > 1
		if choice.Number < 1 || choice.Number > findings || isAmbiguous {
			return Choice{}, fmt.Errorf(`the answer lacks "same_point" as a finding's number or null: %s`,
				text.OneLine(answer.Raw, 80))
		}
		return choice, nil
	}
}

// byJudge lists the finding that the judge names, if any. As it names only one, the text gives the others.
func (c contest) byJudge(choice Choice) []record.Point {
	if choice.Number == 0 {
		return nil
	}
	named := c.inAnswerOrder()[choice.Number-1]
	c.ranked = slices.DeleteFunc(slices.Clone(c.ranked), func(s scored) bool { return s.position == named.position })
	point := record.Point{Thread: c.thread.ID, Finding: named.finding, By: record.ByJudge, Reason: choice.Reason}
	return append([]record.Point{point}, c.byText()...)
}
