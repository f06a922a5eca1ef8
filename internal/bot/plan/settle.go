package plan

import (
	"cmp"
	"path"
	"slices"

	"dokimi/internal/git"
	"dokimi/internal/marker"
	"dokimi/internal/record"
)

// This file gathers the facts on each comment, and turns the verdict on them into actions.

func (co *checkout) factsOn(c *comment, exhaustive bool) facts {
	pushed := c.thread.Push
	mayBeItsFile := func(file string) bool { return path.Base(file) == path.Base(c.file) }
	f := facts{
		run: co.runOn(c.file), exhaustive: exhaustive, watched: co.tool.Watched,
		reported: c.repeated, mayBeReported: c.unjudged || slices.ContainsFunc(co.unknownFiles, mayBeItsFile),
		codeIsFixed: pushed.Status == record.StatusFixed, linesAsCommented: pushed.Unchanged, fixIsGone: pushed.Undone,
		contested: c.said.Contested, repliesMissing: co.pull.Incomplete || c.thread.Incomplete, newer: pushed.Newer,
	}
	if c.change != nil && !c.change.Blind {
		f.linesChanged = !pushed.Unchanged
		f.silenced = exhaustive && !c.repeated && isSilenced(c.change, c.mark.Rule)
		// Of a commit that is gone, the hunk shows too little to tell, unless a judge has seen the push.
		f.fileChanged = len(c.change.Edits) > 0 || c.change.Restored && f.codeIsFixed
	}
	then, _ := co.pr.Repo.TreeOf(git.ParseID(c.thread.Commit)) // a commit that is gone was pushed over
	now, err := co.pr.Repo.TreeOf(co.head.ID)
	f.treeChanged = err == nil && c.thread.Commit != "" && then != now

	isOnItsLine := func(f *finding) bool { return f.File == c.file && int(f.Line) == c.line }
	lineIsTaken := co.tool.Caps.OnePerLine && slices.ContainsFunc(co.findings, isOnItsLine)
	mayBeHidden := lineIsTaken || co.tool.Caps.MayHide(c.mark.Rule, c.mark.Message, f.linesChanged)
	f.mayBeCapped = exhaustive && !pushed.Deleted && mayBeHidden
	return f
}

// settleComments returns what is to be done on the threads that exist.
func (p *planner) settleComments() []record.Action {
	var actions []record.Action
	resolves := 0
	for _, c := range p.comments {
		c.facts = p.factsOn(c, p.Exhaustive)
		if c.foreign || c.state == dismissed || c.state == closedUnseen {
			continue
		}
		c.verdict = p.verdictOn(c)
		switch {
		case c.verdict.claim == back:
			actions = append(actions, p.takeBack(c)...)
		case c.verdict.claim != noClaim:
			actions = append(actions, p.acknowledge(c, resolves < p.MaxResolves)...)
			resolves++
		case c.state == open:
			p.leaveOpen(c, c.verdict.reason)
		}
	}
	return actions
}

func (p *planner) verdictOn(c *comment) verdict {
	var v verdict
	if c.state == closedAsFixed || c.said.Given && !c.said.Contested {
		v = decideClosed(c.facts, c.said.Seen)
	}
	if c.state == open && v.claim == noClaim {
		v = decideOpen(c.facts)
	}
	if pushed := c.thread.Push; v.claim == fixed && pushed.Judge != nil {
		v.reason = "the judge sees the fix: " + cmp.Or(pushed.Judge.Reason, "it gives no reason")
	} else if v.claim == fixed {
		v.reason = cmp.Or(pushed.Reason, v.reason)
	}
	if v.claim != noClaim && c.thread.NodeID == "" {
		p.warn("cannot act on %s: the recording has no thread ids; record with dokimi-record", c.thread.URL)
		return verdict{noClaim, "the recording has no id for it"}
	}
	return v
}

func (p *planner) countOpen(repinned bool) {
	p.open++
	if repinned {
		p.openRepinned++
	}
}

func (p *planner) leaveOpen(c *comment, reason string) {
	p.countOpen(c.thread.Repinned)
	p.Closing.LeftOpen = append(p.Closing.LeftOpen, record.OpenThread{
		URL: string(c.thread.URL), Path: c.file, Line: c.thread.Push.Line, About: c.about(), Reason: reason,
	})
}

func (p *planner) actionOn(c *comment, kind, body string) record.Action {
	return record.Action{
		Type: record.TypeAction, Action: kind, PR: p.Closing.PR, Thread: string(c.thread.NodeID), URL: string(c.thread.URL),
		Path: c.file, Line: int(c.thread.Push.Line), Body: body, About: c.about(), Reason: c.verdict.reason,
	}
}

// acknowledge replies to a fixed comment, and resolves it if there is room.
func (p *planner) acknowledge(c *comment, hasRoom bool) []record.Action {
	var actions []record.Action
	if p.Reply && !c.said.Given {
		actions = append(actions, p.actionOn(c, record.ActionReply, c.fixedReply(p.head.Short())))
	}
	switch {
	case !p.Resolve:
		p.leaveOpen(c, c.verdict.reason+", but resolving is turned off")
	case !hasRoom:
		p.leaveOpen(c, c.verdict.reason+", but the limit on resolves leaves it to a later push")
	default:
		actions = append(actions, p.actionOn(c, record.ActionResolve, ""))
	}
	return actions
}

// fixedReply claims no more than is known, also if the resolve is refused.
func (c *comment) fixedReply(head string) string {
	mark := marker.Marker{
		Key: marker.FixedKey(string(c.thread.NodeID), c.said.Count), Fixed: true, Seen: marker.SeenElsewhere,
	}
	if c.facts.linesChanged {
		mark.Seen = marker.SeenOnLines
	} else if c.verdict.claim == fixed && c.thread.Push.Bucket == record.FixCandidate {
		mark.Seen = marker.SeenNearby
	}
	switch {
	case c.verdict.claim == unreported && c.facts.silenced:
		return mark.Append("This was silenced in the code, and so is no longer reported as of " + head + ".")
	case c.verdict.claim == unreported:
		return mark.Append("This is no longer reported as of " + head + ".")
	case c.facts.linesChanged:
		return mark.Append("This looks fixed as of " + head + ".")
	}
	return mark.Append("This is no longer reported as of " + head + ", and a change nearby seems to answer it.")
}

// takeBack reopens a comment that we resolved, and says why.
func (p *planner) takeBack(c *comment) []record.Action {
	var actions []record.Action
	if p.Reply && c.said.Given {
		mark := marker.Marker{Key: marker.BackKey(string(c.thread.NodeID), c.said.Count), Back: true}
		body := "This stands again as of " + p.head.Short() + ": " + c.verdict.reason + "."
		actions = append(actions, p.actionOn(c, record.ActionReply, mark.Append(body)))
	}
	if c.state == open {
		p.leaveOpen(c, c.verdict.reason)
		return actions
	}
	p.countOpen(c.thread.Repinned)
	return append(actions, p.actionOn(c, record.ActionReopen, ""))
}
