// Package overriding is the --overrides flag.
package overriding

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/prose/text"
	"dokimi/internal/stream"
	"dokimi/internal/threads/overrides"
)

// Flag is --overrides.
func Flag() urfave.Flag {
	return &urfave.StringSliceFlag{
		Name:  "overrides",
		Usage: "apply a person's decisions in `PATH`: a file as the pages save it, or a folder of them; may be repeated",
	}
}

// Read returns the decisions, or nil if the flag is not given.
func Read(call *cli.Call) (*overrides.Set, error) {
	var files []iter.Seq2[stream.Object, error]
	for _, path := range call.Flags.StringSlice("overrides") {
		names, err := filesAt(path)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			files = append(files, call.Objects(name))
		}
	}
	if len(files) == 0 {
		return nil, nil
	}
	return overrides.Read(files...)
}

// filesAt returns a file, or the files of JSON in a folder and below it, by their names.
func filesAt(path string) ([]string, error) {
	if info, err := os.Stat(path); path == "" {
		return nil, nil
	} else if err != nil || !info.IsDir() {
		return []string{path}, nil //nolint:nilerr // opening it gives the error
	}
	var names []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		// A browser may add to a name, as in "a.ndjson (1)" or "a.ndjson.txt".
		base := filepath.Base(name)
		isJSON := strings.Contains(base, ".ndjson") || strings.Contains(base, ".json")
		if isHidden := strings.Contains("/"+name, "/."); err == nil && !entry.IsDir() && isJSON && !isHidden {
			names = append(names, filepath.Join(path, name))
		}
		return err
	})
	return names, err
}

// WarnOfUnused names an override whose thread was not in the input.
func WarnOfUnused(call *cli.Call, set *overrides.Set) {
	if unused := set.Unused(); len(unused) > 0 {
		call.Warn("the overrides name %s that the input lacks, such as %s",
			text.Count(len(unused), "thread"), unused[0])
	}
	WarnOfIdle(call, set)
}

// WarnOfIdle names a credit override that fits no finding.
func WarnOfIdle(call *cli.Call, set *overrides.Set) {
	if idle := set.Idle(); idle != "" {
		call.Warn("%s", idle)
	}
}
