// Package post is the command line of dokimi-post.
package post

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/bot/post"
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
		Description: "Posts a plan's comments as one review, its replies, resolves and summary, and writes\n" +
			"each action with its \"status\". Running a plan again posts nothing twice. Reads GH_TOKEN or\n" +
			"GITHUB_TOKEN, and GITHUB_GRAPHQL_URL or GH_HOST. Exits 1 if an action failed.",
		Example: "dokimi-post --dry-run plan.ndjson --jq '[.action, .path, .line]'",
		Flags: []urfave.Flag{
			&urfave.BoolFlag{Name: "dry-run", Usage: "check the plan and send nothing"},
			cli.DurationFlag("pace", time.Second, "leave `TIME` between writes"),
			cli.DurationFlag("backoff", time.Minute, "first wait `TIME` after a rate limit that names no time"),
			cli.DurationFlag("settle", 10*time.Second, "after a write with no clear answer, look for it for `TIME`"),
			cli.DurationFlag("timeout", 30*time.Second, "give up on a request after `TIME`"),
		},
		Run: runPost,
	}
}

func runPost(call *cli.Call) error {
	objects, actions, err := readPlan(call)
	if err != nil {
		return err
	}
	results, err := carryOut(call, actions)
	if err != nil {
		return err
	}
	statuses, failures := text.Tally{}, text.Tally{}
	for _, result := range results {
		statuses[result.Status]++
		if result.Status == record.ResultFailed {
			failures[result.Error]++
		}
	}
	if err := stream.Update(objects, record.TypeAction, results...); err != nil {
		return err
	}
	call.Say("%s: %s", text.Count(statuses.Total(), "action"), statuses)
	err = call.Write(objects.Records()...)
	if len(failures) > 0 {
		return fmt.Errorf("%s failed: %s", text.Count(failures.Total(), "action"), strings.Join(failures.Names(), "\n"))
	}
	return err
}

func carryOut(call *cli.Call, actions []record.Action) ([]record.Result, error) {
	if call.Flags.Bool("dry-run") || len(actions) == 0 {
		return slices.Repeat([]record.Result{{Status: record.ResultDryRun}}, len(actions)), nil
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
	return poster.Post(call.Ctx, actions), nil
}

// readPlan reads all the input first, so that a broken plan is not half carried out.
func readPlan(call *cli.Call) (all stream.Group, actions []record.Action, err error) {
	for object, err := range call.Objects(call.Inputs()...) {
		if err != nil {
			return all, nil, err
		}
		switch object.Type() {
		case "", record.TypePR:
			return all, nil, object.Errorf("this is no plan; dokimi-dedup makes one")
		case record.TypeAction:
			var action record.Action
			if err := object.Decode(&action); err != nil {
				return all, nil, err
			}
			actions = append(actions, action)
		}
		all.Objects = append(all.Objects, object)
	}
	return all, actions, nil
}
