package test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"dokimi/internal/cli"
	"dokimi/internal/findings"
	"dokimi/internal/gittest"
)

// This file writes the lists of docs/reference from the code.

const generated = "<!-- The rest is written by: go test ./test -run Reference -update -->\n"

func TestTheReferenceFollowsTheCode(t *testing.T) {
	for page, list := range map[string]string{"options.md": listOptions(t), "formats.md": listFormats()} {
		path := "../docs/reference/" + page
		written := gittest.Read(t, path)
		introduction, _, _ := strings.Cut(written, generated)
		want := introduction + generated + list
		if *update {
			must(t, os.WriteFile(path, []byte(want), 0o666))
		} else if written != want {
			t.Errorf("%s is out of date; run go test ./test -run Reference -update", path)
		}
	}
}

func listOptions(t *testing.T) string {
	var manuals []cli.Manual
	users := map[string]int{}
	for name := range strings.FieldsSeq("bot replay record mine anchor addressed emit check run grade report draft fit dedup post") {
		var manual cli.Manual
		must(t, json.Unmarshal([]byte(shell{TB: t}.run("dokimi-"+name+" --describe")), &manual))
		manual.Options = slices.DeleteFunc(manual.Options, func(o cli.Option) bool { return len(o.Stages) > 0 })
		for _, option := range manual.Options {
			users[describeOption(option)]++
		}
		manuals = append(manuals, manual)
	}
	if len(manuals) != len(commands(t)) {
		t.Fatal("a command is missing from the reference")
	}

	var page strings.Builder
	var shared []string
	for _, manual := range manuals {
		fmt.Fprintf(&page, "\n## %s: %s\n\n", manual.Name, manual.Summary)
		var also []string
		for _, option := range manual.Options {
			line := describeOption(option)
			switch {
			case users[line] == 1:
				page.WriteString(line)
				continue
			case users[line] < len(manuals)-2: // the others are those of every filter
				also = append(also, "`--"+option.Name+"`")
			}
			if !slices.Contains(shared, line) {
				shared = append(shared, line)
			}
		}
		if len(also) > 0 {
			fmt.Fprintf(&page, "- [Shared](#shared-options): %s\n", strings.Join(also, ", "))
		}
	}
	slices.Sort(shared)
	return page.String() + "\n## Shared options\n\n" + strings.Join(shared, "")
}

func describeOption(option cli.Option) string {
	line := "- `" + strings.TrimSpace("--"+option.Name+" "+option.Value) + "`: " + option.Usage
	if option.Default != "" {
		line += " (default: " + option.Default + ")"
	}
	if option.Variable != "" {
		line += " `$" + option.Variable + "`"
	}
	return line + "\n"
}

func listFormats() string {
	var tools, patterns []string
	commands := map[string][]string{}
	for _, format := range findings.Formats() {
		switch {
		case format.Kind == "errorformat":
			patterns = append(patterns, format.Name)
		case format.Command != "":
			if commands[format.Name] == nil {
				tools = append(tools, format.Name)
			}
			command := "`" + format.Command + "`"
			if !format.Real {
				command += "†"
			}
			commands[format.Name] = append(commands[format.Name], command)
		}
	}
	page := "\n"
	for _, tool := range tools {
		page += "- " + tool + ": " + strings.Join(commands[tool], ", ") + "\n"
	}
	return page + "\nreviewdog's text formats are read only by name: " + strings.Join(patterns, ", ") + ".\n"
}
