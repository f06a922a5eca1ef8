// Package run has a reviewer answer each task under each arm, and keeps the
// answers so that none is paid for twice.
package run

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"dokimi/internal/git"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/prepare"
	"dokimi/internal/replay/run/workspace"
	"dokimi/internal/replay/taskdir"
)

// Attempt is one run of the reviewer, still to be made or recalled.
type Attempt struct {
	record.Answer
	reviewer Reviewer
	source   *workspace.Source
	guidance workspace.Guidance
	key      string
}

// Comments counts those of its task.
func (a Attempt) Comments() int { return len(a.source.Task.Threads) }

// Plan is the attempts of a whole run.
type Plan struct {
	Attempts []Attempt
	// Tasks counts those that have attempts, and Warnings the tasks of which each holds.
	Tasks    int
	Warnings text.Tally

	// Comments counts those of the tasks.
	Comments int
	// LeftOut counts the sound tasks that have no attempts, by the reason.
	LeftOut text.Tally

	ids taskdir.IDs
}

// LeftOut is why a sound task is not run.
type LeftOut string

func (l LeftOut) Error() string { return string(l) }

// A task that an arm was drafted from would be no test of that arm.
const (
	DraftedFrom LeftOut = "an arm was drafted from them"
	Unaddressed LeftOut = "they hold no addressed comment"
)

// NewPlan returns an empty plan.
func NewPlan() *Plan { return &Plan{Warnings: text.Tally{}, LeftOut: text.Tally{}, ids: taskdir.IDs{}} }

// Add appends the attempts of one task.
func (p *Plan) Add(attempts []Attempt) error {
	first := attempts[0]
	if err := p.ids.Claim(first.Task, first.Dir); err != nil {
		return fmt.Errorf("%s: %w", first.Dir, err)
	}
	p.Tasks, p.Comments = p.Tasks+1, p.Comments+first.Comments()
	p.Attempts = append(p.Attempts, attempts...)
	for _, warning := range first.Warnings {
		p.Warnings[warning]++
	}
	return nil
}

// numbered has each attempt of a run say how many there are, so that a report notices the missing ones.
func numbered(attempts []Attempt) []Attempt {
	var names []string
	for _, a := range attempts {
		names = append(names, quoted(a.Task, a.Reviewer, a.Arm, strconv.Itoa(a.Rep)))
	}
	slices.Sort(names)
	sum := sha256.Sum256([]byte(strings.Join(names, "\n")))
	for i := range attempts {
		attempts[i].Planned, attempts[i].Run = len(attempts), hex.EncodeToString(sum[:6])
	}
	return attempts
}

// Part returns one shard's attempts.
func (p *Plan) Part(shard Shard) []Attempt {
	var part []Attempt
	for position, a := range numbered(p.Attempts) {
		if shard.Has(position) {
			a.DraftedFrom = p.LeftOut[string(DraftedFrom)]
			part = append(part, a)
		}
	}
	return part
}

// Attempts lists those of the task in dir, arm by arm. It fails for a task that is not sound, or is LeftOut.
func (r *Runner) Attempts(dir string) ([]Attempt, error) {
	result, source := prepare.Check(r.Repo, dir)
	if !result.OK {
		return nil, errors.New(strings.Join(result.Problems, "; "))
	}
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
				Type: record.TypeAnswer, Attempt: record.Attempt{Task: source.Task.ID, Dir: dir, Arm: arm.Name},
				ArmIndex:       n*len(r.Arms) + i,
				GuidanceCommit: string(arm.Commit), Headings: given[i].RuleNames(),
				ListHeadings: given[i].ListHeadings(),
				Reviewer:     reviewer.Name, Warnings: warnings,
			}
			for rep := range r.Reps {
				attempt.Rep = rep + 1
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
