package command

import (
	"context"
	"errors"
	"fmt"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/check"
	"dokimi/internal/cli"
	"dokimi/internal/parallel"
	"dokimi/internal/record"
	"dokimi/internal/text"
)

// Check is dokimi-check.
func Check() cli.Command {
	return cli.Command{
		Name: "dokimi-check", Summary: "check that replay tasks are sound", Arguments: "[DIR | RECORDS]...",
		Description: "Takes task directories, folders of them, or task records, and writes a check record\n" +
			"for each task. Exits 1 if a task is broken, or if there was none.",
		Example: "dokimi-check --repo . tasks --where '.ok | not'",
		Flags:   []urfave.Flag{repoFlag(), jobsFlag()},
		Run:     runCheck,
	}
}

func runCheck(call *cli.Call) error {
	repo, err := openRepo(call)
	if err != nil {
		return err
	}
	var (
		dirs           = map[string]string{}
		total, warned  int
		firstWarning   string
		brokenWarnings = warnings{call: call}
	)
	err = parallel.Map(call.Ctx, call.Flags.Int("jobs"), taskInputs(call),
		func(_ context.Context, input taskInput) (any, error) {
			switch {
			case input.foreign != nil:
				return *input.foreign, nil
			case input.failure() != nil:
				return brokenTask(input.Dir, input.failure()), nil
			}
			return check.Check(repo, input.Dir), nil
		},
		func(output any) error {
			result, isCheck := output.(record.Check)
			if !isCheck {
				return call.Write(output)
			}
			if other, used := dirs[result.Task]; used {
				result.OK, result.Problems = false, append(result.Problems, "the id is used twice, also by "+other)
			}
			dirs[result.Task] = result.Dir
			if !result.OK {
				brokenWarnings.add("%s: %s", result.Task, strings.Join(result.Problems, "; "))
			}
			if len(result.Warnings) > 0 && firstWarning == "" {
				firstWarning = "; the first is of " + result.Task + ": " + result.Warnings[0]
			}
			total, warned = total+1, warned+min(len(result.Warnings), 1)
			call.Progress(text.Count(total, "task") + " checked")
			return call.Write(result)
		})
	switch broken := brokenWarnings.count; {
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
