package history

import (
	"testing"

	"dokimi/internal/diff"
)

func FuzzCommentHunk(f *testing.F) {
	f.Add("@@ -1,2 +1,3 @@\n a\n-b\n+c", "a\nc\nd")
	f.Add("@@ -0,0 +900 @@\n+x\n\\ No newline", "")
	f.Fuzz(func(t *testing.T, text, content string) {
		recorded, file := diff.ParseHunk(text), diff.NewFile(content)
		if line, found := FindHunk(recorded, file, 2); found && !file.All().Contains(line) {
			t.Fatalf("found at line %d of %d", line, file.Len())
		}
		if restored := fragmentOf(recorded).restore(file); restored.Fragment.Last() > restored.File.Len() {
			t.Fatalf("restored to %v of %d lines", restored.Fragment, restored.File.Len())
		}
	})
}
