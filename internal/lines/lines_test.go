package lines_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"dokimi/internal/lines"
)

// checkDiff holds a diff to what every user of one relies on.
func checkDiff(t *testing.T, a, b string) {
	t.Helper()
	old, updated := lines.NewFile(a), lines.NewFile(b)
	if !slices.Equal(old.Lines(), lines.Split(a)) {
		t.Fatalf("a File of %q has the lines %q", a, old.Lines())
	}
	edits := lines.Diff(old, updated)
	var rebuilt strings.Builder
	next := 1
	for _, edit := range edits {
		rebuilt.WriteString(old.Slice(lines.Range{Start: next, End: edit.Old.Start}).String() + updated.Slice(edit.New).String())
		next = edit.Old.End
	}
	if rebuilt.WriteString(old.Slice(lines.Range{Start: next, End: old.Len() + 1}).String()); rebuilt.String() != b {
		t.Fatalf("the edits %v of %q give %q, want %q", edits, a, &rebuilt, b)
	}
	for line := 1; line <= old.Len(); line++ {
		if place, unchanged := edits.Carry(line); unchanged && updated.Lines()[place-1] != old.Lines()[line-1] {
			t.Fatalf("line %d of %q is carried to line %d of %q", line, a, place, b)
		}
	}
}

func TestDiffOfRandomEdits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		variety := []int{2, 20, 100_000}[random.IntN(3)]
		some := func(n int) []string {
			made := make([]string, random.IntN(n))
			for i := range made {
				made[i] = fmt.Sprintln("line", random.IntN(variety))
			}
			return made
		}
		old := some(600)
		updated := slices.Clone(old)
		for range random.IntN(8) {
			at := random.IntN(len(updated) + 1)
			updated = slices.Replace(updated, at, min(at+random.IntN(5), len(updated)), some([]int{4, 200}[random.IntN(2)])...)
		}
		checkDiff(t, strings.Join(old, ""), strings.TrimSuffix(strings.Join(updated, ""), []string{"", "\n"}[random.IntN(2)]))
	}
}

func FuzzDiff(f *testing.F) {
	f.Add("a\nb\nc\n", "a\nc\nd")
	f.Add("", "\n")
	f.Add("a\nb\nc\nd\ne", "a\nb\nc\nd\ne")
	f.Fuzz(checkDiff)
}

func FuzzCommentHunk(f *testing.F) {
	f.Add("@@ -1,2 +1,3 @@\n a\n-b\n+c", "a\nc\nd")
	f.Add("@@ -0,0 +900 @@\n+x\n\\ No newline", "")
	f.Fuzz(func(t *testing.T, text, content string) {
		hunk, file := lines.ParseCommentHunk(text), lines.NewFile(content)
		if line, found := hunk.Find(file, 2); found && !file.All().Contains(line) {
			t.Fatalf("found at line %d of %d", line, file.Len())
		}
		if restored := hunk.Restore(file); restored.Fragment.Last() > restored.File.Len() {
			t.Fatalf("restored to %v of %d lines", restored.Fragment, restored.File.Len())
		}
	})
}

func TestParsePatch(t *testing.T) {
	files := lines.ParsePatch(`--- "a/caf\303\251.go"
+++ "b/caf\303\251.go"
@@ -1,3 +1,3 @@
 a
--- not a header
+++ nor this
 c
@@ -10,2 +10 @@
 x
-y
--- a/my dir/gone.go	
+++ /dev/null
@@ -1 +0,0 @@
-z
`)
	if len(files) != 2 || files[0].Path != "café.go" || files[1].Path != "my dir/gone.go" || !files[1].Deleted {
		t.Fatalf("files %+v", files)
	}
	if got := files[0].ChangedLines(); !slices.Equal(got, []int{2, 10}) {
		t.Errorf("changed lines %v, want 2 and 10", got)
	}
}

func FuzzParsePatch(f *testing.F) {
	f.Add("--- a/x\n+++ b/x\n@@ -1 +1,2 @@\n-a\n+b\n+c\n")
	f.Fuzz(func(t *testing.T, patch string) {
		for _, file := range lines.ParsePatch(patch) {
			if slices.ContainsFunc(file.ChangedLines(), func(line int) bool { return line < 1 }) {
				t.Fatalf("changed lines %v", file.ChangedLines())
			}
		}
	})
}

func TestUnified(t *testing.T) {
	old, updated := lines.NewFile("a\nb\nc\nd\ne\nf\n"), lines.NewFile("a\nb\nc\nd\nE\nE\nf\n")
	if got, want := lines.Diff(old, updated).Unified(old, updated), "@@ -2,5 +2,6 @@\n b\n c\n d\n-e\n+E\n+E\n f\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
