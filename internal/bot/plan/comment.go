package plan

import (
	"cmp"
	"strings"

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
		if c.state == closedUnseen {
			p.closedByAuthor = append(p.closedByAuthor, c)
		} else {
			p.comments = append(p.comments, c)
		}
		if c.state == open && !c.foreign {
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

// commentOf returns nil for a thread that is somebody else's, or that
// a reviewer closed for a fix or on code that has changed since.
func (p *planner) commentOf(thread *record.Thread) *comment {
	if thread.Skip != "" || thread.Push == nil {
		return nil
	}
	mark, body, marked := marker.Parse(thread.Comment)
	if !marked && !thread.Bot { // the bot may post with a person's token
		return nil
	}
	c := &comment{thread: thread, mark: mark, body: body, said: marker.Acknowledged(&thread.Mined)}
	if thread.IsResolved() {
		p.resolvedKeys[mark.Key] = true
	}
	isUnnamed := p.Name != "" && marked && mark.Name == ""
	if p.Name != "" && mark.Name != p.Name && !isUnnamed {
		return nil
	}
	c.foreign = isUnnamed || !p.answersFor(mark, thread.Push.File)
	last := int(thread.Push.Line)
	c.span = diff.Span(last-thread.LinesAbove(), last)
	switch {
	case !thread.IsResolved():
		c.state = open
	case c.said.ClosedByOpener && !c.foreign:
		c.state = closedAsFixed
	case !c.wasClosedForFix() && p.codeRemains(c):
		c.state = dismissed
	case !thread.ResolvedByReviewer():
		c.state = closedUnseen
	default:
		return nil
	}
	c.line = c.span.Last() - mark.Above
	if mark.Message == "" {
		c.mark.Message = marker.Digest(messageOf(body))
	}
	c.mark.Severity = cmp.Or(mark.Severity, severityOf(body))
	return c
}

// answersFor reports whether a comment is of this job's working directory. An early marker names none.
func (p *planner) answersFor(mark marker.Marker, file string) bool {
	if mark.Dir != "" {
		return mark.Dir == cmp.Or(p.tool.Dir, ".")
	}
	return p.isInDir(file)
}

func (p *planner) isInDir(file string) bool {
	return p.tool.Dir == "" || strings.HasPrefix(file, p.tool.Dir+"/")
}

// wasClosedForFix reports whether the words in a resolved thread say that its problem is gone.
func (c *comment) wasClosedForFix() bool {
	stance := prose.ReadReplies(&c.thread.Mined).Stance
	byOpener := !c.thread.Borrowed && forge.SameAccount(c.thread.ResolvedBy, c.thread.Reviewer)
	return stance != prose.Declined && (stance == prose.Done || c.said.Given || byOpener)
}

// codeRemains reports whether the commented code is still there, and moves the comment's span to it.
func (p *planner) codeRemains(c *comment) bool {
	if c.thread.Push.Unchanged {
		return true
	}
	change := p.follow(c)
	if change == nil {
		return false
	}
	lines, lives := livesOnAt(change)
	if lives {
		c.span, c.thread.Push.Deleted = lines, false
	}
	return lives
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
