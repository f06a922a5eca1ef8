package evidence

import (
	"cmp"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
)

// This file holds a reply's claim of a fix against the code. A claim is no change.

// citedCommit is the last one that a reply names as the fix, of those that the clone has.
func (t *Thread) citedCommit() git.ID {
	var commit git.ID
	for _, abbreviated := range t.Exchange.Commits {
		commit = cmp.Or(t.pr.Repo.Expand(abbreviated), commit)
	}
	return commit
}

// observeClaim looks at a claim where the commented lines merged as they were reviewed.
// isBacked says that some later change has to do with the thread.
func (t *Thread) observeClaim(at place, isBacked bool) error {
	if cited := t.citedCommit(); cited != "" {
		return t.observeCited(at, cited)
	}
	if isBacked || at.changedNear {
		return nil
	}
	// Any change to the file may be the fix. It has to be in the thread's block
	// if the reply only agrees, or names a commit that is gone.
	isWeak := t.Exchange.Stance == prose.Agreed || len(t.Exchange.Commits) > 0
	if len(t.inPlace.Own) == 0 || isWeak && at.distance > sameBlock {
		t.note(ClaimWithoutChange, text.OneLine(t.Exchange.Quote, 100))
	}
	return nil
}

// observeCited follows what a cited commit did to the merge: its change at the thread, or else all its changes.
func (t *Thread) observeCited(at place, cited git.ID) error {
	atThread, err := t.pr.FollowThread(t.thread, cited)
	if err != nil {
		return err
	}
	steps := []step{{atThread.Change, t.substantial(atThread).Within(atThread.Range, t.window)}}
	if len(steps[0].edits) == 0 {
		if steps, err = t.stepsOf(cited); err != nil || len(steps) == 0 {
			return err
		}
	}
	for _, s := range steps {
		if arrived, err := t.arrived(at, s); err != nil {
			return err
		} else if arrived {
			t.noteChange(CitedFixMerged, 1, cited, s.To.Path, excerptOfEdit(s.Change, s.edits[0]))
			return nil
		}
	}
	t.noteChange(FixMade, 1, cited, "", excerptOfEdit(steps[0].Change, steps[0].edits[0]))
	t.note(FixUndone, "what the cited commit changed was left behind")
	return nil
}

// step is some edits of one file.
type step struct {
	*history.Change
	edits diff.Edits
}

// stepsOf returns a commit's changes to text. It returns none of a merge, or of a commit that is too large to follow.
func (t *Thread) stepsOf(id git.ID) ([]step, error) {
	commit, err := t.pr.Repo.Commit(id)
	if err != nil || len(commit.Parents) != 1 {
		return nil, err
	}
	files, err := t.pr.Repo.Changes(commit.Parents[0], id)
	if err != nil || len(files) > maxOtherFiles {
		return nil, err
	}
	var steps []step
	for _, file := range files {
		before, fileErr := t.pr.File(commit.Parents[0], file.Path)
		change, err := t.pr.Change(before, id)
		if err := cmp.Or(fileErr, err); err != nil {
			return nil, err
		}
		if len(change.Edits) > 0 {
			steps = append(steps, step{change, change.Edits})
		}
	}
	return steps, nil
}

// arrived reports whether the merge shows any of a step: a line that it added, or the lack of one that it removed.
func (t *Thread) arrived(at place, s step) (bool, error) {
	file := s.To
	if !file.Exists() {
		file = s.From
	}
	mergedFile, followErr := t.pr.Follow(file, t.pr.Final())
	merged, err := t.pr.Text(mergedFile)
	if err := cmp.Or(followErr, err); err != nil {
		return false, err
	}
	before, after := diff.Squeeze(s.Before.Content()), diff.Squeeze(merged.Content())
	gain := func(line string) int {
		if diff.IsTrivial(line) {
			return 0
		}
		return strings.Count(after, diff.Squeeze(line)) - strings.Count(before, diff.Squeeze(line))
	}
	const maxLines = 200
	d := deltaOf(s.Change, s.edits)
	added, removed := diff.Split(d.added), diff.Split(d.removed)
	came := slices.ContainsFunc(added[:min(len(added), maxLines)], func(line string) bool { return gain(line) > 0 })
	went := slices.ContainsFunc(removed[:min(len(removed), maxLines)], func(line string) bool { return gain(line) < 0 })
	// A line also goes where one of its variables is renamed.
	return came || went && at.fate != changedAside, nil
}
