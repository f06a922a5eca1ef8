// Package push finds what one push did to each open comment. In doubt, a
// comment stays open.
package push

import (
	"cmp"
	"slices"

	"dokimi/internal/bot/marker"
	"dokimi/internal/diff"
	"dokimi/internal/diff/unified"
	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/history/suggestion"
	"dokimi/internal/judge"
	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// Push is a move of a pull request's head.
type Push struct {
	// Before is empty on a first push, and if the clone lacks it.
	Before, After git.ID
	// Window is how many lines away a change makes a comment a candidate.
	Window int
}

// Result is what a push did to a thread, as far as can be told offline.
type Result struct {
	record.Pushed
	// question is set for a candidate that has no proof.
	question *judge.Question[judge.YesNo]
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

// Examine sorts the threads of one pull request.
func (p Push) Examine(repo *git.Repo, threads []record.Thread) []Result {
	results := make([]Result, len(threads))
	if len(threads) == 0 {
		return results
	}
	ref := threads[0].PR
	ref.Head = record.Optional(p.After)
	pr, err := history.Load(repo, ref)
	for i := range threads {
		if threads[i].Skip != "" {
			continue
		}
		c, failure := newComment(p, pr, &threads[i]), err
		if err == nil {
			failure = c.examine()
		}
		if failure != nil {
			c.stays(record.StillPresent, failure.Error())
		}
		if threads[i].IsResolved() {
			c.result.Bucket, c.result.Status, c.result.Reason = "", record.StatusResolved, ""
		} else {
			results[i].question = c.question
		}
		results[i].Push = c.result
	}
	return results
}

// comment is one thread on its way through a push.
type comment struct {
	Push
	pr       *history.PR
	thread   *record.Thread
	result   *record.ThreadPush
	question *judge.Question[judge.YesNo]
}

// newComment starts from the recorded place, which stands if no better is found.
func newComment(p Push, pr *history.PR, thread *record.Thread) *comment {
	result := &record.ThreadPush{File: thread.Path, Line: cmp.Or(thread.CurrentLine, thread.Line)}
	return &comment{Push: p, pr: pr, thread: thread, result: result}
}

func (c *comment) stays(bucket, reason string) {
	c.result.Bucket, c.result.Status, c.result.Reason = record.Optional(bucket), bucket, reason
}

func (c *comment) examine() error {
	// Now spans the comment's whole life, from its own commit to the new head.
	now, err := c.pr.FollowThread(c.thread, c.After)
	if err != nil {
		return err
	}
	if now == nil || !now.From.Exists() && !now.To.Exists() && len(now.Edits) == 0 {
		c.result.Unchanged = true
		c.stays(record.MissingFile, "the comment's file is not in the pull request")
		return nil
	}
	if now.To.Exists() && !now.Blind {
		line, _ := now.Edits.Carry(now.Range.Last())
		c.result.File, c.result.Line = now.To.Path, record.Line(now.After.Clamp(line))
	}
	touching := now.Edits.Within(now.Range, 0)
	c.result.Unchanged, c.result.Deleted = len(touching) == 0, len(touching) > 0 && now.Edits.CarryRange(now.Range).Len() == 0
	if now.Blind { // only GitHub can tell
		outdated := c.thread.Outdated
		c.result.Unchanged = outdated != nil && !*outdated
	}
	if c.Before == "" {
		c.stays(record.StillPresent, "the head before the push is not known")
		return nil
	}
	if later, err := c.isNewerThanPush(); err != nil || later {
		c.stays(record.StillPresent, "the comment was written after this push")
		return err
	}

	then, err := c.pr.FollowThread(c.thread, c.Before)
	if err != nil {
		return err
	}
	pushed, err := c.pr.Change(then.To, c.After)
	if err != nil {
		return err
	}
	place := then.Edits.CarryRange(then.Range)
	pushedNear, near := pushed.Branch.Within(place, c.Window), now.Branch.Within(now.Range, c.Window)
	proven := slices.ContainsFunc(prose.ReadRequest(c.thread.Comment).Suggestions, func(suggested string) bool {
		return suggestion.Proven(now, suggested)
	})
	// An earlier run may have been cancelled, or stopped short of resolving.
	pending := proven || len(then.Branch.Within(then.Range, 0)) > 0 || marker.Acknowledged(&c.thread.Mined).Given
	switch {
	case pending && len(near) > 0:
		c.candidate(proven, now.Change, near, now.Range)
	case len(pushedNear) > 0 && (len(near) > 0 || now.Restored):
		c.candidate(false, pushed, pushedNear, place)
	case len(pushed.Edits) == 0 && pushed.From.Path == pushed.To.Path:
		c.stays(record.MissingFile, "")
	default:
		c.stays(record.StillPresent, "")
	}
	return nil
}

func (c *comment) isNewerThanPush() (bool, error) {
	commit := c.pr.Present(c.thread.Commit)
	if commit == "" || commit == c.Before && commit != c.After {
		return false, nil
	}
	// After a force-push back to an older commit, the comment is older all the same.
	if older, err := c.pr.Repo.IsAncestor(commit, c.Before); err != nil || older && commit != c.After {
		return false, err
	}
	return c.pr.Repo.IsAncestor(c.After, commit)
}

const judgeTask = `Decide whether one change fixes one review comment. You get the comment, the lines that
it is about, and the change as a diff. It is fixed only if the change plainly removes the
problem that the comment describes. If the code only moved, or you are in doubt, it is not.

Answer with one JSON object and nothing else. Its key "fixed" is true or false, and its
key "reason" is one sentence.
`

type judgeData struct {
	Comment string `json:"comment"`
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Lines   string `json:"commented_lines"`
	Diff    string `json:"diff"`
}

func (c *comment) candidate(proven bool, change *history.Change, edits diff.Edits, place diff.Range) {
	const maxBytes = 24 << 10
	result, patch := c.result, unified.Format(edits, change.Before, change.After)
	result.Bucket, result.Status = record.FixCandidate, record.StillPresent
	switch {
	case c.thread.Incomplete:
		result.Reason = "the recording lacks some of the replies"
	case proven:
		result.Status, result.Reason = record.StatusFixed, "its suggestion was applied"
	case len(patch) > maxBytes:
		result.Reason = "the change is too large to show to a judge"
	default:
		_, body, _ := marker.Parse(c.thread.Comment)
		c.question = &judge.Question[judge.YesNo]{
			Task:  judgeTask,
			Data:  judgeData{text.Cut(body, maxBytes), change.From.Path, place.Last(), change.Before.Slice(place).String(), patch},
			Parse: judge.ParseYesNo("fixed"),
		}
	}
}
