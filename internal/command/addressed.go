package command

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/addressed"
	"dokimi/internal/cli"
	"dokimi/internal/git"
	"dokimi/internal/judge"
	"dokimi/internal/parallel"
	"dokimi/internal/push"
	"dokimi/internal/record"
	"dokimi/internal/stream"
	"dokimi/internal/text"
)

// The default windows, in lines.
const replayWindow, pushWindow = 5, 3

// Addressed is dokimi-addressed.
func Addressed() cli.Command {
	window := countFlag("window", replayWindow, 0, "a change within `N` lines is near")
	window.DefaultText = fmt.Sprintf("%d, or %d with --push", replayWindow, pushWindow)
	return cli.Command{
		Name: "dokimi-addressed", Summary: "say whether each thread was addressed", Arguments: "[RECORDS...]",
		Description: "Sets \"addressed\", \"outcome\", \"confidence\" and \"evidence\" on each thread: does the\n" +
			"pull request, as merged, hold a change made in response to it? With --push it sets\n" +
			"\"push\" in their place: what one push did to each open comment.",
		Example: `dokimi-mine threads.json | dokimi-anchor | dokimi-addressed --where '.outcome == "declined"'`,
		Flags: append([]urfave.Flag{
			repoFlag(),
			&urfave.StringFlag{Name: "rule", Value: addressed.RuleEvidence, Usage: "decide by `evidence`, or by window"},
			window,
			&urfave.StringFlag{Name: "push", Usage: "examine the push `BEFORE..AFTER`; BEFORE may be empty or all zeros"},
			jobsFlag(),
		}, judgeFlags()...),
		Batch: true, Run: runAddressed,
	}
}

func runAddressed(call *cli.Call) error {
	rule, err := call.Choice("rule", addressed.RuleEvidence, addressed.RuleWindow)
	if err != nil {
		return err
	}
	asker, err := newJudge(call)
	if err != nil {
		return err
	}
	if call.Flags.IsSet("push") {
		return runPush(call, asker)
	}
	options := addressed.Options{Rule: rule, Window: call.Flags.Int("window")}
	return filter(call, func(repo *git.Repo) error {
		return examineAll(call, asker,
			func(_ stream.Group, threads []record.Thread) ([]record.Verdict, []judge.Question, error) {
				verdicts := addressed.Decide(repo, threads, options)
				if asker == nil {
					return verdicts, nil, nil
				}
				return verdicts, addressed.Questions(threads, verdicts), nil
			},
			func(verdict record.Verdict) string { return string(verdict.Outcome) })
	})
}

func runPush(call *cli.Call, asker *judge.Judge) error {
	before, after, ok := strings.Cut(call.Flags.String("push"), "..")
	if !ok || after == "" || strings.HasPrefix(after, ".") {
		return cli.Misuse("--push must be BEFORE..AFTER, not %q", call.Flags.String("push"))
	}
	p := push.Push{Window: pushWindow}
	if call.Flags.IsSet("window") {
		p.Window = call.Flags.Int("window")
	}
	repo, err := openRepo(call)
	if err != nil {
		return err
	}
	if p.After, err = repo.Resolve(after); err != nil {
		return fmt.Errorf("--push: %w; fetch it first", err)
	}
	if strings.Trim(before, "0") != "" {
		if p.Before, err = repo.Resolve(before); errors.Is(err, git.ErrMissing) {
			call.Warn("--push: %v, so nothing is called fixed; after a force-push, get it with git fetch origin %s", err, before)
		} else if err != nil {
			return err
		}
	}
	pushed := record.PRPushed{Push: &record.Push{Before: record.Optional(p.Before), After: string(p.After)}}
	return examineAll(call, asker,
		func(group stream.Group, threads []record.Thread) ([]record.Pushed, []judge.Question, error) {
			results, questions := p.Examine(repo, threads)
			return results, questions, stream.Update(group, record.TypePR, pushed)
		},
		func(result record.Pushed) string { return result.Push.Status })
}

// examined is a pull request with what was found on each thread, and what is
// still to be asked of the judge.
type examined[Part any] struct {
	group     stream.Group
	threads   []record.Thread
	parts     []Part
	questions []judge.Question
	ask       func(context.Context)
}

// examineAll sets a Part on each thread. The judge has workers of its own, since
// it waits on a model rather than on the processors.
func examineAll[Part any](
	call *cli.Call, asker *judge.Judge,
	examine func(stream.Group, []record.Thread) ([]Part, []judge.Question, error), name func(Part) string,
) error {
	offline := func(_ context.Context, group stream.Group) (e examined[Part], err error) {
		if e.threads, err = group.Threads(); err == nil {
			err = group.Require("anchor", "dokimi-anchor")
		}
		if e.group = group; err == nil {
			e.parts, e.questions, err = examine(group, e.threads)
		}
		return e, err
	}
	tally, warnOfAbsent := text.Tally{}, absentFields(call)
	write := func(e examined[Part]) error {
		warnOfAbsent(e.group)
		if err := stream.Update(e.group, record.TypeThread, e.parts...); err != nil {
			return err
		}
		for i, thread := range e.threads {
			if thread.Skip == "" {
				tally[name(e.parts[i])]++
			}
		}
		call.Progress(text.Count(tally.Total(), "thread"))
		return call.Write(e.group.Records()...)
	}
	var err error
	if asker == nil {
		err = eachPR(call, offline, write)
	} else {
		results := parallel.Results(call.Ctx, call.Flags.Int("jobs"), stream.Groups(call.Objects(call.Inputs()...)), offline)
		err = parallel.Map(call.Ctx, asker.Jobs, admitted(asker, results),
			func(ctx context.Context, e examined[Part]) (examined[Part], error) {
				e.ask(ctx)
				return e, ctx.Err()
			}, write)
		call.Say("%s", asker.Summary())
	}
	if err == nil {
		call.Say("%s: %s", text.Count(tally.Total(), "thread"), tally)
	}
	return err
}

func admitted[Part any](asker *judge.Judge, results iter.Seq2[examined[Part], error]) iter.Seq2[examined[Part], error] {
	return func(yield func(examined[Part], error) bool) {
		for e, err := range results {
			if e.ask = asker.Admit(e.questions); !yield(e, err) {
				return
			}
		}
	}
}
