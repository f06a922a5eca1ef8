package git_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"dokimi/internal/git"
	"dokimi/internal/gittest"
)

// shallowClone has the newest commits of a repository's main branch.
func shallowClone(t *testing.T, origin *gittest.Repo, depth int) *gittest.Repo {
	t.Helper()
	clone := *origin
	clone.Dir = t.TempDir()
	origin.Git("clone", "--depth", strconv.Itoa(depth), "file://"+origin.Dir, clone.Dir)
	return &clone
}

// grow adds a commit that no branch holds, an hour after the last.
func grow(r *gittest.Repo, parents ...string) string {
	r.Now = r.Now.Add(time.Hour)
	args := []string{"commit-tree", "HEAD^{tree}", "-m", fmt.Sprint(r.Now)}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return r.Git(args...)
}

func reach(t *testing.T, clone *gittest.Repo, base, tip string) *git.Repo {
	t.Helper()
	repo, origin := clone.Open(), git.Remote{Name: "origin"}
	if err := repo.Reach(origin, git.Lineage{Base: git.ID(base), Tips: []git.ID{git.ID(tip)}}); err != nil {
		t.Fatal(err)
	}
	clone.Git("fsck", "--connectivity-only")
	return repo
}

func TestADeepenedCloneFindsTheMergeBaseOfAFullOne(t *testing.T) {
	origin := gittest.New(t, gittest.Files{"a": "a\n"})
	random, commits := rand.New(rand.NewPCG(5, 5)), []string{origin.Head()}
	pick := func(among int) string { return commits[max(len(commits)-1-random.IntN(among), 0)] }
	for n := range 90 {
		parents := []string{pick(3)}
		if n%6 == 0 {
			parents = append(parents, pick(40))
		}
		commits = append(commits, grow(origin, parents...))
	}
	origin.Git("reset", "--hard", pick(1))
	for range 6 {
		base, tip := pick(60), pick(60)
		got, err := reach(t, shallowClone(t, origin, 1), base, tip).MergeBase(git.ID(tip), git.ID(base))
		if want := strings.Fields(origin.Git("merge-base", "--all", base, tip)); err != nil || !slices.Contains(want, string(got)) {
			t.Errorf("the merge base of %s and %s is %s, %v; in a full clone it is %v", base, tip, got, err, want)
		}
	}
}

func TestDeepeningNeitherHidesHistoryNorFetchesItAll(t *testing.T) {
	origin := gittest.New(t, gittest.Files{"a": "a\n"})
	main := origin.Head()
	for range 60 {
		main = grow(origin, main)
	}
	origin.Git("reset", "--hard", main)
	tip := grow(origin, grow(origin, origin.Git("rev-parse", "main~2")))
	clone := shallowClone(t, origin, 30)
	reach(t, clone, main, tip)
	if got := len(strings.Fields(clone.Git("rev-list", "HEAD"))); got < 30 || got > 40 {
		t.Errorf("the clone showed 30 of the 61 commits, and now shows %d", got)
	}
	if got, want := clone.Git("merge-base", main, tip), origin.Git("rev-parse", "main~2"); got != want {
		t.Errorf("git finds the merge base %s, want %s", got, want)
	}
}

func TestDeepeningDoesNotStopAtAnOlderCommonAncestor(t *testing.T) {
	origin := gittest.New(t, gittest.Files{"a": "a\n"})
	older := grow(origin, origin.Head())
	newer := grow(origin, older)
	main := newer
	for range 30 {
		main = grow(origin, main)
	}
	// A branch that was merged late puts the older one within a short reach of the base.
	main = grow(origin, main, grow(origin, older))
	origin.Git("reset", "--hard", main)
	tip := grow(origin, newer)
	if got, err := reach(t, shallowClone(t, origin, 1), main, tip).MergeBase(git.ID(tip), git.ID(main)); err != nil || got != git.ID(newer) {
		t.Errorf("the merge base is %s, %v; want %s and not %s", got, err, newer, older)
	}
}
