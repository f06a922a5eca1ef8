package diff_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"dokimi/internal/diff"
)

// checkDiff holds a diff to what every user of one relies on.
func checkDiff(t *testing.T, a, b string) {
	t.Helper()
	old, updated := diff.NewFile(a), diff.NewFile(b)
	if !slices.Equal(old.Lines(), diff.Split(a)) {
		t.Fatalf("a File of %q has the lines %q", a, old.Lines())
	}
	edits := diff.Compare(old, updated)
	var rebuilt strings.Builder
	next := 1
	for _, edit := range edits {
		rebuilt.WriteString(old.Slice(diff.Range{Start: next, End: edit.Old.Start}).String() + updated.Slice(edit.New).String())
		next = edit.Old.End
	}
	rebuilt.WriteString(old.Slice(diff.Range{Start: next, End: old.Len() + 1}).String())
	if rebuilt.String() != b {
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

// BenchmarkCompare has five edits in 15,000 lines, as two versions of a source file often do.
func BenchmarkCompare(b *testing.B) {
	var old, updated strings.Builder
	for n := range 15000 {
		line := fmt.Sprintf("    total = add(total, price_%d)\n", n)
		old.WriteString(line)
		if n%3000 == 1000 {
			line = "    check(total)\n" + strings.ToUpper(line)
		}
		updated.WriteString(line)
	}
	b.Run("ours", func(b *testing.B) {
		for b.Loop() {
			diff.Compare(diff.NewFile(old.String()), diff.NewFile(updated.String()))
		}
	})
	b.Run("go-udiff", func(b *testing.B) {
		for b.Loop() {
			udiff.Lines(old.String(), updated.String())
		}
	})
}
