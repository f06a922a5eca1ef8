// Package addressed is the command line of dokimi-addressed.
package addressed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/bot/push"
	"dokimi/internal/cli"
	"dokimi/internal/cli/clone"
	"dokimi/internal/cli/judging"
	"dokimi/internal/git"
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

// Command is dokimi-addressed.
func Command() cli.Command {
	window := cli.CountFlag("window", replayWindow, 0, "a change within `N` lines is near")
	window.DefaultText = fmt.Sprintf("%d, or %d with --push", replayWindow, pushWindow)
	return cli.Command{
		Name: "dokimi-addressed", Summary: "say whether each thread was addressed", Arguments: "[RECORDS...]",
		Description: "Sets \"addressed\", \"outcome\", \"confidence\" and \"evidence\" on each thread: does the\n" +
			"pull request, as merged, hold a change made in response to it? With --push it sets\n" +
			"\"push\" in their place: what one push did to each open comment.",
		Example: `dokimi-mine threads.json | dokimi-anchor | dokimi-addressed --where '.outcome == "declined"'`,
		Flags: append([]urfave.Flag{
			clone.Flag(),
			&urfave.StringFlag{Name: "rule", Value: verdict.RuleEvidence, Usage: "decide by `evidence`, or by window"},
			window,
			&urfave.StringFlag{Name: "push", Usage: "examine the push `BEFORE..AFTER`; BEFORE may be empty or all zeros"},
			&urfave.StringFlag{Name: "name", Usage: "with --push, ask the judge only about the comments of `TOOL`"},
			cli.JobsFlag(),
		}, judging.Flags()...),
		Streams: true, Run: runAddressed,
	}
}

func runAddressed(call *cli.Call) error {
	rule, err := call.Choice("rule", verdict.RuleEvidence, verdict.RuleWindow)
	if err != nil {
		return err
	}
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
	options := verdict.Options{Rule: rule, Window: call.Flags.Int("window")}
	return clone.With(call, func(repo *git.Repo) error {
		return examineAll(call, asker, stage[[]record.Verdict, verdict.Ruling, record.Verdict]{
			examine:   func(threads []record.Thread) []record.Verdict { return verdict.Decide(repo, threads, options) },
			questions: verdict.Questions,
			finish:    verdict.WithAnswers,
			name:      func(v record.Verdict) string { return string(v.Outcome) },
		})
	})
}

func runPush(call *cli.Call, asker *judge.Judge) error {
	before, after, ok := strings.Cut(call.Flags.String("push"), "..")
	if !ok || after == "" || strings.HasPrefix(after, ".") {
		return cli.Misuse("--push must be BEFORE..AFTER, not %q", call.Flags.String("push"))
	}
	p := push.Push{Window: pushWindow, Name: call.Flags.String("name")}
	if call.Flags.IsSet("window") {
		p.Window = call.Flags.Int("window")
	}
	repo, err := clone.Open(call)
	if err != nil {
		return err
	}
	if p.After, err = repo.Resolve(after); err != nil {
		return fmt.Errorf("--push: %w; fetch it first", err)
	}
	if strings.Trim(before, "0") != "" {
		p.Before, err = repo.Resolve(before)
		if errors.Is(err, git.ErrMissing) {
			call.Warn("--push: %v, so nothing is called fixed; after a force-push, get it with git fetch origin %s", err, before)
		} else if err != nil {
			return err
		}
	}
	pushed := record.PRPushed{Push: &record.Push{Before: record.Optional(p.Before), After: string(p.After)}}
	return examineAll(call, asker, stage[[]push.Result, judge.YesNo, record.Pushed]{
		examine: func(threads []record.Thread) []push.Result { return p.Examine(repo, threads) },
		questions: func(_ []record.Thread, results []push.Result) []judge.Question[judge.YesNo] {
			return push.Questions(results)
		},
		finish: func(_ []record.Thread, results []push.Result, answers []judge.Answer[judge.YesNo]) []record.Pushed {
			return push.WithAnswers(results, answers)
		},
		name: func(result record.Pushed) string { return result.Push.Status },
		onPR: &pushed,
	})
}

// stage sets a Part on each thread, from what it Found offline and the judge's Answers.
type stage[Found, Answer, Part any] struct {
	examine   func([]record.Thread) Found
	questions func([]record.Thread, Found) []judge.Question[Answer]
	finish    func([]record.Thread, Found, []judge.Answer[Answer]) []Part
	name      func(Part) string
	onPR      *record.PRPushed
}

func examineAll[Found, Answer, Part any](call *cli.Call, asker *judge.Judge, s stage[Found, Answer, Part]) error {
	type examined struct {
		group   stream.Group
		threads []record.Thread
		found   Found
	}
	offline := parallel.Results(call.Ctx, call.Jobs(), call.Groups(), func(_ context.Context, group stream.Group) (examined, error) {
		all, err := threads.Decode(group)
		if err = cmp.Or(err, group.Require("anchor", "dokimi-anchor")); err != nil {
			return examined{}, err
		}
		if s.onPR != nil {
			err = stream.Update(group, record.TypePR, *s.onPR)
		}
		return examined{group, all, s.examine(all)}, err
	})
	tally, warnOfMissing := text.Tally{}, call.MissingFieldWarner()
	err := judge.Each(call.Ctx, asker, offline,
		func(e examined) []judge.Question[Answer] { return s.questions(e.threads, e.found) },
		func(e examined, answers []judge.Answer[Answer]) error {
			warnOfMissing(e.group)
			parts := s.finish(e.threads, e.found, answers)
			if err := stream.Update(e.group, record.TypeThread, parts...); err != nil {
				return err
			}
			for i, thread := range e.threads {
				if thread.Skip == "" {
					tally[s.name(parts[i])]++
				}
			}
			call.Progress(text.Count(tally.Total(), "thread"))
			return call.Write(e.group.Records()...)
		})
	if asker != nil {
		call.Say("%s", asker.Summary())
	}
	if err == nil {
		call.Say("%s: %s", text.Count(tally.Total(), "thread"), tally)
	}
	return err
}
