package verdict

import (
	"iter"
	"slices"

	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/history/suggestion"
)

// maxVersions is how many versions of a file are looked at, to name the commit
// that made a change or undid it.
const maxVersions = 30

// trial says whether something holds of the thread's file at a commit.
type trial struct {
	commit git.ID
	holds  bool
}

// tryVersions tries a test on the thread as each later commit of the pull request
// that changed its file has it. The test must need a change near the thread.
func (q *observer) tryVersions(test func(*history.ThreadChange) bool) iter.Seq2[trial, error] {
	return func(yield func(trial, error) bool) {
		commits, err := q.laterCommits()
		if err != nil {
			yield(trial{}, err)
			return
		}
		last, seen := q.seen.From, 0
		for _, commit := range commits {
			file, err := q.pr.Follow(last, commit)
			if err == nil && (file.Blob == last.Blob || seen >= maxVersions && commit != q.pr.Final()) {
				continue
			}
			var holds bool
			if err == nil {
				holds, err = q.holdsAt(commit, test)
			}
			if history.IsUnreadable(err) {
				continue
			}
			last, seen = file, seen+1
			if !yield(trial{commit, holds}, err) {
				return
			}
		}
	}
}

// holdsAt asks whose the changes are, which is dear, only if one is near the thread.
func (q *observer) holdsAt(commit git.ID, test func(*history.ThreadChange) bool) (bool, error) {
	if near, err := q.changedWithin(commit, max(q.window, 1)); err != nil || !near {
		return false, err
	}
	followed, err := q.pr.FollowThread(q.thread, commit)
	return err == nil && test(followed), err
}

// changedWithin reports whether a commit differs from the thread's own close to its lines.
func (q *observer) changedWithin(commit git.ID, distance int) (bool, error) {
	file, err := q.pr.Follow(q.seen.From, commit)
	if err != nil {
		return false, err
	}
	edits, err := q.pr.Diff(q.seen.From, file)
	return len(edits.Within(q.seen.Range, distance)) > 0, err
}

// laterCommits leads from the thread's commit to the merge.
func (q *observer) laterCommits() ([]git.ID, error) {
	since, rewritten, err := q.pr.Since(q.seen.From.Commit, q.pr.Final())
	// A rewritten series may build the commented lines up anew. Until it has
	// them, their absence is no change.
	for err == nil && rewritten && len(since) > 1 {
		var changed bool
		changed, err = q.changedWithin(since[0].ID, 1)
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
	return append(commits, q.pr.Final()), err
}

// firstCommit names the first commit at which something holds that holds at the merge.
func (q *observer) firstCommit(holds func(*history.ThreadChange) bool) (git.ID, error) {
	if q.seen.Restored {
		return q.pr.Final(), nil
	}
	for trial, err := range q.tryVersions(holds) {
		if err != nil || trial.holds {
			return trial.commit, err
		}
	}
	return q.pr.Final(), nil
}

// observeUndoing looks for a fix that some commit had and the merge has not.
func (q *observer) observeUndoing() error {
	s := q.seen
	if s.Restored || q.has(kindFileDeleted, kindMovedOnly, kindSuggestionAdapted) {
		return nil
	}
	hasSuggestion := func(version *history.ThreadChange) bool {
		return slices.ContainsFunc(q.request.Suggestions, func(suggested string) bool { return suggestion.Applied(version, suggested) })
	}
	if q.has(kindLinesChanged) {
		if len(q.request.Suggestions) == 0 {
			return nil
		}
		return q.noteUndone(kindSuggestionLost, hasSuggestion)
	}
	return q.noteUndone(kindFixUndone, func(version *history.ThreadChange) bool {
		edits := q.substantial(version)
		switch {
		case hasSuggestion(version):
			return true
		case len(q.edits.Within(s.Range, 1)) > 0: // the fix may have taken another form
			return false
		}
		// A fix may also be a line added beside the commented one.
		return q.fate(version, edits) == rewritten || len(q.near()) == 0 && len(edits.Within(version.Range, 1)) > 0
	})
}

// noteUndone names the last commits that made and undid a fix, if there are such.
func (q *observer) noteUndone(kind string, isFix func(*history.ThreadChange) bool) error {
	var made, undone git.ID
	for trial, err := range q.tryVersions(isFix) {
		if err != nil {
			return err
		}
		if trial.holds && (made == "" || undone != "") {
			made, undone = trial.commit, ""
		} else if !trial.holds && made != "" && undone == "" {
			undone = trial.commit
		}
	}
	if undone != "" {
		q.noteCommit(kindFixMade, made, "")
		q.noteCommit(kind, undone, "")
	}
	return nil
}
