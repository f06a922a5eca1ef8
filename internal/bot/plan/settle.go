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

func (p *planner) factsOn(c *comment) facts {
	pushed := c.thread.Push
	mayBeItsFile := func(file string) bool { return path.Base(file) == path.Base(pushed.File) }
	f := facts{
		run: p.runOn(pushed.File), exhaustive: p.Exhaustive, watched: p.tool.Watched,
		reported: c.repeated, mayBeReported: c.unjudged || slices.ContainsFunc(p.unknownFiles, mayBeItsFile),
		codeIsFixed: pushed.Status == record.StatusFixed, linesAsCommented: pushed.Unchanged, fixIsGone: pushed.Undone,
		contested: c.said.Contested, repliesMissing: p.pull.Incomplete || c.thread.Incomplete, newer: pushed.Newer,
	}
	if change := p.follow(c); change != nil && !change.Blind {
		f.linesChanged = !pushed.Unchanged
		f.silenced = p.Exhaustive && !c.repeated && isSilenced(change, c.mark.Rule)
		// Of a commit that is gone, the hunk shows too little to tell, unless a judge has seen the push.
		f.fileChanged = len(change.Edits) > 0 || change.Restored && f.codeIsFixed
	}
	f.treeChanged = p.hasChangedSince(c.thread.Commit)
	f.mayBeCapped = p.Exhaustive && !pushed.Deleted && p.mayBeCapped(c, f.linesChanged)
	return f
}

// hasChangedSince reports whether the head's files differ from a commit's. One that is gone was pushed over.
func (p *planner) hasChangedSince(commit record.Optional) bool {
	then, _ := p.pr.Repo.TreeOf(git.ParseID(commit))
	now, err := p.pr.Repo.TreeOf(p.pr.Head)
	return err == nil && commit != "" && then != now
}

func (p *planner) mayBeCapped(c *comment, linesChanged bool) bool {
	isOnItsLine := func(f *finding) bool { return f.File == c.thread.Push.File && int(f.Line) == c.line }
	lineIsTaken := p.caps.OnePerLine && slices.ContainsFunc(p.findings, isOnItsLine)
	return lineIsTaken || p.caps.MayHide(c.mark.Rule, c.mark.Message, linesChanged)
}

// settleComments returns what is to be done on the threads that exist.
func (p *planner) settleComments() []record.Action {
	var actions []record.Action
	resolves := 0
	for _, c := range p.comments {
		if c.foreign || c.state == dismissed {
			continue
		}
		c.facts = p.factsOn(c)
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

func (p *planner) leaveOpen(c *comment, reason string) {
	pushed := c.thread.Push
	p.Closing.LeftOpen = append(p.Closing.LeftOpen, record.OpenThread{
		URL: string(c.thread.URL), Path: pushed.File, Line: pushed.Line, About: c.about(), Reason: reason,
	})
}

func (p *planner) actionOn(c *comment, kind, body string) record.Action {
	return record.Action{
		Type: record.TypeAction, Action: kind, PR: p.target, Thread: string(c.thread.NodeID), URL: string(c.thread.URL),
		Path: c.thread.Push.File, Line: int(c.thread.Push.Line), Body: body, About: c.about(), Reason: c.verdict.reason,
	}
}

// acknowledge replies to a fixed comment, and resolves it if there is room.
func (p *planner) acknowledge(c *comment, hasRoom bool) []record.Action {
	var actions []record.Action
	if p.Reply && !c.said.Given {
		actions = append(actions, p.actionOn(c, record.ActionReply, p.fixedReply(c)))
	}
	switch {
	case !p.Resolve:
		p.leaveOpen(c, c.verdict.reason+", but resolving is turned off")
	case !hasRoom:
		p.leaveOpen(c, c.verdict.reason+", but the limit on resolves leaves it to a later push")
	default:
		actions = append(actions, p.actionOn(c, record.ActionResolve, ""))
		p.countOpen(c.thread.Repinned, -1)
	}
	return actions
}

// fixedReply claims no more than is known, also if the resolve is refused.
func (p *planner) fixedReply(c *comment) string {
	mark := marker.Marker{
		Key: marker.FixedKey(string(c.thread.NodeID), c.said.Count), Fixed: true, Seen: marker.SeenElsewhere,
	}
	if c.facts.linesChanged {
		mark.Seen = marker.SeenOnLines
	} else if c.verdict.claim == fixed && c.thread.Push.Bucket == record.FixCandidate {
		mark.Seen = marker.SeenNearby
	}
	head := git.ID(p.target.Head).Short()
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
		body := "This stands again as of " + git.ID(p.target.Head).Short() + ": " + c.verdict.reason + "."
		actions = append(actions, p.actionOn(c, record.ActionReply, mark.Append(body)))
	}
	if c.state == open {
		p.leaveOpen(c, c.verdict.reason)
		return actions
	}
	p.countOpen(c.thread.Repinned, 1)
	return append(actions, p.actionOn(c, record.ActionReopen, ""))
}
