// Command dokimi-record records pull requests from the forge.
package main

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/cli/remote"
	"dokimi/internal/forge"
	"dokimi/internal/forge/forges"
	"dokimi/internal/prose/text"
	"dokimi/internal/threads/mine"
)

func main() { cli.Main(command()) }

func command() cli.Command {
	last := cli.CountFlag("last", 0, 1, "record the `N` pull requests merged last, of those with a thread that counts")
	last.DefaultText = "all"
	return cli.Command{
		Name: "dokimi-record", Summary: "record pull requests and their review threads from the forge",
		Description: "Writes what dokimi-mine reads: by default, every merged pull request. Waits out rate limits,\n" +
			"resumes after an interrupt, and on a second run asks only for what has changed. The token\n" +
			"is in GH_TOKEN, GITLAB_TOKEN or GITEA_TOKEN.",
		Example: "dokimi-record --last 25 >threads.json",
		Flags: slices.Concat([]urfave.Flag{
			last,
			&urfave.StringFlag{Name: "since", Usage: "record those merged on `DATE` or later, such as 2025-01-31"},
			&urfave.StringFlag{Name: "until", Usage: "record those merged on `DATE` or earlier"},
			&urfave.IntSliceFlag{Name: "pr", Usage: "record the pull request `NUMBER` as it is now, merged or not; may be repeated"},
			&urfave.StringSliceFlag{Name: "commit", Usage: "record the merged pull request that brought the commit `SHA`, if any; may be repeated"},
			&urfave.StringFlag{Name: "reviewers", Value: mine.Humans, Usage: "whose threads count for --last: `humans`, bots or all"},
			&urfave.StringSliceFlag{Name: "bot", Usage: "for --last, take `LOGIN` for a bot"},
			&urfave.StringFlag{Name: "from", Usage: "for --last, count only the threads that `LOGIN` opened"},
			&urfave.StringFlag{Name: "repo", Value: ".", EnvVars: []string{"DOKIMI_REPO"}, Usage: "take origin from the clone at `DIR`"},
			&urfave.StringFlag{
				Name: "record-cache", EnvVars: []string{"DOKIMI_RECORD_CACHE"}, DefaultText: "in the user's cache folder",
				Usage: "keep merged pull requests in `DIR`, or nowhere if it is empty",
			},
			cli.Tuning(cli.CountFlag("requests", 4, 1, "make `N` requests at once")),
		}, remote.Flags(), remote.NetworkFlags()),
		Run: runRecord,
	}
}

// runRecord ends even a failed recording with a record that says so, for the next stage of a pipe.
func runRecord(call *cli.Call) error {
	end, err := forge.End{Type: forge.TypeEnd}, record(call)
	if err != nil {
		end.Error, end.Forbidden = err.Error(), forge.Failure(err).Kind == forge.Forbidden
	}
	return cmp.Or(err, call.Write(end))
}

func record(call *cli.Call) error {
	flags := call.Flags
	reviewers, err := call.Choice("reviewers", mine.Humans, mine.Bots, mine.All)
	window, windowErr := mine.ParseWindow(flags.String("since"), flags.String("until"), flags.Int("last"))
	isNamed := flags.IsSet("pr") || flags.IsSet("commit")
	switch {
	case err != nil || windowErr != nil:
		return cli.Misuse("%w", cmp.Or(err, windowErr))
	case flags.Args().Present():
		return cli.Misuse("%q is no option; name a pull request with --pr, or a project with --project", flags.Args().First())
	case isNamed && window != (mine.Window{}):
		return cli.Misuse("--pr and --commit do not go with --last, --since or --until")
	case slices.ContainsFunc(flags.IntSlice("pr"), func(number int) bool { return number < 1 }):
		return cli.Misuse("--pr must be 1 or more")
	}
	query := remote.Asked(call, flags.String("repo"))
	query.SiteOnly = true
	found, err := remote.Locate(query, os.Getenv)
	if err != nil {
		return err
	} else if found.Site.Project == "" {
		return remote.ErrNoProject
	}
	const patience = 65 * time.Minute // a quota lasts an hour
	recorder := mine.Recorder{
		Client: found.Forge.NewClient(found.Connect(call, patience)), Project: found.Site.Project, Jobs: flags.Int("requests"),
		Progress: func(read, listed int) { call.Progress(fmt.Sprintf("%d of %d pull requests", read, listed)) },
	}
	written := 0
	write := func(pr forge.PullRequest) error {
		written++
		pr.Type, pr.Forge = forge.TypeRecording, forges.InRecords(found.Forge)
		return call.Write(pr)
	}
	if isNamed {
		err = recordNamed(call, recorder, write)
	} else {
		recorder.Cache = cacheOf(call, found.Site)
		rules := mine.Rules{Reviewers: reviewers, Bots: flags.StringSlice("bot"), From: flags.String("from")}
		err = recorder.Record(call.Ctx, window, rules, write)
	}
	if err == nil {
		call.Say("%s of %s/%s", text.Count(written, "pull request"), found.Site.URL, found.Site.Project)
	}
	return err
}

func recordNamed(call *cli.Call, recorder mine.Recorder, write func(forge.PullRequest) error) error {
	numbers := call.Flags.IntSlice("pr")
	for _, commit := range call.Flags.StringSlice("commit") {
		brought, err := recorder.Client.Brought(call.Ctx, commit)
		if err != nil {
			return err
		}
		numbers = append(numbers, brought...)
	}
	slices.Sort(numbers)
	for _, number := range slices.Compact(numbers) {
		pr, err := recorder.Read(call.Ctx, number)
		if err == nil {
			err = write(pr)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// cacheOf returns a private folder for a project, or "".
func cacheOf(call *cli.Call, site forge.Site) string {
	dir := call.Flags.String("record-cache")
	if users, err := os.UserCacheDir(); err == nil && !call.Flags.IsSet("record-cache") {
		dir = filepath.Join(users, "dokimi", "record")
	}
	if dir == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(site.API + " " + site.Project))
	dir = filepath.Join(dir, fmt.Sprintf("v1-%x", sum[:8]))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		call.Warn("an interrupted recording will not resume: %v; give --record-cache", err)
		return ""
	}
	return dir
}
