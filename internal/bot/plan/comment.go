package plan

import (
	"cmp"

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
)

// comment is a thread that a finding can repeat.
type comment struct {
	thread *record.Thread
	mark   marker.Marker
	body   string
	state  state
	said   marker.Acknowledgement
	// span is its lines at the head, and line that of the finding that it was made for.
	span diff.Range
	line int
	// unnamed says that it was posted before the tool had a name. It may be
	// another tool's, and so only keeps its very finding from being posted again.
	unnamed bool

	// owner is the finding that says its very sentence. repeated says that any finding repeats it,
	// and repeatedAs is the worst severity of those that count.
	owner      *finding
	repeated   bool
	repeatedAs string
	// unjudged says that the judge failed on a finding near it.
	unjudged bool
	// compared counts the findings that were set against it.
	compared int

	facts   facts
	verdict verdict

	// Filled in on first use.
	text     *match.Text
	change   *history.ThreadChange
	followed bool
}

func (p *planner) readComments(threads []record.Thread) {
	for i := range threads {
		c := p.commentOf(&threads[i])
		if c == nil {
			continue
		}
		p.comments = append(p.comments, c)
		if c.state == open && !c.unnamed {
			p.countOpen(c.thread.Repinned, 1)
		}
		if judged := c.thread.Push.Judge; judged != nil && judged.Error != "" {
			p.judgeFailures[judged.Error]++
		}
	}
}

func (p *planner) countOpen(repinned bool, change int) {
	p.open += change
	if repinned {
		p.openRepinned += change
	}
}

// commentOf returns nil for a thread that no finding can repeat: somebody else's,
// or one that a person closed for a fix or on code that has changed since.
func (p *planner) commentOf(thread *record.Thread) *comment {
	if thread.Skip != "" || thread.Push == nil {
		return nil
	}
	mark, body, marked := marker.Parse(thread.Comment)
	c := &comment{thread: thread, mark: mark, body: body, said: marker.Acknowledged(&thread.Mined)}
	if thread.IsResolved() {
		p.resolvedKeys[mark.Key] = true
	}
	c.unnamed = p.Name != "" && marked && mark.Name == ""
	if p.Name != "" && mark.Name != p.Name && !c.unnamed {
		return nil
	}
	switch {
	case !thread.IsResolved():
		c.state = open
	case c.said.ClosedByOpener && !c.unnamed:
		c.state = closedAsFixed
	case c.isDismissal():
		c.state = dismissed
	default:
		return nil
	}
	last := int(thread.Push.Line)
	c.span, c.line = diff.Span(last-thread.LinesAbove(), last), last-mark.Above
	if mark.Message == "" {
		c.mark.Message = marker.Digest(messageOf(body))
	}
	c.mark.Severity = cmp.Or(mark.Severity, severityOf(body))
	return c
}

// isDismissal reports whether a resolved thread was closed with its problem still there.
func (c *comment) isDismissal() bool {
	stance := prose.ReadReplies(&c.thread.Mined).Stance
	closedForFix := stance == prose.Done || c.said.Given || forge.SameAccount(c.thread.ResolvedBy, c.thread.Reviewer)
	return c.thread.Push.Unchanged && (stance == prose.Declined || !closedForFix)
}

// about is what it says, in a line.
func (c *comment) about() string { return gist(prose.Parse(c.body).Text()) }

// follow returns what became of a comment's lines, or nil if that cannot be seen.
func (p *planner) follow(c *comment) *history.ThreadChange {
	if !c.followed {
		c.followed = true
		if change, err := p.pr.FollowThread(c.thread, p.pr.Head); err == nil {
			c.change = change
		}
	}
	return c.change
}

// followExactly is follow for a comment whose commit is at hand.
func (p *planner) followExactly(c *comment) *history.ThreadChange {
	if change := p.follow(c); change != nil && !change.Restored {
		return change
	}
	return nil
}

// mayBeNewCode reports whether some lines of the head may have been written since a comment.
func (p *planner) mayBeNewCode(span diff.Range, c *comment) bool {
	change := p.followExactly(c)
	return change == nil || len(change.Edits.Reverse().Within(span, 0)) > 0
}

// commentText reads a comment, with the code that it was written on.
func (p *planner) commentText(c *comment) *match.Text {
	if c.text != nil {
		return c.text
	}
	code := p.code(c.thread.Push.File, c.span)
	if !c.thread.Push.Unchanged && p.followExactly(c) != nil {
		code = c.change.Before.Slice(c.change.Range).String()
	}
	c.text = match.Prepare(match.Remark{Message: c.body, Rule: c.mark.Rule, Code: code})
	return c.text
}
