package push

import (
	"dokimi/internal/diff"
	"dokimi/internal/history"
	"dokimi/internal/judge"
	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/threads/verdict/evidence"
)

const judgeTask = `Decide whether a pull request's later changes fix one review comment. You get the comment,
the lines that it is about, the changes to its file since, and related changes in other files.
It is fixed if a change answers the comment: it mends the problem that the comment describes,
in the way that the comment proposes or in another. It is not fixed if the code only moved. Nor
is it if the code was deleted, stubbed out or replaced wholesale with no regard to the comment,
unless the comment asks for that: the problem may live on where you cannot see it. If you are
in doubt, it is not fixed.
Answer with one JSON object and nothing else. Its key "fixed" is true or false, and its
key "reason" is one sentence.
`

type judgeData struct {
	Comment string `json:"comment"`
	Path    string `json:"path"`
	Lines   string `json:"commented_lines"`
	evidence.Changes
}

// questionOn asks whether the comment is fixed, of which some edits raise the hope.
func (c *comment) questionOn(change *history.ThreadChange, edits diff.Edits) (*judge.Question[judge.YesNo], error) {
	const maxBytes = 8 << 10
	changes, err := c.surroundings.Changes(c.thread, change, edits)
	if err != nil {
		return nil, err
	}
	data := judgeData{
		Comment: text.Cut(prose.Parse(c.thread.Comment).Markdown(), maxBytes), Path: change.From.Path,
		Lines: text.Cut(change.Before.Slice(change.Range).String(), maxBytes), Changes: changes,
	}
	// So a cached answer stands until something changes that bears on the comment.
	essence := data
	essence.Changes = changes.Essence()
	return &judge.Question[judge.YesNo]{
		Task: judgeTask, Data: data, Essence: essence, Parse: judge.ParseYesNo("fixed"),
	}, nil
}

// Questions returns what is to be asked of a judge.
func Questions(results []Result) []judge.Question[judge.YesNo] {
	var questions []judge.Question[judge.YesNo]
	for _, result := range results {
		if result.question != nil {
			questions = append(questions, *result.question)
		}
	}
	return questions
}

// WithAnswers returns the results as the answers to their Questions leave them.
func WithAnswers(results []Result, answers []judge.Answer[judge.YesNo]) []record.Pushed {
	pushed := make([]record.Pushed, len(results))
	for i, result := range results {
		pushed[i] = result.Pushed
		if result.question == nil || len(answers) == 0 {
			continue
		}
		push, answer := *result.Push, answers[0]
		push.Judge, push.FixSeen = &record.Judgement{Reason: answer.Value.Reason}, answer.Err == nil && answer.Value.Yes
		if answer.Err != nil {
			push.Judge.Error = answer.Err.Error()
		} else if push.FixSeen && push.Status != record.StatusResolved {
			push.Status = record.StatusFixed
		}
		pushed[i].Push, answers = &push, answers[1:]
	}
	return pushed
}
