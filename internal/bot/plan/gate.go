package plan

import (
	"fmt"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// gateFailure says why a gate fails, and is empty if it is passed. Only a whole run can pass one.
func gateFailure(failOn string, run record.Run, standing []record.Finding) string {
	if failOn == "" {
		return ""
	}
	failing := 0
	for _, f := range standing {
		if record.SeverityRank(f.Severity) >= record.SeverityRank(failOn) {
			failing++
		}
	}
	switch {
	case run.State == record.RunPartial:
		return "the tool's run is partial: " + run.Reason
	case failing > 0:
		return fmt.Sprintf("%s of severity %s or worse", text.Count(failing, "finding"), failOn)
	case !run.IsWhole():
		return run.Reason + "; " + emptyRemedy
	}
	return ""
}

// closeGate sets what stands after the plan against the gate.
func (p *planner) closeGate(stillListed []row) {
	var standing []record.Finding
	for _, f := range p.findings {
		if p.findingStands(f) {
			standing = append(standing, f.asReported())
		}
	}
	for _, c := range p.comments {
		if c.standsByItself() {
			pushed := c.thread.Push
			standing = append(standing, record.Finding{
				File: pushed.File, Line: pushed.Line, Severity: c.mark.Severity, Rule: c.mark.Rule, Message: c.about(),
			})
		}
	}
	for _, listed := range stillListed {
		if listed.unchanged {
			standing = append(standing, listed.Finding)
		}
	}
	record.SortWorstFirst(standing)
	p.Closing.Standing = len(standing)
	p.Closing.Worst = append(p.Closing.Worst, standing[:min(len(standing), record.MaxWorst)]...)
	p.Closing.GateFailure = gateFailure(p.FailOn, p.Closing.Run, standing)
}

// findingStands is false of a finding that another stands for, or that somebody but the author has dismissed.
func (p *planner) findingStands(f *finding) bool {
	if !f.counts {
		return f.stopsTool
	}
	if c := f.comment(); c != nil && c.state == dismissed && isOtherPerson(c.thread.ResolvedBy, p.pull.Author) {
		return false
	}
	if f.repeats == nil || f.repeats.finding == nil {
		return true
	}
	other := f.repeats.finding
	return !other.counts || f.rank > other.rank
}

func isOtherPerson(login, author record.Optional) bool {
	return login != "" && author != "" && !record.SameLogin(login, author)
}

// standsByItself reports whether an open comment counts though no finding of its severity repeats it.
// A tool that is not exhaustive may only have forgotten it.
func (c *comment) standsByItself() bool {
	staysOpen := c.state == open && c.verdict.claim == noClaim || c.verdict.claim == back
	isCounted := c.repeatedAs != "" && record.SeverityRank(c.repeatedAs) >= record.SeverityRank(c.mark.Severity)
	isThere := c.facts.linesAsCommented || c.facts.linesLiveOn
	return staysOpen && !c.unnamed && isThere && !c.facts.silenceIsProof() && !isCounted
}
