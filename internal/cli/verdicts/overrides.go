package verdicts

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/stream"
	"dokimi/internal/threads/overrides"
)

// OverridesFlag is --overrides.
func OverridesFlag() urfave.Flag {
	return &urfave.StringSliceFlag{
		Name:  "overrides",
		Usage: "apply a person's decisions in `PATH`: a file as the pages save it, or a folder of them; may be repeated",
	}
}

// ReadOverrides returns the decisions, or nil if the flag is not given.
func ReadOverrides(call *cli.Call) (*overrides.Set, error) {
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

// savedName allows what a browser adds, as in "a.ndjson (1)" or "a.ndjson.txt". It refuses a note
// that Windows keeps on a download, "a.ndjson:Zone.Identifier", whose colon WSL may write as U+F03A.
var savedName = regexp.MustCompile(`(?i)\.(nd)?json[^:\x{f03a}]*$`)

// filesAt returns a file, or the files of JSON in a folder and below it, by their names.
func filesAt(path string) ([]string, error) {
	if info, err := os.Stat(path); path == "" {
		return nil, nil
	} else if err != nil || !info.IsDir() {
		return []string{path}, nil //nolint:nilerr // opening it gives the error
	}
	var names []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		isHidden := strings.Contains("/"+name, "/.")
		if err == nil && !entry.IsDir() && !isHidden && savedName.MatchString(entry.Name()) {
			names = append(names, filepath.Join(path, name))
		}
		return err
	})
	return names, err
}

// WarnOfUnused names an override whose thread or finding was not in the input.
func WarnOfUnused(call *cli.Call, set *overrides.Set) { warn(call, set.Unused(), set.Idle()) }

// WarnOfIdle names an override that some grades could not follow.
func WarnOfIdle(call *cli.Call, set *overrides.Set) { warn(call, set.Idle(), set.Stale()) }

func warn(call *cli.Call, warnings ...string) {
	for _, warning := range warnings {
		if warning != "" {
			call.Warn("%s", warning)
		}
	}
}
