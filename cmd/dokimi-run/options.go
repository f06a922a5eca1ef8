package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"dokimi/internal/cli"
	"dokimi/internal/replay/run"
	"dokimi/internal/replay/run/workspace"
	"dokimi/internal/sys/shell"
)

func newRunner(call *cli.Call) (r *run.Runner, err error) {
	flags := call.Flags
	r = &run.Runner{
		Reps: flags.Int("reps"), Timeout: call.Duration("timeout"), FixedTimeout: flags.IsSet("timeout"),
		KeepWorkspaces: flags.Bool("keep-workspaces"), RetryFailed: flags.Bool("retry-failed"),
		OnlyAddressed: flags.Bool("only-addressed"), PassEnv: call.List("pass-env"), Meter: call.Meter(),
	}
	if r.Reviewers, err = reviewers(call); err != nil {
		return nil, err
	}
	arms, err := armNames(call, r.Reviewers)
	if err != nil {
		return nil, err
	}
	if r.Out, err = call.Required("out"); err != nil && !flags.Bool("probe") {
		return nil, err
	}
	if r.Repo, err = cli.OpenRepo(call); err != nil {
		return nil, err
	}
	r.Arms = make([]workspace.Arm, len(arms))
	for i, name := range arms {
		if r.Arms[i], err = workspace.ResolveArm(r.Repo, name); err != nil {
			return nil, err
		}
	}
	// It is resolved as the reviewer will see it, so that the paths in its findings start with the workspace.
	dir, err := filepath.Abs(cmp.Or(flags.String("work-dir"), os.TempDir()))
	if err = errors.Join(err, os.MkdirAll(dir, 0o777)); err != nil {
		return nil, err
	}
	r.WorkDir, err = filepath.EvalSymlinks(dir)
	return r, err
}

// armNames by default varies one thing: the guidance, or else the reviewer.
func armNames(call *cli.Call, reviewers []run.Reviewer) ([]string, error) {
	arms := call.List("arm")
	switch {
	case len(arms) > 0:
	case len(reviewers) > 1:
		arms = []string{workspace.ArmRaw}
	default:
		arms = []string{workspace.ArmNone, workspace.ArmRaw}
	}
	for i, name := range arms {
		if !workspace.ValidArm(name) {
			return nil, cli.Misuse("--arm must be guidance:none, guidance:raw, guidance:rev:REV or guidance:dir:PATH, not %q", name)
		}
		if slices.Contains(arms[:i], name) {
			return nil, cli.Misuse("--arm names %s twice", name)
		}
	}
	return arms, checkBaseline(call.Flags.String("baseline"), arms, reviewers)
}

// checkBaseline refuses a name that the report would, once all is paid for.
func checkBaseline(baseline string, arms []string, reviewers []run.Reviewer) error {
	names := slices.Clone(arms)
	for _, reviewer := range reviewers {
		names = append(names, reviewer.Name)
		for _, arm := range arms {
			if len(arms) > 1 && len(reviewers) > 1 {
				names = append(names, reviewer.Name+" under "+arm)
			}
		}
	}
	if baseline != "" && !slices.Contains(names, baseline) {
		return cli.Misuse("--baseline %q is none of the arms and reviewers %q", baseline, names)
	}
	return nil
}

func reviewers(call *cli.Call) ([]run.Reviewer, error) {
	commands, names := call.Flags.StringSlice("reviewer"), call.Flags.StringSlice("reviewer-name")
	label := call.Flags.String("reviewer-id")
	switch {
	case len(commands) == 0 || slices.Contains(commands, ""):
		return nil, cli.Misuse("--reviewer is required")
	case len(names) > len(commands):
		return nil, cli.Misuse("there are %d of --reviewer-name, and %d of --reviewer", len(names), len(commands))
	case len(names) == 0 && len(commands) == 1 && label != "":
		names = []string{label}
	}
	var all []run.Reviewer
	for i, command := range commands {
		if i == len(names) {
			names = append(names, unusedName(shell.Program(command), names))
		} else if slices.Contains(names[:i], names[i]) || names[i] == "" {
			return nil, cli.Misuse("each --reviewer-name must be a name of its own, and %q is not", names[i])
		}
		all = append(all, run.NewReviewer(names[i], command, label))
	}
	return all, nil
}

func unusedName(program string, used []string) string {
	name := program
	for n := 2; slices.Contains(used, name); n++ {
		name = fmt.Sprintf("%s-%d", program, n)
	}
	return name
}
