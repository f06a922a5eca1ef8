// Command dokimi-check checks that replay tasks are sound.
package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/cli/tasks"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/prepare"
	"dokimi/internal/replay/taskdir"
	"dokimi/internal/sys/parallel"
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
	var (
		ids            = taskdir.IDs{}
		total, warned  int
		firstWarning   string
		brokenWarnings = call.Warnings()
	)
	err = parallel.Map(call.Ctx, call.Jobs(), tasks.Read(call),
		func(_ context.Context, input tasks.Input) (any, error) {
			switch {
			case input.Foreign != nil:
				return *input.Foreign, nil
			case input.NotWritten() != nil:
				return tasks.Broken(input.Dir, input.NotWritten()), nil
			}
			result, _ := prepare.Check(repo, input.Dir)
			return result, nil
		},
		func(output any) error {
			result, isCheck := output.(record.Check)
			if !isCheck {
				return call.Write(output)
			}
			if err := ids.Claim(result.Task, result.Dir); err != nil {
				result.OK, result.Problems = false, append(result.Problems, err.Error())
			}
			if !result.OK {
				brokenWarnings.Add("%s: %s", result.Task, strings.Join(result.Problems, "; "))
			}
			if len(result.Warnings) > 0 && firstWarning == "" {
				firstWarning = "; the first is of " + result.Task + ": " + result.Warnings[0]
			}
			total, warned = total+1, warned+min(len(result.Warnings), 1)
			call.Progress(text.Count(total, "task") + " checked")
			return call.Write(result)
		})
	switch broken := brokenWarnings.Count; {
	case err != nil:
		return err
	case total == 0:
		return errors.New("there was no task to check: no task record, and no folder with a task.json")
	case broken > 0:
		return fmt.Errorf("%d of %s broken", broken, text.Count(total, "task"))
	}
	call.Say("%s sound, %d with warnings%s", text.Count(total, "task"), warned, firstWarning)
	return nil
}
