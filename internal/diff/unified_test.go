package diff_test

import (
	"slices"
	"testing"

	"dokimi/internal/diff"
)

func TestParsePatch(t *testing.T) {
	files := diff.ParsePatch(`--- "a/caf\303\251.go"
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
		for _, file := range diff.ParsePatch(patch) {
			if slices.ContainsFunc(file.ChangedLines(), func(line int) bool { return line < 1 }) {
				t.Fatalf("changed lines %v", file.ChangedLines())
			}
		}
	})
}

func TestUnified(t *testing.T) {
	old, updated := diff.NewFile("a\nb\nc\nd\ne\nf\n"), diff.NewFile("a\nb\nc\nd\nE\nE\nf\n")
	if got, want := diff.Unified(diff.Compare(old, updated), old, updated), "@@ -2,5 +2,6 @@\n b\n c\n d\n-e\n+E\n+E\n f\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
