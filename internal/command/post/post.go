// Package post is the command line of dokimi-post.
package post

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/bot/post"
	"dokimi/internal/bot/workflow"
	"dokimi/internal/cli"
	"dokimi/internal/github/api"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// Command is dokimi-post.
func Command() cli.Command {
	return cli.Command{
		Name: "dokimi-post", Summary: "carry out a plan on GitHub", Arguments: "[PLAN...]",
		Description: "Posts a plan's comments, replies and summary, resolves and reopens its threads, and writes\n" +
			"each action with its \"status\". Running a plan again posts nothing twice. Reads GH_TOKEN or\n" +
			"GITHUB_TOKEN, and GITHUB_GRAPHQL_URL or GH_HOST. Exits 1 if an action failed. At the end of\n" +
			"a pipe it also exits 1 if dokimi-dedup did.",
		Example: "dokimi-post --dry-run plan.ndjson --jq '[.action, .path, .line]'",
		Flags: []urfave.Flag{
			&urfave.BoolFlag{Name: "dry-run", Usage: "check the plan and send nothing"},
			&urfave.BoolFlag{Name: "annotations", Usage: "send nothing, and print the standing findings as workflow commands, which need no token"},
			&urfave.StringFlag{Name: "job-summary", Usage: "append to `FILE`, as Markdown, what was posted, resolved, left open and dropped, and why"},
			&urfave.BoolFlag{
				Name:  "workflow",
				Usage: "be a step of GitHub Actions: print warnings in place of records, set step outputs, and annotate if the token cannot write",
			},
			cli.DurationFlag("pace", time.Second, "leave `TIME` between writes, and three times that between reviews"),
			cli.DurationFlag("backoff", time.Minute, "first wait `TIME` after a rate limit that names no time"),
			cli.DurationFlag("settle", 10*time.Second, "after a write with no clear answer, look for it for `TIME`"),
			cli.DurationFlag("timeout", 30*time.Second, "give up on a request after `TIME`"),
		},
		Run: runPost,
	}
}

func runPost(call *cli.Call) error {
	objects, outcome, err := readPlan(call)
	if err != nil {
		return err
	}
	outcome.Annotated = call.Flags.Bool("annotations")
	results, err := carryOut(call, outcome)
	if err != nil {
		return err
	}
	for i, result := range results {
		outcome.Steps[i].Result = result
	}
	inWorkflow := call.Flags.Bool("workflow")
	if inWorkflow {
		allowForPermissions(&outcome)
	}
	if inWorkflow || outcome.Annotated {
		err = call.Out.WriteText([]byte(outcome.Commands()))
	} else if err = stream.Update(objects, record.TypeAction, results...); err == nil {
		err = call.Write(objects.Records()...)
	}
	err = errors.Join(err, appendTo(call.Flags.String("job-summary"), outcome.Summary))
	if inWorkflow {
		err = errors.Join(err, appendTo(os.Getenv("GITHUB_OUTPUT"), outcome.Outputs))
	}
	if failure := conclude(call, outcome); failure != nil {
		return failure
	}
	return err
}

func carryOut(call *cli.Call, outcome workflow.Outcome) ([]record.Result, error) {
	if call.Flags.Bool("dry-run") || outcome.Annotated || len(outcome.Steps) == 0 {
		return slices.Repeat([]record.Result{{Status: record.ResultDryRun}}, len(outcome.Steps)), nil
	}
	client, err := api.NewClient(os.Getenv, call.Duration("timeout"))
	if err != nil {
		return nil, err
	}
	poster := &post.Poster{
		Client: client, Pace: call.Duration("pace"), Backoff: call.Duration("backoff"), Settle: call.Duration("settle"),
		Waiting: func(wait time.Duration, err error) {
			call.Say("%v; trying again in %s", err, wait.Round(time.Millisecond))
		},
	}
	actions := make([]record.Action, len(outcome.Steps))
	for i, step := range outcome.Steps {
		actions[i] = step.Action
	}
	return poster.Post(call.Ctx, actions), nil
}

// allowForPermissions says once what the token may not do, and shows the findings in another way if it may not write.
func allowForPermissions(outcome *workflow.Outcome) {
	mayNotWrite := func(s workflow.Step) bool { return s.Forbidden && s.Body != "" }
	isForbidden := func(s workflow.Step) bool { return s.Forbidden }
	warnings := &outcome.Plan.Warnings
	switch {
	case slices.ContainsFunc(outcome.Steps, mayNotWrite):
		outcome.Annotated = true
		*warnings = append(*warnings, "the token cannot write, so the findings are annotations; comments need pull-requests: write")
	case slices.ContainsFunc(outcome.Steps, isForbidden):
		*warnings = append(*warnings, "the token cannot resolve or reopen threads, so they only get a reply; that needs contents: write")
	}
}

func appendTo(name string, content func() string) error {
	if name == "" {
		return nil
	}
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content())
	return errors.Join(err, file.Close())
}

// conclude sums up, and returns what makes the command fail.
func conclude(call *cli.Call, outcome workflow.Outcome) error {
	statuses, failures := text.Tally{}, text.Tally{}
	for _, step := range outcome.Steps {
		statuses[step.Status]++
		isExcused := step.Forbidden && call.Flags.Bool("workflow")
		if step.Status == record.ResultFailed && !isExcused {
			failures[step.Error]++
		}
	}
	if count, _ := outcome.Standing(); outcome.Annotated {
		call.Say("%s standing; nothing is posted", text.Count(count, "finding"))
	} else {
		call.Say("%s: %s", text.Count(statuses.Total(), "action"), statuses)
	}
	switch {
	case len(failures) > 0:
		return fmt.Errorf("%s failed: %s", text.Count(failures.Total(), "action"), strings.Join(failures.Names(), "\n"))
	case endsPipe(call) && outcome.Plan.GateFailure != "":
		return errors.New("the gate fails: " + outcome.Plan.GateFailure)
	}
	return nil
}
