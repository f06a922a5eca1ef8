package addressed

import (
	"iter"
	"slices"

	"dokimi/internal/git"
	"dokimi/internal/history"
)

// maxVersions is how many versions of a file are looked at, to name the commit
// that made a change or undid it.
const maxVersions = 30

// versions yields the thread as each later commit of the pull request that
// changed its file has it. Across a force-push only the head is known.
func (q *inquiry) versions() iter.Seq2[*history.Sighting, error] {
	return func(yield func(*history.Sighting, error) bool) {
		if q.seen.Restored {
			return
		}
		steps, err := q.pr.Steps(q.seen.From.Commit, q.pr.Final())
		if err != nil {
			yield(nil, err)
			return
		}
		var commits []git.ID
		for _, step := range steps {
			commits = append(commits, step.ID)
		}
		if len(steps) == 0 && q.pr.Head != "" {
			commits = append(commits, q.pr.Head)
		}
		last, seen := q.seen.From, 0
		for _, commit := range append(commits, q.pr.Final()) {
			file, err := q.pr.Follow(last, commit)
			if err == nil && (file.Blob == last.Blob || seen >= maxVersions) {
				continue
			}
			var version *history.Sighting
			if err == nil {
				version, err = q.pr.Trace(q.thread, commit)
			}
			if history.IsUnreadable(err) {
				continue
			}
			if last, seen = file, seen+1; !yield(version, err) {
				return
			}
		}
	}
}

// firstCommit names the first commit at which something holds that holds at the merge.
func (q *inquiry) firstCommit(holds func(*history.Sighting) bool) (git.ID, error) {
	for version, err := range q.versions() {
		if err != nil {
			return "", err
		}
		if holds(version) {
			return version.To.Commit, nil
		}
	}
	return q.pr.Final(), nil
}

// observeUndoing looks for a fix that some commit had and the merge has not.
func (q *inquiry) observeUndoing() error {
	if q.has(kindSuggestionApplied, kindFileDeleted) || q.seen.Restored {
		return nil
	}
	s := q.seen
	if q.fate(s, s.Edits) == rewritten && len(s.Own.Within(s.Range, 0)) > 0 {
		return nil
	}
	isFix := func(version *history.Sighting) bool {
		edits := q.substantial(version)
		if slices.ContainsFunc(q.request.Suggestions, func(suggested string) bool { return q.applied(version, suggested) }) ||
			q.fate(version, edits) == rewritten {
			return true
		}
		// A fix may also be a line added beside the commented one.
		return len(q.near()) == 0 && len(edits.Within(version.Range, 1)) > 0
	}
	var made, undone git.ID
	for version, err := range q.versions() {
		switch {
		case err != nil:
			return err
		case isFix(version):
			if undone != "" || made == "" {
				made, undone = version.To.Commit, ""
			}
		case made != "" && undone == "":
			undone = version.To.Commit
		}
	}
	if undone != "" {
		q.noteCommit(kindFixMade, made, "")
		q.noteCommit(kindFixUndone, undone, "")
	}
	return nil
}
