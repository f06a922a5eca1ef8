package git

import (
	"slices"
	"strings"
	"testing"
)

// ReadRecentHistory is for the tests on real repositories, in package git_test.
var ReadRecentHistory = (*Repo).cacheRecentHistory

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
	f.Add("100644 a\x00id40000 b\x00i")
	f.Fuzz(func(t *testing.T, content string) {
		joined := ""
		for raw := range (tree{content: content, idSize: 2}).all {
			joined += raw.mode + " " + raw.name + "\x00" + raw.id
		}
		if !strings.HasPrefix(content, joined) {
			t.Errorf("the entries make %q", joined)
		}
	})
}
