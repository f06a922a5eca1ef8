package cli

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"dokimi/internal/git"
)

// RepoFlag is --repo.
func RepoFlag() cli.Flag {
	return &cli.StringFlag{Name: "repo", Value: ".", EnvVars: []string{"DOKIMI_REPO"}, Usage: "the clone, at `DIR`"}
}

// OpenRepo opens the clone until the command ends.
func OpenRepo(call *Call) (*git.Repo, error) {
	repo, err := git.Open(call.Ctx, call.Flags.String("repo"))
	if err != nil {
		return nil, err
	}
	call.OnExit(repo.Close)
	return repo, nil
}

// WithRepo runs a stage on the clone. A stage with no input needs none, unless
// one was named.
func WithRepo(call *Call, stage func(*git.Repo) error) error {
	repo, err := OpenRepo(call)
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
