// Package gittest makes real repositories and pull requests for tests.
package gittest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"dokimi/internal/git"
)

// Files maps paths to their new content, or to Gone.
type Files map[string]string

// Gone removes a file.
const Gone = "\x00gone"

// Repo is a work tree with a clock of its own, so that SHAs are the same in each run.
type Repo struct {
	Dir string
	// Author signs the next commits.
	Author string
	Now    time.Time
	t      testing.TB
	prs    int
}

// New returns a repository whose main branch has one commit, of the files.
func New(t testing.TB, files Files, initOptions ...string) *Repo {
	t.Helper()
	r := &Repo{Dir: t.TempDir(), Author: "author", Now: time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC), t: t}
	r.Git(append([]string{"init", "--initial-branch=main", "--template="}, initOptions...)...)
	r.Commit(files)
	return r
}

// Command returns git in the repository, free of the user's configuration.
func (r *Repo) Command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Dir = r.Dir
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") })
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true")
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		date := r.Now.Format(time.RFC3339)
		cmd.Env = append(cmd.Env, role+"_NAME="+r.Author, role+"_EMAIL=test@example.invalid", role+"_DATE="+date)
	}
	return cmd
}

// Git runs git and returns what it printed, less the last line end.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	var stderr strings.Builder
	cmd := r.Command(args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %q: %v\n%s%s", args, err, out, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n")
}

// Head returns the SHA that is checked out.
func (r *Repo) Head() string { return r.Git("rev-parse", "HEAD") }

// Commit writes files and commits all changes, a day after the last commit.
func (r *Repo) Commit(files Files, options ...string) string {
	r.t.Helper()
	for name, content := range files {
		if path := filepath.Join(r.Dir, name); content != Gone {
			Write(r.t, path, content)
		} else if err := os.Remove(path); err != nil {
			r.t.Fatal(err)
		}
	}
	r.Now = r.Now.Add(24 * time.Hour)
	r.Git("add", "--all", "--force")
	r.Git(append([]string{"commit", "--allow-empty", "--message", r.Now.Format("Work of January 2")}, options...)...)
	return r.Head()
}

// Read returns a file of the work tree.
func (r *Repo) Read(name string) string { return Read(r.t, filepath.Join(r.Dir, name)) }

// Replace commits the replacement of some text in a file.
func (r *Repo) Replace(name, old, updated string, options ...string) string {
	r.t.Helper()
	content := r.Read(name)
	if !strings.Contains(content, old) {
		r.t.Fatalf("%s lacks %q", name, old)
	}
	return r.Commit(Files{name: strings.Replace(content, old, updated, 1)}, options...)
}

// Lose removes a loose object, as if the clone had never fetched it.
func (r *Repo) Lose(revision string) {
	r.t.Helper()
	id := r.Git("rev-parse", revision)
	if err := os.Remove(filepath.Join(r.Dir, ".git", "objects", id[:2], id[2:])); err != nil {
		r.t.Fatal(err)
	}
}

// Open opens the repository as the commands do.
func (r *Repo) Open() *git.Repo {
	r.t.Helper()
	repo, err := git.Open(r.t.Context(), r.Dir)
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() {
		if err := repo.Close(); err != nil {
			r.t.Error(err)
		}
	})
	return repo
}

// Numbered returns the lines "step(first)" to "step(last)".
func Numbered(first, last int) string {
	var content strings.Builder
	for n := first; n <= last; n++ {
		fmt.Fprintf(&content, "step(%d)\n", n)
	}
	return content.String()
}

// Write writes a file and its folders.
func Write(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

// Read returns a file's content.
func Read(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
