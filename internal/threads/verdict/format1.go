package verdict

import (
	"dokimi/internal/judge"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// This file holds the question by which format 1 cached a judge's verdicts. It is never
// asked, and must never change: a cache would lose answers that were paid for.

const format1Task = `Decide what became of one review comment on a pull request: does the pull request,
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

type format1Data struct {
	threadData
	Code *record.Excerpt `json:"code"`
}

func askAsFormat1(thread *record.Thread) *judge.Question[Ruling] {
	const maxBytes = 6000
	hunk := string(thread.Hunk)
	data := format1Data{Code: thread.Code}
	data.Comment, data.Path = text.Cut(thread.Comment, maxBytes), thread.Path
	data.Hunk = hunk[max(len(hunk)-maxBytes, 0):]
	data.Replies = repliesForJudge(thread, thread.Replies, maxBytes)
	return &judge.Question[Ruling]{Task: format1Task, Data: data}
}
