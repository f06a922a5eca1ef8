// Package run is the command line of dokimi-run.
package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/cli/clone"
	"dokimi/internal/cli/tasks"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/run"
	"dokimi/internal/replay/run/workspace"
	"dokimi/internal/sys/parallel"
)

// Command is dokimi-run.
func Command() cli.Command {
	return cli.Command{
		Name: "dokimi-run", Summary: "run a reviewer on replay tasks", Arguments: "--reviewer CMD --out DIR [DIR | RECORDS]...",
		Description: "Runs the reviewer in a fresh workspace for each task, arm and repetition, and writes\n" +
			"an answer record for each. Answers are stored in --out, so the same command resumes.\n" +
			"The workspace is no sandbox.",
		Example: "dokimi-run --arm guidance:none,guidance:raw --reviewer 'claude -p' --out runs tasks | dokimi-grade | dokimi-report",
		Flags: []urfave.Flag{
			clone.Flag(),
			&urfave.StringSliceFlag{
				Name: "arm", Value: urfave.NewStringSlice(workspace.ArmNone, workspace.ArmRaw),
				Usage: "the `ARMS`, with commas between: guidance:none, guidance:raw, guidance:rev:REV, guidance:dir:PATH",
			},
			&urfave.StringFlag{Name: "reviewer", Usage: "run the shell command `CMD` in the workspace, with the prompt on standard input"},
			&urfave.StringFlag{Name: "reviewer-id", Usage: "a `LABEL` to change when the reviewer has changed and its command has not"},
			cli.CountFlag("reps", 1, 1, "repeat each task and arm `N` times"),
			&urfave.StringFlag{Name: "out", Usage: "store the answers in `DIR`"},
			cli.DurationFlag("timeout", 20*time.Minute, "end a reviewer and its children after `TIME`; this outranks a task's timeout_s"),
			&urfave.StringFlag{Name: "shard", Value: "1/1", Usage: "do part `I/N` of the run, counted from 1"},
			&urfave.BoolFlag{Name: "dry-run", Usage: "only count the calls that would be made"},
			&urfave.BoolFlag{Name: "probe", Usage: "make one call for each arm, and say which guidance files reached the reviewer"},
			&urfave.BoolFlag{Name: "retry-failed", Usage: "run again where the stored answer is a failure"},
			&urfave.StringFlag{Name: "work-dir", Usage: "build the workspaces in `DIR`", DefaultText: "the temporary folder"},
			&urfave.BoolFlag{Name: "keep-workspaces", Usage: "leave the workspaces in place"},
			cli.PassEnvFlag(),
			cli.CountFlag("jobs", 2, 1, "run `N` reviewers at once"),
		},
		Run: runRun,
	}
}

func runRun(call *cli.Call) error {
	shard, err := run.ParseShard(call.Flags.String("shard"))
	if err != nil {
		return cli.Misuse("--shard %w", err)
	}
	options, err := runOptions(call)
	if err != nil {
		return err
	}
	runner := run.New(options)
	plan, broken, err := readPlan(call, runner)
	if err != nil {
		return err
	}
	for _, warning := range plan.Warnings.Names() {
		call.Warn("in %d of %s, %s", plan.Warnings[warning], text.Count(plan.Tasks, "task"), warning)
	}
	if plan.Tasks+broken == 0 {
		call.Warn("the input holds no task; dokimi-emit writes them")
	}
	switch {
	case call.Flags.Bool("probe") && call.Flags.Bool("dry-run"):
		err = call.Write(record.Estimate{Type: record.TypeEstimate, Tasks: min(plan.Tasks, 1), Calls: len(plan.Probes())})
	case call.Flags.Bool("probe"):
		err = probe(call, runner, plan.Probes())
	case call.Flags.Bool("dry-run"):
		err = estimate(call, runner, plan.Tasks, plan.Part(shard))
	default:
		err = answer(call, runner, plan.Part(shard))
	}
	if err == nil && broken > 0 {
		return fmt.Errorf("%s could not be run; dokimi-check says more", text.Count(broken, "task"))
	}
	return err
}

// readPlan reads all the tasks before any call is paid for. It writes a check
// record for each broken one, and passes on the records of other types.
func readPlan(call *cli.Call, runner *run.Runner) (plan run.Plan, broken int, err error) {
	type planned struct {
		tasks.Input
		attempts []run.Attempt
		problem  error
	}
	err = parallel.Map(call.Ctx, runtime.GOMAXPROCS(0), tasks.Read(call),
		func(ctx context.Context, input tasks.Input) (planned, error) {
			p := planned{Input: input, problem: input.Failure()}
			if p.Foreign == nil && p.problem == nil {
				p.attempts, p.problem = runner.Attempts(input.Dir)
			}
			return p, ctx.Err()
		},
		func(p planned) error {
			switch {
			case p.Foreign != nil:
				return call.Write(*p.Foreign)
			case p.problem != nil:
				broken++
				check := tasks.Broken(p.Dir, p.problem)
				call.Warn("%s is not run: %v", check.Task, p.problem)
				return call.Write(check)
			}
			return plan.Add(p.attempts)
		})
	return plan, broken, err
}

func runOptions(call *cli.Call) (options run.Options, err error) {
	flags := call.Flags
	options = run.Options{
		Reps: flags.Int("reps"), Label: flags.String("reviewer-id"), Timeout: call.Duration("timeout"), FixedTimeout: flags.IsSet("timeout"),
		KeepWorkspaces: flags.Bool("keep-workspaces"), RetryFailed: flags.Bool("retry-failed"), PassEnv: call.List("pass-env"),
	}
	arms := call.List("arm")
	for i, name := range arms {
		if !workspace.ValidArm(name) {
			return options, cli.Misuse("--arm must be guidance:none, guidance:raw, guidance:rev:REV or guidance:dir:PATH, not %q", name)
		} else if slices.Contains(arms[:i], name) {
			return options, cli.Misuse("--arm names %s twice", name)
		}
	}
	if options.Reviewer, err = call.Required("reviewer"); err != nil {
		return options, err
	}
	if options.Out, err = call.Required("out"); err != nil && !flags.Bool("probe") {
		return options, err
	}
	if options.Repo, err = clone.Open(call); err != nil {
		return options, err
	}
	for _, name := range arms {
		arm, err := workspace.ResolveArm(options.Repo, name)
		if err != nil {
			return options, err
		}
		options.Arms = append(options.Arms, arm)
	}
	options.WorkDir, err = workDir(flags.String("work-dir"))
	return options, err
}

// workDir is resolved as the reviewer will see it, so that the paths in its
// findings start with the workspace.
func workDir(dir string) (string, error) {
	if dir == "" {
		dir = os.TempDir()
	}
	dir, err := filepath.Abs(dir)
	if err = errors.Join(err, os.MkdirAll(dir, 0o777)); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}
