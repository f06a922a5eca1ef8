package anchor

import (
	"cmp"
	"errors"

	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/record"
)

// refusal is a reason to leave a thread out, as an error.
type refusal string

func (r refusal) Error() string { return string(r) }

// leftOut names the reason for an error, and describes it if the name says too little.
func leftOut(err error) (reason record.Optional, problem string) {
	var refused refusal
	switch {
	case errors.As(err, &refused):
		return record.Optional(refused), ""
	case errors.Is(err, git.ErrMissing):
		return record.LeftBlobMissing, err.Error()
	case errors.Is(err, git.ErrTooLarge):
		return record.LeftTooLarge, err.Error()
	case errors.Is(err, history.ErrNotText):
		return record.LeftNotText, err.Error()
	}
	return record.LeftGitError, err.Error()
}

// locate finds a thread's place in its own commit.
func locate(pr *history.PR, thread *record.Thread, commit git.ID) (*record.Anchor, error) {
	thread, err := unmoved(pr, thread, commit)
	if err != nil {
		return nil, err
	}
	line, onLeft := int(thread.Line), thread.Side == record.SideLeft
	shown := diff.ParseHunk(string(thread.Hunk))
	file, err := findFile(pr, commit, thread.Path, shown)
	if err != nil {
		return nil, err
	}
	if !file.Exists() {
		return locateDeleted(pr, file)
	}
	text, err := pr.Text(file)
	if err != nil {
		return nil, err
	}

	anchor := &record.Anchor{Method: record.ByCommit, File: file.Path}
	found := true
	switch {
	case shown.OnRemoved():
		above, matched := history.FindHunk(shown, text)
		if !matched {
			above = shown.LastLine()
		}
		anchor.Line, anchor.Removed = text.Clamp(above+1), true
	case len(shown.Rows) > 0 && onLeft: // an unchanged line, recorded by its old number
		anchor.Line, found = history.FindHunk(shown, text)
	case len(shown.Rows) > 0:
		anchor.Line, found = history.FindHunk(shown, text, line)
	case onLeft:
		patch, err := pr.Patch(file)
		if err != nil {
			return nil, err
		} else if patch.From.Commit == "" {
			return nil, refusal(record.LeftBaseMissing)
		}
		place, unchanged := patch.Edits.Carry(line)
		anchor.Line, anchor.Removed = text.Clamp(place), !unchanged
	default:
		anchor.Line, found = line, text.All().Contains(line)
	}
	if !found {
		return nil, refusal(record.LeftLineNotFound)
	}
	if start := max(anchor.Line-thread.LinesAbove(), 1); start < anchor.Line && !anchor.Removed {
		anchor.StartLine = start
	}
	return anchor, nil
}

// findFile finds a thread's file in its commit. A forge may report a name that
// the file got only later.
func findFile(pr *history.PR, commit git.ID, path string, shown diff.Hunk) (history.File, error) {
	file, err := pr.File(commit, path)
	if err != nil || file.Exists() {
		return file, err
	}
	if final := cmp.Or(pr.Head, pr.Merge); final != "" {
		later, err := pr.File(final, path)
		if err != nil {
			return file, err
		}
		if earlier, err := pr.Follow(later, commit); err != nil || earlier.Exists() {
			return earlier, err
		}
	}
	if shown.OnRemoved() {
		return file, nil
	}
	found, _, err := pr.Search(shown, commit)
	return cmp.Or(found, file), err
}

// locateDeleted anchors a comment on a file that the commit removes.
func locateDeleted(pr *history.PR, file history.File) (*record.Anchor, error) {
	atFork, err := pr.AtFork(file)
	if err != nil {
		return nil, err
	}
	if !atFork.Exists() {
		return nil, refusal(record.LeftFileMissing)
	}
	return &record.Anchor{Method: record.ByCommit, File: file.Path, Line: 1, Removed: true}, nil
}
