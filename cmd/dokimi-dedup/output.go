package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"dokimi/internal/bot/plan"
	"dokimi/internal/cli"
	"dokimi/internal/findings"
	"dokimi/internal/marker"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// accountWarnings tell of a wrong account, which would make the bot noisy without failing it.
func accountWarnings(pr *record.PR, threads []record.Thread) []string {
	overlooked := text.Tally{}
	for _, thread := range threads {
		if _, _, marked := marker.Parse(thread.Comment); thread.Skip != "" && (marked || thread.Bot && pr.From == "") {
			overlooked["by "+string(thread.Reviewer)]++
		}
	}
	if len(overlooked) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("threads that may be this bot's are skipped (%s), so their findings are posted again; "+
		"name it with dokimi-mine --from, or as the action's account", overlooked)}
}

func warnOfFindings(call *cli.Call, report findings.Report) {
	lacking, unknown := text.Tally{}, text.Tally{}
	for _, finding := range report.Findings {
		if finding.File == "" {
			lacking[`without "file"`]++
		}
		if finding.Line == 0 {
			lacking[`without "line"`]++
		}
		if finding.Message == "" {
			lacking[`without "message"`]++
		}
		if _, known := record.ParseSeverity(finding.Severity); !known && finding.Severity != "" {
			unknown[strconv.Quote(text.OneLine(finding.Severity, 40))]++
		}
	}
	if len(lacking) > 0 {
		call.Warn("some findings lack a field: %s", lacking)
	}
	if len(unknown) > 0 {
		call.Warn("some findings have a severity that is not known, and so fail any gate: %s", unknown.Top(5))
	}
}

// writePlan writes a plan after some records that are passed on. Nothing is written before
// it, so that a failure leaves no output which could pass for a plan.
func writePlan(call *cli.Call, records []any, made plan.Plan) error {
	actions := text.Tally{}
	for _, action := range made.Actions {
		records = append(records, action)
		actions[action.Action]++
	}
	for _, duplicate := range made.Duplicates {
		records = append(records, duplicate)
		if duplicate.Listed {
			call.Say("listed %s\nin the summary comment, as like %s", duplicate.Finding.Gist(), duplicate.Of.Gist())
		} else if duplicate.Likeness {
			call.Say("dropped %s\nas a repeat of %s", duplicate.Finding.Gist(), duplicate.Of.Gist())
		}
	}
	for _, unplaced := range made.Unplaced {
		records = append(records, unplaced)
	}
	if err := call.Write(append(records, made.Closing)...); err != nil {
		return err
	}
	for _, warning := range made.Closing.Warnings {
		call.Warn("%s", warning)
	}
	call.Say("%s (%d outside the diff), %d to resolve, %d to reopen, %d left open; %s dropped",
		text.Count(actions[record.ActionComment], "new comment"), made.Repinned, actions[record.ActionResolve],
		actions[record.ActionReopen], len(made.Closing.LeftOpen), text.Count(len(made.Duplicates), "repeat"))
	if len(made.Unplaced)+made.Uncounted > 0 {
		call.Say("%s only in the summary comment; %d not counted, as old or under --only and --min-severity",
			text.Count(len(made.Unplaced), "finding"), made.Uncounted)
	}
	return nil
}

// gateError lists just what fails the gate, and how to dismiss that.
func gateError(closing record.Plan) error {
	if closing.GateFailure == "" {
		return nil
	}
	lines := []string{"--fail-on: " + closing.GateFailure}
	for _, f := range closing.Failing {
		lines = append(lines, f.Gist())
	}
	return errors.New(strings.TrimSpace(strings.Join(append(lines, closing.GateRemedy), "\n")))
}
