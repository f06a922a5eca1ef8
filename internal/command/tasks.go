package command

import (
	"errors"
	"iter"
	"os"
	"path/filepath"

	"dokimi/internal/cli"
	"dokimi/internal/record"
	"dokimi/internal/stream"
	"dokimi/internal/taskdir"
)

// taskInput is a task named on the command line or in a record, or a record of
// another type to pass on.
type taskInput struct {
	record.Task
	foreign *stream.Object
}

// failure says why a task record stands for no usable task.
func (t taskInput) failure() error {
	if t.Status == record.TaskFailed {
		return errors.New("dokimi-emit could not write it: " + t.Error)
	}
	return nil
}

func brokenTask(dir string, problem error) record.Check {
	return record.Check{Type: record.TypeCheck, Task: filepath.Base(dir), Dir: dir, Problems: []string{problem.Error()}, Warnings: []string{}}
}

// taskInputs yields the tasks of the arguments: task directories, folders of
// them, and files of task or check records.
func taskInputs(call *cli.Call) iter.Seq2[taskInput, error] {
	return func(yield func(taskInput, error) bool) {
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
				yield(taskInput{}, err)
				return
			}
			for _, dir := range dirs {
				if !yield(taskInput{Task: record.Task{Dir: dir}}, nil) {
					return
				}
			}
		}
	}
}

func taskOf(object stream.Object, err error) (taskInput, error) {
	if err != nil {
		return taskInput{}, err
	}
	if kind := object.Type(); kind != record.TypeTask && kind != record.TypeCheck {
		return taskInput{foreign: &object}, nil
	}
	var input taskInput
	return input, object.Decode(&input.Task)
}
