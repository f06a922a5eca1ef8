package cli

import (
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"dokimi/internal/stream"
	"dokimi/internal/text"
)

// Call is one run of a command: its flags, input and output.
type Call struct {
	Ctx   context.Context
	Flags *cli.Context
	Out   *stream.Writer

	stdin    io.Reader
	stderr   io.Writer
	cleanups []func() error

	mu            sync.Mutex // guards stderr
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
		Ctx: flags.Context, Flags: flags, stdin: stdin, stderr: stderr,
		Out: &stream.Writer{Out: stdout, Where: where, Reshape: reshape},
	}, nil
}

// OnExit has cleanup run when the command ends.
func (c *Call) OnExit(cleanup func() error) { c.cleanups = append(c.cleanups, cleanup) }

func (c *Call) close() {
	c.Progress("")
	for _, cleanup := range slices.Backward(c.cleanups) {
		if err := cleanup(); err != nil {
			c.Warn("%v", err)
		}
	}
}

// Write writes output records.
func (c *Call) Write(records ...any) error { return c.Out.Write(c.Ctx, records...) }

// Inputs returns the names on the command line, or "-" for standard input.
func (c *Call) Inputs() []string {
	if !c.Flags.Args().Present() {
		return []string{"-"}
	}
	return c.Flags.Args().Slice()
}

// Objects yields the JSON objects of the named inputs, one after the other.
func (c *Call) Objects(names ...string) iter.Seq2[stream.Object, error] {
	return func(yield func(stream.Object, error) bool) {
		for _, name := range names {
			if !c.yieldObjects(name, yield) {
				return
			}
		}
	}
}

func (c *Call) yieldObjects(name string, yield func(stream.Object, error) bool) bool {
	in, err := c.Open(name)
	if err != nil {
		yield(stream.Object{}, err)
		return false
	}
	defer in.Close()
	if name == "-" {
		name = "stdin"
	}
	for object, err := range stream.Objects(name, in) {
		if err == nil {
			err = c.Ctx.Err()
		}
		if !yield(object, err) || err != nil {
			return false
		}
	}
	return true
}

// Open opens a file, or standard input for "-".
func (c *Call) Open(name string) (io.ReadCloser, error) {
	if info, err := os.Stat(name); name != "-" && err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name a file, or pipe in the output of the stage before", name)
	} else if err != nil && (name == "true" || name == "false") {
		return nil, Misuse("%q is no file; a switch takes its value as in --name=%s", name, name)
	} else if name != "-" {
		return os.Open(name)
	}
	if isTerminal(c.stdin) {
		c.Say("reading standard input; --help says what is expected")
	}
	// The copy lets an interrupt end a read that would block for ever.
	reader, writer := io.Pipe()
	context.AfterFunc(c.Ctx, func() { writer.CloseWithError(c.Ctx.Err()) })
	go func() {
		_, err := io.Copy(writer, c.stdin)
		writer.CloseWithError(err)
	}()
	return reader, nil
}

// ReadText returns the whole of a text file as UTF-8.
func (c *Call) ReadText(name string) ([]byte, error) {
	in, err := c.Open(name)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	data, err := stream.ReadText(in)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return data, nil
}

// Choice returns a flag's value, which must be one of allowed.
func (c *Call) Choice(flag string, allowed ...string) (string, error) {
	value := c.Flags.String(flag)
	if !slices.Contains(allowed, value) {
		return "", Misuse("--%s must be one of %s, not %q", flag, strings.Join(allowed, ", "), value)
	}
	return value, nil
}

// Say prints a line of the summary.
func (c *Call) Say(format string, args ...any) {
	c.Progress("")
	c.mu.Lock()
	defer c.mu.Unlock()
	say(c.stderr, c.Flags.App.Name, fmt.Sprintf(format, args...))
}

// Warn prints a warning.
func (c *Call) Warn(format string, args ...any) { c.Say("warning: "+format, args...) }

// Progress shows a line that the next one replaces, on a terminal only.
func (c *Call) Progress(line string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if (line != "" || c.showsProgress) && isTerminal(c.stderr) {
		fmt.Fprint(c.stderr, "\r\x1b[K", text.OneLine(line, 78))
		c.showsProgress = line != ""
	}
}

func say(stderr io.Writer, program, message string) {
	// Indenting keeps quoted input from starting a line, where a CI runner
	// might read it as a command.
	fmt.Fprintf(stderr, "%s: %s\n", program, strings.ReplaceAll(text.Printable(message), "\n", "\n  "))
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
