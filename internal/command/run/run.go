// Package run is the command line of dokimi-run.
package run

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/cli/clone"
	"dokimi/internal/cli/tasks"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/run"
	"dokimi/internal/replay/run/workspace"
	"dokimi/internal/replay/task/taskdir"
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
				Usage: "the `ARMS`, with commas between: guidance:none, guidance:raw, guidance:rev:REV",
			},
			&urfave.StringFlag{Name: "reviewer", Usage: "run the shell command `CMD` in the workspace, with the prompt on standard input"},
			&urfave.StringFlag{Name: "reviewer-id", Usage: "a `LABEL` to change when the reviewer has changed and its command has not"},
			cli.CountFlag("reps", 1, 1, "repeat each task and arm `N` times"),
			&urfave.StringFlag{Name: "out", Usage: "store the answers in `DIR`"},
			cli.DurationFlag("timeout", 20*time.Minute, "end a reviewer and its children after `TIME`"),
			&urfave.StringFlag{Name: "shard", Value: "1/1", Usage: "do part `I/N` of the run, counted from 1"},
			&urfave.BoolFlag{Name: "dry-run", Usage: "only count the calls that would be made"},
			&urfave.BoolFlag{Name: "retry-failed", Usage: "run again where the stored answer is a failure"},
			&urfave.StringFlag{Name: "work-dir", Usage: "build the workspaces in `DIR`", DefaultText: "the temporary folder"},
			&urfave.BoolFlag{Name: "keep-workspaces", Usage: "leave the workspaces in place"},
			cli.CountFlag("jobs", 2, 1, "run `N` reviewers at once"),
		},
		Run: runRun,
	}
}

func runRun(call *cli.Call) error {
	s := progress{call: call, warnings: text.Tally{}, failures: call.Warnings()}
	shard, err := run.ParseShard(call.Flags.String("shard"))
	if err != nil {
		return cli.Misuse("--shard %w", err)
	}
	s.shard = shard
	options, err := runOptions(call)
	if err != nil {
		return err
	}
	s.runner = run.New(options)
	if err := parallel.Map(call.Ctx, call.Jobs(), s.steps(), s.do, s.write); err != nil {
		return err
	}
	return s.finish()
}

func runOptions(call *cli.Call) (options run.Options, err error) {
	flags := call.Flags
	options = run.Options{
		Reps: flags.Int("reps"), Label: flags.String("reviewer-id"), Timeout: call.Duration("timeout"),
		KeepWorkspaces: flags.Bool("keep-workspaces"), RetryFailed: flags.Bool("retry-failed"),
	}
	arms := strings.Split(strings.Join(flags.StringSlice("arm"), ","), ",")
	for i, name := range arms {
		if !workspace.ValidArm(name) {
			return options, cli.Misuse("--arm must be guidance:none, guidance:raw or guidance:rev:REV, not %q", name)
		} else if slices.Contains(arms[:i], name) {
			return options, cli.Misuse("--arm names %s twice", name)
		}
	}
	if options.Reviewer, err = call.Required("reviewer"); err != nil {
		return options, err
	}
	if options.Out, err = call.Required("out"); err != nil {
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

// progress is one run of dokimi-run.
type progress struct {
	call   *cli.Call
	runner *run.Runner
	shard  run.Shard

	tasks, broken, made, recalled, storedFailures int
	preparing                                     time.Duration
	warnings                                      text.Tally
	failures                                      *cli.Warnings
}

// step is an attempt to make, or else the start of a task or a record to pass on.
type step struct {
	attempt *run.Attempt
	outcome run.Outcome
	plan    *run.Plan
	broken  *record.Check
	foreign any
}

func (s *progress) steps() iter.Seq2[step, error] {
	return func(yield func(step, error) bool) {
		position, ids := 0, taskdir.IDs{}
		for input, err := range tasks.Read(s.call) {
			head := step{}
			if err == nil {
				head, err = s.begin(input, ids)
			}
			if !yield(head, err) || err != nil {
				return
			}
			for i := 0; head.plan != nil && i < len(head.plan.Attempts); i, position = i+1, position+1 {
				if s.shard.Has(position) && !yield(step{attempt: &head.plan.Attempts[i]}, nil) {
					return
				}
			}
		}
	}
}

func (s *progress) begin(input tasks.Input, ids taskdir.IDs) (step, error) {
	if input.Foreign != nil {
		return step{foreign: *input.Foreign}, nil
	}
	plan, err := run.Plan{}, input.Failure()
	if err == nil {
		plan, err = s.runner.Plan(input.Dir)
	}
	if err != nil {
		return step{broken: new(tasks.Broken(input.Dir, err))}, s.call.Ctx.Err()
	}
	id := plan.Attempts[0].Task
	if err := ids.Claim(id, input.Dir); err != nil {
		return step{}, fmt.Errorf("%s: %w", input.Dir, err)
	}
	return step{plan: &plan}, nil
}

func (s *progress) do(ctx context.Context, next step) (_ step, err error) {
	switch {
	case next.attempt == nil:
	case s.call.Flags.Bool("dry-run"):
		next.outcome.Answer, next.outcome.Stored, err = s.runner.Stored(*next.attempt)
	default:
		next.outcome, err = s.runner.Run(ctx, *next.attempt)
	}
	return next, err
}

func (s *progress) write(done step) error {
	switch {
	case done.foreign != nil:
		return s.call.Write(done.foreign)
	case done.broken != nil:
		s.broken++
		s.call.Warn("%s is not run: %s", done.broken.Task, done.broken.Problems[0])
		return s.call.Write(done.broken)
	case done.plan != nil:
		s.tasks++
		for _, warning := range done.plan.Warnings {
			s.warnings[warning]++
		}
		return nil
	case done.outcome.Stored:
		s.recalled++
		if done.outcome.Error != "" {
			s.storedFailures++
		}
	default:
		s.made++
		s.preparing += done.outcome.Preparing
	}
	if s.call.Flags.Bool("dry-run") {
		return nil
	}
	answer := done.outcome.Answer
	if answer.Error != "" {
		s.failures.Add("%s, %s: the reviewer failed: %s", answer.Task, answer.Arm, answer.Error)
	}
	s.call.Progress(fmt.Sprintf("%s, at %s", text.Count(s.made+s.recalled, "answer"), answer.Task))
	return s.call.Write(answer)
}

func (s *progress) finish() error {
	for _, warning := range s.warnings.Names() {
		s.call.Warn("in %d of %s, %s", s.warnings[warning], text.Count(s.tasks, "task"), warning)
	}
	if s.tasks+s.broken == 0 {
		s.call.Warn("the input holds no task; dokimi-emit writes them")
	}
	if s.storedFailures > 0 {
		s.call.Warn("%d of the stored answers are failures; --retry-failed runs them again", s.storedFailures)
	}
	calls := text.Count(s.made, "reviewer call")
	if s.call.Flags.Bool("dry-run") {
		s.call.Say("%s to make, %d stored", calls, s.recalled)
		if err := s.call.Write(record.Estimate{Type: record.TypeEstimate, Tasks: s.tasks, Calls: s.made, Stored: s.recalled}); err != nil {
			return err
		}
	} else {
		s.call.Say("%s: %s, %d stored earlier, %d failed", text.Count(s.made+s.recalled, "answer"), calls, s.recalled, s.failures.Count)
	}
	if s.preparing > 0 {
		s.call.Say("a workspace took %s to prepare", (s.preparing / time.Duration(s.made)).Round(time.Millisecond))
	}
	if s.broken > 0 {
		return fmt.Errorf("%s could not be run; dokimi-check says more", text.Count(s.broken, "task"))
	}
	return nil
}
