package plan

import (
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// This file decides whether a change may pass. It reads nothing but its arguments.

// charge is something that was found: a finding of this run, a comment, or a row of the summary.
type charge struct {
	record.Finding
	// reported says that this run has found it.
	reported bool
	// dismissed says that somebody other than the pull request's author has resolved its thread.
	dismissed bool
	// countedAlready says that another charge, which is no less severe, stands for it.
	countedAlready bool
	// fixIsSeen says that the code shows its fix, and silenceIsProof that the tool would report it if it were there.
	fixIsSeen, silenceIsProof bool
	// remedy says how it can be dismissed.
	remedy string
}

// How a charge is dismissed.
const (
	byResolving = "Anyone with write access but the pull request's author can dismiss a finding: " +
		"resolve its thread, reopening it first if the author has resolved it, and run this check again."
	byDeletingRow = "A finding that only the summary comment remembers is dismissed by deleting its row there."
	bySilencing   = "A finding with no thread must be fixed, or silenced in the tool."
)

// gate is the outcome of --fail-on. It is passed if failure is empty.
type gate struct {
	// standing are the charges of any severity, and failing those of them that fail it. The worst are first.
	standing, failing []record.Finding
	failure, remedy   string
}

// stands holds until something shows that a charge is gone. A model may only have forgotten it.
func (c charge) stands() bool {
	switch {
	case c.dismissed, c.countedAlready:
		return false
	case c.reported:
		return true
	}
	return !c.fixIsSeen && !c.silenceIsProof
}

const unknownWeight = 100

// weight orders severities, from 1. One that is missing or not known may be the worst.
func weight(severity string) int {
	if _, isKnown := record.ParseSeverity(severity); !isKnown {
		return unknownWeight
	}
	return record.SeverityRank(severity) + 1
}

func failsGate(severity, failOn string) bool {
	return failOn != "" && weight(severity) >= weight(failOn)
}

// decideGate passes only a whole run. capped, if set, says that a limit of the tool's may hide findings.
func decideGate(failOn string, run record.Run, capped string, charges []charge) gate {
	var g gate
	remedies := map[string]bool{}
	for _, c := range charges {
		if !c.stands() {
			continue
		}
		g.standing = append(g.standing, c.Finding)
		if failsGate(c.Severity, failOn) {
			g.failing, remedies[c.remedy] = append(g.failing, c.Finding), true
		}
	}
	record.SortWorstFirst(g.standing)
	record.SortWorstFirst(g.failing)
	for _, remedy := range []string{byResolving, byDeletingRow, bySilencing} {
		if remedies[remedy] {
			g.remedy = strings.TrimSpace(g.remedy + " " + remedy)
		}
	}
	switch {
	case failOn == "":
	case run.State == record.RunPartial:
		g.failure = "the tool's run is partial: " + run.Reason
	case len(g.failing) > 0:
		g.failure = fmt.Sprintf("%s of severity %s or worse", text.Count(len(g.failing), "finding"), failOn)
		if slices.ContainsFunc(g.failing, func(f record.Finding) bool { return weight(f.Severity) == unknownWeight }) {
			g.failure += ", or of no known severity"
		}
	case !run.IsWhole():
		g.failure = run.Reason + "; " + emptyRemedy
	default:
		g.failure = capped
	}
	return g
}
