// Package cli is the one way in which every command starts, reads its input,
// prints errors and exits.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"dokimi/internal/stream"
)

// Exit statuses.
const (
	exitOK      = 0
	exitFailure = 1
	exitMisuse  = 2
)

// version is set by the linker in a release.
var version string

// Command describes one program.
type Command struct {
	Name, Summary string
	// Arguments is the usage of the positional arguments.
	Arguments   string
	Description string
	Example     string
	Flags       []cli.Flag
	// Front is set for a command that runs others.
	Front *Front
	Run   func(*Call) error
}

type misuse struct{ error }

// Misuse returns an error in the command line, which exits with status 2.
func Misuse(format string, args ...any) error { return misuse{fmt.Errorf(format, args...)} }

// Main runs a command as the process, and exits.
func Main(command Command) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// With a handler, a closed pipe is an error to clean up after, not a death.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	status := command.Execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

// Execute runs the command on the given streams and returns its exit status.
func (c Command) Execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	err := c.execute(ctx, args, stdin, stdout, stderr)
	var failed StageError
	switch {
	case err == nil, errors.Is(err, stream.ErrClosed):
		return exitOK
	case ctx.Err() != nil:
		say(stderr, c.Name, "interrupted")
	case errors.As(err, &failed):
		return failed.Status
	case errors.As(err, new(misuse)):
		say(stderr, c.Name, fmt.Sprintf("%v; see %s --help", err, c.Name))
		return exitMisuse
	default:
		say(stderr, c.Name, err.Error())
	}
	return exitFailure
}

func (c Command) execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) error {
	flags := slices.Concat(c.Flags, c.commonFlags())
	manual := c.manual(flags)
	stages, err := findStages(ctx, c.Front, &manual, stderr)
	if err != nil {
		return err
	}
	own, err := stages.takeOptions(manual, args)
	if err != nil {
		return err
	}
	if own[0] == "--help" || own[0] == "--help-all" {
		_, err := io.WriteString(stdout, manual.help(own[0] == "--help-all"))
		return err
	}
	app := &cli.App{
		Name: c.Name, Flags: flags, Writer: stdout, ErrWriter: stderr,
		HideHelp: true, HideVersion: true,
		DisableSliceFlagSeparator: true, // globs hold commas
		OnUsageError: func(_ *cli.Context, err error, _ bool) error {
			return Misuse("%s", strings.Replace(err.Error(), " for flag -", " for --", 1))
		},
		ExitErrHandler: func(*cli.Context, error) {},
		Action: func(flags *cli.Context) error {
			call, err := newCall(flags, stdin, stdout, stderr)
			if err != nil {
				return err
			}
			call.Stages = stages
			defer call.close()
			return c.act(call, manual)
		},
	}
	return app.RunContext(ctx, append([]string{c.Name}, own...))
}

// commonFlags are those of every command. A front command leaves --where and --jq to a stage.
func (c Command) commonFlags() []cli.Flag {
	flags := []cli.Flag{
		&cli.StringFlag{Name: "where", Usage: "keep the output records for which the jq `EXPR` holds"},
		&cli.StringFlag{Name: "jq", Usage: "reshape each output record with the jq `EXPR`"},
	}
	if c.Front != nil {
		flags = []cli.Flag{&cli.BoolFlag{Name: "print-pipe", Usage: "print the same job as a shell pipe, and run nothing"}}
	}
	return append(flags,
		&cli.BoolFlag{Name: "quiet", Usage: "print no summary, warning or progress; -q for short", Hidden: c.Front != nil},
		&cli.BoolFlag{Name: "help-all", Usage: "list every option"},
		&cli.BoolFlag{Name: "help", Usage: "list the main options; -h for short", Hidden: true},
		&cli.BoolFlag{Name: "describe", Usage: "print the command's help and options as JSON", Hidden: true},
		&cli.StringFlag{Name: "completion", Usage: "print the completion script for `SHELL`: bash, zsh or fish", Hidden: true},
		&cli.BoolFlag{Name: "version", Usage: "print the version", Hidden: true},
	)
}

func (c Command) act(call *Call, manual Manual) error {
	switch flags := call.Flags; {
	case flags.Bool("describe"):
		return call.Write(manual)
	case flags.Bool("version"):
		return call.Print(c.Name + " " + buildVersion() + "\n")
	case flags.IsSet("completion"):
		return printCompletion(call, manual)
	case c.Front != nil:
		return untilInterrupted(call, c.Run, 5*grace) // its stages have their own grace first
	}
	return untilInterrupted(call, c.Run, grace)
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// grace is how long a command has to end by itself after an interrupt.
const grace = 400 * time.Millisecond

// untilInterrupted gives up on a command that is deep in a computation. Every
// file is written so that a kill does no harm.
func untilInterrupted(call *Call, run func(*Call) error, wait time.Duration) error {
	done := make(chan error, 1)
	go func() { done <- run(call) }()
	select {
	case err := <-done:
		return err
	case <-call.Ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(wait):
		return call.Ctx.Err()
	}
}
