// Command dokimi-emit writes replay task directories.
package main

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
	"dokimi/internal/cli/verdicts"
	"dokimi/internal/git"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/prepare"
	"dokimi/internal/replay/taskdir"
	"dokimi/internal/stream"
	"dokimi/internal/sys/disk"
	"dokimi/internal/threads/overrides"
)

func main() { cli.Main(command()) }

func command() cli.Command {
	return cli.Command{
		Name: "dokimi-emit", Summary: "write replay task directories", Arguments: "--out DIR [RECORDS...]",
		Description: "Writes a directory for each task, whole or not at all, and a task record for each.\n" +
			"Running it again refreshes the tasks and keeps the edits made to gold.json and task.json.",
		Example: "dokimi-mine threads.json | dokimi-anchor | dokimi-addressed | dokimi-emit --out tasks",
		Flags: []urfave.Flag{
			cli.RepoFlag(),
			&urfave.StringFlag{Name: "out", Usage: "write the tasks into `DIR`"},
			&urfave.StringFlag{Name: "prompt-file", Usage: "take the review prompt from `FILE`"},
			cli.CountFlag("window", taskdir.DefaultWindow, 1, "a finding hits a thread within `N` lines"),
			&urfave.BoolFlag{Name: "force", Usage: "discard the edits made to existing tasks"},
			&urfave.BoolFlag{Name: "new-defaults", Usage: "give existing tasks today's default prompt and guidance files, which needs new answers"},
			verdicts.OverridesFlag(),
			cli.JobsFlag(),
		},
		Run: runEmit,
	}
}

func runEmit(call *cli.Call) error {
	out, err := call.Required("out")
	if err != nil {
		return err
	}
	options := prepare.Options{Window: call.Flags.Int("window")}
	if name := call.Flags.String("prompt-file"); name != "" {
		prompt, err := call.ReadText(name, stream.MaxValueSize)
		if err != nil {
			return err
		}
		options.Prompt = string(prompt)
		if strings.TrimSpace(options.Prompt) == "" {
			return fmt.Errorf("the prompt file %s is empty", name)
		}
	}
	if !call.Flags.Bool("force") && !call.Flags.Bool("new-defaults") {
		options.Stored = out
	}
	decisions, err := verdicts.ReadOverrides(call)
	if err != nil {
		return err
	}
	e := emitter{
		call: call, out: out, options: options, decisions: decisions, prOf: map[string]record.PRKey{},
		statuses: text.Tally{}, leftOut: text.Tally{}, failures: call.Warnings(), removals: call.Warnings(),
	}
	return cli.WithRepo(call, e.run)
}

type emitter struct {
	call      *cli.Call
	repo      *git.Repo
	out       string
	options   prepare.Options
	decisions *overrides.Set

	// prOf has the tasks that this run has written.
	prOf               map[string]record.PRKey
	statuses, leftOut  text.Tally
	edits              int
	failures, removals *cli.Warnings
	// errs fail the command, once the other tasks are written.
	errs []error
}

func (e *emitter) run(repo *git.Repo) error {
	unlock, err := disk.Lock(e.call.Ctx, e.out, func() { e.call.Say("waiting for another run that writes to %s", e.out) })
	if err != nil {
		return err
	}
	e.call.OnExit(unlock)
	if err := disk.Recover(e.out); err != nil {
		return err
	}
	e.repo = repo
	if err := cli.EachPR(e.call, e.draft, e.write); err != nil {
		return err
	}
	e.call.Say("%s in %s: %s; %s kept; threads in no task: %s",
		text.Count(e.statuses.Total(), "task"), e.out, e.statuses, text.Count(e.edits, "edit"), e.leftOut)
	others, err := taskdir.Find(e.out)
	others = slices.DeleteFunc(others, func(dir string) bool { return e.prOf[filepath.Base(dir)] != record.PRKey{} })
	if len(others) > 0 {
		e.call.Warn("%s also holds %s that this run did not write, such as %s; remove what should not be run",
			e.out, text.Count(len(others), "task"), filepath.Base(others[0]))
	}
	verdicts.WarnOfUnused(e.call, e.decisions)
	return errors.Join(append(e.errs, err)...)
}

// drafted is a pull request's tasks, ready to be written.
type drafted struct {
	group   stream.Group
	threads []record.Thread
	tasks   []prepare.Draft
}

func (e *emitter) draft(_ context.Context, group stream.Group) (drafted, error) {
	threads, err := group.Threads()
	err = cmp.Or(err, group.Require("task", "dokimi-anchor"), group.Require("addressed", "dokimi-addressed"))
	if err != nil {
		return drafted{}, err
	}
	for i := range threads {
		threads[i] = e.decisions.Thread(threads[i])
	}
	tasks := prepare.Drafts(e.repo, threads, e.options)
	if group.Cut && len(tasks) == 0 { // the later stages learn of it by a failed task
		tasks = make([]prepare.Draft, 1)
		tasks[0].Spec.ID = record.TaskID(group.Key.Number)
	}
	return drafted{group, threads, tasks}, nil
}

var errCut = errors.New("the stream ends before the pull request's pr record, so it was cut short; run the earlier stages again")

func (e *emitter) write(d drafted) error {
	if d.group.Cut {
		e.errs = append(e.errs, fmt.Errorf("%s: %w", d.group.Key, errCut))
	}
	for _, thread := range d.threads {
		if thread.Task == nil && thread.Skip == "" {
			e.leftOut[cmp.Or(string(thread.LeftOut), "with no reason")]++
		}
	}
	records := d.group.Foreign()
	for _, draft := range d.tasks {
		task, err := e.writeTask(draft, d.group)
		if err != nil {
			return err
		}
		if task.Removed > 0 {
			e.removals.Add("%s: removed %s that an override drops or the stream lacks; if that was cut short rather than filtered, run again with all of it",
				task.ID, text.Count(task.Removed, "gold entry"))
		}
		e.statuses[task.Status]++
		e.edits += task.Edits
		records = append(records, task)
	}
	return e.call.Write(records...)
}

// writeTask makes or refreshes a directory. Trouble with that task alone goes into its record.
func (e *emitter) writeTask(draft prepare.Draft, group stream.Group) (record.Task, error) {
	id := draft.Spec.ID
	task := record.Task{Type: record.TypeTask, ID: id, Dir: filepath.Join(e.out, id), Status: record.TaskFailed}
	if other, taken := e.prOf[id]; taken {
		return task, fmt.Errorf("the task %s of %s: the id is used twice, also by %s; give each repository its own --out", id, group.Key, other)
	}
	e.prOf[id] = group.Key
	switch {
	case group.Cut:
		task.Error = errCut.Error()
	case draft.Err != nil:
		task.Error = draft.Err.Error()
		e.failures.Add("%s: %v", id, draft.Err)
	default:
		written, err := taskdir.Write(e.out, draft.Draft, e.call.Flags.Bool("force"))
		if !errors.Is(err, taskdir.ErrLeftAlone) {
			return written, err
		}
		task.Error, e.errs = err.Error(), append(e.errs, err)
	}
	return task, nil
}
