package verdict

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/judge"
	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/threads/verdict/evidence"
)

const judgeTask = `Decide what became of one review comment on a pull request: does the pull request,
as merged, hold a change made in response to it? You get the comment, its replies, the
hunk that it was written on, which ends at the commented line, and what the pull request
did afterwards.

- A fix counts wherever it is: in a test, a document, a caller, or code that has moved.
- A request that is met in part, or in another way, is fixed if a change was made for it.
- A change that the thread's replies led to counts, even if the first comment only asked.
- A fix that later work moved, rewrote or dropped for other reasons is still fixed.
- Code that was rewritten or deleted for other reasons, with no regard to the comment, is no fix.
  Nor is a tidy-up in passing, after the request was refused.
- A reply that says "done" counts unless the code shows otherwise.

Answer with one JSON object and nothing else. Its key "reason" is one sentence. Its key
"outcome" is one of:
  fixed       a change was made in response
  declined    the code was meant that way, or the request was refused with a reason
  deferred    left to a later pull request
  no_request  praise, a note, or a question that was simply answered
  ignored     no change in response, and no reason given
  reverted    changed in response, and then what the comment objected to came back
`

type judgeData struct {
	threadData
	evidence.Context
}

type threadData struct {
	Comment string       `json:"comment"`
	Replies []judgeReply `json:"replies"`
	Path    string       `json:"path"`
	Hunk    string       `json:"hunk"`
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

// askOutcome shows the judge a thread. gathered is nil where there is only an excerpt.
func askOutcome(thread *record.Thread, gathered *evidence.Thread) judge.Question[Ruling] {
	const maxComment, maxHunk, maxReply, maxReplies = 6000, 3000, 2000, 12
	hunk := string(thread.Hunk) // which ends at the commented line
	if len(hunk) > maxHunk {
		_, hunk, _ = strings.Cut(hunk[len(hunk)-maxHunk:], "\n")
	}
	replies := prose.RepliesOf(&thread.Mined)
	data := judgeData{threadData: threadData{
		Comment: text.Cut(prose.Parse(thread.Comment).Markdown(), maxComment), Path: thread.Path, Hunk: hunk,
		Replies: repliesForJudge(thread, replies[max(len(replies)-maxReplies, 0):], maxReply),
	}}
	if gathered != nil {
		var err error
		if data.Context, err = gathered.Context(); err != nil {
			data.Limits = "Some of the later changes could not be read."
		}
	} else if thread.Code != nil {
		data.Reviewed, data.Merged = &thread.Code.Before, &thread.Code.After
	}
	return judge.Question[Ruling]{Task: judgeTask, Data: data, Former: askAsFormat1(thread), Parse: parseRuling}
}

func repliesForJudge(thread *record.Thread, replies []record.Reply, maxBytes int) (shown []judgeReply) {
	for _, reply := range replies {
		by := "another person"
		if record.SameLogin(reply.Author, thread.PR.Author) {
			by = "the author"
		} else if record.SameLogin(reply.Author, thread.Reviewer) {
			by = "the reviewer"
		}
		shown = append(shown, judgeReply{by, text.Cut(reply.Body, maxBytes)})
	}
	return shown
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
	note := record.Evidence{Kind: evidence.Judge, Detail: "the offline outcome was " + string(verdict.Outcome)}
	verdict.Evidence = append(slices.Clip(verdict.Evidence), note)
	verdict.Outcome = cmp.Or(answer.Value.Outcome, fallback)
	verdict.Addressed = new(verdict.Outcome == record.Fixed)
	verdict.Judge = &record.Judgement{Reason: answer.Value.Reason}
	return verdict
}
