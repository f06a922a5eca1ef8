package run

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"dokimi/internal/git"
	"dokimi/internal/record"
	"dokimi/internal/replay/run/workspace"
	"dokimi/internal/sys/disk"
	"dokimi/internal/sys/shell"
)

// Runner makes the calls of a run. It is safe for concurrent use.
type Runner struct {
	Repo      *git.Repo
	Arms      []workspace.Arm
	Reps      int
	Reviewers []Reviewer
	Meter     *shell.Meter
	// OnlyAddressed leaves out the tasks that have no addressed comment.
	OnlyAddressed bool
	// Timeout is for a task that sets none, unless FixedTimeout says that the user did.
	Timeout      time.Duration
	FixedTimeout bool
	// Out keeps the answers. WorkDir is an absolute path with no symlink, and
	// holds the workspaces while they are in use.
	Out, WorkDir   string
	KeepWorkspaces bool
	RetryFailed    bool
	// PassEnv names the withheld variables that the reviewer gets all the same.
	PassEnv []string

	// mu guards what follows.
	mu      sync.Mutex
	dearest float64
	// silent names a reviewer that does not say what it costs, and so could spend any amount.
	silent string
	// failing has, for each reviewer, the folders of its latest failed answers.
	failing map[string][]string
}

// Outcome is an attempt's answer, and what it took.
type Outcome struct {
	record.Answer
	// Stored says that an earlier run had stored the answer.
	Stored bool
	// NotStarted says why there is no answer.
	NotStarted error
}

// Run recalls an attempt or makes it. A reviewer's failure is an answer too.
func (r *Runner) Run(ctx context.Context, a Attempt) (outcome Outcome, err error) {
	// Another run into the same folder waits here, and then finds the answer.
	unlock, err := disk.Lock(ctx, a.folder, func() {})
	if err != nil {
		return outcome, err
	}
	defer func() { err = errors.Join(err, unlock()) }()
	outcome.Answer, outcome.Stored, err = r.Stored(a)
	if err != nil || outcome.Stored {
		return outcome, err
	}

	if why := r.refusal(); why != nil {
		return Outcome{NotStarted: why}, nil
	}
	answer, stderr, err := r.call(ctx, a)
	if err != nil {
		return outcome, err
	}
	r.charge(answer)
	if err := r.store(a, answer, stderr); err != nil {
		return outcome, err
	}
	return Outcome{Answer: answer}, r.noteOutage(answer, a.folder)
}

// call has the reviewer answer in a fresh workspace.
func (r *Runner) call(ctx context.Context, a Attempt) (answer record.Answer, stderr string, err error) {
	dir, release, err := r.prepare(a)
	if err != nil {
		return answer, "", fmt.Errorf("preparing the workspace of %s: %w", a.Task, err)
	}
	defer release()
	reviewer := shell.Command{
		Line: a.reviewer.Command, Dir: dir, Env: r.environment(a, dir), Timeout: r.Timeout, Mask: a.reviewer.mask,
	}
	if seconds := a.source.Task.TimeoutSeconds; seconds > 0 && !r.FixedTimeout {
		reviewer.Timeout = time.Duration(seconds * float64(time.Second))
	}
	started := time.Now()
	stdout, stderr, failure := reviewer.Run(ctx, a.source.Task.Prompt)
	answer = a.Answer
	answer.Workspace, answer.Answer = dir, stdout
	switch {
	case failure != nil && ctx.Err() != nil:
		return answer, "", ctx.Err()
	case errors.Is(failure, shell.ErrNotFound):
		answer.Error = failure.Error() + "; the reviewer runs in the workspace, so name a script by its absolute path"
	case failure != nil:
		answer.Error = failure.Error()
	}
	interpret(&answer, new(time.Since(started).Round(10*time.Millisecond).Seconds()))
	return answer, stderr, nil
}
