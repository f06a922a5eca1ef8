// Package tasks reads the tasks that a command line names.
package tasks

import (
	"cmp"
	"errors"
	"iter"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"

	"dokimi/internal/cli"
	"dokimi/internal/record"
	"dokimi/internal/replay/taskdir"
	"dokimi/internal/stream"
)

// Input is a task named on the command line or in a record, or a record of
// another type to pass on.
type Input struct {
	record.Task
	Foreign *stream.Object
	// failedCheck holds the problems of a check record that is not ok.
	failedCheck error
}

// Failure says why an earlier stage found the task unusable.
func (t Input) Failure() error { return cmp.Or(t.NotWritten(), t.failedCheck) }

// NotWritten says why a task record stands for no directory.
func (t Input) NotWritten() error {
	if t.Status == record.TaskFailed {
		return errors.New("dokimi-emit could not write it: " + t.Error)
	}
	return nil
}

// Broken is the check record of a task that cannot be used.
func Broken(dir string, problem error) record.Check {
	return record.Check{
		Type: record.TypeCheck, Task: filepath.Base(dir), Dir: dir,
		Problems: []string{problem.Error()}, Warnings: []string{},
	}
}

// Read yields the tasks of the arguments: task directories, folders of
// them, and files of task or check records.
func Read(call *cli.Call) iter.Seq2[Input, error] {
	return func(yield func(Input, error) bool) {
		for _, name := range call.Inputs() {
			if info, err := os.Stat(name); err != nil || !info.IsDir() {
				for object, err := range call.Objects(name) {
					if !yield(taskOf(object, err)) {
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
				if !yield(Input{Task: record.Task{Dir: dir}}, nil) {
					return
				}
			}
		}
	}
}

func taskOf(object stream.Object, err error) (Input, error) {
	if err != nil {
		return Input{}, err
	}
	if kind := object.Type(); kind != record.TypeTask && kind != record.TypeCheck {
		return Input{Foreign: &object}, nil
	}
	var input Input
	if gjson.GetBytes(object.JSON, "ok").Type == gjson.False {
		input.failedCheck = errors.New("it failed its check: " + gjson.GetBytes(object.JSON, "problems.0").Str)
	}
	err = object.Decode(&input.Task)
	return input, err
}
