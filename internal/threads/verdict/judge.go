package verdict

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"dokimi/internal/judge"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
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

// Ruling is the judge's word on a thread. Its Outcome is empty if the judge said
// only that the thread was not addressed.
type Ruling struct {
	Outcome record.Outcome
	Reason  string
	// Kind answers the question for one.
	Kind string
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

func parseRuling(answer gjson.Result) (Ruling, error) {
	ruling := Ruling{Outcome: record.Outcome(answer.Get("outcome").Str), Reason: judge.Reason(answer)}
	named := ruling.Outcome != record.Unknown && slices.Contains(record.Outcomes, ruling.Outcome)
	addressed, err := judge.Bool(answer, "addressed")
	switch {
	case named && err == nil && addressed != (ruling.Outcome == record.Fixed):
		return ruling, errors.New(`the answer's "addressed" and "outcome" disagree`)
	case named:
	case err != nil:
		return ruling, errors.New(`the answer names no known "outcome": ` + text.OneLine(answer.Raw, 80))
	case addressed:
		ruling.Outcome = record.Fixed
	default:
		ruling.Outcome = ""
	}
	return ruling, nil
}

func overrule(verdict record.Verdict, answer judge.Answer[Ruling]) record.Verdict {
	if answer.Err != nil {
		verdict.Judge = &record.Judgement{Error: answer.Err.Error()}
		return verdict
	}
	fallback := verdict.Outcome
	if fallback == record.Fixed || fallback == record.Unknown {
		fallback = record.Ignored
	}
	note := record.Evidence{Kind: kindJudge, Detail: "the offline outcome was " + string(verdict.Outcome)}
	verdict.Evidence = append(slices.Clip(verdict.Evidence), note)
	verdict.Outcome = cmp.Or(answer.Value.Outcome, fallback)
	verdict.Addressed = new(verdict.Outcome == record.Fixed)
	verdict.Judge = &record.Judgement{Reason: answer.Value.Reason}
	return verdict
}
