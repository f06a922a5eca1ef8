package push

import (
	"regexp"

	"dokimi/internal/diff"
	"dokimi/internal/diff/unified"
	"dokimi/internal/history"
	"dokimi/internal/judge"
	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

const judgeTask = `Decide whether one change fixes one review comment. You get the comment, the lines that
it is about, and the change as a diff. It is fixed only if the change plainly removes the
problem that the comment describes. If the code only moved, or you are in doubt, it is not.

Answer with one JSON object and nothing else. Its key "fixed" is true or false, and its
key "reason" is one sentence.
`

// judgeData has no line number of the head, and nothing else that a change
// elsewhere would alter. So the cache answers until the comment's own code changes.
type judgeData struct {
	Comment string `json:"comment"`
	Path    string `json:"path"`
	Lines   string `json:"commented_lines"`
	Diff    string `json:"diff"`
}

// maxShown is the size of the longest comment and diff that a judge is shown.
const maxShown = 24 << 10

var hunkHeader = regexp.MustCompile(`(?m)^@@ .*`)

// questionOn asks whether some edits fix a comment. It is nil if they are too large.
func questionOn(thread *record.Thread, change *history.Change, edits diff.Edits, place diff.Range) *judge.Question[judge.YesNo] {
	patch := hunkHeader.ReplaceAllString(unified.Format(edits, change.Before, change.After), "@@")
	if len(patch) > maxShown {
		return nil
	}
	data := judgeData{
		Comment: text.Cut(prose.Parse(thread.Comment).Markdown(), maxShown), Path: change.From.Path,
		Lines: change.Before.Slice(place).String(), Diff: patch,
	}
	return &judge.Question[judge.YesNo]{Task: judgeTask, Data: data, Parse: judge.ParseYesNo("fixed")}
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
		if result.question != nil && len(answers) > 0 {
			pushed[i].Push, answers = ruled(*result.Push, answers[0]), answers[1:]
		}
	}
	return pushed
}

func ruled(push record.ThreadPush, answer judge.Answer[judge.YesNo]) *record.ThreadPush {
	push.Judge = &record.Judgement{Reason: answer.Value.Reason}
	if answer.Err != nil {
		push.Judge.Error = answer.Err.Error()
	} else if answer.Value.Yes {
		push.Status = record.StatusFixed
	}
	return &push
}
