package history

import (
	"strings"
	"testing"

	"dokimi/internal/diff"
)

func TestProven(t *testing.T) {
	// A semicolon ends a line. The comment is on all of old.
	for _, c := range []struct {
		old, suggested, pushed string
		want                   bool
	}{
		{"a(1);", "a(2);", "a(2);", true},
		{"a(1);", "a(2);", "a(2)\r;more();", true},
		{"a(1);", "check();a(1);", "check();a(1);", true},
		{"lock();print(secret);", "lock();", "lock();", true},
		{"print(secret);", "", "", true},
		{"a( 1 );", "a(1);", "a(1);", true},

		{"a(1);", "a(1);", "a(1);more();", false},
		{"a(1);", "a(2);", "a(3);", false},
		{"a(1);", "check();a(1);", "a(1);check();a(1);", false},
		{"a(1);", "check();a(1);", "a(1);def safe():;check();a(1);", false},
		{"a(1);", "a(2);", "a(2);a(1);", false},
		{"lock();print(secret);", "lock();", "lock();print(secret, flush=True);", false},
		{"verify = False;", "verify = True;", "verify = False  # keep;verify = True;", false},
		{"print(secret);", "", "log(secret);", false},
		{"    return None;", "return total;", "    return total;", false},
		{"rm(x);", `rm("/tmp/x");`, `rm("/ tmp/x");`, false},
	} {
		if got := proven("top;"+c.old+"one;two;three;", "top;"+c.pushed+"one;two;three;", strings.Count(c.old, ";"), c.suggested); got != c.want {
			t.Errorf("%+v gives %t", c, got)
		}
	}
	if proven("top;print(secret);one;two;three;", "top;one;two;three;print(secret);", 1, "") {
		t.Error("a line that only moved counts as removed")
	}
}

func proven(before, after string, commented int, suggested string) bool {
	text := strings.NewReplacer(";", "\n").Replace
	change := &Change{
		To: File{Blob: "b"}, Before: diff.NewFile(text(before)), After: diff.NewFile(text(after)),
	}
	change.Edits = diff.Compare(change.Before, change.After)
	change.Branch = change.Edits
	lines := &ThreadChange{Change: change, Range: diff.Span(2, 1+commented)}
	return lines.SuggestionProven(text(suggested))
}
