package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"dokimi/internal/prose/text"
	"dokimi/internal/stream"
)

// Call is one run of a command: its flags, input and output.
type Call struct {
	Ctx   context.Context
	Flags *cli.Context
	Out   *stream.Writer
	Stdin io.Reader
	// Stages are those of a front command.
	Stages *Stages

	stderr io.Writer

	mu            sync.Mutex // guards stderr and what follows
	cleanups      []func() error
	showsProgress bool
}

func newCall(flags *cli.Context, stdin io.Reader, stdout, stderr io.Writer) (*Call, error) {
	where, err := stream.Compile(flags.String("where"))
	if err != nil {
		return nil, Misuse("--where %q: %w", flags.String("where"), err)
	}
	reshape, err := stream.Compile(flags.String("jq"))
	if err != nil {
		return nil, Misuse("--jq %q: %w", flags.String("jq"), err)
	}
	if flags.Bool("quiet") {
		stderr = io.Discard
	}
	return &Call{
		Ctx: flags.Context, Flags: flags, Stdin: stdin, stderr: stderr,
		Out: &stream.Writer{Out: stdout, Where: where, Reshape: reshape},
	}, nil
}

// OnExit has cleanup run when the command ends.
func (c *Call) OnExit(cleanup func() error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cleanups = append(c.cleanups, cleanup)
}

func (c *Call) close() {
	c.Progress("")
	c.mu.Lock()
	cleanups := c.cleanups
	c.mu.Unlock()
	for _, cleanup := range slices.Backward(cleanups) {
		if err := cleanup(); err != nil {
			c.Warn("%v", err)
		}
	}
}

// Write writes output records.
func (c *Call) Write(records ...any) error { return c.Out.Write(c.Ctx, records...) }

// Print writes text to standard output.
func (c *Call) Print(text string) error { return c.Out.WriteText([]byte(text)) }

// Say prints a line of the summary.
func (c *Call) Say(format string, args ...any) {
	c.Progress("")
	c.mu.Lock()
	defer c.mu.Unlock()
	say(c.stderr, c.Flags.App.Name, fmt.Sprintf(format, args...))
}

// Warn prints a warning.
func (c *Call) Warn(format string, args ...any) { c.Say("warning: "+format, args...) }

// Progress shows a line that the next one replaces, where a person watches a terminal.
func (c *Call) Progress(line string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if (line != "" || c.showsProgress) && isWatched(c.stderr) {
		fmt.Fprint(c.stderr, "\r\x1b[K", text.OneLine(line, 78))
		c.showsProgress = line != ""
	}
}

func say(stderr io.Writer, program, message string) {
	indented := strings.ReplaceAll(message, "\n", "\n  ")
	fmt.Fprintln(stderr, text.ForLog(program+": "+indented))
}

// isWatched tells a person's terminal from the one that a CI gives its steps, which ends up in a log.
func isWatched(stderr io.Writer) bool {
	inCI := !slices.Contains([]string{"", "false", "0"}, strings.ToLower(os.Getenv("CI")))
	return !inCI && os.Getenv("TERM") != "dumb" && isTerminal(stderr)
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
