package plan

import (
	"cmp"
	"sync"

	"dokimi/internal/diff"
	"dokimi/internal/forge"
	"dokimi/internal/history"
	"dokimi/internal/marker"
	"dokimi/internal/match"
	"dokimi/internal/prose"
	"dokimi/internal/record"
)

// state is how a comment stood before the push. A finding is paired with an earlier one first.
type state int

const (
	open state = iota
	// closedAsFixed comments were resolved by us.
	closedAsFixed
	// dismissed comments were resolved by a person, who left the code as it was.
	dismissed
	// closedUnseen comments were resolved by the author, after a change or with word of a fix.
	closedUnseen
)

// comment is one of our threads.
type comment struct {
	thread *record.Thread
	mark   marker.Marker
	body   string
	state  state
	said   marker.Acknowledgement
	// file and span are its place at the head, and line that of the finding that it was made for.
	file string
	span diff.Range
	line int
	// change is what became of its lines, or nil if that cannot be seen.
	change *history.ThreadChange
	// text is what it says, with the code that it was written on.
	text func() *match.Text
	// foreign says that it may be another job's: it has no name, or another working directory.
	// It only keeps its very finding from being posted again.
	foreign bool

	// owner is the finding that says its very sentence. repeated says that any finding repeats it,
	// and repeatedAs is the greatest weight of those that count.
	owner      *finding
	repeated   bool
	repeatedAs int
	// unjudged says that the judge failed on a finding near it.
	unjudged bool
	// compared counts the findings that were set against it.
	compared int

	facts   facts
	verdict verdict
}

// commentOf returns nil for a thread that is somebody else's, or that
// a reviewer closed for a fix or on code that has changed since.
func (co *checkout) commentOf(thread *record.Thread, name string) *comment {
	mark, body, marked := marker.Parse(thread.Comment)
	if thread.Skip != "" || thread.Push == nil || !marked && !thread.Bot { // the bot may post with a person's token
		return nil
	}
	if thread.IsResolved() {
		co.resolvedKeys[mark.Key] = true
	}
	isUnnamed := name != "" && marked && mark.Name == ""
	if name != "" && mark.Name != name && !isUnnamed {
		return nil
	}
	mark.Severity = cmp.Or(mark.Severity, severityOf(body))
	mark.Message = cmp.Or(mark.Message, marker.Digest(messageOf(body)))
	last := int(thread.Push.Line)
	c := &comment{
		thread: thread, mark: mark, body: body, said: marker.Acknowledged(&thread.Mined),
		file: thread.Push.File, span: diff.Span(last-thread.LinesAbove(), last),
	}
	// An early marker names no working directory.
	isOfThisJob := mark.Dir == cmp.Or(co.tool.Dir, ".") || mark.Dir == "" && co.isInDir(c.file)
	c.foreign = isUnnamed || !isOfThisJob
	if change, err := co.pr.FollowThread(thread, co.head.ID); err == nil {
		c.change = change
	}
	switch {
	case !thread.IsResolved():
		c.state = open
	case c.said.ClosedByOpener && !c.foreign:
		c.state = closedAsFixed
	case !c.wasClosedForFix() && c.codeRemains():
		c.state = dismissed
	case !thread.ResolvedByReviewer():
		c.state = closedUnseen
	default:
		return nil
	}
	c.line = c.span.Last() - mark.Above
	c.text = sync.OnceValue(func() *match.Text {
		code := co.head.code(c.file, c.span)
		if !thread.Push.Unchanged && c.isFollowedExactly() {
			code = c.change.Before.Slice(c.change.Range).String()
		}
		return match.Prepare(match.Remark{Message: body, Rule: mark.Rule, Code: code})
	})
	return c
}

// wasClosedForFix reports whether the words in a resolved thread say that its problem is gone.
func (c *comment) wasClosedForFix() bool {
	stance := prose.ReadReplies(&c.thread.Mined).Stance
	byOpener := !c.thread.Borrowed && forge.SameAccount(c.thread.ResolvedBy, c.thread.Reviewer)
	return stance != prose.Declined && (stance == prose.Done || c.said.Given || byOpener)
}

// codeRemains reports whether the commented code is still there, and moves the comment's span to it.
func (c *comment) codeRemains() bool {
	if c.thread.Push.Unchanged || c.change == nil {
		return c.thread.Push.Unchanged
	}
	lines, lives := livesOnAt(c.change)
	if lives {
		c.span, c.thread.Push.Deleted = lines, false
	}
	return lives
}

// isExcused reports whether somebody other than the pull request's author has dismissed it.
func (c *comment) isExcused() bool { return c.state == dismissed && c.thread.ResolvedByReviewer() }

// about is what it says, in a line.
func (c *comment) about() string { return gist(prose.Parse(c.body).Text()) }

// asFinding is what it stands for, at its place in the head.
func (c *comment) asFinding() record.Finding {
	return record.Finding{File: c.file, Line: c.thread.Push.Line, Severity: c.mark.Severity, Rule: c.mark.Rule, Message: c.about()}
}

// isFollowedExactly reports whether its commit is at hand.
func (c *comment) isFollowedExactly() bool { return c.change != nil && !c.change.Restored }

// mayBeNewCode reports whether some lines of the head may have been written since the comment.
func (c *comment) mayBeNewCode(span diff.Range) bool {
	return !c.isFollowedExactly() || len(c.change.Edits.Reverse().Within(span, 0)) > 0
}
