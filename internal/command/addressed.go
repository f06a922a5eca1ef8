package command

import (
	"context"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/addressed"
	"dokimi/internal/cli"
	"dokimi/internal/git"
	"dokimi/internal/record"
	"dokimi/internal/stream"
	"dokimi/internal/text"
)

// Addressed is dokimi-addressed.
func Addressed() cli.Command {
	return cli.Command{
		Name: "dokimi-addressed", Summary: "say whether each thread was addressed", Arguments: "[RECORDS...]",
		Description: "Sets \"addressed\", \"outcome\", \"confidence\" and \"evidence\" on each thread.",
		Example:     `dokimi-mine threads.json | dokimi-anchor | dokimi-addressed --where '.outcome == "declined"'`,
		Flags: []urfave.Flag{
			repoFlag(),
			&urfave.StringFlag{Name: "rule", Value: addressed.RuleEvidence, Usage: "decide by `evidence`, or by window"},
			countFlag("window", 5, 0, "a change within `N` lines is near"),
			jobsFlag(),
		},
		Run: runAddressed,
	}
}

func runAddressed(call *cli.Call) error {
	rule, err := call.Choice("rule", addressed.RuleEvidence, addressed.RuleWindow)
	if err != nil {
		return err
	}
	options := addressed.Options{Rule: rule, Window: call.Flags.Int("window")}
	return filter(call, func(repo *git.Repo) error {
		outcomes := text.Tally{}
		err := eachPR(call,
			func(_ context.Context, group stream.Group) (updated[record.Verdict], error) {
				threads, err := group.Threads()
				if err != nil {
					return updated[record.Verdict]{}, err
				}
				verdicts := addressed.Decide(repo, threads, options)
				return updated[record.Verdict]{group, verdicts}, stream.Update(group, record.TypeThread, verdicts...)
			},
			func(u updated[record.Verdict]) error {
				for _, verdict := range u.parts {
					outcomes[string(verdict.Outcome)]++
				}
				return call.Write(u.Records()...)
			})
		call.Say("%s", outcomes)
		return err
	})
}
