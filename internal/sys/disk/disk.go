// Package disk writes files so that a kill, a full disk or a second run cannot
// leave one half made.
package disk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// Lock creates a folder if need be, and waits until no other process holds it.
// It calls waiting if it has to wait. The lock ends with the process.
func Lock(ctx context.Context, dir string, waiting func()) (unlock func() error, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	lock := lockOf(dir)
	held, err := lock.TryLock()
	if err == nil && !held {
		waiting()
		_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", dir, err)
	}
	return lock.Unlock, nil
}

// Claim locks a private folder that no other process holds: the one named, or
// else one with a number added.
func Claim(name string) (dir string, unlock func() error, err error) {
	dir = name
	for n := 2; ; n++ {
		err := os.Mkdir(dir, 0o700)
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return "", nil, err
		}
		// Only the owner can change a mode, so this passes over another user's folder.
		if info, err := os.Lstat(dir); err == nil && info.IsDir() && os.Chmod(dir, 0o700) == nil {
			lock := lockOf(dir)
			if held, err := lock.TryLock(); held || err != nil && !errors.Is(err, fs.ErrNotExist) {
				return dir, lock.Unlock, err
			}
		}
		dir = fmt.Sprintf("%s-%d", name, n)
	}
}

func lockOf(dir string) *flock.Flock {
	if runtime.GOOS == "windows" { // which locks only files
		return flock.New(filepath.Join(dir, ".lock"))
	}
	return flock.New(dir, flock.SetFlag(os.O_RDONLY))
}

// WriteFile replaces a file as a whole or not at all.
func WriteFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".new-")
	if err != nil {
		return err
	}
	err = fill(file, content)
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

// fill writes a new file through to the disk, and closes it.
func fill(file *os.File, content []byte) error {
	_, err := file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}
