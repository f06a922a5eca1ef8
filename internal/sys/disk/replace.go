package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A folder is built under newPrefix, and what it replaces waits under oldPrefix.
const (
	newPrefix = ".dokimi-new-"
	oldPrefix = ".dokimi-old-"
)

// File is a name in a folder, with its content.
type File struct {
	Name    string
	Content []byte
}

// UpdateDir writes several files of a folder at once, and keeps its others. The
// caller holds the Lock of the parent, and has run Recover on it.
func UpdateDir(dir string, files []File) error {
	parent, name := filepath.Split(dir)
	staged, old := filepath.Join(parent, newPrefix+name), filepath.Join(parent, oldPrefix+name)
	_, err := os.Lstat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = stageNew(staged, files)
		if err == nil {
			err = os.Rename(staged, dir)
		}
		return errors.Join(err, os.RemoveAll(staged))
	}
	err = stageOver(staged, dir, files)
	if err == nil {
		err = os.Rename(dir, old)
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(staged))
	}
	if err := os.Rename(staged, dir); err != nil {
		return errors.Join(err, os.Rename(old, dir), os.RemoveAll(staged))
	}
	return os.RemoveAll(old)
}

func stageNew(staged string, files []File) error {
	err := os.Mkdir(staged, 0o777)
	for _, file := range files {
		if err == nil {
			err = os.WriteFile(filepath.Join(staged, file.Name), file.Content, 0o666)
		}
	}
	return err
}

// stageOver takes more care than stageNew, as the result replaces the only copy
// of somebody's work: it syncs each file, and writes through no symlink.
func stageOver(staged, dir string, files []File) error {
	if err := os.CopyFS(staged, os.DirFS(dir)); err != nil {
		return err
	}
	for _, file := range files {
		path := filepath.Join(staged, file.Name)
		if err := os.RemoveAll(path); err != nil {
			return err
		}
		out, err := os.Create(path)
		if err != nil {
			return err
		}
		if err := fill(out, file.Content); err != nil {
			return err
		}
	}
	return copyPermissions(staged, dir)
}

// copyPermissions keeps a private file private. Its owner can always replace it.
func copyPermissions(staged, dir string) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type()&fs.ModeSymlink != 0 {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		mode := info.Mode().Perm()
		if entry.IsDir() {
			mode |= 0o700
		}
		return os.Chmod(filepath.Join(staged, name), mode)
	})
}

// SetAside reports whether a name in parent is a folder that a cut-short
// UpdateDir has left with nothing in its place.
func SetAside(parent, name string) (original string, ok bool) {
	original, ok = strings.CutPrefix(name, oldPrefix)
	if !ok {
		return "", false
	}
	_, absent := os.Lstat(filepath.Join(parent, original))
	return original, absent != nil
}

// Recover undoes each UpdateDir in parent that a kill cut short.
func Recover(parent string) error {
	entries, err := os.ReadDir(parent)
	for _, entry := range entries {
		path := filepath.Join(parent, entry.Name())
		if original, ok := SetAside(parent, entry.Name()); ok {
			err = errors.Join(err, os.Rename(path, filepath.Join(parent, original)))
		} else if strings.HasPrefix(entry.Name(), oldPrefix) || strings.HasPrefix(entry.Name(), newPrefix) {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	return err
}
