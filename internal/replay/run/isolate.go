package run

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"dokimi/internal/guidance"
	"dokimi/internal/sys/disk"
	"dokimi/internal/sys/shell"
)

// prepare builds an attempt's workspace. Its path says nothing of the task or
// the arm, and is the same in each run, so a rerun clears what a kill left.
func (r *Runner) prepare(a Attempt) (dir string, release func(), err error) {
	if file := guidanceAbove(r.WorkDir, a.source.Task.Scope()); file != "" {
		return "", nil, fmt.Errorf("a reviewer could pick up %s from above its workspace, under every arm; choose another --work-dir", file)
	}
	name := sha256.Sum256(fmt.Appendf(nil, "%q %q %d %s", a.Task, a.Arm, a.Rep, a.key))
	home, unlock, err := disk.Claim(filepath.Join(r.WorkDir, fmt.Sprintf("dokimi-%x", name[:8])))
	if err != nil {
		return "", nil, err
	}
	release = func() {
		if !r.KeepWorkspaces {
			_ = removeAll(home) // a leftover is not worth an answer
		}
		_ = unlock() // the lock ends with the process at the latest
	}
	dir = filepath.Join(home, "workspace")
	err = removeAll(dir)
	if err == nil {
		err = a.source.Build(dir, a.guidance.Files)
	}
	if err != nil {
		release()
	}
	return dir, release, err
}

// removeAll also removes the read-only folders that some tools leave.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // RemoveAll reports what is left
		}
		return nil
	})
	return os.RemoveAll(dir)
}

// guidanceAbove finds a guidance file in dir or a folder above it. Many tools
// look there for theirs.
func guidanceAbove(dir string, scope guidance.Scope) string {
	for ; ; dir = filepath.Dir(dir) {
		for _, glob := range scope.Globs {
			glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "**/")
			found, _ := doublestar.Glob(os.DirFS(dir), glob, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
			if len(found) > 0 {
				return filepath.Join(dir, found[0])
			}
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// environment is ours, less the forge's tokens and whatever leads to the clone, the tasks or the answers.
func (r *Runner) environment(a Attempt, dir string) []string {
	var private []string
	for _, path := range append(r.Repo.Dirs(), a.Dir, r.Out) {
		if absolute, err := filepath.Abs(path); err == nil && path != "" {
			resolved, _ := filepath.EvalSymlinks(absolute) // empty if that fails
			private = append(private, absolute, resolved)
		}
	}
	leads := func(value string) bool {
		return slices.ContainsFunc(private, func(path string) bool { return path != "" && names(value, path) })
	}
	tasks, _ := filepath.Abs(filepath.Dir(filepath.Clean(a.Dir)))
	env := []string{"PWD=" + dir}
	for _, entry := range shell.WithoutTokens(os.Environ(), r.PassEnv) {
		name, value, _ := strings.Cut(entry, "=")
		isTasksFolder := value == tasks && name != "HOME" && name != "TMPDIR"
		switch {
		case slices.Contains(r.PassEnv, name):
			env = append(env, entry)
		case strings.EqualFold(name, "PATH"):
			kept := slices.DeleteFunc(filepath.SplitList(value), leads)
			env = append(env, name+"="+strings.Join(kept, string(filepath.ListSeparator)))
		case name == "PWD", name == "OLDPWD", name == "_":
		case strings.HasPrefix(name, "DOKIMI_"), strings.HasPrefix(name, "GIT_"):
		case leads(value), isTasksFolder:
		default:
			env = append(env, entry)
		}
	}
	return env
}

// names reports whether value holds path, and not only a longer name that starts like it.
func names(value, path string) bool {
	for {
		_, rest, found := strings.Cut(value, path)
		if !found || rest == "" || strings.ContainsRune(`/\:;, "'`, rune(rest[0])) {
			return found
		}
		value = rest
	}
}
