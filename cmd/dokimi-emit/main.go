// Command dokimi-emit writes replay task directories.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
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
	return cli.WithRepo(call, func(repo *git.Repo) error {
		folder, err := prepare.OpenFolder(call.Ctx, out, func() {
			call.Say("waiting for another run that writes to %s", out)
		})
		if err != nil {
			return err
		}
		call.OnExit(folder.Close)
		folder.Force = call.Flags.Bool("force")
		e := emitter{
			call: call, repo: repo, folder: folder, options: options, decisions: decisions,
			statuses: text.Tally{}, leftOut: text.Tally{},
			failures: call.Warnings(), removals: call.Warnings(),
		}
		if err := cli.EachPR(call, e.draft, e.write); err != nil {
			return err
		}
		return e.finish()
	})
}

type emitter struct {
	call      *cli.Call
	repo      *git.Repo
	folder    *prepare.Folder
	options   prepare.Options
	decisions *overrides.Set

	statuses, leftOut  text.Tally
	cut                error
	edits              int
	failures, removals *cli.Warnings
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
	if group.Cut {
		return drafted{group, threads, prepare.CutShort(group.Key, threads)}, nil
	}
	return drafted{group, threads, prepare.Drafts(e.repo, threads, e.options)}, nil
}

func (e *emitter) write(d drafted) error {
	if d.group.Cut {
		e.cut = fmt.Errorf("%s: %w", d.group.Key, prepare.ErrCut)
	}
	for _, thread := range d.threads {
		if thread.Task == nil && thread.Skip == "" {
			e.leftOut[cmp.Or(string(thread.LeftOut), "with no reason")]++
		}
	}
	if err := e.call.Write(d.group.Foreign()...); err != nil {
		return err
	}
	for _, draft := range d.tasks {
		task, err := e.folder.Write(draft)
		if err != nil {
			return err
		}
		if draft.Err != nil && !d.group.Cut {
			e.failures.Add("%s: %v", task.ID, draft.Err)
		}
		if task.Removed > 0 {
			e.removals.Add("%s: removed %s that the stream lacks; if that was cut short rather than filtered, run again with all of it",
				task.ID, text.Count(task.Removed, "gold entry"))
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
		text.Count(e.statuses.Total(), "task"), e.folder.Dir, e.statuses, text.Count(e.edits, "edit"), e.leftOut)
	others, err := e.folder.Others()
	if len(others) > 0 {
		e.call.Warn("%s also holds %s that this run did not write, such as %s; remove what should not be run",
			e.folder.Dir, text.Count(len(others), "task"), filepath.Base(others[0]))
	}
	verdicts.WarnOfUnused(e.call, e.decisions)
	return errors.Join(e.cut, e.folder.LeftAlone(), err)
}
