package history_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/gittest"
	"dokimi/internal/history"
)

// TestLinesThroughRandomHistories edits the lower half of a file in a pull
// request and the upper half on main, with merges, rebases and renames between.
func TestLinesThroughRandomHistories(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random, made := rand.New(rand.NewPCG(seed, 0)), 0
			p := gittest.New(t, gittest.Files{"f0": gittest.Numbered(1, 200)}).OpenPR(gittest.Files{"new": "new\n"})
			start, name := p.Head(), "f0"
			edit := func(file, by string, from func(length int) int) {
				text := diff.Split(p.Read(file))
				at := from(len(text)) + random.IntN(40)
				made++
				text = slices.Replace(text, at, at+random.IntN(3), slices.Repeat([]string{fmt.Sprintln(by, made)}, random.IntN(3))...)
				p.Commit(gittest.Files{file: text.String()})
			}
			update := []string{"merge", "rebase"}[seed%2]
			for step := range 8 {
				switch random.IntN(4) {
				case 0:
					p.OnMain(func() { edit("f0", "main", func(int) int { return 0 }) })
					p.Git(update, "main")
				case 1:
					next := fmt.Sprint("f", step+1)
					p.Commit(gittest.Files{name: gittest.Gone, next: p.Read(name)})
					name = next
				default:
					edit(name, "own", func(length int) int { return length - 45 })
				}
			}
			p.Squash()

			pr, err := history.Load(p.Open(), p.Ref)
			if err != nil {
				t.Fatal(err)
			}
			file, _ := pr.File(git.ID(start), "f0")
			change, err := pr.Change(file, pr.Final())
			if err != nil || change.To.Path != name {
				t.Fatalf("followed to %+v, %v; want %s", change, err, name)
			}
			for i, text := range change.Before.Lines() {
				place, unchanged := change.Edits.Carry(i + 1)
				if want := slices.Index(change.After.Lines(), text) + 1; unchanged != (want > 0) || unchanged && place != want {
					t.Errorf("%q is carried to %d, unchanged %t; it is at %d", text, place, unchanged, want)
				}
			}
			own := change.Own.Added(change.After).String()
			if strings.Contains(own, "main") || strings.Count(own, "own") != strings.Count(p.Read(name), "own") {
				t.Errorf("the pull request's own lines are given as\n%s", own)
			}
		})
	}
}
