// Package shell runs a command line that the user gave: a judge, a reviewer or a linter.
// Nothing else is ever put into that line; data goes by standard input.
package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"dokimi/internal/prose/text"
)

// MaxOutput is the most that a command may print.
const MaxOutput = 8 << 20

// ErrNotFound says that the shell could not find or execute a program.
var ErrNotFound = errors.New("a program could not be started")

// Command is a command line and how to run it.
type Command struct {
	Line string
	// Dir and Env are inherited if empty.
	Dir     string
	Env     []string
	Timeout time.Duration
	// Limit, if set, stands in place of MaxOutput, and holds for standard error too.
	Limit int
	// Mask, if set, takes secrets out of what the command printed, before any of it is quoted.
	Mask func(string) string
}

// Run returns what the command printed, also when it failed. When Run returns,
// the command's whole process group has ended.
func (c Command) Run(ctx context.Context, input string) (stdout, stderr string, err error) {
	limited, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	limit := cmp.Or(c.Limit, MaxOutput)
	out, errOut := capped{limit: limit, overflow: cancel}, capped{limit: limit, overflow: func() {}}
	if c.Limit > 0 { // a compiler's findings are on standard error
		errOut.overflow = cancel
	}
	cmd := newProcess(limited, c.Line)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, c.Env, strings.NewReader(input), &out, &errOut
	cmd.WaitDelay = time.Second // a child left behind may hold the pipes open
	LeadGroup(cmd)
	wait, err := StartTied(cmd, syscall.SIGKILL)
	if err == nil {
		err = wait()
		_ = cmd.Cancel() // most often there is nothing left to end
	}
	stdout, stderr = out.kept.String(), errOut.kept.String()
	if c.Mask != nil {
		stdout, stderr = c.Mask(stdout), c.Mask(stderr)
	}

	var exit *exec.ExitError
	switch said := lastWords(stdout, stderr); {
	case out.overflowed, errOut.overflowed && c.Limit > 0:
		return "", stderr, fmt.Errorf("printed more than the limit of %d MiB", limit>>20)
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return stdout, stderr, nil
	case ctx.Err() != nil:
		return stdout, stderr, ctx.Err()
	case limited.Err() != nil:
		return stdout, stderr, fmt.Errorf("timed out after %s", c.Timeout)
	case !errors.As(err, &exit), exit.ExitCode() == 126, exit.ExitCode() == 127:
		return stdout, stderr, fmt.Errorf("%w: %w%s", ErrNotFound, err, said)
	default:
		return stdout, stderr, fmt.Errorf("%w%s", err, said)
	}
}

// lastWords is what a failed command said last. Some tools print their errors on
// standard output, so that is quoted too, unless it is a long answer.
func lastWords(stdout, stderr string) string {
	const longestError = 300
	said := ""
	stdout = strings.TrimSpace(stdout)
	if stdout != "" && (len(stdout) <= longestError || strings.TrimSpace(stderr) == "") {
		said = ": " + lastLine(stdout)
	}
	if stderr = strings.TrimSpace(stderr); stderr != "" {
		said += ": " + lastLine(stderr)
	}
	return said
}

func lastLine(output string) string {
	if result := gjson.Get(output, "result"); result.Type == gjson.String { // an agent's envelope
		return text.OneLine(result.Str, 200)
	}
	return text.OneLine(output[strings.LastIndexByte(output, '\n')+1:], 200)
}

// capped keeps the first limit bytes written to it, and calls overflow at more.
type capped struct {
	limit      int
	kept       strings.Builder
	overflow   func()
	overflowed bool
}

func (c *capped) Write(data []byte) (int, error) {
	room := c.limit - c.kept.Len()
	c.kept.Write(data[:min(len(data), room)])
	if len(data) > room {
		c.overflowed = true
		c.overflow()
	}
	return len(data), nil
}
