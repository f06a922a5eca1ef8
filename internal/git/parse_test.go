package git

import (
	"slices"
	"testing"
)

// ReadRecentHistory is for the tests on real repositories, in package git_test.
var ReadRecentHistory = (*Repo).readRecentHistory

func FuzzCommit(f *testing.F) {
	f.Add("tree 4b825dc642cb6eb9a060e54bf8d69288fbee4904\nparent --all\nauthor a <a@example.invalid> 1 +0000\n\nSubject\n")
	f.Fuzz(func(t *testing.T, content string) {
		commit := parseCommit("", content)
		if slices.ContainsFunc(append(commit.Parents, commit.Tree), func(id ID) bool { return ParseID(id) != id }) {
			t.Errorf("%+v names something that is not safe to hand to git", commit)
		}
	})
}

func FuzzTrees(f *testing.F) {
	f.Add("100644 a\x00id40000 b\x00id", "40000 a\x00id100644 b\x00i")
	f.Fuzz(func(t *testing.T, a, b string) {
		old, updated := tree{content: a, idSize: 2}, tree{content: b, idSize: 2}
		same := slices.Equal(slices.Collect(old.all), slices.Collect(updated.all))
		if changes := differingEntries(old, updated); same != (len(changes) == 0) {
			t.Errorf("the changes are %v", changes)
		}
	})
}
