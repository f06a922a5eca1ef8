package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"time"

	"dokimi/internal/sys/shell"
)

// Step is one process of a pipe.
type Step struct {
	Stage string
	Args  []string
	// Script, if set, is the user's shell command, which runs in place of the stage.
	Script string
	// Env is added to the environment, as NAME=VALUE.
	Env []string
	// Stderr, if set, gets what the step says, in place of the user.
	Stderr io.Writer
}

// StageError says that a stage failed and has said why. The command exits with its status, and adds no word.
type StageError struct {
	Stage  string
	Status int
}

func (e StageError) Error() string {
	return fmt.Sprintf("dokimi-%s exited with status %d", e.Stage, e.Status)
}

// Pipe runs the steps at once, each reading the one before, and waits for all. It returns the failure of the
// first that failed. A nil in is empty, and a nil out discards. The steps end when this process does, even by SIGKILL.
func (c *Call) Pipe(in io.Reader, out io.Writer, steps ...Step) error {
	ctx, cancel := context.WithCancel(c.Ctx)
	defer cancel()
	processes := make([]*exec.Cmd, len(steps))
	for i, step := range steps {
		processes[i] = step.process(ctx)
		processes[i].Stderr = cmp.Or(step.Stderr, c.Stages.stderr)
	}
	processes[0].Stdin, processes[len(steps)-1].Stdout = in, out
	waits, err := start(processes)
	if err != nil {
		cancel()
	}
	for i, wait := range waits {
		err = cmp.Or(err, steps[i].failure(wait()))
	}
	return cmp.Or(c.Ctx.Err(), err)
}

// start joins the processes by pipes, and returns a way to wait for each that has started.
func start(processes []*exec.Cmd) (waits []func() error, err error) {
	for i := 1; i < len(processes); i++ {
		reader, writer, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		// Only the children may hold an end, or none would see the other go.
		defer reader.Close()
		defer writer.Close()
		processes[i-1].Stdout, processes[i].Stdin = writer, reader
	}
	for _, process := range processes {
		wait, err := shell.StartTied(process, syscall.SIGTERM)
		if err != nil {
			return waits, err
		}
		waits = append(waits, wait)
	}
	return waits, nil
}

func (s Step) process(ctx context.Context) *exec.Cmd {
	process := exec.CommandContext(ctx, "dokimi-"+s.Stage, s.Args...)
	if s.Script != "" {
		process = exec.CommandContext(ctx, "bash", "-o", "pipefail", "-c", s.Script)
		shell.LeadGroup(process) // a filter ends its own children
	}
	process.Env = append(os.Environ(), s.Env...)
	process.WaitDelay = time.Second
	return process
}

// failure words the end of a step that could not say itself what went wrong.
func (s Step) failure(err error) error {
	var exit *exec.ExitError
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return nil
	case s.Script != "":
		return fmt.Errorf("the command in place of %s failed: %w", s.Stage, err)
	case errors.As(err, &exit) && exit.Exited():
		return StageError{Stage: s.Stage, Status: exit.ExitCode()}
	}
	return fmt.Errorf("dokimi-%s: %w", s.Stage, err)
}

// Vet has each step refuse a wrong option now, before anything is paid for, by running it on no input.
func (c *Call) Vet(steps ...Step) error {
	for _, step := range steps {
		if step.Script != "" {
			continue
		}
		var said strings.Builder
		step.Stderr = &said
		var failed StageError
		if err := c.Pipe(nil, nil, step); errors.As(err, &failed) && failed.Status == exitMisuse {
			fmt.Fprint(c.Stages.stderr, said.String())
			return err
		}
	}
	return c.Ctx.Err()
}

// ShellPipe writes the steps as a shell would take them, one on a line, with no line break after the last.
func ShellPipe(steps ...Step) string {
	var lines []string
	for _, step := range steps {
		if step.Script != "" {
			lines = append(lines, ShellWords("bash", "-o", "pipefail", "-c", step.Script))
		} else {
			lines = append(lines, ShellWords(append([]string{"dokimi-" + step.Stage}, step.Args...)...))
		}
	}
	return strings.Join(lines, " |\n  ")
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// ShellWords joins words, and quotes those that a shell would change.
func ShellWords(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
