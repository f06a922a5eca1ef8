// Package push finds what one push did to each open comment. In doubt, a
// comment stays open.
package push

import (
	"cmp"
	"slices"

	"dokimi/internal/bot/marker"
	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/history/suggestion"
	"dokimi/internal/judge"
	"dokimi/internal/prose"
	"dokimi/internal/record"
)

// Push is a move of a pull request's head.
type Push struct {
	// Before is empty on a first push, and if the clone lacks it.
	Before, After git.ID
	// Window is how many lines away a change makes a comment a candidate.
	Window int
	// Name, if set, spares the judge the comments of other tools.
	Name string
}

// Result is what a push did to a thread, as far as can be told offline.
type Result struct {
	record.Pushed
	// question is set for a candidate that has no proof.
	question *judge.Question[judge.YesNo]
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
	proven := proof(c.thread, now)
	// An earlier run may have been cancelled, or stopped short of resolving.
	pending := len(then.Branch.Within(then.Range, 0)) > 0 || marker.Acknowledged(&c.thread.Mined).Given
	switch {
	case proven != "", len(near) > 0 && (pending || len(pushedNear) > 0):
		c.candidate(proven, now.Change, near, now.Range)
	case len(pushedNear) > 0 && now.Restored:
		c.candidate("", pushed, pushedNear, place)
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

// proof says what shows a comment to be fixed, or is empty.
func proof(thread *record.Thread, now *history.ThreadChange) string {
	body := prose.Parse(thread.Comment)
	if slices.ContainsFunc(body.Texts(prose.Suggestion), func(suggested string) bool { return suggestion.Proven(now, suggested) }) {
		return "its suggestion was applied"
	}
	// Several blocks may be the parts of one fix.
	lacking := slices.ContainsFunc(body.Texts(prose.Diff), func(block string) bool { return !suggestion.BlockProven(now, block) })
	if len(body.Texts(prose.Diff)) > 0 && !lacking {
		return "its diff was applied"
	}
	return ""
}

func (c *comment) candidate(proof string, change *history.Change, edits diff.Edits, place diff.Range) {
	result := c.result
	result.Bucket, result.Status = record.FixCandidate, record.StillPresent
	switch mark, _, _ := marker.Parse(c.thread.Comment); {
	case c.thread.Incomplete:
		result.Reason = "the recording lacks some of the replies"
	case proof != "":
		result.Status, result.Reason = record.StatusFixed, proof
	case c.Name != "" && mark.Name != c.Name:
		result.Reason = "it is another tool's comment"
	default:
		c.question = questionOn(c.thread, change, edits, place)
		if c.question == nil {
			result.Reason = "the change is too large to show to a judge"
		}
	}
}
