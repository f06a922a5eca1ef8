// Command dokimi-post carries out a plan on the forge.
package main

import (
	"cmp"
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
	"dokimi/internal/cli/remote"
	"dokimi/internal/forge/forges"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/stream"
)

func main() { cli.Main(command()) }

func command() cli.Command {
	return cli.Command{
		Name: "dokimi-post", Summary: "carry out a plan on the forge", Arguments: "[PLAN...]",
		Description: "Posts a plan's comments, replies and summary, resolves and reopens its threads, and writes\n" +
			"each action with its \"status\". Running a plan again posts nothing twice. The token is in\n" +
			"GH_TOKEN, GITLAB_TOKEN or GITEA_TOKEN. Exits 1 if an action failed. At the end of\n" +
			"a pipe it also exits 1 if dokimi-dedup did.",
		Example: "dokimi-post --dry-run plan.ndjson --jq '[.action, .path, .line]'",
		Flags: slices.Concat([]urfave.Flag{
			&urfave.BoolFlag{Name: "dry-run", Usage: "check the plan and send nothing"},
			&urfave.BoolFlag{Name: "annotations", Usage: "send nothing, and print the standing findings as workflow commands, which need no token"},
			&urfave.StringFlag{
				Name:  "code-quality",
				Usage: "print no records; if the token cannot write, or with --annotations, put the findings in `FILE`, as a report for GitLab",
			},
			&urfave.StringFlag{Name: "job-summary", Usage: "append to `FILE`, as Markdown, what was posted, resolved, left open and dropped, and why"},
			&urfave.BoolFlag{
				Name:  "workflow",
				Usage: "be a step of GitHub Actions: print warnings in place of records, set step outputs, and annotate if the token cannot write",
			},
			cli.DurationFlag("settle", 10*time.Second, "look for `TIME` for a write that got no clear answer, and wait six times that for a pending review to go"),
		}, remote.Flags(), remote.NetworkFlags()),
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
	if report := call.Flags.String("code-quality"); report != "" {
		err = reportQuality(call, report, &outcome)
	} else if inWorkflow || outcome.Annotated {
		err = call.Out.WriteText([]byte(outcome.Commands()))
	} else if err = stream.Update(objects, record.TypeAction, results...); err == nil {
		err = call.Write(objects.Records()...)
	}
	err = errors.Join(err, appendTo(call.Flags.String("job-summary"), outcome.Summary))
	if inWorkflow {
		err = errors.Join(err, appendTo(os.Getenv("GITHUB_OUTPUT"), outcome.Outputs))
	}
	return cmp.Or(conclude(call, outcome), err)
}

func carryOut(call *cli.Call, outcome workflow.Outcome) ([]record.Result, error) {
	if call.Flags.Bool("dry-run") || outcome.Annotated || len(outcome.Steps) == 0 {
		return slices.Repeat([]record.Result{{Status: record.ResultDryRun}}, len(outcome.Steps)), nil
	}
	actions := make([]record.Action, len(outcome.Steps))
	for i, step := range outcome.Steps {
		actions[i] = step.Action
	}
	found, err := locate(call, actions)
	if err != nil {
		return nil, err
	}
	server := found.Connect(call, 20*time.Minute)
	poster := &post.Poster{
		Client: found.Forge.NewClient(server), Dialect: found.Forge.Dialect, Retrier: server.Retrier, Settle: call.Duration("settle"),
	}
	return poster.Post(call.Ctx, actions), nil
}

// locate finds the server of a plan, which names its forge and project itself.
func locate(call *cli.Call, actions []record.Action) (found remote.Remote, err error) {
	first, query := actions[0].PR, remote.Asked(call, ".")
	planned, err := forges.Named(first.Forge)
	if err != nil {
		return found, err
	}
	if first.Forge == "" && query.Forge == "" { // such a plan can be posted from any folder
		query.Forge, query.Origin = planned.Name, ""
	}
	for i := range actions {
		if pr := &actions[i].PR; pr.Repo == "" {
			pr.Repo = record.Optional(query.Project)
		} else if query.Project != "" && !strings.EqualFold(query.Project, string(pr.Repo)) {
			return found, cli.Misuse("the plan is for %s, not for --project %s", pr.Repo, query.Project)
		}
	}
	query.Project = string(actions[0].PR.Repo)
	query.SiteOnly = true
	found, err = remote.Locate(query, os.Getenv)
	switch {
	case err != nil:
	case found.Forge.Name != planned.Name:
		err = fmt.Errorf("the plan is for %s, but %s is %s; give --forge and --forge-url", planned.Title, found.Site.URL, found.Forge.Title)
	case found.Site.Token == "":
		err = fmt.Errorf("no token: set %s, or use --dry-run", found.Site.TokenName)
	}
	return found, err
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
		isExcused := step.Forbidden && (call.Flags.Bool("workflow") || call.Flags.String("code-quality") != "")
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
