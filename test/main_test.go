// Package test drives the commands as a user would, over real repositories.
package test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain builds the commands, and puts them on the PATH.
func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "dokimi-commands-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(bin)
	if out, err := exec.Command("go", "build", "-ldflags=-s", "-o", bin, "../cmd/...").CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, out)
	}
	os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	m.Run()
}

// commands names the folders of cmd.
func commands(t *testing.T) []string {
	t.Helper()
	folders, err := filepath.Glob("../cmd/*")
	must(t, err)
	for i, folder := range folders {
		folders[i] = filepath.Base(folder)
	}
	return folders
}

// go test knows only of the files that a test has looked at, so without this it would
// repeat an earlier result after a change to the commands.
func TestTheSourcesAreReadable(t *testing.T) {
	for _, root := range []string{"../cmd", "../internal"} {
		must(t, filepath.Walk(root, func(_ string, _ fs.FileInfo, err error) error { return err }))
	}
}

// demo makes dir hold the demonstration: repo, threads.json and reviewer.sh.
func demo(dir string) error {
	source, err := filepath.Abs("../testdata/demo")
	if err != nil {
		return err
	}
	return errors.Join(os.CopyFS(dir, os.DirFS(source)), exec.Command(filepath.Join(source, "make-repo.sh"), filepath.Join(dir, "repo")).Run())
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("DOKIMI_REPO", filepath.Join(env.WorkDir, "repo"))
			env.Setenv("DOKIMI_JUDGE_CACHE", filepath.Join(env.WorkDir, "cache"))
			return demo(env.WorkDir)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// sh LINE runs a pipeline, which fails if any stage does.
			"sh": func(ts *testscript.TestScript, wantFailure bool, args []string) {
				if err := ts.Exec("bash", "-e", "-o", "pipefail", "-c", strings.Join(args, " ")); (err != nil) != wantFailure {
					ts.Fatalf("got %v", err)
				}
			},
		},
	})
}

// shell runs pipelines in one folder.
type shell struct {
	testing.TB
	dir string
	env []string
}

func (s shell) command(line string) *exec.Cmd {
	cmd := exec.Command("bash", "-e", "-o", "pipefail", "-c", line)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), s.env...)
	return cmd
}

func (s shell) try(line string) (stdout, stderr string, err error) {
	var out, errOut strings.Builder
	cmd := s.command(line)
	cmd.Stdout, cmd.Stderr = &out, &errOut
	err = cmd.Run()
	return out.String(), errOut.String(), err
}

func (s shell) run(line string) string {
	s.Helper()
	stdout, stderr, err := s.try(line)
	if err != nil {
		s.Fatalf("%s: %v\n%s", line, err, stderr)
	}
	return stdout
}

// inDemo is a shell in the demonstration's clone, with its other files one level up.
func inDemo(t *testing.T) shell {
	t.Helper()
	dir := t.TempDir()
	if err := demo(dir); err != nil {
		t.Fatal(err)
	}
	return shell{TB: t, dir: filepath.Join(dir, "repo")}
}

func toJSON(t testing.TB, value any) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

// object is JSON that a test makes up.
type object = map[string]any
