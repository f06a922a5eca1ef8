// Package push finds what one push did to each open comment. In doubt, a
// comment stays open.
package push

import (
	"cmp"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/judge"
	"dokimi/internal/marker"
	"dokimi/internal/prose"
	"dokimi/internal/prose/words"
	"dokimi/internal/record"
	"dokimi/internal/threads/verdict/evidence"
)

// Push is a move of a pull request's head.
type Push struct {
	// Before is empty on a first push, and if the clone lacks it.
	Before, After git.ID
	// Window is how many lines away a change makes a comment a candidate.
	Window int
	// Name, if set, spares the judge the comments of other tools.
	Name string
	// Judged asks for a question on each candidate.
	Judged bool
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
	surroundings := evidence.NewSurroundings(pr)
	for i := range threads {
		if threads[i].Skip != "" {
			continue
		}
		c := comment{Push: p, pr: pr, thread: &threads[i], surroundings: surroundings}
		// The recorded place stands if no better is found.
		c.result = &record.ThreadPush{File: c.thread.Path, Line: cmp.Or(c.thread.CurrentLine, c.thread.Line)}
		failure := err
		if err == nil {
			failure = c.examine()
		}
		if failure != nil {
			c.stays(record.StillPresent, failure.Error())
		}
		if threads[i].IsResolved() {
			c.result.Bucket, c.result.Status, c.result.Reason = "", record.StatusResolved, ""
		}
		results[i].Push, results[i].question = c.result, c.question
	}
	return results
}

// comment is one thread on its way through a push.
type comment struct {
	Push
	pr           *history.PR
	thread       *record.Thread
	request      prose.Request
	surroundings *evidence.Surroundings
	result       *record.ThreadPush
	question     *judge.Question[judge.YesNo]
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
	c.locate(now)
	if c.result.Newer, err = c.isNewerThanPush(); err != nil || c.result.Newer {
		c.stays(record.StillPresent, "the comment was written after this push")
		return err
	}
	c.request = prose.ReadRequest(c.thread.Comment)
	proof, edits := c.proof(now), c.mayFix(now.Change, now.Range)
	mayBeFixed := proof != "" || len(edits) > 0
	c.result.FixSeen = proof != ""
	c.result.Undone = c.result.Unchanged && !mayBeFixed && !now.Restored
	switch {
	case mayBeFixed && c.isClosedByAuthor() && !marker.Acknowledged(&c.thread.Mined).Given:
		return c.candidate(proof, now, edits)
	case c.Before == "":
		c.stays(record.StillPresent, "the head before the push is not known")
	case c.pr.Present(c.thread.Commit) == c.After:
		c.stays(record.StillPresent, "the comment was written on this head")
	default:
		return c.examinePush(now)
	}
	return nil
}

// isClosedByAuthor is true of a thread whose fix the gate has yet to see, whichever push brought it.
func (c *comment) isClosedByAuthor() bool {
	byUs := marker.Acknowledged(&c.thread.Mined).ClosedByOpener
	return c.thread.IsResolved() && !byUs && !c.thread.ResolvedByReviewer()
}

// locate finds the comment's lines at the new head.
func (c *comment) locate(now *history.ThreadChange) {
	if now.Blind { // only GitHub can tell
		outdated := c.thread.Outdated
		c.result.Unchanged = outdated != nil && !*outdated
		return
	}
	if now.To.Exists() {
		line, _ := now.Edits.Carry(now.Range.Last())
		c.result.File, c.result.Line = now.To.Path, record.Line(now.After.Clamp(line))
	}
	c.result.Unchanged = len(now.Edits.Within(now.Range, 0)) == 0
	c.result.Deleted = !c.result.Unchanged && now.Edits.CarryRange(now.Range).Len() == 0
}

// examinePush sorts the comment by what happened between the two heads.
func (c *comment) examinePush(now *history.ThreadChange) error {
	then, err := c.pr.FollowThread(c.thread, c.Before)
	if err != nil {
		return err
	}
	pushed, err := c.pr.Change(then.To, c.After)
	if err != nil {
		return err
	}
	proof, linesHadChanged := c.proof(now), len(then.Branch.Within(then.Range, 0)) > 0
	isReverted := c.result.Unchanged && (linesHadChanged || c.proof(then) != "")
	isBackTouchedUp := linesHadChanged && holdsItsCode(now) && !holdsItsCode(then)
	if proof == "" && (isReverted || isBackTouchedUp) {
		c.result.Undone = true
	}
	place := then.Edits.CarryRange(then.Range)
	inAll, inPush := c.mayFix(now.Change, now.Range), c.mayFix(pushed, place)
	// An earlier run may have been cancelled, or stopped short of resolving.
	isPending := linesHadChanged || marker.Acknowledged(&c.thread.Mined).Given
	isDue := len(inAll) > 0 && (isPending || len(inPush) > 0)
	switch {
	case proof != "", isDue:
		return c.candidate(proof, now, inAll)
	case len(inPush) > 0 && now.Restored:
		return c.candidate("", &history.ThreadChange{Change: pushed, Range: place}, inPush)
	case len(pushed.Edits) == 0 && pushed.From.Path == pushed.To.Path:
		c.stays(record.MissingFile, "")
	default:
		c.stays(record.StillPresent, "")
	}
	return nil
}

// holdsItsCode reports whether the commented code is at its place, perhaps with more on its lines.
func holdsItsCode(s *history.ThreadChange) bool {
	commented := diff.Squeeze(s.Before.Slice(s.Range).String())
	now := s.After.Slice(s.Edits.CarryRange(s.Range)).String()
	return !diff.IsTrivial(commented) && strings.Contains(diff.Squeeze(now), commented)
}

// mayFix returns the pull request's edits that are near some lines, or change a line with a name that
// the comment quotes.
func (c *comment) mayFix(change *history.Change, lines diff.Range) diff.Edits {
	// Further off than this, a plain word would turn up by chance.
	const sameFunction = 25
	var edits diff.Edits
	for _, edit := range change.Branch {
		distance := edit.Old.Distance(lines)
		changed := change.Before.Slice(edit.Old).String() + change.After.Slice(edit.New).String()
		isChanged := func(name string) bool {
			return (distance <= sameFunction || words.IsIdentifier(name)) && words.Count(changed, name) > 0
		}
		if distance <= c.Window || slices.ContainsFunc(c.request.Names, isChanged) {
			edits = append(edits, edit)
		}
	}
	return edits
}

func (c *comment) isNewerThanPush() (bool, error) {
	commit := c.pr.Present(c.thread.Commit)
	if commit == "" || commit == c.After {
		return false, nil
	}
	// After a force-push back to an older commit, the comment is older all the same.
	if c.Before != "" {
		if older, err := c.pr.Repo.IsAncestor(commit, c.Before); err != nil || older {
			return false, err
		}
	}
	return c.pr.Repo.IsAncestor(c.After, commit)
}

// proof says what shows the comment to be fixed, or is empty.
func (c *comment) proof(change *history.ThreadChange) string {
	if slices.ContainsFunc(c.request.Suggestions, change.SuggestionProven) || c.plainSuggestionProven(*change) {
		return "its suggestion was applied"
	}
	// Several blocks may be the parts of one fix.
	isLacking := func(block string) bool { return !change.BlockInPlace(block) }
	if len(c.request.Diffs) > 0 && !slices.ContainsFunc(c.request.Diffs, isLacking) {
		return "its diff was applied"
	}
	return ""
}

// plainSuggestionProven is for a suggestion of ours that the forge shows as plain code, on the last of its lines.
func (c *comment) plainSuggestionProven(change history.ThreadChange) bool {
	mark, _, _ := marker.Parse(c.thread.Comment)
	blocks := c.request.Blocks
	if mark.Replaces == 0 || len(blocks) == 0 {
		return false
	}
	change.Range.Start = max(change.Range.End-mark.Replaces, 1)
	return change.SuggestionProven(blocks[len(blocks)-1])
}

func (c *comment) candidate(proof string, change *history.ThreadChange, edits diff.Edits) (err error) {
	result := c.result
	result.Bucket, result.Status = record.FixCandidate, record.StillPresent
	switch mark, _, _ := marker.Parse(c.thread.Comment); {
	case c.thread.Incomplete:
		result.Reason = "the recording lacks some of the replies"
	case proof != "":
		result.Status, result.Reason = record.StatusFixed, proof
	case c.Name != "" && mark.Name != c.Name:
		result.Reason = "it is another tool's comment"
	case c.Judged && (!c.thread.IsResolved() || c.isClosedByAuthor()):
		c.question, err = c.questionOn(change, edits)
	}
	return err
}
