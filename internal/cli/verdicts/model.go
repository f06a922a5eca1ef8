// Package verdicts is the flags with which a user changes verdicts and credits: --model and --overrides.
package verdicts

import (
	"fmt"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/stream"
	"dokimi/internal/threads/verdict"
)

// ModelFlag is --model.
func ModelFlag(usage string) urfave.Flag {
	return &urfave.StringFlag{Name: "model", Usage: usage, DefaultText: "the shipped one"}
}

// ReadModel returns the model that the flag names, or the shipped one.
func ReadModel(call *cli.Call) (*verdict.Model, error) {
	name := call.Flags.String("model")
	if name == "" {
		return verdict.Shipped(), nil
	}
	content, err := call.ReadText(name, stream.MaxValueSize)
	if err != nil {
		return nil, err
	}
	m, err := verdict.ParseModel(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return m, nil
}
