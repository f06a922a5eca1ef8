package cli

import (
	"context"
	"fmt"
	"io"
	"iter"
	"os"

	"dokimi/internal/stream"
	"dokimi/internal/sys/parallel"
)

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
		if !yield(object, err) || c.Ctx.Err() != nil {
			return false
		}
	}
	return true
}

// Open opens a file, or standard input for "-".
func (c *Call) Open(name string) (io.ReadCloser, error) {
	if name != "-" {
		return openFile(name)
	}
	if isTerminal(c.Stdin) {
		c.Say("reading standard input; --help says what is expected")
	}
	// The copy lets an interrupt end a read that would block for ever.
	reader, writer := io.Pipe()
	context.AfterFunc(c.Ctx, func() { writer.CloseWithError(c.Ctx.Err()) })
	go func() {
		_, err := io.Copy(writer, c.Stdin)
		writer.CloseWithError(err)
	}()
	return reader, nil
}

// ReadText returns the whole of a text file as UTF-8, if it has at most limit bytes.
func (c *Call) ReadText(name string, limit int) ([]byte, error) {
	if info, err := os.Stat(name); err == nil && info.Size() > int64(limit) {
		return nil, fmt.Errorf("%s: %w", name, stream.TooLarge(limit))
	}
	in, err := c.Open(name)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	data, err := stream.ReadText(in, limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return data, nil
}

// Groups yields the input by pull request.
func (c *Call) Groups() iter.Seq2[stream.Group, error] {
	return stream.Groups(c.Objects(c.Inputs()...))
}

// EachPR has work done on the records of several pull requests at once, and
// hands on the results in input order.
func EachPR[Result any](
	call *Call, work func(context.Context, stream.Group) (Result, error), done func(Result) error,
) error {
	return parallel.Map(call.Ctx, call.Jobs(), call.Groups(), work, done)
}

func openFile(name string) (io.ReadCloser, error) {
	info, err := os.Stat(name)
	switch {
	case err == nil && info.IsDir():
		return nil, fmt.Errorf("%s is a folder; name a file, or pipe in the output of the stage before", name)
	case err != nil && (name == "true" || name == "false"):
		return nil, Misuse("%q is no file; a switch takes its value as in --name=%s", name, name)
	}
	return os.Open(name)
}
