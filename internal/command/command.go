// Package command defines the programs: their flags, their summaries, and how
// they hand records to the packages that do the work. There is a file for each.
package command

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"strconv"
	"time"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/git"
	"dokimi/internal/parallel"
	"dokimi/internal/stream"
)

func repoFlag() urfave.Flag {
	return &urfave.StringFlag{Name: "repo", Value: ".", EnvVars: []string{"DOKIMI_REPO"}, Usage: "the clone, at `DIR`"}
}

// jobsFlag defaults to more jobs than processors, since a job often waits for
// git, and to few enough to bound memory on a large machine.
func jobsFlag() urfave.Flag {
	return countFlag("jobs", min(4*runtime.GOMAXPROCS(0), 12), 1, "do `N` things at once")
}

// countFlag is a whole number of at least least.
func countFlag(name string, value, least int, usage string) *urfave.IntFlag {
	return &urfave.IntFlag{Name: name, Value: value, Usage: usage, Action: func(_ *urfave.Context, n int) error {
		if n < least {
			return cli.Misuse("--%s must be %d or more, not %d", name, least, n)
		}
		return nil
	}}
}

// durationFlag is a time such as 90s or 10m. A bare number is in seconds.
func durationFlag(name string, value time.Duration, usage string) urfave.Flag {
	return &urfave.GenericFlag{Name: name, Value: (*seconds)(&value), Usage: usage}
}

func duration(call *cli.Call, flag string) time.Duration {
	return time.Duration(*call.Flags.Generic(flag).(*seconds))
}

type seconds time.Duration

func (s *seconds) String() string { return time.Duration(*s).String() }

func (s *seconds) Set(value string) error {
	if _, err := strconv.ParseFloat(value, 64); err == nil {
		value += "s"
	}
	parsed, err := time.ParseDuration(value)
	if err != nil || parsed <= 0 {
		return errors.New("expected a time above 0, such as 90s or 10m")
	}
	*s = seconds(parsed)
	return nil
}

// required returns the value of a flag that must be given.
func required(call *cli.Call, flag string) (string, error) {
	if value := call.Flags.String(flag); value != "" {
		return value, nil
	}
	return "", cli.Misuse("--%s is required", flag)
}

func openRepo(call *cli.Call) (*git.Repo, error) {
	repo, err := git.Open(call.Ctx, call.Flags.String("repo"))
	if err != nil {
		return nil, err
	}
	call.OnExit(repo.Close)
	if repo.Shallow() {
		call.Warn("the clone is shallow, so commits and fork points may be out of reach; " +
			"run git fetch --unshallow, or check out with fetch-depth: 0")
	}
	return repo, nil
}

// filter runs a stage on the clone. A stage with no input needs none, unless
// one was named.
func filter(call *cli.Call, stage func(*git.Repo) error) error {
	repo, err := openRepo(call)
	if err == nil {
		return stage(repo)
	}
	if call.Flags.IsSet("repo") {
		return err
	}
	for _, unreadable := range call.Objects(call.Inputs()...) {
		return cmp.Or(unreadable, err)
	}
	return nil
}

// eachPR has work done on the records of several pull requests at once, and
// hands on the results in input order.
func eachPR[Result any](call *cli.Call, work func(context.Context, stream.Group) (Result, error), done func(Result) error) error {
	return parallel.Map(call.Ctx, call.Flags.Int("jobs"), stream.Groups(call.Objects(call.Inputs()...)), work, done)
}

// maxWarnings is how many warnings of one kind are printed.
const maxWarnings = 10

// warnings prints the first few of a kind and counts the rest.
type warnings struct {
	call  *cli.Call
	count int
}

func (w *warnings) add(format string, args ...any) {
	if w.count++; w.count <= maxWarnings {
		w.call.Warn(format, args...)
	} else if w.count == maxWarnings+1 {
		w.call.Warn("there are more of these; the output records hold them all")
	}
}

// absentFields returns a function that warns, once for each, of the fields that
// dokimi-mine always writes and a script has dropped. The stages can do without
// them, but worse.
func absentFields(call *cli.Call) func(stream.Group) {
	unseen := []string{"pr.base", "pr.merge", "line", "commit", "comment"}
	return func(group stream.Group) {
		unseen = slices.DeleteFunc(unseen, func(field string) bool {
			thread, found := group.Lacking(field)
			if found {
				call.Warn("%s: field %q is missing, and is taken as unknown; set it to null if it is", thread.At, field)
			}
			return found
		})
	}
}
