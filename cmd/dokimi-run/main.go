// Command dokimi-run runs a reviewer on replay tasks.
package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/cli/tasks"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/run"
	"dokimi/internal/sys/parallel"
)

func main() { cli.Main(command()) }

func command() cli.Command {
	return cli.Command{
		Name: "dokimi-run", Summary: "run a reviewer on replay tasks",
		Arguments: "--reviewer CMD --out DIR [DIR | RECORDS]...",
		Description: "Runs the reviewer in a fresh workspace for each task, arm and repetition, and writes\n" +
			"an answer record for each. Answers are stored in --out, so the same command resumes.\n" +
			"The workspace is no sandbox.",
		Example: "dokimi-run --reviewer 'bash ~/review.sh' --out runs tasks | dokimi-grade | dokimi-report",
		Flags: append([]urfave.Flag{
			cli.RepoFlag(),
			&urfave.StringSliceFlag{
				Name: "arm", DefaultText: "guidance:none and guidance:raw; with several reviewers, guidance:raw",
				Usage: "the `ARMS`, with commas between: guidance:none, guidance:raw, guidance:rev:REV, guidance:dir:PATH",
			},
			&urfave.StringSliceFlag{
				Name: "reviewer", KeepSpace: true,
				Usage: "run the shell command `CMD` in the workspace, with the prompt on standard input; repeat it to compare reviewers",
			},
			&urfave.StringSliceFlag{Name: "reviewer-name", Usage: "show the reviewers by `NAME`, in their order", DefaultText: "the program's"},
			&urfave.StringFlag{Name: "reviewer-id", Hidden: true, Usage: "a `LABEL` to change when the reviewer has changed and its command has not"},
			cli.CountFlag("reps", 1, 1, "repeat each task and arm `N` times"),
			&urfave.StringFlag{Name: "out", Usage: "store the answers in `DIR`"},
			cli.DurationFlag("timeout",
				20*time.Minute, "end a reviewer and its children after `TIME`; this outranks a task's timeout_s"),
			&urfave.StringFlag{Name: "shard", Hidden: true, Value: "1/1", Usage: "do part `I/N` of the run, counted from 1"},
			&urfave.BoolFlag{Name: "dry-run", Usage: "only count the calls that would be made"},
			&urfave.BoolFlag{Name: "only-addressed", Usage: "pay for no task that has no addressed comment"},
			&urfave.StringFlag{Name: "baseline", Hidden: true, Usage: "compare the others with `NAME`, of an arm or a reviewer; a wrong one is refused before any call"},
			&urfave.BoolFlag{Name: "probe", Usage: "make one call for each arm, and say which guidance files reached the reviewer"},
			&urfave.BoolFlag{Name: "retry-failed", Usage: "run again where the stored answer is a failure"},
			&urfave.StringFlag{Name: "work-dir", Hidden: true, Usage: "build the workspaces in `DIR`", DefaultText: "the temporary folder"},
			&urfave.BoolFlag{Name: "keep-workspaces", Hidden: true, Usage: "leave the workspaces in place"},
			cli.PassEnvFlag(),
			cli.CountFlag("jobs", 2, 1, "run `N` reviewers at once"),
		}, cli.MeterFlags()...),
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
	start := record.Estimate{Type: record.TypeEstimate}
	plan, broken, err := readPlan(call, runner, &start)
	if err != nil {
		return err
	}
	for _, warning := range plan.Warnings.Names() {
		call.Warn("in %d of %s, %s", plan.Warnings[warning], text.Count(plan.Tasks, "task"), warning)
	}
	for _, why := range plan.LeftOut.Names() {
		leftOut := fmt.Sprintf("%s left out, since %s", text.Count(plan.LeftOut[why], "task"), why)
		if plan.Tasks == 0 {
			return errors.New(leftOut + ", and none remains; take more or later pull requests")
		}
		call.Say("%s", leftOut)
	}
	if plan.Tasks+broken == 0 {
		call.Warn("the input holds no task; dokimi-emit writes them")
	}
	start.Tasks, start.Comments, start.Arms = plan.Tasks, plan.Comments, len(options.Arms)*len(options.Reviewers)
	switch {
	case call.Flags.Bool("probe") && call.Flags.Bool("dry-run"):
		err = call.Write(record.Estimate{
			Type: record.TypeEstimate, Tasks: min(plan.Tasks, 1), Calls: len(plan.Probes()),
		})
	case call.Flags.Bool("probe"):
		err = probe(call, runner, plan.Probes())
	case call.Flags.Bool("dry-run"):
		err = estimate(call, runner, start, plan.Part(shard))
	default:
		err = answer(call, runner, plan.Part(shard))
	}
	if err == nil && broken > 0 {
		return fmt.Errorf("%s could not be run; dokimi-check says more", text.Count(broken, "task"))
	}
	return err
}

// readPlan reads all the tasks before any call is paid for. It writes a check
// record for each broken one, and passes on the records of other types, but for
// the estimate of an earlier stage, which a dry run goes on from.
func readPlan(call *cli.Call, runner *run.Runner, estimate *record.Estimate) (plan *run.Plan, broken int, err error) {
	type planned struct {
		tasks.Input
		attempts []run.Attempt
		problem  error
	}
	plan = run.NewPlan()
	err = parallel.Map(call.Ctx, runtime.GOMAXPROCS(0), tasks.Read(call),
		func(ctx context.Context, input tasks.Input) (planned, error) {
			p := planned{Input: input, problem: input.Failure()}
			if p.Foreign == nil && p.problem == nil {
				p.attempts, p.problem = runner.Attempts(input.Dir)
			}
			return p, ctx.Err()
		},
		func(p planned) error {
			var why run.LeftOut
			switch {
			case errors.As(p.problem, &why):
				plan.LeftOut[string(why)]++
				return nil
			case p.Foreign != nil && p.Foreign.Type() == record.TypeEstimate && call.Flags.Bool("dry-run"):
				return p.Foreign.Decode(estimate)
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
