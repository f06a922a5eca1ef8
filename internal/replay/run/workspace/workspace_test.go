package workspace

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"dokimi/internal/git"
	"dokimi/internal/gittest"
	"dokimi/internal/guidance"
	"dokimi/internal/replay/taskdir"
)

// newSource is a task that changes a.go, in a repository whose guidance was rewritten later.
func newSource(t *testing.T) *Source {
	t.Helper()
	r := gittest.New(t, gittest.Files{
		"a.go": "old\n", "AGENTS.md": "- raw\n", ".claude/hooks/check": "hook\n", ".agent-eval/gold": "secret\n",
	})
	base := r.Head()
	reviewed := r.Commit(gittest.Files{"a.go": "new\n"})
	r.Commit(gittest.Files{"AGENTS.md": "# Guide\n## Style\n- one\n- two\n", ".claude/hooks/check": gittest.Gone})
	repo := r.Open()
	patch, err := repo.Patch(git.ID(base), git.ID(reviewed), nil, true)
	if err != nil {
		t.Fatal(err)
	}
	task := &taskdir.Task{Mail: taskdir.Mail(patch)}
	task.Base, task.GuidanceGlobs = base, guidance.DefaultGlobs
	source, err := Open(repo, task)
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func guidanceOf(t *testing.T, source *Source, name string) Guidance {
	t.Helper()
	arm, err := ResolveArm(source.repo, name)
	if err != nil {
		t.Fatal(err)
	}
	given, err := source.Guidance(arm)
	if err != nil {
		t.Fatal(err)
	}
	return given
}

// built lists each line of a workspace's files.
func built(t *testing.T, source *Source, given Guidance) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "workspace")
	if err := source.Build(dir, given.Files); err != nil {
		t.Fatal(err)
	}
	lines, err := exec.Command("git", "-C", dir, "grep", "-h", "^[^#]").Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(string(lines)), " ")
}

func TestWhatAnArmShows(t *testing.T) {
	source, draft := newSource(t), t.TempDir()
	for file, content := range map[string]string{"CLAUDE.md": "@style.md\n", "style.md": "imported\n", "notes.md": "unused\n", guidance.ProvenanceFile: "{}\n"} {
		gittest.Write(t, filepath.Join(draft, file), content)
	}
	for arm, want := range map[string]string{
		ArmNone: "new", ArmRaw: "hook - raw new",
		ArmRev + "main": "- one - two new", ArmDir + draft: "@style.md new imported",
	} {
		if got := built(t, source, guidanceOf(t, source, arm)); got != want {
			t.Errorf("%s shows %q, want %q", arm, got, want)
		}
	}
}

func TestTheRulesOfGuidanceAreNamed(t *testing.T) {
	full := guidanceOf(t, newSource(t), ArmRev+"main")
	if got := strings.Join(append(full.ListHeadings(), full.RuleNames()...), "; "); got != "Style; one; two" {
		t.Errorf("got %q", got)
	}
}

func TestWhatIsAnArm(t *testing.T) {
	for name, want := range map[string]bool{ArmNone: true, ArmRaw: true, ArmRev + "x": true, ArmDir + "x": true, ArmRev: false, "none": false} {
		if ValidArm(name) != want {
			t.Errorf("%q is an arm: %t", name, !want)
		}
	}
}
