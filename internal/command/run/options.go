package run

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"dokimi/internal/cli"
	"dokimi/internal/cli/clone"
	"dokimi/internal/replay/run"
	"dokimi/internal/replay/run/workspace"
	"dokimi/internal/sys/shell"
)

func runOptions(call *cli.Call) (options run.Options, err error) {
	flags := call.Flags
	options = run.Options{
		Reps: flags.Int("reps"), Timeout: call.Duration("timeout"), FixedTimeout: flags.IsSet("timeout"),
		KeepWorkspaces: flags.Bool("keep-workspaces"),
		RetryFailed:    flags.Bool("retry-failed"), PassEnv: call.List("pass-env"),
	}
	arms := call.List("arm")
	for i, name := range arms {
		if !workspace.ValidArm(name) {
			return options, cli.Misuse("--arm must be guidance:none, guidance:raw, guidance:rev:REV or guidance:dir:PATH, not %q", name)
		} else if slices.Contains(arms[:i], name) {
			return options, cli.Misuse("--arm names %s twice", name)
		}
	}
	if options.Reviewers, err = reviewers(call); err != nil {
		return options, err
	}
	if flags.IsSet("max-cost") {
		if options.MaxCost = new(flags.Float64("max-cost")); !(*options.MaxCost >= 0) {
			return options, cli.Misuse("--max-cost must be 0 or more, in dollars")
		}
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
