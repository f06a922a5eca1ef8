package tool

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"dokimi/internal/findings"
	"dokimi/internal/git"
)

// This file gives another commit the surroundings of the checkout, such as node_modules.
// They are copied, since a tool would write through a link, and into the user's folders.

// maxCopied bounds the untracked files of a checkout, in bytes.
const maxCopied = 8 << 30

// runOnCopy runs the tool on the files of a commit, while git there shows head as HEAD.
// What the tool prints reads as if it had run in the checkout.
func (t Tool) runOnCopy(ctx context.Context, commit, head git.ID) (findings.Exit, error) {
	scratch, err := os.MkdirTemp("", "dokimi-copy-")
	if err != nil {
		return findings.Exit{}, err
	}
	defer os.RemoveAll(scratch)
	resolved, err := filepath.EvalSymlinks(scratch)
	if err != nil {
		return findings.Exit{}, err
	}
	root := filepath.Join(resolved, filepath.Base(t.Tree.Root))
	if err := t.copyUntracked(ctx, root); err != nil {
		return findings.Exit{}, err
	}
	// The sources come last, so that they are newer than all that was built from the checkout's.
	if err := t.Repo.CheckOut(root, commit, head); err != nil {
		return findings.Exit{}, err
	}
	exit, err := t.runIn(ctx, root)
	// Else the head's findings would pass for the base's, and none would be new.
	if printed := exit.Stdout + exit.Stderr; err == nil && relocate(printed, t.Tree.Root, "") != printed {
		return exit, fmt.Errorf("the tool reads %s, wherever it is started", t.Tree.Root)
	}
	exit.Stdout = strings.ReplaceAll(exit.Stdout, root, t.Tree.Root)
	exit.Stderr = strings.ReplaceAll(exit.Stderr, root, t.Tree.Root)
	return exit, err
}

// copyUntracked copies the checkout's untracked files and links to another root.
func (t Tool) copyUntracked(ctx context.Context, root string) error {
	var size int64
	visit := func(path string, info fs.FileInfo, err error) error {
		switch {
		case err != nil: // what we cannot read, the tool cannot either
			return nil
		case info.IsDir() && isCache(path):
			return filepath.SkipDir
		case info.Name() == ".git", info.Mode().Type()&^fs.ModeSymlink != 0:
			return ctx.Err()
		}
		if size += info.Size(); size > maxCopied {
			return fmt.Errorf("the checkout's untracked files pass the limit of %d GiB", maxCopied>>30)
		}
		return t.copyInto(root, strings.TrimPrefix(path, t.Tree.Root), info)
	}
	tops, err := t.Repo.Untracked()
	for i := 0; i < len(tops) && err == nil; i++ {
		err = filepath.Walk(filepath.Join(t.Tree.Root, tops[i]), visit)
	}
	return err
}

// isCache is true of a folder that a tool can make again. Virtual environments bear the same tag.
func isCache(dir string) bool {
	has := func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	return filepath.Base(dir) == ".git" || has("CACHEDIR.TAG") && !has("pyvenv.cfg")
}

func (t Tool) copyInto(root, path string, info fs.FileInfo) error {
	from, to := filepath.Join(t.Tree.Root, path), filepath.Join(root, path)
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	if target, err := os.Readlink(from); err == nil {
		return os.Symlink(relocate(target, t.Tree.Root, root), to)
	}
	source, err := os.Open(from)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer source.Close()
	const largestScript = 64 << 10
	if info.Size() <= largestScript && namesItsPlace.MatchString(filepath.ToSlash(path)) {
		content, err := io.ReadAll(source)
		return errors.Join(err, os.WriteFile(to, []byte(relocate(string(content), t.Tree.Root, root)), info.Mode()))
	}
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode())
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}

// namesItsPlace matches the files that would lead a tool back to the checkout's sources: an
// environment's scripts, Python's editable installs, and a C compiler's database.
var namesItsPlace = regexp.MustCompile(`/\.?bin/[^/]+$|\.pth$|/__editable__[^/]+\.py$|/compile_commands\.json$`)

// relocate replaces a folder's path, wherever it is not just a part of another's.
func relocate(text, from, to string) string {
	if from == to || !strings.Contains(text, from) {
		return text
	}
	whole := regexp.MustCompile(`(^|[^\w./-]|-[IL]|file://)` + regexp.QuoteMeta(from) + `($|[^\w.-])`)
	return whole.ReplaceAllString(text, "${1}"+strings.ReplaceAll(to, "$", "$$")+"${2}")
}
