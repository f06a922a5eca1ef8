package history

import (
	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/record"
)

// ThreadChange is a thread's lines and what became of them by a later revision.
type ThreadChange struct {
	*Change
	// Range is the commented lines of Before.
	Range diff.Range
	// Removed says that the comment is about lines removed just above Range.
	Removed bool
	// Restored says that the thread's commit is gone, and that Before is made
	// from the thread's hunk: it knows nothing of the lines below the comment.
	Restored bool
	// Known is the lines of a restored Before that come from the hunk.
	Known diff.Range
	// Blind says that there is no hunk either, so that no edit can be seen.
	Blind bool
}

// FollowThread follows an anchored thread to a later revision. It returns nil for a
// thread that has no anchor.
func (p *PR) FollowThread(thread *record.Thread, to git.ID) (*ThreadChange, error) {
	anchor, commit := thread.Anchor, p.Present(thread.Commit)
	switch {
	case anchor == nil:
		return nil, nil
	case anchor.Method != record.ByCommit || commit == "":
		return p.followByHunk(thread, to)
	}
	file, err := p.File(commit, anchor.File)
	if err != nil {
		return nil, err
	}
	change, err := p.Change(file, to)
	return &ThreadChange{Change: change, Range: diff.Span(anchor.StartLine, anchor.Line), Removed: anchor.Removed}, err
}
