package anchor

import (
	"cmp"

	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/record"
)

// unmoved returns a thread with the path and lines of its own commit, where the forge has moved them to a later one.
func unmoved(pr *history.PR, thread *record.Thread, commit git.ID) (*record.Thread, error) {
	if thread.Moved == nil || thread.Repinned {
		return thread, nil
	}
	movedTo := pr.Present(thread.Moved.Commit)
	if movedTo == "" {
		return nil, refusal(record.LeftCommitMissing)
	}
	later, err := pr.File(movedTo, thread.Path)
	if err != nil || !later.Exists() { // a deleted file has no line to find
		return thread, err
	}
	original, err := pr.Follow(later, commit)
	if err != nil {
		return nil, err
	}
	line, err := lineBefore(pr, thread, later, original)
	shift := record.Line(line) - thread.Moved.Line
	written := *thread
	written.Path, written.Line = original.Path, thread.Line+shift
	if thread.StartLine > 0 {
		written.StartLine = max(thread.StartLine+shift, 1)
	}
	return &written, err
}

// lineBefore finds the moved line in the file's original version.
func lineBefore(pr *history.PR, thread *record.Thread, later, original history.File) (int, error) {
	var laterErr, originalErr error
	if thread.Side == record.SideLeft {
		later, laterErr = pr.AtFork(later)
		original, originalErr = pr.AtFork(original)
	}
	back, err := pr.Compare(later, original)
	if err := cmp.Or(laterErr, originalErr, err); err != nil {
		return 0, err
	}
	moved := int(thread.Moved.Line)
	line, _ := back.Edits.Carry(moved)
	is, was := back.Before.Slice(diff.Span(0, moved)), back.After.Slice(diff.Span(0, line))
	if len(was) == 0 || !diff.SameButForSpace(is.String(), was.String()) {
		return 0, refusal(record.LeftLineNotFound)
	}
	return line, nil
}
