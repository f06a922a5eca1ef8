package git_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"dokimi/internal/git"
	"dokimi/internal/gittest"
)

func TestMergeBaseAgreesWithGit(t *testing.T) {
	r := gittest.New(t, gittest.Files{"a": "a\n"})
	random, commits := rand.New(rand.NewPCG(3, 3)), []string{r.Head()}
	pick := func() string { return commits[max(len(commits)-1-random.IntN(8), 0)] }
	for n := range 40 {
		r.Now = r.Now.Add(time.Duration(random.IntN(5)-1) * time.Hour) // some clocks are wrong
		commits = append(commits, r.Git("commit-tree", "HEAD^{tree}", "-m", fmt.Sprint(n), "-p", pick(), "-p", pick()))
	}
	repo := r.Open()
	for range 40 {
		a, b := commits[random.IntN(len(commits))], commits[random.IntN(len(commits))]
		got, err := repo.MergeBase(git.ID(a), git.ID(b))
		if want := strings.Fields(r.Git("merge-base", "--all", a, b)); err != nil || !slices.Contains(want, string(got)) {
			t.Errorf("the merge base of %s and %s is %s, %v; git says %v", a, b, got, err, want)
		}
	}
}

func TestFetchLosesOnlyTheRefusedCommit(t *testing.T) {
	remote := gittest.New(t, gittest.Files{"a": "a\n"})
	wanted := []git.ID{
		git.ID(remote.Commit(gittest.Files{"a": "b\n"})), git.ID(strings.Repeat("1", 40)),
		git.ID(remote.Commit(gittest.Files{"a": "c\n"}, "--amend")),
	}
	clone := gittest.New(t, gittest.Files{"b": "b\n"})
	repo := clone.Open()
	if repo.HasCommit(wanted[0]) {
		t.Fatal("the clone has the commit already")
	}
	if err := repo.Fetch(git.Remote{Name: remote.Dir}, wanted); err != nil {
		t.Fatal(err)
	}
	if !repo.HasCommit(wanted[0]) || repo.HasCommit(wanted[1]) || !repo.HasCommit(wanted[2]) {
		t.Error("want the first and the last commit, and not the second")
	}
	if refs := clone.Git("for-each-ref", "--format=%(refname)"); strings.Count(refs, git.FetchNamespace) != 2 || strings.Count(refs, "refs/") != 3 {
		t.Errorf("the refs are\n%s", refs)
	}
	if err := repo.Fetch(git.Remote{Name: t.TempDir()}, wanted[1:2]); err == nil {
		t.Error("a remote that is no repository gave no error")
	}
}

func TestPartialCloneFetchesNothing(t *testing.T) {
	remote := gittest.New(t, gittest.Files{"dir/a": "a\n"})
	remote.Git("config", "uploadpack.allowFilter", "true")
	clone := t.TempDir()
	remote.Git("clone", "--bare", "--filter=blob:none", "file://"+remote.Dir, clone)
	repo, err := git.Open(t.Context(), clone)
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	if _, err := repo.Blob(git.ID(remote.Git("rev-parse", "HEAD:dir/a"))); !errors.Is(err, git.ErrMissing) {
		t.Errorf("reading an absent blob: %v", err)
	}
	if missing, err := repo.MissingFiles(git.ID(remote.Git("rev-parse", "HEAD^{tree}"))); !slices.Equal(missing, []string{"dir/a"}) {
		t.Errorf("missing files %q, %v", missing, err)
	}
}

func TestACopyLeavesOutWhatASparseCheckoutDoes(t *testing.T) {
	remote := gittest.New(t, gittest.Files{"top": "top\n", "in/deep/a": "a\n", "out/b": "b\n"})
	remote.Git("config", "uploadpack.allowFilter", "true")
	for _, sparse := range [][]string{{"--cone", "in"}, {"--no-cone", "/top", "/in/"}} {
		clone, copied, head := *remote, t.TempDir(), git.ID(remote.Head())
		clone.Dir = t.TempDir()
		remote.Git("clone", "--sparse", "--filter=blob:none", "file://"+remote.Dir, clone.Dir)
		clone.Git(append([]string{"sparse-checkout", "set"}, sparse...)...)
		if err := clone.Open().CheckOut(copied, head, head); err != nil {
			t.Fatal(err)
		}
		_, err := os.Stat(filepath.Join(copied, "out"))
		if err == nil || gittest.Read(t, filepath.Join(copied, "in/deep/a"))+gittest.Read(t, filepath.Join(copied, "top")) != "a\ntop\n" {
			t.Errorf("%q: the copy has other files than the checkout", sparse)
		}
	}
}

func TestConcurrentReadsGetTheirOwnAnswers(t *testing.T) {
	files := gittest.Files{}
	for n := range 64 {
		files[fmt.Sprint(n)] = gittest.Numbered(n, n*400)
	}
	r := gittest.New(t, files)
	repo, head := r.Open(), git.ID(r.Head())
	var readers sync.WaitGroup
	for name, want := range files {
		readers.Go(func() {
			entry, _ := repo.File(head, name)
			if got, err := repo.Blob(entry.ID); got != want {
				t.Errorf("file %s has %d bytes, want %d; %v", name, len(got), len(want), err)
			}
		})
	}
	readers.Wait()
}

func TestMainlineAgreesWithGit(t *testing.T) {
	r := gittest.New(t, gittest.Files{"a": "a\n"})
	r.Git("branch", "side")
	for range 3 {
		r.Commit(nil)
	}
	r.Git("switch", "side")
	r.Commit(nil)
	r.Git("merge", "main")
	r.Git("switch", "main")
	shallow := *r
	shallow.Dir = t.TempDir()
	r.Git("clone", "--mirror", "--depth=2", "--no-single-branch", "file://"+r.Dir, shallow.Dir)
	for _, clone := range []*gittest.Repo{r, &shallow} {
		for _, branch := range []string{"main", "side"} { // only HEAD's history is cached
			stops, err := clone.Open().Mainline(git.ID(r.Git("rev-parse", branch)))
			var got []string
			for _, stop := range stops {
				got = append(got, fmt.Sprint(stop.Time, " ", stop.ID))
			}
			if want := strings.Split(clone.Git("rev-list", "--first-parent", "--timestamp", branch), "\n"); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s is %q, %v; git says %q", branch, got, err, want)
			}
		}
	}
}

func TestCommitsReadTheSameInBulk(t *testing.T) {
	r := gittest.New(t, gittest.Files{"a": "a\n"})
	r.Git("config", "i18n.commitEncoding", "ISO-8859-1")
	for _, message := range []string{"caf\xe9", "", "\n\n  late\tstart \r\nmore\n\nparent " + r.Head()} {
		r.Git("commit", "--allow-empty", "--allow-empty-message", "--cleanup=verbatim",
			"--author=Ren\xe9 <r@example.invalid>", "--message", message)
	}
	singly, inBulk := r.Open(), r.Open()
	git.ReadRecentHistory(inBulk)
	for id := range strings.FieldsSeq(r.Git("rev-list", "HEAD")) {
		want, _ := singly.Commit(git.ID(id))
		r.Lose(id) // so that only the cache has it
		if got, err := inBulk.Commit(git.ID(id)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("read %+v, %v; want %+v", got, err, want)
		}
	}
}

func TestMakingObjectsLeavesThePacksAlone(t *testing.T) {
	r := gittest.New(t, gittest.Files{"a": "a\n", "b": "b\n"})
	base := git.ID(r.Git("rev-parse", "HEAD^{tree}"))
	r.Commit(gittest.Files{"a": gittest.Gone, "moved": "a\n", "b": "changed\n"})
	mail, want := r.Git("format-patch", "-1", "--stdout")+"\n", git.ID(r.Git("rev-parse", "HEAD^{tree}"))
	r.Git("repack", "-ad")
	packs, _ := filepath.Glob(filepath.Join(r.Dir, ".git", "objects", "pack", "*.pack"))
	if err := os.Chtimes(packs[0], r.Now, r.Now); err != nil {
		t.Fatal(err)
	}
	repo := r.Open()
	if got, err := repo.ApplyMail(base, []byte(mail)); got != want {
		t.Errorf("the patch gives %s, %v; want %s", got, err, want)
	}
	if err := repo.Export(t.TempDir(), git.Snapshot{Tree: base}, git.Snapshot{Tree: want, Edits: []git.Change{{Path: "b"}}}); err != nil {
		t.Error(err)
	}
	if info, err := os.Stat(packs[0]); err != nil || !info.ModTime().Equal(r.Now) {
		t.Errorf("the pack was touched: %v, %v", info, err)
	}
}

func TestATemporaryFolderThatTakesNothingIsNamed(t *testing.T) {
	r, temporary := gittest.New(t, gittest.Files{"a": "a\n"}), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	repo := r.Open()
	if err := os.RemoveAll(temporary); err != nil {
		t.Fatal(err)
	}
	if _, err := repo.ApplyMail(git.ID(r.Git("rev-parse", "HEAD^{tree}")), nil); !errors.Is(err, git.ErrNoRoom) {
		t.Errorf("applying a patch: %v", err)
	}
	if _, err := git.Open(t.Context(), r.Dir); !errors.Is(err, git.ErrNoRoom) {
		t.Errorf("opening: %v", err)
	}
}
