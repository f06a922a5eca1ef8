package plan

import (
	"cmp"
	"path"
	"slices"

	"dokimi/internal/bot/marker"
	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/github"
	"dokimi/internal/history"
	"dokimi/internal/match"
	"dokimi/internal/prose"
	"dokimi/internal/record"
)

// comment is a thread that a finding can repeat.
type comment struct {
	thread *record.Thread
	mark   marker.Marker
	body   string
	// span is its lines at the head, and line that of the finding that it was made for.
	span diff.Range
	line int
	// dismissed says that a person has resolved it, and left the code as it was.
	dismissed bool
	// unnamed says that it was posted before the tool had a name. It may be
	// another tool's, and so only keeps its very finding from being posted again.
	unnamed bool
	// owner is the finding that says its very sentence. repeated says that any finding repeats it.
	owner    *finding
	repeated bool
	// compared counts the findings that were set against it.
	compared int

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
		if !c.dismissed && !c.unnamed {
			p.countOpen(c.thread.Repinned, 1)
		}
	}
}

func (p *planner) countOpen(repinned bool, change int) {
	p.open += change
	if repinned {
		p.openRepinned += change
	}
}

// commentOf returns nil for a thread that no finding can repeat: somebody
// else's, or one that was closed for a fix or on code that has changed since.
func (p *planner) commentOf(thread *record.Thread) *comment {
	if thread.Skip != "" || thread.Push == nil {
		return nil
	}
	mark, body, marked := marker.Parse(thread.Comment)
	c := &comment{thread: thread, mark: mark, body: body, dismissed: thread.IsResolved()}
	c.unnamed = p.Name != "" && marked && mark.Name == ""
	if p.Name != "" && mark.Name != p.Name && !c.unnamed || c.dismissed && !isDismissal(thread) {
		return nil
	}
	last := int(thread.Push.Line)
	c.span, c.line = diff.Span(last-thread.LinesAbove(), last), last-mark.Above
	c.mark.Message = cmp.Or(mark.Message, marker.Digest(messageOf(body)))
	return c
}

// isDismissal reports whether a resolved thread was closed with its problem still there.
func isDismissal(thread *record.Thread) bool {
	stance := prose.ReadReplies(&thread.Mined).Stance
	closedByUs := marker.Acknowledged(&thread.Mined).Given || github.SameAccount(thread.ResolvedBy, thread.Reviewer)
	closedAsFixed := stance == prose.Done || closedByUs
	return thread.Push.Unchanged && (stance == prose.Declined || !closedAsFixed)
}

// follow returns what became of a comment's lines, or nil if that cannot be seen.
func (p *planner) follow(c *comment) *history.ThreadChange {
	if !c.followed {
		c.followed = true
		if change, err := p.pr.FollowThread(c.thread, p.pr.Head); err == nil && change != nil && !change.Restored {
			c.change = change
		}
	}
	return c.change
}

// mayBeNewCode reports whether some lines of the head may have been written since a comment.
func (p *planner) mayBeNewCode(span diff.Range, c *comment) bool {
	change := p.follow(c)
	return change == nil || len(change.Edits.Reverse().Within(span, 0)) > 0
}

// commentText reads a comment, with the code that it was written on.
func (p *planner) commentText(c *comment) *match.Text {
	if c.text != nil {
		return c.text
	}
	code := p.code(c.thread.Push.File, c.span)
	if !c.thread.Push.Unchanged && p.follow(c) != nil {
		code = c.change.Before.Slice(c.change.Range).String()
	}
	c.text = match.Prepare(match.Remark{Message: c.body, Rule: c.mark.Rule, Code: code})
	return c.text
}

func (p *planner) isFixed(c *comment) bool {
	if c.dismissed || c.unnamed || c.repeated || marker.Acknowledged(&c.thread.Mined).Contested {
		return false
	}
	// A finding whose path could not be read may be this very one.
	mayBeItsFile := func(file string) bool { return path.Base(file) == path.Base(c.thread.Push.File) }
	unreported := p.Exhaustive && !slices.ContainsFunc(p.UnknownFiles, mayBeItsFile)
	return unreported || c.thread.Push.Status == record.StatusFixed
}

// closeFixed returns a reply and a resolve for each fixed comment.
func (p *planner) closeFixed() []record.Action {
	var actions []record.Action
	resolves := 0
	for _, c := range p.comments {
		if !p.isFixed(c) {
			continue
		}
		action := record.Action{Type: record.TypeAction, PR: p.target, Thread: string(c.thread.NodeID), URL: string(c.thread.URL)}
		if action.Thread == "" {
			p.WithoutID = append(p.WithoutID, action.URL)
			continue
		}
		if p.Reply && !marker.Acknowledged(&c.thread.Mined).Given {
			actions = append(actions, fixedReply(action))
		}
		switch {
		case !p.Resolve:
		case resolves >= p.MaxResolves:
			p.Waiting++
		default:
			action.Action = record.ActionResolve
			actions = append(actions, action)
			resolves++
			p.countOpen(c.thread.Repinned, -1)
		}
	}
	return actions
}

// fixedReply claims no more than is true if the resolve is refused.
func fixedReply(action record.Action) record.Action {
	mark := marker.Marker{Key: marker.FixedKey(action.Thread), Fixed: true}
	action.Action = record.ActionReply
	action.Body = mark.Append("This looks fixed as of " + git.ID(action.PR.Head).Short() + ".")
	return action
}
