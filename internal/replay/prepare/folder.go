package prepare

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"dokimi/internal/record"
	"dokimi/internal/replay/taskdir"
	"dokimi/internal/sys/disk"
)

// Folder is a folder of task directories, which one run at a time writes to.
type Folder struct {
	Dir string
	// Force discards the edits made to existing tasks.
	Force bool

	unlock    func() error
	written   taskdir.IDs
	leftAlone []error
}

// OpenFolder locks a folder, and undoes what a killed run left half done. It
// calls waiting if another run holds the lock.
func OpenFolder(ctx context.Context, dir string, waiting func()) (*Folder, error) {
	unlock, err := disk.Lock(ctx, dir, waiting)
	if err != nil {
		return nil, err
	}
	if err := disk.Recover(dir); err != nil {
		return nil, errors.Join(err, unlock())
	}
	return &Folder{Dir: dir, unlock: unlock, written: taskdir.IDs{}}, nil
}

// Close lets other runs write.
func (f *Folder) Close() error { return f.unlock() }

// Write makes or refreshes a task's directory. Trouble with that task alone goes
// into its record.
func (f *Folder) Write(draft Draft) (record.Task, error) {
	id := draft.Spec.ID
	task := record.Task{Type: record.TypeTask, ID: id, Dir: filepath.Join(f.Dir, id), Status: record.TaskFailed}
	if err := f.written.Claim(id, draft.PR.String()); err != nil {
		return task, fmt.Errorf("the task %s of %s: %w; give each repository its own --out", id, draft.PR, err)
	}
	if draft.Err != nil {
		task.Error = draft.Err.Error()
		return task, nil
	}
	task, err := taskdir.Write(f.Dir, draft.Draft, f.Force)
	if errors.Is(err, taskdir.ErrLeftAlone) {
		f.leftAlone = append(f.leftAlone, err)
		task.Error = err.Error()
		return task, nil
	}
	return task, err
}

// LeftAlone says which directories could not be refreshed without a loss.
func (f *Folder) LeftAlone() error { return errors.Join(f.leftAlone...) }

// Others lists the task directories that this run did not write.
func (f *Folder) Others() ([]string, error) {
	dirs, err := taskdir.Find(f.Dir)
	return slices.DeleteFunc(dirs, func(dir string) bool { return f.written[filepath.Base(dir)] != "" }), err
}
