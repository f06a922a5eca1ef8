// Command dokimi-addressed says whether each thread was addressed.
package main

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/cli/judging"
	"dokimi/internal/cli/verdicts"
	"dokimi/internal/judge"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/stream"
	"dokimi/internal/sys/parallel"
	"dokimi/internal/threads"
	"dokimi/internal/threads/verdict"
)

// The default windows, in lines.
const replayWindow, pushWindow = 5, 3

func main() { cli.Main(command()) }

func command() cli.Command {
	window := cli.CountFlag("window", replayWindow, 0, "a change within `N` lines is near")
	window.DefaultText = fmt.Sprintf("%d, or %d with --push", replayWindow, pushWindow)
	return cli.Command{
		Name: "dokimi-addressed", Summary: "say whether each thread was addressed", Arguments: "[RECORDS...]",
		Description: "Sets \"addressed\", \"outcome\", \"probability\", \"confidence\" and \"evidence\" on each\n" +
			"thread: does the pull request, as merged, hold a change made in response to it?\n" +
			"With --push it sets \"push\" in their place: what one push did to each open comment.",
		Example: `dokimi-mine threads.json | dokimi-anchor | dokimi-addressed --where '.outcome == "declined"'`,
		Flags: append([]urfave.Flag{
			cli.RepoFlag(),
			&urfave.StringFlag{Name: "rule", Value: verdict.RuleEvidence, Usage: "decide by `evidence`, or by window"},
			window,
			&urfave.StringFlag{Name: "push", Usage: "examine the push `BEFORE..AFTER`; BEFORE may be empty or all zeros"},
			&urfave.StringFlag{Name: "name", Usage: "with --push, ask the judge only about the comments of `TOOL`"},
			verdicts.ModelFlag("weigh the evidence by the model in `FILE`, which dokimi-fit writes"),
			&urfave.BoolFlag{Name: "propose-kinds", Usage: "ask the judge for the kind of each thread that has none, such as bug or style"},
			verdicts.OverridesFlag(),
			cli.JobsFlag(),
		}, judging.Flags()...),
		Run: runAddressed,
	}
}

func runAddressed(call *cli.Call) error {
	asker, err := judging.New(call)
	if err != nil {
		return err
	}
	if asker == nil {
		cli.ScheduleAsBatch()
	}
	if call.Flags.IsSet("push") {
		return runPush(call, asker)
	}
	return cmp.Or(runVerdicts(call, asker), asker.Stopped())
}

// examined is a pull request's threads, with what was Found on them offline.
type examined[Found any] struct {
	stream.Group
	threads []record.Thread
	found   Found
}

// examineAll has several pull requests examined at once, and yields them in order.
func examineAll[Found any](call *cli.Call, examine func([]record.Thread) Found) iter.Seq2[examined[Found], error] {
	return parallel.Results(call.Ctx, call.Jobs(), call.Groups(), func(_ context.Context, group stream.Group) (examined[Found], error) {
		all, err := threads.Decode(group)
		if err := cmp.Or(err, group.Require("anchor", "dokimi-anchor")); err != nil {
			return examined[Found]{}, err
		}
		return examined[Found]{group, all, examine(all)}, nil
	})
}

// output writes the records, and counts the threads by their result.
type output struct {
	call          *cli.Call
	results       text.Tally
	warnOfMissing func(stream.Group)
}

func newOutput(call *cli.Call) *output { return &output{call, text.Tally{}, call.MissingFieldWarner()} }

func (o *output) write(group stream.Group) error {
	o.warnOfMissing(group)
	o.call.Progress(text.Count(o.results.Total(), "thread"))
	return o.call.Write(group.Records()...)
}

func (o *output) summarise(asker *judge.Judge, summary string) {
	if asker != nil {
		o.call.Say("%s", asker.Summary())
	}
	o.call.Say("%s", summary)
}
