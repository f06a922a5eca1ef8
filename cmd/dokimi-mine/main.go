// Command dokimi-mine turns recorded review threads into records.
package main

import (
	"cmp"
	"context"
	"fmt"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/forge"
	"dokimi/internal/forge/forges"
	"dokimi/internal/forge/github"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/sys/parallel"
	"dokimi/internal/threads/mine"
)

func main() { cli.Main(command()) }

func command() cli.Command {
	last := cli.CountFlag("last", 0, 1, "keep the `N` pull requests merged last, of those with a thread that counts")
	last.DefaultText = "all"
	return cli.Command{
		Name: "dokimi-mine", Summary: "turn recorded review threads into records", Arguments: "[RECORDING...]",
		Description: "Reads what dokimi-record or gh api wrote, and makes no call itself. Writes a\n" +
			"record for each thread and review, and one that closes each pull request. A thread\n" +
			"that is not a reviewer's flows on with the reason in \"skip\".",
		Example: `dokimi-mine threads.json --where '.type == "thread" and .skip == null' --jq .comment`,
		Flags: []urfave.Flag{
			&urfave.StringFlag{Name: "reviewers", Value: mine.Humans, Usage: "whose threads count: `humans`, bots or all"},
			&urfave.StringSliceFlag{Name: "bot", Usage: "take `LOGIN` for a bot"},
			&urfave.StringFlag{Name: "from", Usage: "keep only the threads that `LOGIN` opened, such as 'acme[bot]', or @me for the bot with the recording's token"},
			last,
			&urfave.StringFlag{Name: "since", Usage: "keep the pull requests merged on `DATE` or later, such as 2025-01-31"},
			&urfave.StringFlag{Name: "until", Usage: "keep those merged on `DATE` or earlier"},
			&urfave.BoolFlag{Name: "strict", Usage: "fail if the recording is incomplete or lacks a field"},
			&urfave.BoolFlag{Name: "print-query", Usage: "print the GraphQL query for all merged pull requests, or for those of --since and --until"},
			&urfave.BoolFlag{Name: "print-pr-query", Usage: "print the GraphQL query for one pull request, with all its threads"},
			cli.JobsFlag(),
		},
		Run: runMine,
	}
}

func runMine(call *cli.Call) error {
	reviewers, err := call.Choice("reviewers", mine.Humans, mine.Bots, mine.All)
	window, windowErr := mine.ParseWindow(call.Flags.String("since"), call.Flags.String("until"), call.Flags.Int("last"))
	switch {
	case err != nil || windowErr != nil:
		return cli.Misuse("%w", cmp.Or(err, windowErr))
	case call.Flags.IsSet("from") && call.Flags.String("from") == "":
		return cli.Misuse("--from needs a login")
	case call.Flags.Bool("print-query") && (call.Flags.IsSet("since") || call.Flags.IsSet("until")):
		return call.Out.WriteText([]byte(github.PeriodQuery(window.Since, window.Until)))
	case call.Flags.Bool("print-query"):
		return call.Out.WriteText([]byte(github.MergedQuery()))
	case call.Flags.Bool("print-pr-query"):
		return call.Out.WriteText([]byte(github.SingleQuery()))
	}
	cli.ScheduleAsBatch()
	rules := mine.Rules{Reviewers: reviewers, Bots: call.Flags.StringSlice("bot"), From: call.Flags.String("from")}
	spool, err := forge.NewSpool()
	if err != nil {
		return err
	}
	call.OnExit(spool.Close)
	recorded, err := forges.ReadRecording(call.Objects(call.Inputs()...), spool)
	if err != nil {
		return err
	}

	entries, undated, err := rules.Select(recorded.Entries, window)
	if err != nil {
		return err
	}
	if undated > 0 {
		call.Say("%s left out, as not merged or with no time of merge", text.Count(undated, "pull request"))
	}
	if len(entries) < window.Last || len(entries) == 0 && len(recorded.Entries) > 0 {
		call.Warn("the window holds only %s; the recording has %d", text.Count(len(entries), "pull request"), len(recorded.Entries))
	}

	summary := mineSummary{rules: rules, problems: call.Warnings(), skipped: text.Tally{}}
	for _, problem := range recorded.Problems {
		summary.problem(problem)
	}
	err = parallel.Map(call.Ctx, call.Jobs(), parallel.Each(entries),
		func(_ context.Context, entry *forge.Entry) (mine.Result, error) {
			pr, err := entry.Load()
			if err != nil {
				return mine.Result{}, err
			}
			return rules.Mine(pr)
		},
		func(result mine.Result) error {
			summary.add(result)
			return call.Write(result.Records()...)
		})
	if err != nil {
		return err
	}
	summary.print(call, len(entries))
	if call.Flags.Bool("strict") && summary.problems.Count > 0 {
		return fmt.Errorf("--strict: the recording has %s, the first being: %s",
			text.Count(summary.problems.Count, "problem"), summary.firstProblem)
	}
	return nil
}

type mineSummary struct {
	rules        mine.Rules
	kept         int
	skipped      text.Tally
	problems     *cli.Warnings
	firstProblem string
	// namesakes counts the threads of a user who has the name of the --from bot.
	namesakes int
}

func (s *mineSummary) problem(problem string) {
	s.problems.Add("%s", problem)
	if s.firstProblem == "" {
		s.firstProblem = problem
	}
}

func (s *mineSummary) add(result mine.Result) {
	for _, problem := range result.PR.Problems {
		s.problem(fmt.Sprintf("%s: %s", result.PR.Key(), problem))
	}
	for _, thread := range result.Threads {
		if thread.Skip == "" {
			s.kept++
			continue
		}
		s.skipped[string(thread.Skip)]++
		if thread.Skip == record.SkipNotFrom && forge.SameAccount(record.Optional(s.rules.From), thread.Reviewer) {
			s.namesakes++
		}
	}
}

func (s *mineSummary) print(call *cli.Call, prs int) {
	if s.namesakes > 0 && s.kept == 0 {
		call.Warn("the recording does not mark that account as a bot; record author { __typename }, or add --bot %q",
			s.rules.From)
	}
	call.Say("%s, %s by reviewers; skipped: %s",
		text.Count(prs, "pull request"), text.Count(s.kept, "thread"), s.skipped)
}
