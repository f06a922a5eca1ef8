package test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dokimi/internal/gittest"
	"dokimi/internal/marker"
	"dokimi/internal/record"
)

func TestRefusedResolveNamesThePermission(t *testing.T) {
	b := newBot(t)
	b.push("a.go:13", suggesting(13, "open(safe)"))
	b.Replace("a.go", "open(path)", "open(safe)")
	b.plan()
	for range 2 {
		b.github.faults["resolve"] = []fault{
			answer(200, `{"data": {"resolveReviewThread": null}, "errors": [{"type": "FORBIDDEN", "message": "not for `+token+`"}]}`),
		}
		b.postFails("contents: write")
	}
	if reply := b.github.threads[0].bodies[1]; strings.Contains(strings.ToLower(reply), "resolved") {
		t.Errorf("the reply claims too much: %s", reply)
	}
	b.push("a.go:13+x")
}

func TestPostLosesNothingAndDoublesNothing(t *testing.T) {
	b := newBot(t)
	b.plan(finding("a.go", 11, "One."), finding("a.go", 13, "Two."), finding("a.go", 43, "Three."))
	if out := b.run(`GH_TOKEN= GITHUB_TOKEN= dokimi-post --dry-run "$FILES/plan"`); strings.Count(out, `"status":"dry_run"`) != 3 {
		t.Errorf("a dry run gives %s", out)
	}
	b.github.draft = "Half a thought."
	b.postFails("pending review")
	b.github.draft = marker.Marker{Key: "left"}.Append("Left behind.")
	b.github.faults["review"] = []fault{
		answer(200, `{"data": {"addPullRequestReview": {"pullRequestReview": {"id": "R"}}}}`),
	}
	b.postFails("not posted")
	b.expect("")

	b.run(`sed -i.old 's/"line":13/"line":99/' "$FILES/plan"`)
	b.postFails("Line could not be resolved")
	b.expect("a.go:11 a.go:43")

	// A script's replies get a marker too. The third is throttled.
	var plan strings.Builder
	for n := range 5 {
		plan.WriteString(toJSON(t, record.Action{
			Type: record.TypeAction, Action: record.ActionReply, Thread: "T0",
			Body: fmt.Sprint(n), PR: record.Target{Repo: "acme/shop", Number: 1, Head: b.Head()},
		}))
	}
	gittest.Write(t, filepath.Join(b.files, "plan"), plan.String())
	b.github.faults["reply"] = []fault{
		nil, nil,
		answer(http.StatusUnprocessableEntity, `{"message": "Validation Failed", "errors": [{"code": "abuse"}]}`),
	}
	b.run(postPlan + " && " + postPlan)
	b.expect("a.go:11+++++ a.go:43")

	b.plan(finding("a.go", 15, "Late."))
	b.Commit(nil)
	b.postFails("the plan is for the head")
	b.expect("a.go:11+++++ a.go:43")
}

func TestAWriteThatLandsLateIsNotRepeated(t *testing.T) {
	b := newBot(t)
	b.plan(finding("a.go", 13, "One."))
	var landLate func() object
	b.github.faults["review"] = []fault{func(w http.ResponseWriter, _ *http.Request, carryOut func() object) {
		landLate = carryOut
		w.WriteHeader(http.StatusBadGateway)
	}}
	b.github.faults["read"] = []fault{nil, nil, nil, func(w http.ResponseWriter, _ *http.Request, carryOut func() object) {
		landLate()
		fmt.Fprint(w, toJSON(t, carryOut()))
	}}
	b.run(postPlan)
	b.expect("a.go:13")
}

func TestPostStopsWhereItCannotKnow(t *testing.T) {
	b := newBot(t)
	b.plan(finding("a.go", 13, "One."))
	blank := answer(200, `{"data": {"node": {"id": "PR", "headRefOid": "`+b.Head()+`", "reviewThreads": null}}}`)
	b.github.faults["review"] = []fault{badGatewayAfterwards}
	b.github.faults["read"] = append([]fault{nil}, slices.Repeat([]fault{blank}, 5)...)
	b.postFails("cannot be known")
	b.run(postPlan)
	b.expect("a.go:13")

	b.plan(finding("a.go", 43, "Two."))
	b.github.faults["review"] = []fault{func(http.ResponseWriter, *http.Request, func() object) {
		panic(http.ErrAbortHandler)
	}}
	b.postFails("the next run sees it")
	b.expect("a.go:13")

	b.github.faults["review"] = []fault{answer(502, "")}
	b.run(postPlan)
	b.expect("a.go:13 a.go:43")
}

func TestALockedPullRequestCostsAFewWrites(t *testing.T) {
	b := newBot(t)
	b.Commit(gittest.Files{"new.go": gittest.Numbered(1, 100)})
	var findings []record.Finding
	for line := 1; line <= 100; line++ {
		findings = append(findings, finding("new.go", line, "Too long."))
	}
	b.plan(findings...)
	b.github.faults["review"] = slices.Repeat([]fault{
		answer(200, `{"errors": [{"type": "UNPROCESSABLE", "message": "lock prevents review",
			"path": ["addPullRequestReview"], "locations": [{"line": 1, "column": 48}]}]}`),
	}, 200)
	b.postFails("100 actions failed: GitHub: lock prevents review\n")
	if b.github.writes != 3 {
		t.Errorf("%d writes, want 3", b.github.writes)
	}
}

func TestAThrottledWriteWaitsForTheBackoff(t *testing.T) {
	b := newBot(t)
	b.plan(finding("a.go", 13, "One."))
	b.github.faults["review"] = []fault{answer(422, `{"message": "Validation Failed", "errors": [{"code": "abuse"}]}`)}
	if _, stderr, err := b.try(`dokimi-post --pace 1ms --backoff 70ms "$FILES/plan"`); err != nil || !strings.Contains(stderr, "trying again in 70ms") {
		t.Errorf("got %v: %s", err, stderr)
	}
}

func TestAnEnterpriseServerGetsItsOwnToken(t *testing.T) {
	b := newBot(t)
	b.plan(finding("a.go", 13, "One."))
	b.run("GH_HOST=git.example.invalid GH_ENTERPRISE_TOKEN=" + token + " GH_TOKEN=other " + postPlan)
	b.expect("a.go:13")
}

func TestAReplyOfBracketsIsRefusedAtOnce(t *testing.T) {
	b := newBot(t)
	b.plan(finding("a.go", 13, "One."))
	b.github.faults["read"] = []fault{answer(200, strings.Repeat("[", 20<<20))}
	b.postFails("is a JSON array")
	b.expect("")
}

func TestALargeReviewLandsInParts(t *testing.T) {
	for largest, wantReviews := range map[int]int{30: 5, 12: 10} {
		t.Run(fmt.Sprint(largest), func(t *testing.T) {
			b := newBot(t)
			b.github.largest = largest
			b.Commit(gittest.Files{"new.go": gittest.Numbered(1, 100)})
			var findings []record.Finding
			for line := 1; line <= 100; line++ {
				findings = append(findings, tooLong("new.go", line))
			}
			b.plan(findings...)
			b.run(postPlan)
			if len(b.github.threads) != 100 || b.github.reviews != wantReviews {
				t.Errorf("%d comments in %d reviews", len(b.github.threads), b.github.reviews)
			}
		})
	}
}

func TestAPipeFailsWithDedup(t *testing.T) {
	b := newBot(t)
	b.plan(finding("a.go", 13, "One."))
	for options, want := range map[string]string{
		`--findings absent`:                          "the stage before has failed",
		`--findings "$FILES/findings" --fail-on nit`: "the gate fails",
	} {
		_, stderr, err := b.try(`set +o pipefail; dokimi-dedup "$FILES/pushed" ` + options + ` | dokimi-post --dry-run`)
		if err == nil || !strings.Contains(stderr, want) {
			t.Errorf("%s gives %v: %s", options, err, stderr)
		}
	}
}

func TestAWorkflowIsToldWhatHappened(t *testing.T) {
	b := newBot(t)
	const post = `GITHUB_OUTPUT="$FILES/outputs" ` + postPlan +
		` --workflow --job-summary "$FILES/summary" && cat "$FILES/summary" "$FILES/outputs"`
	forbidden := answer(200, `{"errors": [{"type": "FORBIDDEN", "message": "Resource not accessible by integration"}]}`)
	contains := func(output string, wanted ...string) {
		t.Helper()
		for _, want := range wanted {
			if strings.Count(output, want) != 1 {
				t.Errorf("the run does not show %q once:\n%s", want, output)
			}
		}
	}
	hostile := record.Finding{File: "a.go", Line: 11, Severity: "major", Message: "100%\n::error::x ##[error]y"}
	b.plan(suggesting(13, "open(safe)"), suggesting(43, "lock(row)"), hostile)
	b.github.faults["review"] = []fault{forbidden}
	contains(b.run(post), "::error file=a.go,line=11,endLine=11,title=Review major::100%25%0A: :error::x ## [error]y\n",
		"::the token cannot write")

	b.run(`rm "$FILES/summary" "$FILES/outputs"`)
	contains(b.run(post), "### Posted", "posted=3")

	b.Commit(gittest.Files{"a.go": strings.NewReplacer("(path)", "(safe)", "(table)", "(row)").Replace(b.Read("a.go"))})
	b.planFrom("[]")
	b.github.faults["resolve"] = []fault{forbidden}
	contains(b.run(post), "::the token cannot resolve", "left-open=3", "nothing shows that it is fixed")
	b.expect("a.go:11 a.go:13+ a.go:43+")
}
