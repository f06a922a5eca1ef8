// Package tasks reads and checks the tasks that a command line names.
package tasks

import (
	"cmp"
	"context"
	"iter"
	"os"

	"github.com/tidwall/gjson"

	"dokimi/internal/cli"
	"dokimi/internal/git"
	"dokimi/internal/record"
	"dokimi/internal/replay/prepare"
	"dokimi/internal/replay/run/workspace"
	"dokimi/internal/replay/taskdir"
	"dokimi/internal/stream"
	"dokimi/internal/sys/parallel"
)

// Input is a task with its check, or a record of another type to pass on.
type Input struct {
	record.Check
	// Source is the task with its patch applied, if it is sound.
	Source *workspace.Source
	// FailedEarlier is the first problem of the check record that named it, if that was not ok.
	FailedEarlier string
	Foreign       *stream.Object
}

// Checked yields the tasks of the arguments: task directories, folders of them, and files of task or check records.
func Checked(call *cli.Call, repo *git.Repo, jobs int) iter.Seq2[Input, error] {
	check := func(ctx context.Context, in Input) (Input, error) {
		if in.Foreign == nil && in.Problems == nil {
			in.Check, in.Source = prepare.Check(repo, in.Dir)
		}
		return in, ctx.Err()
	}
	return func(yield func(Input, error) bool) {
		dirOf := map[string]string{} // an id names a run folder, so no two tasks may share one
		for in, err := range parallel.Results(call.Ctx, jobs, read(call), check) {
			if other, taken := dirOf[in.Task]; taken && in.Foreign == nil {
				in.Fail("the id is used twice, also by %s", other)
			} else {
				dirOf[in.Task] = in.Dir
			}
			if !yield(in, err) {
				return
			}
		}
	}
}

func read(call *cli.Call) iter.Seq2[Input, error] {
	return func(yield func(Input, error) bool) {
		for _, name := range call.Inputs() {
			if info, err := os.Stat(name); err != nil || !info.IsDir() {
				for object, err := range call.Objects(name) {
					if !yield(inputOf(object, err)) {
						return
					}
				}
				continue
			}
			dirs, err := taskdir.Find(name)
			if err != nil {
				yield(Input{}, err)
				return
			}
			for _, dir := range dirs {
				if !yield(Input{Check: record.Check{Dir: dir}}, nil) {
					return
				}
			}
		}
	}
}

func inputOf(object stream.Object, err error) (in Input, _ error) {
	if kind := object.Type(); err != nil || kind != record.TypeTask && kind != record.TypeCheck {
		return Input{Foreign: &object}, err
	}
	var task record.Task
	err = object.Decode(&task)
	in.Dir = task.Dir
	if task.Status == record.TaskFailed {
		in.Check = record.NewCheck(task.Dir)
		in.Fail("dokimi-emit could not write it: %s", task.Error)
	}
	if gjson.GetBytes(object.JSON, "ok").Type == gjson.False {
		in.FailedEarlier = cmp.Or(gjson.GetBytes(object.JSON, "problems.0").Str, "its record says so")
	}
	return in, err
}
