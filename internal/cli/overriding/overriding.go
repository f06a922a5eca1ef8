// Package overriding is the --overrides flag.
package overriding

import (
	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/prose/text"
	"dokimi/internal/threads/overrides"
)

// Flag is --overrides.
func Flag() urfave.Flag {
	return &urfave.StringFlag{Name: "overrides", Usage: "apply a person's decisions in `FILE`, as the report's pages save them"}
}

// Read returns the decisions, or nil if the flag is not given.
func Read(call *cli.Call) (*overrides.Set, error) {
	name := call.Flags.String("overrides")
	if name == "" {
		return nil, nil
	}
	return overrides.Read(call.Objects(name))
}

// WarnOfUnused names an override whose thread was not in the input.
func WarnOfUnused(call *cli.Call, set *overrides.Set) {
	if unused := set.Unused(); len(unused) > 0 {
		call.Warn("the overrides name %s that the input lacks, such as %s", text.Count(len(unused), "thread"), unused[0])
	}
}
