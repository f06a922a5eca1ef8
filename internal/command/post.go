package command

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/github"
	"dokimi/internal/post"
	"dokimi/internal/record"
	"dokimi/internal/stream"
	"dokimi/internal/text"
)

// Post is dokimi-post.
func Post() cli.Command {
	return cli.Command{
		Name: "dokimi-post", Summary: "carry out a plan on GitHub", Arguments: "[PLAN...]",
		Description: "Posts a plan's comments as one review, replies and resolves, and writes each action\n" +
			"with its \"status\". Running a plan again posts nothing twice. Reads GH_TOKEN or\n" +
			"GITHUB_TOKEN, and GITHUB_GRAPHQL_URL or GH_HOST. Exits 1 if an action failed.",
		Example: "dokimi-post --dry-run plan.ndjson --jq '[.action, .path, .line]'",
		Flags: []urfave.Flag{
			&urfave.BoolFlag{Name: "dry-run", Usage: "check the plan and send nothing"},
			durationFlag("pace", time.Second, "leave `TIME` between writes"),
			durationFlag("backoff", time.Minute, "first wait `TIME` after a rate limit that names no time"),
			durationFlag("timeout", 30*time.Second, "give up on a request after `TIME`"),
		},
		Run: runPost,
	}
}

// planned is the actions for one pull request and head, and where they stand in the input.
type planned struct {
	actions []record.Action
	places  []int
}

func runPost(call *cli.Call) error {
	objects, plans, err := readPlans(call)
	if err != nil {
		return err
	}
	carryOut := func(actions []record.Action) []record.Result {
		return slices.Repeat([]record.Result{{Status: record.ResultDryRun}}, len(actions))
	}
	if !call.Flags.Bool("dry-run") && len(plans) > 0 {
		client, err := github.NewClient(os.Getenv, duration(call, "timeout"))
		if err != nil {
			return err
		}
		poster := &post.Poster{
			Client: client, Pace: duration(call, "pace"), Backoff: duration(call, "backoff"),
			Waiting: func(wait time.Duration, err error) {
				call.Say("%v; trying again in %s", err, wait.Round(time.Millisecond))
			},
		}
		carryOut = func(actions []record.Action) []record.Result { return poster.Post(call.Ctx, actions) }
	}
	statuses, failures := text.Tally{}, text.Tally{}
	for _, plan := range plans {
		for i, result := range carryOut(plan.actions) {
			if statuses[result.Status]++; result.Status == record.ResultFailed {
				failures[result.Error]++
			}
			if objects[plan.places[i]], err = objects[plan.places[i]].With(result); err != nil {
				return err
			}
		}
	}
	call.Say("%s: %s", text.Count(statuses.Total(), "action"), statuses)
	err = call.Write(stream.Group{Objects: objects}.Records()...)
	if len(failures) > 0 {
		return fmt.Errorf("%s failed: %s", text.Count(failures.Total(), "action"), strings.Join(failures.Names(), "\n"))
	}
	return err
}

// readPlans reads all the input first, so that a broken plan is not half carried out.
func readPlans(call *cli.Call) (objects []stream.Object, plans []planned, err error) {
	for object, err := range call.Objects(call.Inputs()...) {
		if err != nil {
			return nil, nil, err
		}
		if kind := object.Type(); kind == "" || kind == record.TypePR {
			return nil, nil, object.Errorf("this is no plan; dokimi-dedup makes one")
		} else if kind == record.TypeAction {
			var action record.Action
			if err := object.Decode(&action); err != nil {
				return nil, nil, err
			}
			i := slices.IndexFunc(plans, func(plan planned) bool { return plan.actions[0].PR == action.PR })
			if i < 0 {
				i, plans = len(plans), append(plans, planned{})
			}
			plans[i].actions, plans[i].places = append(plans[i].actions, action), append(plans[i].places, len(objects))
		}
		objects = append(objects, object)
	}
	return objects, plans, nil
}
