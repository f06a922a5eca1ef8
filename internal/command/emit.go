package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/disk"
	"dokimi/internal/emit"
	"dokimi/internal/git"
	"dokimi/internal/record"
	"dokimi/internal/stream"
	"dokimi/internal/taskdir"
	"dokimi/internal/text"
)

// Emit is dokimi-emit.
func Emit() cli.Command {
	return cli.Command{
		Name: "dokimi-emit", Summary: "write replay task directories", Arguments: "--out DIR [RECORDS...]",
		Description: "Writes a directory for each task, whole or not at all, and a task record for each.\n" +
			"Running it again refreshes the tasks and keeps the edits made to gold.json and task.json.",
		Example: "dokimi-mine threads.json | dokimi-anchor | dokimi-addressed | dokimi-emit --out tasks",
		Flags: []urfave.Flag{
			repoFlag(),
			&urfave.StringFlag{Name: "out", Usage: "write the tasks into `DIR`"},
			&urfave.StringFlag{Name: "prompt-file", Usage: "take the review prompt from `FILE`"},
			countFlag("window", taskdir.DefaultWindow, 1, "a finding hits a thread within `N` lines"),
			&urfave.BoolFlag{Name: "force", Usage: "discard the edits made to existing tasks"},
			jobsFlag(),
		},
		Run: runEmit,
	}
}

func runEmit(call *cli.Call) error {
	out, err := required(call, "out")
	if err != nil {
		return err
	}
	options := emit.Options{Prompt: emit.DefaultPrompt, Window: call.Flags.Int("window")}
	if name := call.Flags.String("prompt-file"); name != "" {
		prompt, err := call.ReadText(name)
		if err != nil {
			return err
		}
		if options.Prompt = string(prompt); strings.TrimSpace(options.Prompt) == "" {
			return fmt.Errorf("the prompt file %s is empty", name)
		}
	}
	return filter(call, func(repo *git.Repo) error {
		if err := lockOutput(call, out); err != nil {
			return err
		}
		if err := disk.Recover(out); err != nil {
			return err
		}
		e := emitter{
			call: call, repo: repo, out: out, options: options,
			owners: map[string]record.PRKey{}, statuses: text.Tally{}, leftOut: text.Tally{},
			failures: warnings{call: call}, removals: warnings{call: call},
		}
		if err := eachPR(call, e.draft, e.write); err != nil {
			return err
		}
		return e.finish()
	})
}

func lockOutput(call *cli.Call, dir string) error {
	unlock, err := disk.Lock(call.Ctx, dir, func() { call.Say("waiting for another run that writes to %s", dir) })
	if err == nil {
		call.OnExit(unlock)
	}
	return err
}

type emitter struct {
	call    *cli.Call
	repo    *git.Repo
	out     string
	options emit.Options

	// owners keeps two pull requests from sharing a directory.
	owners             map[string]record.PRKey
	statuses, leftOut  text.Tally
	edits              int
	failures, removals warnings
	leftAlone          []error
}

// drafted is a pull request's tasks, ready to be written.
type drafted struct {
	group   stream.Group
	threads []record.Thread
	tasks   []draftOrError
}

type draftOrError struct {
	taskdir.Draft
	err error
}

func (e *emitter) draft(_ context.Context, group stream.Group) (drafted, error) {
	threads, err := group.Threads()
	if err = errors.Join(err, group.Require("task", "dokimi-anchor")); err == nil {
		err = group.Require("addressed", "dokimi-addressed")
	}
	if err != nil {
		return drafted{}, err
	}
	result := drafted{group: group, threads: threads}
	for _, task := range emit.ByTask(threads) {
		draft, err := emit.Draft(e.repo, task, e.options)
		draft.Spec.ID = task[0].Task.ID
		result.tasks = append(result.tasks, draftOrError{draft, err})
	}
	return result, nil
}

func (e *emitter) write(d drafted) error {
	for _, thread := range d.threads {
		if thread.Task == nil && thread.Skip == "" {
			e.leftOut[cmp.Or(string(thread.LeftOut), "with no reason")]++
		}
	}
	if err := e.call.Write(d.group.Foreign()...); err != nil {
		return err
	}
	for _, draft := range d.tasks {
		id := draft.Spec.ID
		if owner, taken := e.owners[id]; taken {
			return fmt.Errorf("%s and %s both give the task %s; give each repository its own --out", owner, d.group.Key, id)
		}
		e.owners[id] = d.group.Key
		task, err := record.Task{Type: record.TypeTask, ID: id, Dir: filepath.Join(e.out, id), Status: record.TaskFailed}, draft.err
		if err == nil {
			if task, err = taskdir.Write(e.out, draft.Draft, e.call.Flags.Bool("force")); errors.Is(err, taskdir.ErrLeftAlone) {
				e.leftAlone = append(e.leftAlone, err)
			} else if err != nil {
				return err
			}
		} else {
			e.failures.add("%s: %v", id, err)
		}
		if err != nil {
			task.Error = err.Error()
		}
		if task.Removed > 0 {
			e.removals.add("%s: removed %s that the stream lacks; if that was cut short rather than filtered, run again with all of it",
				id, text.Count(task.Removed, "gold entry"))
		}
		e.statuses[task.Status]++
		e.edits += task.Edits
		if err := e.call.Write(task); err != nil {
			return err
		}
	}
	return nil
}

func (e *emitter) finish() error {
	e.call.Say("%s in %s: %s; %s kept; threads in no task: %s",
		text.Count(e.statuses.Total(), "task"), e.out, e.statuses, text.Count(e.edits, "edit"), e.leftOut)
	others, err := taskdir.Find(e.out)
	others = slices.DeleteFunc(others, func(dir string) bool { return e.owners[filepath.Base(dir)] != record.PRKey{} })
	if len(others) > 0 {
		e.call.Warn("%s also holds %s that this run did not write, such as %s; remove what should not be run",
			e.out, text.Count(len(others), "task"), filepath.Base(others[0]))
	}
	return errors.Join(append(e.leftAlone, err)...)
}
