package run

import (
	"context"
	"errors"
	"fmt"
	"time"

	"dokimi/internal/git"
	"dokimi/internal/record"
	"dokimi/internal/replay/run/workspace"
	"dokimi/internal/sys/disk"
	"dokimi/internal/sys/shell"
)

// Options describe a run.
type Options struct {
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
}

// Runner is safe for concurrent use.
type Runner struct {
	Options
	budget budget
}

// New returns a runner.
func New(options Options) *Runner {
	return &Runner{Options: options, budget: budget{Meter: options.Meter, failing: map[string][]string{}}}
}

// Outcome is an attempt's answer, and what it took.
type Outcome struct {
	record.Answer
	// Stored says that an earlier run had stored the answer.
	Stored bool
	// NotStarted says why there is no answer.
	NotStarted error
	Preparing  time.Duration
}

// Run recalls an attempt or makes it. A reviewer's failure is an answer too.
func (r *Runner) Run(ctx context.Context, a Attempt) (outcome Outcome, err error) {
	// Another run into the same folder waits here, and then finds the answer.
	unlock, err := disk.Lock(ctx, r.folder(a), func() {})
	if err != nil {
		return outcome, err
	}
	defer func() { err = errors.Join(err, unlock()) }()
	outcome.Answer, outcome.Stored, err = r.Stored(a)
	if err != nil || outcome.Stored {
		return outcome, err
	}

	if why := r.budget.refusal(); why != nil {
		return Outcome{NotStarted: why}, nil
	}
	outcome, stderr, err := r.call(ctx, a)
	if err != nil {
		return outcome, err
	}
	r.budget.charge(outcome.Answer)
	if err := r.store(a, outcome.Answer, stderr); err != nil {
		return outcome, err
	}
	return outcome, setAside(r.budget.lostToOutage(outcome.Answer, r.folder(a)))
}

func (r *Runner) timeout(a Attempt) time.Duration {
	if seconds := a.source.Task.TimeoutSeconds; seconds > 0 && !r.FixedTimeout {
		return time.Duration(seconds * float64(time.Second))
	}
	return r.Timeout
}

// call has the reviewer answer in a fresh workspace.
func (r *Runner) call(ctx context.Context, a Attempt) (outcome Outcome, stderr string, err error) {
	started := time.Now()
	dir, release, err := r.prepare(a)
	if err != nil {
		return outcome, "", fmt.Errorf("preparing the workspace of %s: %w", a.Task, err)
	}
	defer release()
	outcome = Outcome{Answer: a.Answer, Preparing: time.Since(started)}
	reviewer := shell.Command{
		Line: a.reviewer.Command, Dir: dir, Env: r.environment(a, dir), Timeout: r.timeout(a), Mask: a.reviewer.mask,
	}
	started = time.Now()
	stdout, stderr, failure := reviewer.Run(ctx, a.source.Task.Prompt)
	outcome.Workspace, outcome.Answer.Answer = dir, stdout
	switch {
	case failure != nil && ctx.Err() != nil:
		return outcome, "", ctx.Err()
	case errors.Is(failure, shell.ErrNotFound):
		outcome.Error = failure.Error() + "; the reviewer runs in the workspace, so name a script by its absolute path"
	case failure != nil:
		outcome.Error = failure.Error()
	}
	interpret(&outcome.Answer, new(time.Since(started).Round(10*time.Millisecond).Seconds()))
	return outcome, stderr, nil
}
