// Package clone is the --repo flag, for the commands that read a clone.
package clone

import (
	"cmp"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/git"
)

// Flag is --repo.
func Flag() urfave.Flag {
	return &urfave.StringFlag{Name: "repo", Value: ".", EnvVars: []string{"DOKIMI_REPO"}, Usage: "the clone, at `DIR`"}
}

// Open opens the clone until the command ends.
func Open(call *cli.Call) (*git.Repo, error) {
	repo, err := git.Open(call.Ctx, call.Flags.String("repo"))
	if err != nil {
		return nil, err
	}
	call.OnExit(repo.Close)
	return repo, nil
}

// With runs a stage on the clone. A stage with no input needs none, unless
// one was named.
func With(call *cli.Call, stage func(*git.Repo) error) error {
	repo, err := Open(call)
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
