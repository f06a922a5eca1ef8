// Package test drives the commands as a user would, over real repositories.
package test

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"dokimi/internal/cli"
	"dokimi/internal/command/addressed"
	"dokimi/internal/command/anchor"
	"dokimi/internal/command/check"
	"dokimi/internal/command/dedup"
	"dokimi/internal/command/draft"
	"dokimi/internal/command/emit"
	"dokimi/internal/command/fit"
	"dokimi/internal/command/grade"
	"dokimi/internal/command/mine"
	"dokimi/internal/command/post"
	"dokimi/internal/command/report"
	"dokimi/internal/command/run"
)

var commands = []cli.Command{
	mine.Command(), anchor.Command(), addressed.Command(), emit.Command(), check.Command(),
	draft.Command(), run.Command(), grade.Command(),
	report.Command(), fit.Command(), dedup.Command(), post.Command(),
}

// TestMain puts the commands on the PATH.
func TestMain(m *testing.M) {
	programs := map[string]func(){}
	for _, c := range commands {
		programs[c.Name] = func() { cli.Main(c) }
	}
	testscript.Main(m, programs)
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
