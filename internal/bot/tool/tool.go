// Package tool runs the user's linter or reviewer, on the checkout or on a copy of another commit.
package tool

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"dokimi/internal/findings"
	"dokimi/internal/git"
	"dokimi/internal/stream"
	"dokimi/internal/sys/shell"
)

// Tool is a command line, and the checkout that it is for.
type Tool struct {
	Line    string
	Timeout time.Duration
	// PassEnv names the forge's tokens that it may see.
	PassEnv []string
	Reader  findings.Reader
	Repo    *git.Repo
	Tree    git.WorkTree
	// CacheDir keeps what it said of a base. If it is empty, nothing is kept.
	CacheDir string
}

// Run reports on the checkout as it is.
func (t Tool) Run(ctx context.Context) (findings.Report, error) {
	return t.read(t.runIn(ctx, t.Tree.Root))
}

// RunOnHead reports on the commit that is checked out, without the changes that are not committed.
func (t Tool) RunOnHead(ctx context.Context) (findings.Report, error) {
	return t.read(t.runOnCopy(ctx, t.Tree.Head, t.Tree.Head))
}

func (t Tool) read(exit findings.Exit, failure error) (findings.Report, error) {
	if failure != nil {
		return findings.Report{}, failure
	}
	return t.Reader.ReadRun(exit)
}

// runIn runs the tool in the checkout, or in a copy of it at root. It fails unless the tool ends by itself.
func (t Tool) runIn(ctx context.Context, root string) (findings.Exit, error) {
	dir := filepath.Join(root, t.Tree.Dir)
	if _, err := os.Stat(dir); err != nil {
		return findings.Exit{}, fmt.Errorf("it has no folder %s", t.Tree.Dir)
	}
	command := shell.Command{Line: relocate(t.Line, t.Tree.Root, root), Dir: dir, Timeout: t.Timeout, Limit: findings.MaxSize}
	for _, entry := range shell.WithoutTokens(git.Environ(), t.PassEnv) {
		command.Env = append(command.Env, relocate(entry, t.Tree.Root, root))
	}
	command.Env = append(command.Env, "PWD="+dir)

	var exit findings.Exit
	stdout, stderr, err := command.Run(ctx, "")
	if ended, ok := errors.AsType[*exec.ExitError](err); ok && ended.Exited() && !errors.Is(err, shell.ErrNotFound) {
		exit.Status = ended.ExitCode()
	} else if err != nil {
		return exit, fmt.Errorf("the tool failed: %w", err)
	}
	text, err := stream.ReadText(strings.NewReader(stdout), findings.MaxSize)
	exit.Stdout, exit.Stderr = string(text), stderr
	return exit, err
}
