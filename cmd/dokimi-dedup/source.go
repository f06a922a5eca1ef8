package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"dokimi/internal/bot/plan"
	"dokimi/internal/bot/tool"
	"dokimi/internal/cli"
	"dokimi/internal/findings"
	"dokimi/internal/git"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// source gives the findings: by running the tool, or from the files that it wrote.
type source struct {
	tool.Tool
	call *cli.Call
	// These two are under way while the stages before are still at work.
	fromFiles   func() (findings.Report, error)
	uncommitted func() (map[string]bool, error)
}

func openSource(call *cli.Call, repo *git.Repo) (*source, error) {
	tree, err := repo.WorkTree()
	if err != nil {
		return nil, err
	}
	flags := call.Flags
	s := &source{call: call, Tool: tool.Tool{
		Line: flags.String("run"), Timeout: call.Duration("run-timeout"), PassEnv: call.List("pass-env"),
		Repo: repo, Tree: tree, CacheDir: baseCache(),
	}}
	s.Reader = findings.Reader{
		Format: flags.String("format"), ErrorFormats: flags.StringSlice("errorformat"),
		Command: s.Line, Dir: filepath.Join(tree.Root, tree.Dir), Roots: rootsOf(repo, tree),
	}
	if err := s.Reader.Check(); err != nil {
		return nil, cli.Misuse("%w", err)
	}
	s.fromFiles = inBackground(s.readFiles)
	s.uncommitted = inBackground(func() (map[string]bool, error) { return repo.Uncommitted(tree) })
	return s, nil
}

func inBackground[T any](work func() (T, error)) func() (T, error) {
	result := sync.OnceValues(work)
	go result() //nolint:errcheck // the second call gets the error
	return result
}

// rootsOf returns the paths by which a tool may know the checkout, with its links followed or not.
func rootsOf(repo *git.Repo, tree git.WorkTree) []string {
	var roots []string
	for _, dir := range slices.Backward(repo.Dirs()) {
		if root, err := filepath.Abs(dir); err == nil {
			roots = append(roots, strings.TrimSuffix(root, filepath.FromSlash("/"+tree.Dir)))
		}
	}
	return append([]string{tree.Root}, roots...)
}

func baseCache() string {
	if dir, isSet := os.LookupEnv("DOKIMI_BASE_CACHE"); isSet {
		return dir
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "dokimi", "base")
}

func (s *source) read(push plan.Push, head git.ID) (run plan.ToolRun, err error) {
	run = plan.ToolRun{Watched: s.Line != "", Dir: s.Tree.Dir, CheckedOut: s.Tree.Head}
	isCheckedOut := s.Tree.Head == head || push.MergedInto(s.Tree.Head) != ""
	uncommitted, err := s.uncommitted()
	switch {
	case err != nil:
		return run, err
	case !run.Watched:
		if isCheckedOut {
			run.Uncommitted = uncommitted
		}
		run.Report, err = s.fromFiles()
	case !isCheckedOut:
		err = fmt.Errorf("--run needs the head %s checked out, or a trial merge of it", head.Short())
	case len(uncommitted) > 0:
		s.call.Say("the checkout has uncommitted changes, so the tool runs on a copy of %s", s.Tree.Head.Short())
		run.Report, err = s.RunOnHead(s.call.Ctx)
	default:
		if run.Report, err = s.Run(s.call.Ctx); err == nil {
			run.Uncommitted, err = s.Repo.Uncommitted(s.Tree)
		}
	}
	run.Caps = s.Reader.Caps(run.Report)
	if err != nil || !isCheckedOut {
		return run, err
	}
	if run.Watched {
		s.Reader.RequireFiles(&run.Report)
	}
	run.LeftOut, err = s.Repo.LeftOut()
	return run, err
}

func (s *source) runOnBase(ctx context.Context, base git.ID) (findings.Report, error) {
	s.call.Say("running the tool on the base %s", base.Short())
	return s.RunOnBase(ctx, base)
}

// readFiles reads the files of findings as one run of a tool.
func (s *source) readFiles() (findings.Report, error) {
	report := findings.Report{Run: record.WholeRun}
	for _, name := range s.call.Flags.StringSlice("findings") {
		content, err := s.call.ReadText(name, findings.MaxSize)
		if err != nil {
			return report, err
		}
		if len(bytes.TrimSpace(content)) == 0 {
			report.Run = report.Run.And(record.Run{State: record.RunEmpty, Reason: "a file of findings is empty, as after a crash"})
			continue
		}
		part, err := s.Reader.Read(string(content))
		if errors.Is(err, findings.ErrNone) {
			return report, fmt.Errorf("%s: %w\nit starts: %s", name, err, text.OneLine(text.Cut(string(content), 400), 120))
		} else if err != nil {
			return report, fmt.Errorf("%s: %w", name, err)
		}
		report.Add(part)
	}
	return report, nil
}
