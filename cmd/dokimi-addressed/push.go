package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"dokimi/internal/bot/push"
	"dokimi/internal/cli"
	"dokimi/internal/git"
	"dokimi/internal/judge"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/stream"
)

func runPush(call *cli.Call, asker *judge.Judge) error {
	before, after, ok := strings.Cut(call.Flags.String("push"), "..")
	if !ok || after == "" || strings.HasPrefix(after, ".") {
		return cli.Misuse("--push must be BEFORE..AFTER, not %q", call.Flags.String("push"))
	}
	for _, flag := range []string{"overrides", "model", "propose-kinds"} {
		if call.Flags.IsSet(flag) {
			return cli.Misuse("--%s is for verdicts on merged pull requests, and does not go with --push", flag)
		}
	}
	repo, err := cli.OpenRepo(call)
	if err != nil {
		return err
	}
	p, err := resolvePush(call, repo, before, after)
	if err != nil {
		return err
	}
	p.Judged = asker != nil
	onPR := record.PRPushed{Push: &record.Push{Before: record.Optional(p.Before), After: string(p.After)}}
	out := newOutput(call)
	type item = examined[[]push.Result]
	err = judge.Each(call.Ctx, asker,
		examineAll(call, func(threads []record.Thread) []push.Result { return p.Examine(repo, threads) }),
		func(e item) []judge.Question[judge.YesNo] { return push.Questions(e.found) },
		func(e item, answers []judge.Answer[judge.YesNo]) error {
			results := push.WithAnswers(e.found, answers)
			for _, result := range results {
				if result.Push != nil {
					out.results[result.Push.Status]++
				}
			}
			threadsErr := stream.Update(e.Group, record.TypeThread, results...)
			if err := cmp.Or(threadsErr, stream.Update(e.Group, record.TypePR, onPR)); err != nil {
				return err
			}
			return out.write(e.Group)
		})
	if err == nil {
		open := text.Count(out.results.Total()-out.results[record.StatusResolved], "open thread")
		out.summarise(asker, fmt.Sprintf("%s; the code shows the fix of %d", open, out.results[record.StatusFixed]))
	}
	return err
}

func resolvePush(call *cli.Call, repo *git.Repo, before, after string) (p push.Push, err error) {
	p = push.Push{Window: pushWindow, Name: call.Flags.String("name")}
	if call.Flags.IsSet("window") {
		p.Window = call.Flags.Int("window")
	}
	if p.After, err = repo.Resolve(after); err != nil {
		return p, fmt.Errorf("--push: %w; fetch it first", err)
	}
	if strings.Trim(before, "0") == "" {
		return p, nil
	}
	p.Before, err = repo.Resolve(before)
	if errors.Is(err, git.ErrMissing) {
		call.Warn("--push: %v, so nothing is called fixed; after a force-push, get it with git fetch origin %s",
			err, before)
		return p, nil
	}
	return p, err
}
