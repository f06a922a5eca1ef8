package evidence

import (
	"slices"

	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/history/suggestion"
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
		} else if since = since[1:]; history.IsUnreadable(err) {
			err = nil
		}
	}
	var commits []git.ID
	for _, commit := range since {
		commits = append(commits, commit.ID)
	}
	return append(commits, t.pr.Final()), err
}

// answer is the first commit that changed something at a thread, and the lines as it left them. Either may be unknown.
type answer version

// findAnswer finds the first commit at which something holds that holds at the merge.
func (t *Thread) findAnswer(holds func(*history.ThreadChange) bool) (answer, error) {
	if !t.inPlace.Restored {
		for v, err := range t.versions {
			if err != nil || v.shows(holds) {
				return answer(v), err
			}
		}
	}
	return answer{commit: t.pr.Final()}, nil
}

// observeUndoing looks for a fix that some commit had and the merge has not.
// It reports whether later work overwrote a suggestion.
func (t *Thread) observeUndoing(at place) (suggestionLost bool, err error) {
	hasSuggestion := func(version *history.ThreadChange) bool {
		return slices.ContainsFunc(t.Request.Suggestions, func(suggested string) bool {
			return suggestion.Applied(version, suggested)
		})
	}
	switch {
	case t.inPlace.Restored, at.fate == moved, at.fate == movedAway:
		return false, nil
	case at.fate.isChange() && !version(at.answer).shows(hasSuggestion):
		return false, nil
	case at.fate.isChange(): // only the commented code's return undoes a fix
		return t.noteUndone(SuggestionLost, hasSuggestion)
	}
	_, err = t.noteUndone(FixUndone, func(version *history.ThreadChange) bool {
		edits := t.substantial(version)
		switch {
		case hasSuggestion(version):
			return true
		case !version.To.Exists(), len(t.near()) > 0: // the fix may have taken another form
			return false
		}
		// A fix may also be a line added beside the commented one.
		return t.fate(version, edits) == rewritten || len(edits.Within(version.Range, 1)) > 0
	})
	return false, err
}

// noteUndone names the last commits that made and undid a fix, and reports whether there are such.
func (t *Thread) noteUndone(kind string, isFix func(*history.ThreadChange) bool) (bool, error) {
	var (
		made   version
		undone git.ID
	)
	for v, err := range t.versions {
		if err != nil {
			return false, err
		}
		isStanding := made.commit != "" && undone == ""
		if holds := v.shows(isFix); holds && !isStanding {
			made, undone = v, ""
		} else if !holds && isStanding {
			undone = v.commit
		}
	}
	if undone != "" {
		t.noteChange(FixMade, 1, made.commit, "", ExcerptOf(made.lines))
		t.noteCommit(kind, undone, "")
	}
	return undone != "", nil
}
