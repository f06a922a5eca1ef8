package git_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"dokimi/internal/git"
	"dokimi/internal/gittest"
)

func TestFileTakesAnyName(t *testing.T) {
	files := gittest.Files{"top": "top\n"}
	for _, dir := range []string{"a/b/c", "my dir", "two\nlines", "café", "v1-gabcdef1", "x^{tree}", "@{1}", ":/text", "-n"} {
		files[dir+"/file"] = dir
	}
	r := gittest.New(t, files)
	repo, head := r.Open(), git.ID(r.Head())
	for name, want := range files {
		entry, err := repo.File(head, name)
		if got, _ := repo.Blob(entry.ID); got != want {
			t.Errorf("%q holds %q, %v; want %q", name, got, err, want)
		}
	}
	for _, name := range []string{"", "a/b/", "no dir/file", "top/file", "./top", "a/../top", "../top", "/top", "a//b/c/file", "a\x00/b"} {
		if entry, err := repo.File(head, name); entry.Exists() || err != nil {
			t.Errorf("%q is %v, %v; want no entry and no error", name, entry, err)
		}
	}
}

func TestLostFolderIsNoDeletedFile(t *testing.T) {
	r := gittest.New(t, gittest.Files{"a/b/file": "x\n"})
	before := git.ID(r.Head())
	r.Commit(gittest.Files{"a/b/file": "y\n"})
	r.Lose("HEAD:a/b")
	if changes, err := r.Open().Changes(before, git.ID(r.Head())); err == nil {
		t.Errorf("the changes are %v, want an error", changes)
	}
	if entry, err := r.Open().File(git.ID(r.Head()), "a/b/file"); !errors.Is(err, git.ErrMissing) {
		t.Errorf("got %v, %v; want the tree to be missing", entry, err)
	}
}

// The names sort one way as files and another as folders.
func TestChangesAgreeWithGit(t *testing.T) {
	r, random := gittest.New(t, gittest.Files{"a": "a\n"}), rand.New(rand.NewPCG(5, 5))
	repo := r.Open()
	for range 15 {
		before, files := r.Head(), gittest.Files{}
		for _, name := range []string{"a", "a-b", "a.b", "a0", "b"} {
			if form := random.IntN(4); form > 0 {
				files[name+[]string{"", "", "/x", "/y/z"}[form]] = fmt.Sprint(random.IntN(2))
			}
		}
		r.Git("rm", "-r", "--quiet", "--ignore-unmatch", ".")
		after := r.Commit(files)
		changes, err := repo.Changes(git.ID(before), git.ID(after))
		var got []string
		for _, change := range changes {
			got = append(got, change.Path)
		}
		want := slices.Sorted(strings.FieldsSeq(r.Git("diff-tree", "-r", "--name-only", before, after)))
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("the changes are %q, %v; git says %q", got, err, want)
		}
	}
}
