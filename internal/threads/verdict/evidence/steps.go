package evidence

import (
	"slices"

	"dokimi/internal/git"
	"dokimi/internal/history"
)

// maxVersions is how many versions of a file are looked at, to name the commit
// that made a change or undid it.
const maxVersions = 30

// version is the thread's lines at a later commit. Lines is nil if nothing near them differs from the review.
type version struct {
	commit git.ID
	lines  *history.ThreadChange
}

func (v version) shows(test func(*history.ThreadChange) bool) bool {
	return v.lines != nil && test(v.lines)
}

// versions yields each later commit of the pull request that changed the thread's file.
func (t *Thread) versions(yield func(version, error) bool) {
	commits, err := t.laterCommits()
	if err != nil {
		yield(version{}, err)
		return
	}
	last, seen := t.inPlace.From, 0
	for _, commit := range commits {
		if seen >= maxVersions && commit != t.pr.Final() {
			continue
		}
		file, err := t.pr.Follow(last, commit)
		if err == nil && file.Blob == last.Blob {
			continue
		}
		next := version{commit: commit}
		if err == nil {
			next.lines, err = t.linesAt(commit)
		}
		if history.IsUnreadable(err) {
			continue
		}
		last, seen = file, seen+1
		if !yield(next, err) {
			return
		}
	}
}

// linesAt asks whose the changes are, which is dear, only if one is near the thread.
func (t *Thread) linesAt(commit git.ID) (*history.ThreadChange, error) {
	if near, err := t.changedWithin(commit, max(t.window, 1)); err != nil || !near {
		return nil, err
	}
	return t.pr.FollowThread(t.thread, commit)
}

// changedWithin reports whether a commit differs from the thread's own close to its lines.
func (t *Thread) changedWithin(commit git.ID, distance int) (bool, error) {
	return t.pr.Touches(t.inPlace.From, commit, t.inPlace.Range, distance)
}

// laterCommits leads from the thread's commit to the merge.
func (t *Thread) laterCommits() ([]git.ID, error) {
	since, rewritten, err := t.pr.Since(t.inPlace.From.Commit, t.pr.Final())
	// A rewritten series may build the commented lines up anew. Until it has
	// them, their absence is no change.
	for err == nil && rewritten && len(since) > 1 {
		var changed bool
		changed, err = t.changedWithin(since[0].ID, 1)
		if err == nil && !changed {
			break
		}
		since, err = since[1:], readable(err)
	}
	var commits []git.ID
	for _, commit := range since {
		commits = append(commits, commit.ID)
	}
	return append(commits, t.pr.Final()), err
}

// findAnswer finds the first commit at which something holds that holds at the merge.
func (t *Thread) findAnswer(holds func(*history.ThreadChange) bool) (version, error) {
	if !t.inPlace.Restored {
		for v, err := range t.versions {
			if err != nil || v.shows(holds) {
				return v, err
			}
		}
	}
	return version{commit: t.pr.Final()}, nil
}

// observeUndoing names the last commits that made a fix and brought the commented code back.
func (t *Thread) observeUndoing(at place) error {
	if at.fate == moved || at.fate == movedAway {
		return nil
	}
	var made, undone version
	isStanding := false
	for v, err := range t.versions {
		if err != nil {
			return err
		}
		holds := v.shows(t.isFix)
		if holds && !isStanding {
			made = v
		} else if !holds && isStanding {
			undone = v
		}
		isStanding = holds
	}
	if undone.commit != "" && !isStanding {
		t.noteChange(FixMade, 1, made.commit, "", ExcerptOf(made.lines))
		t.noteCommit(FixUndone, undone.commit, "")
	}
	return nil
}

// isFix reports whether a version had a fix, of which the merge shows nothing.
func (t *Thread) isFix(version *history.ThreadChange) bool {
	if slices.ContainsFunc(t.Request.Suggestions, version.SuggestionApplied) {
		return true
	}
	if !version.To.Exists() || len(t.near()) > 0 { // the fix may have taken another form
		return false
	}
	// A fix may also be a line added beside the commented one.
	return len(t.substantial(version).Within(version.Range, 1)) > 0
}
