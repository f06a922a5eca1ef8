package taskdir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"dokimi/internal/gittest"
	"dokimi/internal/record"
	"dokimi/internal/sys/disk"
)

// fixture is a task of the threads a, b and c, which a test edits and refreshes.
type fixture struct {
	*testing.T
	out, dir string
	draft    Draft
}

func entry(id, name string) Entry {
	return Entry{
		ID: id, File: "f.go", Line: 10, Kind: record.UnknownKind, Comment: name, URL: record.Optional("u/" + name),
	}
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, out: t.TempDir(), draft: Draft{
		Gold: []Entry{entry("t1", "a"), entry("t2", "b"), entry("t3", "c")}, Mail: Mail("diff"),
		Spec: Spec{
			ID: "task", Family: Family, Base: strings.Repeat("a", 40),
			Prompt: "Review.", Grader: Grader, Score: Score{"recall", "1.0"},
			ReviewPatch: PatchFile, Gold: GoldFile, Window: 5, SourceRepo: "acme/shop",
			ReviewedCommit: record.Optional(strings.Repeat("b", 40)),
		},
	}}
	f.dir = filepath.Join(f.out, "task")
	f.refresh(record.TaskCreated, "t1 a 10 unknown false; t2 b 10 unknown false; t3 c 10 unknown false")
	return f
}

func (f *fixture) edit(file, pattern, replacement string) {
	f.Helper()
	path := filepath.Join(f.dir, file)
	content := gittest.Read(f, path)
	at := regexp.MustCompile("(?s)" + pattern).FindStringIndex(content)
	if at == nil {
		f.Fatalf("%s lacks %s", content, pattern)
	}
	gittest.Write(f, path, content[:at[0]]+replacement+content[at[1]:])
}

func (f *fixture) refresh(wantStatus, wantGold string) *Task {
	f.Helper()
	result, err := Write(f.out, f.draft, false)
	if err != nil {
		f.Fatal(err)
	}
	task, err := Load(f.dir)
	if err != nil {
		f.Fatal(err)
	}
	var gold []string
	for _, t := range task.Threads {
		gold = append(gold, fmt.Sprint(t.ID, " ", t.Comment, " ", t.Line, " ", t.Kind, " ", t.Addressed))
	}
	if got := strings.Join(gold, "; "); got != wantGold || result.Status != wantStatus {
		f.Fatalf("%s with %q, want %s with %q", result.Status, got, wantStatus, wantGold)
	}
	return task
}

func (f *fixture) isLeftAlone(wantError string) {
	f.Helper()
	before := gittest.Read(f, filepath.Join(f.dir, GoldFile))
	if _, err := Write(f.out, f.draft, false); !errors.Is(err, ErrLeftAlone) || !strings.Contains(err.Error(), wantError) {
		f.Errorf("got %v, want an error with %q", err, wantError)
	}
	if gittest.Read(f, filepath.Join(f.dir, GoldFile)) != before {
		f.Error("the gold was changed")
	}
}

func TestEditsFollowTheCommentAndStaleValuesDoNot(t *testing.T) {
	f := newFixture(t)
	f.edit(GoldFile, `"unknown"`, `"bug", "note": 1`)
	f.edit(GoldFile, `\{\s*"id": "t2".*?\},`, `{"id": "mine", "file": "f.go", "line": 1, "addressed": true},`)
	f.edit(SpecFile, `"window": 5`, `"window": 9`)
	gittest.Write(t, filepath.Join(f.dir, "notes", "todo.txt"), "kept")
	f.draft.Gold = []Entry{entry("t1", "new"), entry("t2", "a"), entry("t3", "b"), entry("t4", "c")}
	f.draft.Gold[1].Addressed, f.draft.Spec.Prompt = true, "Review well."

	const want = "t1 new 10 unknown false; t2 a 10 bug true; t4 c 10 unknown false; mine  1 unknown true"
	if task := f.refresh(record.TaskUpdated, want); task.Window != 9 || task.Prompt != "Review well." {
		t.Errorf("window %d and prompt %q", task.Window, task.Prompt)
	}
	f.refresh(record.TaskUnchanged, want)
	if !strings.Contains(gittest.Read(t, filepath.Join(f.dir, GoldFile)), `"note": 1`) || gittest.Read(t, filepath.Join(f.dir, "notes", "todo.txt")) != "kept" {
		t.Error("a key or a file of the maintainer's is lost")
	}
	if result, err := Write(f.out, f.draft, true); err != nil || result.Edits != 0 {
		t.Fatalf("with force: %+v, %v", result, err)
	}
	f.refresh(record.TaskUnchanged, "t1 new 10 unknown false; t2 a 10 unknown true; t3 b 10 unknown false; t4 c 10 unknown false")
}

func TestEditsOutliveAFilteredStream(t *testing.T) {
	f := newFixture(t)
	f.edit(GoldFile, `"unknown"`, `"bug"`)
	f.edit(GoldFile, `\{\s*"id": "t2".*?\},`, "")
	all := f.draft.Gold
	f.draft.Gold = []Entry{entry("t4", "d")}
	f.refresh(record.TaskUpdated, "t4 d 10 unknown false; t1 a 10 bug false")
	f.draft.Gold = all
	f.refresh(record.TaskUpdated, "t1 a 10 bug false; t3 c 10 unknown false")
}

func TestEditsStayWithTheirCommentsWhenPositionsShift(t *testing.T) {
	for _, withURLs := range []bool{true, false} {
		f := newFixture(t)
		gold := func(entries ...Entry) {
			for i := range entries {
				if !withURLs {
					entries[i].URL = ""
				}
			}
			f.draft.Gold = entries
		}
		gold(f.draft.Gold...)
		if _, err := Write(f.out, f.draft, true); err != nil {
			t.Fatal(err)
		}
		f.edit(GoldFile, `"unknown"`, `"bug"`)
		f.edit(GoldFile, `\{\s*"id": "t2".*?\},`, "")
		gold(entry("t1", "b"), entry("t2", "c"))
		f.refresh(record.TaskUpdated, "t2 c 10 unknown false; t1-kept a 10 bug false")
		f.refresh(record.TaskUnchanged, "t2 c 10 unknown false; t1-kept a 10 bug false")
	}
}

func TestAnEditOutlivesARunThatAgrees(t *testing.T) {
	f := newFixture(t)
	f.draft.Gold = f.draft.Gold[:1]
	f.edit(GoldFile, `false`, `true`)
	for _, generated := range []bool{true, false} {
		f.draft.Gold[0].Addressed = generated
		f.refresh(record.TaskUpdated, "t1 a 10 unknown true")
	}
}

func TestAnEditedLineMovesWithTheRevision(t *testing.T) {
	f := newFixture(t)
	f.edit(GoldFile, `10`, `12`)
	f.draft.Gold, f.draft.Spec.ReviewedCommit = f.draft.Gold[:1], record.Optional(strings.Repeat("c", 40))
	f.draft.Carry = func(string, string, int) (string, int, error) { return "", 0, errors.New("changed") }
	f.isLeftAlone(`"t1" has no place`)
	f.draft.Carry = func(_, file string, line int) (string, int, error) { return file, line + 100, nil }
	f.refresh(record.TaskUpdated, "t1 a 112 unknown false")
}

func TestWhatCannotBeMergedIsLeftAlone(t *testing.T) {
	for _, c := range [][4]string{
		{GoldFile, `false`, `"no"`, `entry 1: field "addressed" must be true or false`},
		{GoldFile, `"line": 10,`, ``, `field "line" is missing`},
		{GoldFile, `10,`, `10`, `gold.json:6: not valid JSON`},
		{SpecFile, `acme/shop`, `acme/other`, `its own --out`},
		{generatedFile, `"version": 1`, `"version": 2`, `upgrade`},
	} {
		f := newFixture(t)
		f.edit(c[0], c[1], c[2])
		f.isLeftAlone(c[3])
	}
}

func TestEditsOutliveTheLossOfGeneratedJSON(t *testing.T) {
	f := newFixture(t)
	f.edit(GoldFile, `"unknown"`, `"bug"`)
	if err := os.Remove(filepath.Join(f.dir, generatedFile)); err != nil {
		t.Fatal(err)
	}
	f.refresh(record.TaskUpdated, "t1 a 10 bug false; t2 b 10 unknown false; t3 c 10 unknown false")
}

func TestEditsOutliveAKillBetweenTheRenames(t *testing.T) {
	f := newFixture(t)
	f.edit(GoldFile, `"unknown"`, `"bug"`)
	gittest.Write(t, filepath.Join(f.out, ".dokimi-new-task", GoldFile), "[")
	if err := errors.Join(os.Rename(f.dir, filepath.Join(f.out, ".dokimi-old-task")), disk.Recover(f.out)); err != nil {
		t.Fatal(err)
	}
	f.refresh(record.TaskUpdated, "t1 a 10 bug false; t2 b 10 unknown false; t3 c 10 unknown false")
	if entries, _ := os.ReadDir(f.out); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

// FuzzEdit holds a refresh to its promise: whatever an edit leaves in a file,
// a refusal changes nothing, and what is written is stable.
func FuzzEdit(f *testing.F) {
	f.Add(uint8(0), `[{"id": "t1", "file": "f.go", "line": 3, "addressed": true, "note": {}}]`)
	f.Add(uint8(1), `{"window": 2, "score": []}`)
	f.Add(uint8(2), `{"version": 1, "gold": [{"value": {"id": 1}, "edited": ["line"]}]}`)
	f.Fuzz(func(t *testing.T, which uint8, content string) {
		task := newFixture(t)
		task.draft.Carry = func(_, file string, line int) (string, int, error) { return file, line, nil }
		path := filepath.Join(task.dir, []string{GoldFile, SpecFile, generatedFile}[which%3])
		gittest.Write(t, path, content)
		if _, err := Write(task.out, task.draft, false); err != nil {
			if gittest.Read(t, path) != content {
				t.Errorf("the edit is lost after %v", err)
			}
		} else if again, err := Write(task.out, task.draft, false); err == nil && again.Status != record.TaskUnchanged {
			t.Errorf("a second refresh gives %+v", again)
		}
	})
}

func TestRepeatedKeyIsAnEdit(t *testing.T) {
	f := newFixture(t)
	f.edit(GoldFile, `"url": "u/b"`, `"url": "u/b", "addressed": true`)
	f.refresh(record.TaskUpdated, "t1 a 10 unknown false; t2 b 10 unknown true; t3 c 10 unknown false")
}
