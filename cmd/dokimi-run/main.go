// Command dokimi-run runs a reviewer on replay tasks.
package main

import (
	"fmt"
	"time"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/run"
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
	var index, shards int
	spelled := call.Flags.String("shard")
	if _, err := fmt.Sscanf(spelled+"\n", "%d/%d\n", &index, &shards); err != nil || index < 1 || index > shards {
		return cli.Misuse("--shard must be I/N with I from 1 to N, not %q", spelled)
	}
	runner, err := newRunner(call)
	if err != nil {
		return err
	}
	p, err := readPlan(call, runner)
	if err != nil {
		return err
	}
	attempts := run.Shard(p.attempts, index, shards)
	for i := range attempts {
		attempts[i].DraftedFrom = p.leftOut[string(run.DraftedFrom)]
	}
	switch {
	case call.Flags.Bool("probe") && call.Flags.Bool("dry-run"):
		err = call.Write(record.Estimate{Type: record.TypeEstimate, Tasks: min(p.Tasks, 1), Calls: len(run.Probes(p.attempts))})
	case call.Flags.Bool("probe"):
		err = probe(call, runner, run.Probes(p.attempts))
	case call.Flags.Bool("dry-run"):
		err = estimate(call, runner, p.Estimate, attempts)
	default:
		err = answer(call, runner, attempts)
	}
	if err == nil && p.broken > 0 {
		return fmt.Errorf("%s could not be run; dokimi-check says more", text.Count(p.broken, "task"))
	}
	return err
}
