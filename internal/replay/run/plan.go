// Package run has a reviewer answer each task under each arm, and keeps the
// answers so that none is paid for twice.
package run

import (
	"fmt"
	"slices"
	"time"

	"dokimi/internal/git"
	"dokimi/internal/record"
	"dokimi/internal/replay/run/workspace"
	"dokimi/internal/replay/task/taskdir"
)

// Attempt is one run of the reviewer, still to be made or recalled.
type Attempt struct {
	record.Answer
	source   *workspace.Source
	guidance []git.Change
	key      string
}

// Plan is the attempts of one task.
type Plan struct {
	Attempts []Attempt
	// Warnings hold for this task. They are worded to be counted over tasks.
	Warnings []string
}

// Plan lists the attempts of the task in dir, arm by arm.
func (r *Runner) Plan(dir string) (Plan, error) {
	task, err := taskdir.Load(dir)
	if err != nil {
		return Plan{}, err
	}
	source, err := workspace.Open(r.Repo, task)
	if err != nil {
		return Plan{}, err
	}
	var (
		plan  Plan
		given [][]git.Change
	)
	for index, arm := range r.Arms {
		guidance, err := source.Guidance(arm)
		if err != nil {
			return Plan{}, err
		}
		if same := slices.IndexFunc(given, func(other []git.Change) bool { return slices.Equal(other, guidance) }); same >= 0 {
			plan.Warnings = append(plan.Warnings, fmt.Sprintf(
				"%s and %s give the same workspace, as when the base has no guidance yet", r.Arms[same].Name, arm.Name))
		}
		given = append(given, guidance)
		if r.isHindsight(source, arm, guidance) {
			plan.Warnings = append(plan.Warnings, fmt.Sprintf(
				"the guidance of %s is newer than the review (public_at), and may have been written from it", arm.Name))
		}
		key := r.key(source, guidance)
		for rep := 1; rep <= r.Reps; rep++ {
			plan.Attempts = append(plan.Attempts, Attempt{
				source: source, guidance: guidance, key: key,
				Answer: record.Answer{
					Type: record.TypeAnswer, Attempt: record.Attempt{Task: task.ID, Dir: dir, Arm: arm.Name, Rep: rep},
					ArmIndex: index, GuidanceCommit: string(arm.Commit),
				},
			})
		}
	}
	return plan, nil
}

// isHindsight reports whether an arm's guidance dates from after the review.
func (r *Runner) isHindsight(source *workspace.Source, arm workspace.Arm, guidance []git.Change) bool {
	public, err := time.Parse(time.RFC3339, string(source.Task.PublicAt))
	if err != nil || arm.Commit == "" || len(guidance) == 0 {
		return false
	}
	// The same files may have been there already when the review was written.
	newer, err := r.Repo.FirstParents(arm.Commit, func(c *git.Commit) bool { return c.CommitTime > public.Unix() })
	if err != nil || len(newer) == 0 {
		return false
	}
	parents := newer[len(newer)-1].Parents
	if len(parents) == 0 {
		return true
	}
	earlier, _ := source.Guidance(workspace.Arm{Name: arm.Name, Commit: parents[0]}) // in doubt, warn
	return !slices.Equal(earlier, guidance)
}
