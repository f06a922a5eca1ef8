// Package prepare turns the threads of a pull request into replay tasks, and checks that a task is sound.
package prepare

import (
	"cmp"
	_ "embed" // for the prompt
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"dokimi/internal/git"
	"dokimi/internal/guidance"
	"dokimi/internal/history"
	"dokimi/internal/record"
	"dokimi/internal/replay/taskdir"
	"dokimi/internal/threads/overrides"
)

// defaultPrompt is what a reviewer is asked, unless the user has their own.
//
//go:embed prompt.md
var defaultPrompt string

// Options are the same for all tasks.
type Options struct {
	// Prompt is empty for the default.
	Prompt string
	Window int
	// Stored, if set, is a folder whose tasks keep what they were written with
	// in place of a default, so that their answers need not be paid for again.
	Stored string
}

// Draft is a task that is ready to be written, or why there is none.
type Draft struct {
	taskdir.Draft
	Err error
}

// Drafts makes the tasks of one pull request's threads.
func Drafts(repo *git.Repo, threads []record.Thread, options Options) []Draft {
	leftOut := 0
	for _, thread := range threads {
		if thread.Task == nil && thread.Skip == "" && thread.IsAddressed() {
			leftOut++
		}
	}
	var drafts []Draft
	for _, own := range byTask(threads) {
		made, err := draftOf(repo, own, options)
		made.Spec.ID, made.Spec.AddressedLeftOut = own[0].Task.ID, leftOut
		drafts = append(drafts, Draft{made, err})
	}
	return drafts
}

// byTask gathers the threads of each task, in the order of first appearance.
func byTask(threads []record.Thread) [][]record.Thread {
	var tasks [][]record.Thread
	for _, thread := range threads {
		if thread.Task == nil || thread.Skip != "" {
			continue
		}
		i := slices.IndexFunc(tasks, func(task []record.Thread) bool { return task[0].Task.ID == thread.Task.ID })
		if i < 0 {
			i, tasks = len(tasks), append(tasks, nil)
		}
		tasks[i] = append(tasks[i], thread)
	}
	return tasks
}

func draftOf(repo *git.Repo, threads []record.Thread, options Options) (taskdir.Draft, error) {
	pr, place := threads[0].PR, threads[0].Task
	base, reviewed := git.ParseID(place.Base), git.ParseID(place.Reviewed)
	if base == "" || reviewed == "" {
		return taskdir.Draft{}, errors.New(`fields "task.base" and "task.reviewed" must be full SHAs`)
	}
	scope := guidance.Scope{Globs: place.GuidanceGlobs, EvalDir: place.EvalDir}.OrDefault()
	if err := scope.Validate(); err != nil {
		return taskdir.Draft{}, err
	}
	var stored taskdir.Spec
	if options.Stored != "" {
		stored = taskdir.GeneratedSpec(filepath.Join(options.Stored, place.ID))
	}
	if guidance.IsDefault(scope.Globs) && guidance.IsDefault(stored.GuidanceGlobs) {
		scope.Globs = stored.GuidanceGlobs
	}
	prompt := cmp.Or(options.Prompt, stored.Prompt, defaultPrompt)
	patched, leftOut, err := scope.Split(repo, base, reviewed)
	if err != nil {
		return taskdir.Draft{}, err
	}
	patch, err := repo.Patch(base, reviewed, leftOut, true)
	if err != nil {
		return taskdir.Draft{}, err
	}
	draft := taskdir.Draft{
		Mail: taskdir.Mail(patch), Carry: carrier(repo, pr, reviewed),
		Spec: taskdir.Spec{
			ID: place.ID, Family: taskdir.Family, Base: string(base), Prompt: prompt, Grader: taskdir.Grader,
			Score:       taskdir.Score{Metric: "recall", Max: "1.0"},
			ReviewPatch: taskdir.PatchFile, Gold: taskdir.GoldFile, Window: options.Window,
			SourceRepo: pr.Repo, SourcePR: pr.Number, SourceURL: pr.URL,
			ReviewedCommit: record.Optional(reviewed), MergeCommit: pr.Merge, MergedAt: pr.MergedAt,
			PatchFiles: patched, LeftOutFiles: append([]string{}, leftOut...),
			GuidanceGlobs: scope.Globs, EvalDir: scope.EvalDir,
		},
	}
	seen := map[string]bool{}
	for _, thread := range threads {
		if thread.Task.Base != place.Base || thread.Task.Reviewed != place.Reviewed {
			return taskdir.Draft{}, fmt.Errorf("%s and %s name different revisions of one task; anchor them in one run",
				threads[0].ID, thread.ID)
		}
		if seen[thread.ID] {
			return taskdir.Draft{}, fmt.Errorf("the thread %s is in the stream twice", thread.ID)
		}
		seen[thread.ID] = true
		draft.Gold = append(draft.Gold, entry(thread))
		isFirst := draft.Spec.PublicAt == "" || thread.CreatedAt < draft.Spec.PublicAt
		if isFirst && thread.CreatedAt != "" {
			draft.Spec.PublicAt = thread.CreatedAt
		}
	}
	return draft, nil
}

func entry(thread record.Thread) taskdir.Entry {
	outcome := thread.Outcome
	if thread.Addressed == nil {
		outcome = record.Unknown
	}
	var overridden []string
	var before record.Outcome
	if thread.IsOverridden() {
		before = overrides.OutcomeBefore(thread.Verdict)
		overridden = append(overridden, overrides.Addressed)
	}
	if thread.KindBy == record.ByOverride {
		overridden = append(overridden, overrides.Kind)
	}
	return taskdir.Entry{
		ID: thread.ID, File: thread.Task.File, Line: thread.Task.Line, StartLine: thread.Task.StartLine,
		Kind: cmp.Or(thread.Kind, record.UnknownKind), Comment: thread.Comment,
		Reply: thread.Reply, URL: thread.URL, NodeID: thread.NodeID,
		Addressed: thread.IsAddressed(), Outcome: outcome, OutcomeBefore: before,
		Confidence: thread.Confidence, Reviewer: thread.Reviewer, Overridden: overridden,
	}
}

func carrier(repo *git.Repo, ref record.PRRef, reviewed git.ID) taskdir.Carrier {
	return func(from, path string, line int) (string, int, error) {
		pr, err := history.Load(repo, ref)
		if err != nil {
			return "", 0, err
		}
		file, err := pr.File(git.ParseID(from), path)
		if err != nil {
			return "", 0, err
		}
		change, err := pr.Change(file, reviewed)
		if err != nil {
			return "", 0, err
		}
		place, unchanged := change.Edits.Carry(line)
		if !unchanged || !change.To.Exists() {
			return "", 0, fmt.Errorf("%s:%d has changed", path, line)
		}
		return change.To.Path, place, nil
	}
}
