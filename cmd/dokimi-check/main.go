// Command dokimi-check checks that replay tasks are sound.
package main

import (
	"errors"
	"fmt"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/cli/tasks"
	"dokimi/internal/prose/text"
)

func main() { cli.Main(command()) }

func command() cli.Command {
	return cli.Command{
		Name: "dokimi-check", Summary: "check that replay tasks are sound", Arguments: "[DIR | RECORDS]...",
		Description: "Takes task directories, folders of them, or task records, and writes a check record\n" +
			"for each task. Exits 1 if a task is broken, or if there was none.",
		Example: "dokimi-check --repo . tasks --where '.ok | not'",
		Flags:   []urfave.Flag{cli.RepoFlag(), cli.JobsFlag()},
		Run:     runCheck,
	}
}

func runCheck(call *cli.Call) error {
	repo, err := cli.OpenRepo(call)
	if err != nil {
		return err
	}
	total, broken := 0, call.Warnings()
	var warnings []string // the first of each task
	for in, err := range tasks.Checked(call, repo, call.Jobs()) {
		if err != nil {
			return err
		}
		var output any = in.Check
		if in.Foreign != nil {
			output = *in.Foreign
		} else {
			total++
			call.Progress(text.Count(total, "task") + " checked")
		}
		if len(in.Problems) > 0 {
			broken.Add("%s: %s", in.Task, strings.Join(in.Problems, "; "))
		}
		if len(in.Warnings) > 0 {
			warnings = append(warnings, in.Task+": "+in.Warnings[0])
		}
		if err := call.Write(output); err != nil {
			return err
		}
	}
	switch {
	case total == 0:
		return errors.New("there was no task to check: no task record, and no folder with a task.json")
	case broken.Count > 0:
		return fmt.Errorf("%d of %s broken", broken.Count, text.Count(total, "task"))
	case len(warnings) > 0:
		call.Say("%s sound, %d with warnings; the first is of %s", text.Count(total, "task"), len(warnings), warnings[0])
	default:
		call.Say("%s sound, 0 with warnings", text.Count(total, "task"))
	}
	return nil
}
