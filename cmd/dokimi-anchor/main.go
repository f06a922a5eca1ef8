// Command dokimi-anchor finds where each thread points, and its replay task.
package main

import (
	"cmp"
	"context"
	"sync"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/cli/remote"
	"dokimi/internal/git"
	"dokimi/internal/guidance"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/stream"
	"dokimi/internal/sys/parallel"
	"dokimi/internal/threads"
	"dokimi/internal/threads/anchor"
)

func main() { cli.Main(command()) }

func command() cli.Command {
	return cli.Command{
		Name: "dokimi-anchor", Summary: "find where each thread points, and its replay task", Arguments: "[RECORDS...]",
		Description: "Sets \"anchor\", the place that a thread is about, and \"task\", its place in the\n" +
			"revision that a replay task shows. Where there is no task, \"left_out\" says why.",
		Example: "dokimi-mine threads.json | dokimi-anchor --repo . --fetch --per revision",
		Flags: append([]urfave.Flag{
			cli.RepoFlag(),
			&urfave.StringFlag{Name: "per", Value: "pr", Usage: "make one task for each `pr`, or for each revision"},
			&urfave.BoolFlag{Name: "fetch", Usage: "fetch missing commits by SHA, under " + git.FetchNamespace + ", and the history that a shallow clone lacks of them"},
			&urfave.StringSliceFlag{Name: "fetch-also", Usage: "with --fetch, get `COMMIT` too, such as the head before a push; may be repeated"},
			&urfave.StringFlag{Name: "remote", Value: "origin", Usage: "fetch from this `NAME` or URL"},
			&urfave.StringSliceFlag{Name: "guidance", Usage: "files that match `GLOB` are guidance, and stay out of tasks"},
			&urfave.StringFlag{Name: "eval-dir", Usage: "the evaluation folder `DIR`, which stays out of tasks"},
			cli.JobsFlag(),
		}, remote.Flags()...),
		Run: runAnchor,
	}
}

func runAnchor(call *cli.Call) error {
	per, err := call.Choice("per", "pr", "revision")
	if err != nil {
		return err
	}
	given := guidance.Scope{Globs: call.Flags.StringSlice("guidance"), EvalDir: call.Flags.String("eval-dir")}
	if err := given.Validate(); err != nil {
		return cli.Misuse("%w", err)
	}
	cli.ScheduleAsBatch()
	return cli.WithRepo(call, func(repo *git.Repo) error {
		// Only a task needs the scope, so the bot is spared the time.
		scope := sync.OnceValues(func() (guidance.Scope, error) {
			scope, warnings, err := guidance.Load(repo, given)
			for _, warning := range warnings {
				call.Warn("%s", warning)
			}
			return scope, err
		})
		return anchorAll(call, repo, per == "revision", scope)
	})
}

func anchorAll(call *cli.Call, repo *git.Repo, perRevision bool, scope func() (guidance.Scope, error)) error {
	type result struct {
		stream.Group
		parts   []record.Anchoring
		missing []git.ID
	}
	groups := call.Groups()
	if call.Flags.Bool("fetch") {
		groups = newFetcher(call, repo).Ahead(groups)
	}
	summary := anchorSummary{leftOut: text.Tally{}, failures: call.Warnings()}
	warnOfMissing := call.MissingFieldWarner()
	err := parallel.Map(call.Ctx, call.Jobs(), groups,
		func(_ context.Context, group stream.Group) (result, error) {
			all, err := threads.Decode(group)
			options := anchor.Options{PerRevision: perRevision}
			if err == nil && len(all) > 0 && !all[0].PR.Unmerged() {
				options.Scope, err = scope()
			}
			if err != nil {
				return result{}, err
			}
			parts := anchor.Anchor(repo, all, options)
			err = stream.Update(group, record.TypeThread, parts...)
			return result{group, parts, anchor.MissingCommits(repo, all)}, err
		},
		func(r result) error {
			warnOfMissing(r.Group)
			summary.add(r.Key, r.parts)
			summary.missing += len(r.missing)
			return call.Write(r.Records()...)
		})
	if err == nil {
		summary.print(call)
	}
	if repo.Shallow() && !call.Flags.Bool("fetch") {
		call.Warn("the clone is shallow, so commits and fork points may be out of reach; " +
			"run git fetch --unshallow, or add --fetch")
	}
	return err
}

func newFetcher(call *cli.Call, repo *git.Repo) anchor.Fetcher {
	origin := git.Remote{Name: call.Flags.String("remote")}
	// A server that is no known forge gets no token, and is asked with the clone's own credentials.
	if found, err := remote.Find(call, call.Flags.String("repo")); err == nil {
		origin = found.Git(origin.Name)
	}
	fetcher := anchor.Fetcher{
		Repo: repo, Remote: origin,
		Fetching: func(commits int) { call.Progress("fetching " + text.Count(commits, "commit")) },
		Failed:   func(err error) { call.Warn("%v", err) },
	}
	for _, revision := range call.Flags.StringSlice("fetch-also") {
		// A name that the clone does not know is for the stage that needs it to refuse.
		known, _ := repo.Resolve(revision)
		fetcher.Also = append(fetcher.Also, record.Optional(cmp.Or(string(known), revision)))
	}
	return fetcher
}

type anchorSummary struct {
	anchored, placed, tasks, missing int
	leftOut                          text.Tally
	failures                         *cli.Warnings
}

func (s *anchorSummary) add(pr record.PRKey, parts []record.Anchoring) {
	tasks := map[string]bool{}
	for _, part := range parts {
		if part.Anchor != nil {
			s.anchored++
		}
		switch {
		case part.Task != nil:
			s.placed++
			tasks[part.Task.ID] = true
		case part.LeftOut != record.LeftSkipped:
			s.leftOut[string(part.LeftOut)]++
		}
		if part.LeftOut == record.LeftGitError {
			s.failures.Add("%s: %s", pr, part.Problem)
		}
	}
	s.tasks += len(tasks)
}

func (s *anchorSummary) print(call *cli.Call) {
	if s.placed == 0 && s.leftOut.Total() == s.leftOut[record.LeftNotMerged] { // as for the bot, which makes no task
		call.Say("%s anchored", text.Count(s.anchored, "thread"))
	} else {
		call.Say("%s anchored, %d of them in %s; left out: %s",
			text.Count(s.anchored, "thread"), s.placed, text.Count(s.tasks, "task"), s.leftOut)
	}
	if s.leftOut[record.LeftBlobMissing] > 0 {
		call.Say("the clone lacks some files; if it is partial, git fetch --refetch --no-filter completes it")
	}
	switch missing := text.Count(s.missing, "commit"); {
	case s.missing == 0:
	case s.anchored == 0:
		call.Warn("%s missing from the clone, and no thread is anchored; does --repo name the right one? If so, --fetch gets them by SHA", missing)
	case call.Flags.Bool("fetch"):
		call.Say("%s still missing: the remote does not give them", missing)
	default:
		call.Say("%s missing from the clone; --fetch gets them by SHA", missing)
	}
}
