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
	for _, c := range slices.Concat(p.comments, p.closedByAuthor) {
		if !c.foreign {
			charges = append(charges, p.chargeOf(c))
		}
	}
	for _, listed := range stillListed {
		charges = append(charges, charge{Finding: listed.Finding, remedy: byDeletingRow})
	}
	g := decideGate(p.FailOn, p.Closing.Run, p.caps.Reached, charges)
	p.Closing.Standing, p.Closing.Worst = len(g.standing), append(p.Closing.Worst, worstOf(g.standing)...)
	p.Closing.GateFailure, p.Closing.Failing, p.Closing.GateRemedy = g.failure, worstOf(g.failing), g.remedy
}

func worstOf(sorted []record.Finding) []record.Finding {
	return sorted[:min(len(sorted), record.MaxWorst)]
}

func (f *finding) charge() charge {
	c := charge{Finding: f.asReported(), reported: true, remedy: byResolving}
	if f.unplaced {
		c.remedy = bySilencing
	}
	if f.repeats == nil || f.listed { // a likeness excuses nothing
		return c
	}
	if repeated := f.comment(); repeated != nil {
		c.dismissed = repeated.state == dismissed && repeated.thread.ResolvedByReviewer()
	}
	if other := f.repeats.finding; other != nil {
		c.countedAlready = other.counts && weight(other.Severity) >= weight(f.Severity)
	}
	return c
}

func (p *planner) chargeOf(c *comment) charge {
	pushed, known := c.thread.Push, p.factsOn(c)
	wasCalledFixed := c.state == closedAsFixed || c.said.Given
	return charge{
		Finding: record.Finding{
			File: pushed.File, Line: pushed.Line, Severity: c.mark.Severity, Rule: c.mark.Rule, Message: c.about(),
		},
		dismissed:      c.state == dismissed && c.thread.ResolvedByReviewer(),
		countedAlready: c.repeatedAs >= weight(c.mark.Severity) || c.state == closedUnseen && p.isPostedAgain(c),
		fixIsSeen:      pushed.FixSeen || wasCalledFixed && decideClosed(known, c.said.Seen).claim != back,
		silenceIsProof: known.silenceIsProof(),
		remedy:         byResolving,
	}
}

// weight orders severities as the gate does, from 1. One that is not known is the heaviest.
func weight(severity string) int {
	if _, isKnown := record.ParseSeverity(severity); !isKnown {
		return len(record.Severities) + 1
	}
	return record.SeverityRank(severity) + 1
}

// isPostedAgain reports whether the finding of a comment that the author closed has come back, and answers for itself.
func (p *planner) isPostedAgain(c *comment) bool {
	file, line := c.thread.Push.File, c.thread.Push.Line
	isItsFinding := func(f *finding) bool {
		return f.counts && f.File == file && f.digest == c.mark.Message && f.Line == line
	}
	isItsSuccessor := func(other *comment) bool {
		return other.mark.Message == c.mark.Message && other.thread.Push.File == file && other.thread.Push.Line == line
	}
	return slices.ContainsFunc(p.findings, isItsFinding) || slices.ContainsFunc(p.comments, isItsSuccessor)
}
