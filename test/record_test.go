package test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"dokimi/internal/gittest"
)

const recordShop = "dokimi-record --project acme/shop --pace 1ms --backoff 1ms"

func day(n int) string { return time.Date(2020, 1, n, 12, 0, 0, 0, time.UTC).Format(time.RFC3339) }

// mergedOn makes up a pull request that was merged on the day of its number, with threads of so many comments.
func mergedOn(number int, threadSizes ...int) object {
	threads := []object{}
	for i, size := range threadSizes {
		thread := standInThread{}
		for n := range size {
			thread.say("reviewer", fmt.Sprint("Comment ", n))
		}
		threads = append(threads, object{
			"id": fmt.Sprint("T", number, "-", i), "path": "a.go", "originalLine": 1, "originalCommit": object{"oid": "c"},
			"isResolved": false, "comments": object{"nodes": thread.comments(i)},
		})
	}
	return object{
		"id": fmt.Sprint("PR", number), "number": number, "state": "MERGED", "mergedAt": day(number),
		"mergeCommit": object{"oid": fmt.Sprint("m", number)}, "reviewThreads": object{"nodes": threads},
	}
}

func recording(t *testing.T, merged ...object) (*standIn, shell) {
	t.Helper()
	t.Parallel()
	g := &standIn{t: t, merged: merged}
	return g, shell{TB: t, dir: t.TempDir(), env: g.serve()}
}

func numbersIn(records string) string { return gjson.Get(records, `..#(type=="pr")#.number`).Raw }

func TestARecordingIsMinedLikeOneOfGh(t *testing.T) {
	g, s := recording(t)
	saved, _ := filepath.Abs("../testdata/demo/threads.json")
	g.serveRecording(gittest.Read(t, saved))
	const merged = ` --where '(.pr // .).state == "MERGED"' | sort`
	if got, want := s.run(recordShop+" | dokimi-mine --strict"+merged), s.run("dokimi-mine "+saved+merged); got != want || got == "" {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRecordChoosesPullRequests(t *testing.T) {
	byAuthor := mergedOn(5, 1)
	byAuthor["author"] = object{"login": "reviewer"}
	g, s := recording(t, mergedOn(1, 1), mergedOn(2, 5, 1, 1, 1, 3), mergedOn(3, 1), mergedOn(4), byAuthor)
	g.merged[0]["updatedAt"] = day(9)
	for options, want := range map[string]string{
		"":                                      "[5,4,3,2,1]",
		"--last 2":                              "[3,2]",
		"--last 1 --from reviewer":              "[5]",
		"--since 2020-01-02 --until 2020-01-03": "[3,2]",
		"--last 1 --until 2020-01-02":           "[2]",
		"--pr 4 --commit m4 --commit m1":        "[1,4]",
		"--commit other":                        "[]",
	} {
		if got := numbersIn(s.run(recordShop + " " + options + " | dokimi-mine --strict")); got != want {
			t.Errorf("%s records %s, want %s", options, got, want)
		}
	}
	if got := s.run(recordShop + ` --pr 2 | dokimi-mine --jq '.replies | length'`); got != "4\n0\n0\n0\n2\n0\n" {
		t.Errorf("the threads have %q replies", got)
	}
}

func TestALargeRecordingSurvivesAndIsCheapToRepeat(t *testing.T) {
	g, s := recording(t)
	for number := 1; number <= 3000; number++ {
		g.merged = append(g.merged, mergedOn(number, 1))
	}
	killed := s.command("exec " + recordShop)
	started := make(chan struct{})
	g.faults["read"] = make([]fault, 1500)
	g.faults["read"][500] = answer(200, `{"errors": [{"type": "RATE_LIMITED"}]}`, "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "1")
	g.faults["read"][1499] = func(http.ResponseWriter, *http.Request, func() object) {
		<-started
		_ = killed.Process.Kill()
	}
	if err := killed.Start(); err != nil {
		t.Fatal(err)
	}
	close(started)
	if err := killed.Wait(); err == nil {
		t.Fatal("the recording was not killed")
	}
	whole := s.run(recordShop)
	first := g.requests
	if count := strings.Count(whole, `"type":"recording"`); count != 3000 || first > 3200 {
		t.Errorf("%d pull requests in %d requests", count, first)
	}

	nodesOf(g.merged[7]["reviewThreads"])[0]["isResolved"] = true // which does not move updatedAt
	again := s.run(recordShop)
	second := g.requests - first
	t.Logf("%d requests, then %d", first, second)
	if second*20 >= 3000 || strings.Count(again, `"resolved":true`) != 1 || strings.Replace(again, `"resolved":true`, `"resolved":false`, 1) != whole {
		t.Errorf("the second recording takes %d requests, or is not the first with one thread resolved", second)
	}
}

func TestAPullRequestThatMovesInTheListIsNotLost(t *testing.T) {
	g, s := recording(t)
	for number := 1; number <= 60; number++ {
		g.merged = append(g.merged, mergedOn(number))
	}
	g.faults["list"] = []fault{nil, func(w http.ResponseWriter, _ *http.Request, carryOut func() object) {
		g.merged[0]["updatedAt"] = day(99)
		fmt.Fprint(w, toJSON(t, carryOut()))
	}}
	if count := strings.Count(s.run(recordShop), `"type":"recording"`); count != 60 {
		t.Errorf("%d pull requests", count)
	}
}

func TestANamedPullRequestIsNeverStale(t *testing.T) {
	g, s := recording(t, mergedOn(1, 1))
	s.run(recordShop)
	g.merged[0]["title"] = "Renamed"
	g.faults["read"] = []fault{answer(502, "<html>"), answer(429, "")}
	if got := s.run(recordShop + " --pr 1"); !strings.Contains(got, "Renamed") {
		t.Errorf("got %s", got)
	}
}

func TestABrokenRecordingDoesNotPassForWhole(t *testing.T) {
	g, s := recording(t, mergedOn(1, 1), mergedOn(2, 1))
	g.faults["read"] = []fault{nil, answer(401, `{"message": "Bad credentials"}`)}
	_, stderr, err := s.try("set +o pipefail; " + recordShop + " --requests 1 2>/dev/null | dokimi-mine")
	if err == nil || !strings.Contains(stderr, "does not take the token in GH_TOKEN") {
		t.Errorf("got %v: %s", err, stderr)
	}
	if _, stderr, err := s.try(recordShop + " | head -1 | dokimi-mine"); err == nil || !strings.Contains(stderr, "cut short") {
		t.Errorf("got %v: %s", err, stderr)
	}
	if stdout, _, _ := s.try("GH_TOKEN= GITHUB_TOKEN= " + recordShop + " --pr 1"); !strings.Contains(stdout, `"forbidden":true`) {
		t.Errorf("with no token the recording is %s", stdout)
	}
}

func TestATokenFollowsNoRedirect(t *testing.T) {
	g, s := recording(t, mergedOn(1))
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer elsewhere.Close()
	g.faults["read"] = []fault{answer(307, "", "Location", elsewhere.URL)}
	if _, stderr, err := s.try(recordShop + " --pr 1"); err == nil || !strings.Contains(stderr, "moved to "+elsewhere.URL) {
		t.Errorf("got %v: %s", err, stderr)
	}
}
