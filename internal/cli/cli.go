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
	Run         func(*Call) error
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
	app := c.app(stdin, stdout, stderr)
	args, err := flagsFirst(app.Flags, args)
	if err == nil {
		err = app.RunContext(ctx, append([]string{c.Name}, args...))
	}
	switch {
	case err == nil, errors.Is(err, stream.ErrClosed):
		return exitOK
	case ctx.Err() != nil:
		say(stderr, c.Name, "interrupted")
	case errors.As(err, new(misuse)):
		say(stderr, c.Name, fmt.Sprintf("%v\nsee %s --help", err, c.Name))
		return exitMisuse
	default:
		say(stderr, c.Name, err.Error())
	}
	return exitFailure
}

func (c Command) app(stdin io.Reader, stdout, stderr io.Writer) *cli.App {
	return &cli.App{
		Name:        c.Name,
		Usage:       c.Summary,
		UsageText:   c.Name + " [options] " + c.Arguments,
		Description: c.Description + "\n\nExample:\n  " + c.Example,
		Version:     buildVersion(),
		Flags: slices.Concat(c.Flags, []cli.Flag{
			&cli.StringFlag{Name: "where", Usage: "keep the output records for which the jq `EXPR` holds"},
			&cli.StringFlag{Name: "jq", Usage: "reshape each output record with the jq `EXPR`"},
			&cli.BoolFlag{Name: "quiet", Aliases: []string{"q"}, Usage: "print no summary, warning or progress"},
			&cli.StringFlag{Name: "completion", Usage: "print the completion script for `SHELL`: bash, zsh or fish"},
			// This is for pipeline.sh, which hands each option to the stages that have it.
			&cli.BoolFlag{Name: "list-options", Hidden: true},
			&cli.BoolFlag{Name: "version", Usage: "print the version"},
		}),
		Writer: stdout, ErrWriter: stderr,
		HideHelpCommand:           true,
		HideVersion:               true,
		DisableSliceFlagSeparator: true, // globs hold commas
		OnUsageError:              func(_ *cli.Context, err error, _ bool) error { return misuse{err} },
		ExitErrHandler:            func(*cli.Context, error) {},
		Action: func(flags *cli.Context) error {
			call, err := newCall(flags, stdin, stdout, stderr)
			switch {
			case err != nil:
				return err
			case flags.Bool("version"):
				return call.Out.WriteText([]byte(c.Name + " " + flags.App.Version + "\n"))
			case flags.Bool("list-options"):
				return listOptions(call)
			case flags.IsSet("completion"):
				return printCompletion(call)
			}
			defer call.close()
			return untilInterrupted(call, c.Run)
		},
	}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// flagsFirst moves the flags ahead of the other arguments, since the flag
// parser would take a flag after a file name for another file.
func flagsFirst(known []cli.Flag, args []string) ([]string, error) {
	takesValue := func(arg string) bool {
		return slices.ContainsFunc(known, func(flag cli.Flag) bool {
			_, isSwitch := flag.(*cli.BoolFlag)
			return !isSwitch && slices.Contains(flag.Names(), strings.TrimLeft(arg, "-"))
		})
	}
	var flags, positional []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return slices.Concat(flags, []string{"--"}, positional, args[i+1:]), nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			positional = append(positional, arg)
		case arg == "--help" || arg == "-h":
			return []string{"--help"}, nil
		case !takesValue(arg):
			flags = append(flags, arg)
		case i+1 == len(args):
			return nil, Misuse("%s needs a value", arg)
		default:
			flags = append(flags, arg, args[i+1])
			i++
		}
	}
	return slices.Concat(flags, []string{"--"}, positional), nil
}

// grace is how long a command has to end by itself after an interrupt.
const grace = 400 * time.Millisecond

// untilInterrupted gives up on a command that is deep in a computation. Every
// file is written so that a kill does no harm.
func untilInterrupted(call *Call, run func(*Call) error) error {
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
	case <-time.After(grace):
		return call.Ctx.Err()
	}
}
