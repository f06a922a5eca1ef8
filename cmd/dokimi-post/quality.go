package main

import (
	"errors"
	"os"
	"strings"

	"dokimi/internal/bot/workflow"
	"dokimi/internal/cli"
	"dokimi/internal/forge/gitlab"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// reportQuality writes the findings that could not be posted to a report and to the log. Where they are comments, the report is empty.
func reportQuality(call *cli.Call, file string, outcome *workflow.Outcome) error {
	refusals := text.Tally{}
	for _, step := range outcome.Steps {
		if step.Forbidden {
			refusals[step.Error]++
			outcome.Annotated = outcome.Annotated || step.Body != ""
		}
	}
	for _, refusal := range refusals.Names() {
		call.Warn("%s", refusal)
	}
	var shown []record.Finding
	if outcome.Annotated {
		_, shown = outcome.Standing()
		call.Say("writing %s to %s", text.Count(len(shown), "finding"), file)
	}
	var log strings.Builder
	for _, f := range shown {
		log.WriteString(text.ForLog(f.Gist()) + "\n")
	}
	report, err := gitlab.CodeQuality(outcome.Plan.Name, shown)
	return errors.Join(err, os.WriteFile(file, report, 0o666), call.Print(log.String()))
}
