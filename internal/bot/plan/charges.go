package plan

import (
	"slices"

	"dokimi/internal/record"
)

// This file gathers the facts for the gate.

func (p *planner) closeGate(stillListed []row) {
	var charges []charge
	for _, f := range p.findings {
		if f.counts {
			charges = append(charges, f.charge())
		}
	}
	for _, c := range p.comments {
		if !c.foreign {
			charges = append(charges, p.chargeOf(c))
		}
	}
	for _, listed := range stillListed {
		charges = append(charges, charge{Finding: listed.Finding, remedy: byDeletingRow})
	}
	g := decideGate(p.FailOn, p.Closing.Run, p.tool.Caps.Reached, charges)
	p.Closing.Standing, p.Closing.Worst = len(g.standing), worstOf(g.standing)
	p.Closing.GateFailure, p.Closing.Failing, p.Closing.GateRemedy = g.failure, worstOf(g.failing), g.remedy
}

func worstOf(sorted []record.Finding) []record.Finding {
	return append([]record.Finding{}, sorted[:min(len(sorted), record.MaxWorst)]...)
}

func (f *finding) charge() charge {
	c := charge{Finding: f.asReported(), reported: true, remedy: byResolving}
	if f.unplaced {
		c.remedy = bySilencing
	}
	if f.repeats == nil || f.listed { // a likeness excuses nothing
		return c
	}
	c.dismissed = f.comment() != nil && f.comment().isExcused()
	if other := f.repeats.finding; other != nil {
		c.countedAlready = other.counts && weight(other.Severity) >= weight(f.Severity)
	}
	return c
}

func (co *checkout) chargeOf(c *comment) charge {
	wasCalledFixed := c.state == closedAsFixed || c.said.Given
	return charge{
		Finding: c.asFinding(), dismissed: c.isExcused(), remedy: byResolving,
		countedAlready: c.repeatedAs >= weight(c.mark.Severity) || c.state == closedUnseen && co.isPostedAgain(c),
		fixIsSeen:      c.thread.Push.FixSeen || wasCalledFixed && decideClosed(c.facts, c.said.Seen).claim != back,
		silenceIsProof: c.facts.silenceIsProof(),
	}
}

// isPostedAgain reports whether the finding of a comment that the author closed has come back, and answers for itself.
func (co *checkout) isPostedAgain(c *comment) bool {
	line := c.thread.Push.Line
	isItsFinding := func(f *finding) bool {
		return f.counts && f.File == c.file && f.digest == c.mark.Message && f.Line == line
	}
	isItsSuccessor := func(other *comment) bool {
		return other.state != closedUnseen && other.mark.Message == c.mark.Message && other.file == c.file && other.thread.Push.Line == line
	}
	return slices.ContainsFunc(co.findings, isItsFinding) || slices.ContainsFunc(co.comments, isItsSuccessor)
}
