// Package run has a reviewer answer each task under each arm, and keeps the
// answers so that none is paid for twice.
package run

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"dokimi/internal/git"
	"dokimi/internal/record"
	"dokimi/internal/replay/run/workspace"
)

// Attempt is one run of the reviewer, still to be made or recalled.
type Attempt struct {
	record.Answer
	reviewer Reviewer
	source   *workspace.Source
	guidance workspace.Guidance
	// key covers what the reviewer sees, and folder stores its answer.
	key, folder string
}

// Comments counts those of its task.
func (a Attempt) Comments() int { return len(a.source.Task.Threads) }

// LeftOut is why a sound task is not run.
type LeftOut string

func (l LeftOut) Error() string { return string(l) }

// A task that an arm was drafted from would be no test of that arm.
const (
	DraftedFrom LeftOut = "an arm was drafted from the pull request"
	Unaddressed LeftOut = "no comment in the task was addressed"
)

// Shard returns one of several equal parts of a run, counted from 1. Each attempt says how many the
// whole run has, so that a report notices the missing ones.
func Shard(all []Attempt, index, count int) []Attempt {
	var names []string
	for _, a := range all {
		names = append(names, fmt.Sprintf(`%q %q %q "%d"`, a.Task, a.Reviewer, a.Arm, a.Rep))
	}
	slices.Sort(names)
	sum := sha256.Sum256([]byte(strings.Join(names, "\n")))
	var part []Attempt
	for i := index - 1; i < len(all); i += count {
		a := all[i]
		a.Planned, a.Run = len(all), hex.EncodeToString(sum[:6])
		part = append(part, a)
	}
	return part
}

// Attempts lists those of a sound task, arm by arm. It fails for one that is LeftOut.
func (r *Runner) Attempts(source *workspace.Source) ([]Attempt, error) {
	isSource := func(arm workspace.Arm) bool { return arm.Provenance.Has(source.Task.SourceRepo, source.Task.SourcePR) }
	if slices.ContainsFunc(r.Arms, isSource) {
		return nil, DraftedFrom
	}
	isAddressed := func(thread record.GoldThread) bool { return thread.Addressed }
	if r.OnlyAddressed && !slices.ContainsFunc(source.Task.Threads, isAddressed) {
		return nil, Unaddressed
	}
	given := make([]workspace.Guidance, len(r.Arms))
	for i, arm := range r.Arms {
		var err error
		if given[i], err = source.Guidance(arm); err != nil {
			return nil, err
		}
	}
	warnings, err := r.warnings(source, given)
	var attempts []Attempt
	for n, reviewer := range r.Reviewers {
		for i, arm := range r.Arms {
			attempt := Attempt{
				reviewer: reviewer, source: source, guidance: given[i], key: key(reviewer, source, given[i].Files),
			}
			attempt.Answer = record.Answer{
				Type: record.TypeAnswer, Attempt: record.Attempt{Task: source.Task.ID, Dir: source.Task.Dir, Arm: arm.Name},
				ArmIndex:       n*len(r.Arms) + i,
				GuidanceCommit: string(arm.Commit), Headings: given[i].RuleNames(),
				ListHeadings: given[i].ListHeadings(),
				Reviewer:     reviewer.Name, Warnings: warnings,
			}
			for rep := range r.Reps {
				attempt.Rep = rep + 1
				attempt.folder = r.folderOf(attempt)
				attempts = append(attempts, attempt)
			}
		}
	}
	return attempts, err
}

// warnings say why a task's arms may not differ as they are meant to.
func (r *Runner) warnings(source *workspace.Source, given []workspace.Guidance) ([]string, error) {
	var warnings []string
	for i, arm := range r.Arms {
		warnings = append(warnings, given[i].Warnings...)
		isSame := func(other workspace.Guidance) bool { return slices.Equal(other.Files, given[i].Files) }
		if same := slices.IndexFunc(given[:i], isSame); same >= 0 {
			warnings = append(warnings, fmt.Sprintf(
				"%s and %s give the same workspace, as when the base has no guidance yet", r.Arms[same].Name, arm.Name))
		}
		if r.isHindsight(source, arm, given[i].Files) {
			warnings = append(warnings, fmt.Sprintf(
				"the guidance of %s is newer than the review (public_at), and may have been written from it", arm.Name))
		}
	}
	unmanaged, err := source.Unmanaged()
	if len(unmanaged) > 0 {
		warnings = append(warnings, unmanaged[0]+" stays under every arm, since the task's guidance_globs lack it")
	}
	return warnings, err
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
	return !slices.Equal(earlier.Files, guidance)
}
