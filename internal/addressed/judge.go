package addressed

import (
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"dokimi/internal/judge"
	"dokimi/internal/record"
	"dokimi/internal/text"
)

const judgeTask = `Decide what became of one review comment on a pull request: does the pull request,
as merged, hold a change made in response to it? You get the comment, its replies, the
hunk that it was written on, and the code there as reviewed and as merged.

Answer with one JSON object and nothing else. Its key "reason" is one sentence. Its key
"outcome" is one of:
  fixed       a change was made in response, and is in the merged code
  declined    the code was meant that way, or the request was refused with a reason
  deferred    left to a later pull request
  no_request  praise, a note, or a question that was simply answered
  ignored     no answer and no change in response
  reverted    changed in response, then undone
`

type judgeData struct {
	Comment string          `json:"comment"`
	Replies []judgeReply    `json:"replies"`
	Path    string          `json:"path"`
	Hunk    string          `json:"hunk"`
	Code    *record.Excerpt `json:"code"`
}

type judgeReply struct {
	By   string `json:"by"`
	Body string `json:"body"`
}

// Questions returns a question for each verdict of low confidence. An answer
// replaces that verdict.
func Questions(threads []record.Thread, verdicts []record.Verdict) []judge.Question {
	var questions []judge.Question
	for i, thread := range threads {
		if verdict := &verdicts[i]; thread.Skip == "" && verdict.Confidence == record.Low {
			questions = append(questions, judge.Question{
				Task: judgeTask, Data: dataOf(&thread, verdict.Code),
				Accept: func(answer gjson.Result) error { return overrule(verdict, answer) },
				Fail:   func(err error) { verdict.Judge = &record.Judgement{Error: err.Error()} },
			})
		}
	}
	return questions
}

func dataOf(thread *record.Thread, code *record.Excerpt) judgeData {
	const maxBytes = 6000
	hunk := string(thread.Hunk) // which ends at the commented line
	data := judgeData{Comment: text.Cut(thread.Comment, maxBytes), Path: thread.Path, Hunk: hunk[max(len(hunk)-maxBytes, 0):], Code: code}
	for _, reply := range thread.Replies {
		by := "another person"
		if record.SameLogin(reply.Author, thread.PR.Author) {
			by = "the author"
		} else if record.SameLogin(reply.Author, thread.Reviewer) {
			by = "the reviewer"
		}
		data.Replies = append(data.Replies, judgeReply{by, text.Cut(reply.Body, maxBytes)})
	}
	return data
}

func overrule(verdict *record.Verdict, answer gjson.Result) error {
	outcome := record.Outcome(answer.Get("outcome").Str)
	addressed, err := judge.Bool(answer, "addressed")
	switch named := outcome != record.Unknown && slices.Contains(record.Outcomes, outcome); {
	case named && err == nil && addressed != (outcome == record.Fixed):
		return errors.New(`the answer's "addressed" and "outcome" disagree`)
	case named:
	case err != nil:
		return errors.New(`the answer names no known "outcome": ` + text.OneLine(answer.Raw, 80))
	case addressed:
		outcome = record.Fixed
	case verdict.Outcome == record.Fixed || verdict.Outcome == record.Unknown:
		outcome = record.Ignored
	default:
		outcome = verdict.Outcome
	}
	verdict.Evidence = append(verdict.Evidence, record.Evidence{Kind: kindJudge, Detail: "the offline outcome was " + string(verdict.Outcome)})
	verdict.Outcome, verdict.Addressed = outcome, new(outcome == record.Fixed)
	verdict.Judge = &record.Judgement{Reason: judge.Reason(answer)}
	return nil
}
