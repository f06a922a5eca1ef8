package replay

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"dokimi/internal/forge"
	"dokimi/internal/record"
	"dokimi/internal/report/document"
)

// answer is an arm's answer to one task, whose comments are all addressed.
type answer struct {
	arm              string
	pr, revision     int
	rep              int
	comments, caught int
	// unmatched is how many findings it has beside those that catch a comment.
	unmatched int
	failed    bool
	change    func(*record.Grade)
}

func (a answer) grade() record.Grade {
	g := record.Grade{}
	g.Task, g.Arm, g.Rep = fmt.Sprintf("review_replay_pr%d_r%d", a.pr, a.revision), a.arm, a.rep
	g.Points, g.Gold, g.Metrics = []record.Point{}, []record.GoldThread{}, &record.Metrics{}
	for i := range a.comments {
		thread := record.GoldThread{
			ID: fmt.Sprint(g.Task, "-", i), File: "a.go", Line: 100 * (i + 1), Comment: "Close it.", Addressed: true,
		}
		g.Gold = append(g.Gold, thread)
		if i < a.caught && !a.failed {
			finding := record.Finding{File: thread.File, Line: record.Line(thread.Line), Message: "A leak."}
			g.Findings = append(g.Findings, finding)
			g.Matches = append(g.Matches, record.Match{Thread: thread.ID, Finding: finding})
			g.Points = append(g.Points, record.Point{Thread: thread.ID, Finding: finding, By: record.ByText})
		}
	}
	for i := range a.unmatched {
		g.Findings = append(g.Findings, record.Finding{File: "b.go", Line: record.Line(i + 1), Message: "Close it."})
	}
	if a.failed {
		g.Failure, g.Unreadable = record.FailureNoFindings, "You've hit your usage limit."
	}
	if a.change != nil {
		a.change(&g)
	}
	return g
}

// prs gives some pull requests, numbered from first, an answer of each kind.
func prs(first, count int, kinds ...answer) []answer {
	var answers []answer
	for pr := first; pr < first+count; pr++ {
		for _, a := range kinds {
			a.pr = pr
			answers = append(answers, a)
		}
	}
	return answers
}

// duel has the arms a and b catch so many of a pull request's comments.
func duel(comments, a, b int) []answer {
	return []answer{{arm: "a", comments: comments, caught: a}, {arm: "b", comments: comments, caught: b}}
}

func changed(answers []answer, arm string, change func(*record.Grade)) []answer {
	answers = slices.Clone(answers)
	for i := range answers {
		if arm == "" || answers[i].arm == arm {
			answers[i].change = change
		}
	}
	return answers
}

func replayOf(t testing.TB, answers ...[]answer) *Replay {
	t.Helper()
	var all Grades
	for _, a := range slices.Concat(answers...) {
		grade := a.grade()
		if err := all.Add(grade); err != nil {
			t.Fatal(err)
		}
	}
	r, err := all.Replay(Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func judgeFails(g *record.Grade) { g.Unjudged, g.JudgeError = len(g.Gold), "exit status 1" }
func judged(g *record.Grade)     { g.PointsBy = record.ByJudge }

func TestWhatIsConcluded(t *testing.T) {
	bWins, bFails := duel(1, 0, 1), []answer{{arm: "a", comments: 1, caught: 1}, {arm: "b", comments: 1, failed: true}}
	var revisions []answer
	for revision := range 8 {
		revisions = append(revisions, answer{arm: "a", revision: revision, comments: 1}, answer{
			arm: "b", revision: revision, comments: 1, caught: 1,
		})
	}
	third := func(caught int) answer { return answer{arm: "c", comments: 1, caught: caught} }
	noText := func(g *record.Grade) {
		for i := range g.Findings {
			g.Findings[i].Message = ""
		}
	}
	guesser := []answer{{arm: "a", comments: 1}, {arm: "b", comments: 1, caught: 1, unmatched: 30}}
	for name, c := range map[string]struct {
		answers []answer
		want    string
	}{
		"six wins":   {prs(1, 6, bWins...), "b catches more than a."},
		"six losses": {prs(1, 6, duel(1, 1, 0)...), "a catches more than b."},
		"five wins": {
			prs(1, 5, bWins...),
			"There are too few pull requests to tell b from a: they differ on 5 of 5, and it takes 6.",
		},
		"ties are no wins": {
			append(prs(1, 5, bWins...), prs(6, 9, duel(1, 1, 1)...)...),
			"There are too few pull requests to tell b from a: they differ on 5 of 14",
		},
		"seven to three": {
			append(prs(1, 7, bWins...), prs(8, 3, duel(1, 1, 0)...)...),
			"The difference between b and a could be chance.",
		},
		"80 in few to 38 in many": {
			append(prs(1, 4, duel(20, 20, 0)...), prs(5, 38, bWins...)...),
			"The difference between b and a could be chance.",
		},
		"eight revisions of one": {
			prs(1, 1, revisions...), "There are too few pull requests to tell b from a: they differ on 1 of 1",
		},
		"eight to one, alone": {
			append(prs(1, 8, bWins...), prs(9, 1, duel(1, 1, 0)...)...), "b catches more than a.",
		},
		"eight to one, as one of two": {
			append(prs(1, 8, append(bWins, third(0))...), prs(9, 1, append(duel(1, 1, 0), third(1))...)...),
			"The difference between b and a could be chance.",
		},
		"a usage limit": {
			append(prs(1, 8, bFails...), prs(9, 4, duel(1, 1, 1)...)...),
			"No conclusion: 8 of the 12 answers of b failed.",
		},
		"nothing but limits": {prs(1, 8, bFails...), "No conclusion: every answer of b failed."},
		"a fifth fails":      {append(prs(1, 2, bFails...), prs(3, 8, bWins...)...), "b catches more than a."},
		"over a fifth": {
			append(prs(1, 2, bFails...), prs(3, 7, bWins...)...), "No conclusion: 2 of the 9 answers of b failed.",
		},
		"partial answers": {
			changed(prs(1, 8, bWins...), "a", func(g *record.Grade) { g.Partial = "a syntax error" }),
			"No conclusion: every answer of a failed or may lack findings.",
		},
		"a dead judge": {
			changed(prs(1, 8, bWins...), "b", judgeFails), "No conclusion: the judge failed on 8 of 8 questions.",
		},
		"a run cut short": {
			changed(prs(1, 8, bWins...), "", func(g *record.Grade) { g.Planned = 17 }),
			"No conclusion: 1 of the 17 planned answers are missing.",
		},
		"no shared task": {
			append(prs(1, 6, bWins[0]), prs(7, 6, bWins[1])...), "No conclusion: b and a share no task",
		},
		"no text": {
			changed(prs(1, 6, bWins...), "", noText), "By place, net of the chance floor, b hits more than a.",
		},
		"a guesser": {
			prs(1, 8, guesser...), "No conclusion: guesses could earn much of the lead that b has on a.",
		},
		"a guesser, as judged": {changed(prs(1, 8, guesser...), "", judged), "b catches more than a."},
		"one arm": {
			prs(1, 2, answer{arm: "a", comments: 2, caught: 1}),
			"a makes the point of 2 of 4 addressed comments (50%).",
		},
		"one arm that fails": {
			prs(1, 2, answer{arm: "a", comments: 2, failed: true}), "No conclusion: every answer of a failed.",
		},
	} {
		r := replayOf(t, c.answers)
		if !strings.HasPrefix(r.Conclusion, c.want) {
			t.Errorf("%s: %q, want %q", name, r.Conclusion, c.want)
		}
		if strings.HasPrefix(c.want, "There are too few") && (r.Comparisons[0].SamePoint.Interval != nil || r.Comparisons[0].MorePRs == 0) {
			t.Errorf("%s: the comparison is %+v", name, r.Comparisons[0])
		}
	}
}

func TestHowManyMorePullRequests(t *testing.T) {
	for name, c := range map[string]struct {
		test Test
		want int
	}{
		"each one differs":        {Test{PullRequests: 4, DifferingPRs: 4, Difference: 1}, 2},
		"one in three differs":    {Test{PullRequests: 6, DifferingPRs: 2, Difference: 1}, 12},
		"many are rounded":        {Test{PullRequests: 5, DifferingPRs: 1}, 30},
		"a noisy difference":      {Test{PullRequests: 10, DifferingPRs: 9, Difference: -0.2, standardError: 0.1}, 10},
		"one under five points":   {Test{PullRequests: 10, DifferingPRs: 9, Difference: 0.01, standardError: 0.05}, 70},
		"it is never none at all": {Test{PullRequests: 10, DifferingPRs: 9, Difference: 0.9, standardError: 0.1}, 1},
	} {
		if got := c.test.morePRs(1); got != c.want {
			t.Errorf("%s: %d more, want %d", name, got, c.want)
		}
	}
}

func TestALeadByGuessing(t *testing.T) {
	for _, c := range []struct {
		floor     document.Number
		unmatched document.Number
		want      bool
	}{{0.375, 0.7, true}, {0.37, 0.7, false}, {0.375, 2.0 / 3, false}} {
		var winner, loser Arm
		winner.Share, winner.Floor, winner.Noise.unmatchedShare = 0.75, c.floor, c.unmatched
		loser.Share, loser.Floor = 0.25, 0.125
		if got := winner.mayLeadByGuessing(loser); got != c.want {
			t.Errorf("%+v gives %t", c, got)
		}
	}
}

func TestTheLeadIsOfOneMeasure(t *testing.T) {
	failure := []answer{{arm: "a", comments: 9, caught: 9}, {arm: "b", comments: 9, failed: true}}
	r := replayOf(t, changed(prs(1, 10, duel(4, 1, 3)...), "", judged), prs(11, 1, failure...))
	want := []string{
		"b catches more than a.",
		"b makes the point of 75% of 40 addressed comments, and a of 25% (+50 points, p = 0.002).",
		"The tasks hold 49 addressed comments. A judge decided the credits.",
		"Left out: 1 of 22 answers, which failed (You've hit your usage limit.).",
	}
	if got := r.Lead(); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	losing := replayOf(t, prs(1, 6, duel(2, 2, 1)...), prs(7, 6, duel(2, 2, 0)...)).Lead()[1]
	if want := "a makes the point of 100% of 24 addressed comments, and b of 25% (+75 points, +58 to +92, p < 0.001)."; losing != want {
		t.Errorf("got %q, want %q", losing, want)
	}
	if fewest := replayOf(t, prs(1, 3, duel(2, 0, 1)...), prs(4, 3, duel(2, 0, 2)...)); fewest.Comparisons[0].SamePoint.Interval == nil {
		t.Error("six pull requests that differ give no interval")
	}
	if b := r.Arms[1]; b.Addressed != (Caught{30, 49}) {
		t.Errorf("in recall_addressed a failure scores 0, but it is %+v", b.Addressed)
	}
}

func TestEqualArmsAreRarelyCalledDifferent(t *testing.T) {
	const runs = 2000
	random := rand.New(rand.NewPCG(19, 1))
	different := 0
	onlyPoints := func(g *record.Grade) { g.Findings = nil } // which spares the work on the floor
	for range runs {
		var answers []answer
		for pr := range 8 + random.IntN(9) {
			// An arm has a good or a bad day with a whole pull request, in all its revisions.
			ease, size := random.Float64(), 1+int(random.ExpFloat64()*3)
			luck := []float64{random.Float64(), random.Float64()}
			for revision := range 1 + random.IntN(4) {
				for i, arm := range []string{"a", "b"} {
					a := answer{arm: arm, pr: pr + 1, revision: revision, comments: size, change: onlyPoints}
					a.failed = random.Float64() < 0.02+0.1*float64(i)
					for range size {
						a.caught += int(oneIf(random.Float64() < ease*luck[i]*2))
					}
					answers = append(answers, a)
				}
			}
		}
		different += int(oneIf(strings.Contains(replayOf(t, answers).Conclusion, "catches more")))
	}
	t.Logf("equal arms are called different in %d of %d runs", different, runs)
	if different == 0 || different > runs/20 {
		t.Errorf("want some, and at most %d", runs/20)
	}
}

func TestGates(t *testing.T) {
	half, sound := new(0.5), prs(1, 2, duel(2, 0, 1)...)
	for name, c := range map[string]struct {
		answers []answer
		gate    Gate
		want    string
	}{
		"at the floor":      {sound, Gate{RecallAddressed: half, RecallSamePoint: half}, ""},
		"under it by place": {sound, Gate{RecallAddressed: new(0.51)}, "recall_addressed of b is 0.500, under 0.51"},
		"under it by point": {sound, Gate{RecallSamePoint: new(0.51)}, "recall_same_point of b is 0.500, under 0.51"},
		"a lone baseline": {
			prs(1, 2, duel(2, 0, 1)[0]), Gate{RecallAddressed: half}, "recall_addressed of a is 0.000",
		},
		"a dead judge": {
			changed(sound, "b", judgeFails), Gate{RecallAddressed: half}, "the judge failed on 4 questions",
		},
		"and no gate": {changed(sound, "b", judgeFails), Gate{}, "there is no conclusion: the judge failed"},
		"cut short": {
			changed(sound, "", func(g *record.Grade) { g.Planned = 5 }),
			Gate{RecallAddressed: half}, "1 of the 5 planned",
		},
		"all failed": {
			prs(1, 2, answer{arm: "a", comments: 1, failed: true}),
			Gate{RecallAddressed: new(0.0)}, "every answer failed",
		},
	} {
		err := replayOf(t, c.answers).Check(c.gate)
		if (err == nil) != (c.want == "") || !strings.HasPrefix(fmt.Sprint(err), c.want) {
			t.Errorf("%s: %v, want %q", name, err, c.want)
		}
	}
}

func TestCostNoiseAndSpread(t *testing.T) {
	paid := func(g *record.Grade) {
		g.Usage = record.Usage{CostUSD: new(0.5), InputTokens: new(90), OutputTokens: new(10), Seconds: new(3.0)}
		g.Gold[0].Addressed, g.Gold[0].Outcome = false, record.Declined
	}
	first := answer{arm: "a", rep: 1, comments: 5, caught: 2, unmatched: 1, change: paid}
	second := answer{arm: "a", rep: 2, comments: 5, caught: 4, unmatched: 3, change: paid}
	arm := replayOf(t, prs(1, 3, first, second)).Arms[0]
	if want := (Cost{CostUSD: 3, CostPerPR: 0.5, CostPerCatch: 0.25, TokensPerPR: 100, SecondsPerPR: 3}); arm.Cost != want {
		t.Errorf("the cost is %+v", arm.Cost)
	}
	if arm.Noise.Unmatched != 2 || arm.Noise.Declined != 1 || arm.Share != 0.5 || arm.Spread.Low != 0.25 || arm.Spread.High != 0.75 {
		t.Errorf("noise %+v, share %v, spread %+v", arm.Noise, arm.Share, arm.Spread)
	}
	if unknown := replayOf(t, prs(1, 1, first), prs(2, 1, answer{arm: "a", comments: 1})).Arms[0]; unknown.CostUSD.Defined() {
		t.Errorf("an answer has no cost, and the total is %v", unknown.CostUSD)
	}
}

func TestArmsAndRepetitionsInAnyOrder(t *testing.T) {
	planned := func(arm, run string, index, rep int) answer {
		return answer{arm: arm, rep: rep, pr: 1, comments: 1, change: func(g *record.Grade) { g.Run, g.ArmIndex = run, index }}
	}
	r := replayOf(t, []answer{
		planned("b", "one", 1, 3), planned("c", "two", 0, 1), planned("a", "one", 0, 1), planned("d", "two", 1, 1),
		planned("b", "one", 1, 1), planned("b", "one", 1, 2), planned("b", "one", 1, 3), planned("b", "one", 1, 1),
	})
	var got []string
	for _, arm := range r.Arms {
		got = append(got, fmt.Sprint(arm.Name, arm.Answers))
	}
	if want := []string{"a1", "b3", "c1", "d1"}; !slices.Equal(got, want) {
		t.Errorf("the arms and their answers are %q, want %q", got, want)
	}
}

func TestWhichArmIsTheBaseline(t *testing.T) {
	var all Grades
	for _, names := range [][2]string{{"x", "a"}, {"x", "b"}, {"y", "a"}} {
		grade := answer{arm: names[1], pr: 1, comments: 1}.grade()
		grade.Reviewer = names[0]
		if err := all.Add(grade); err != nil || all.Empty() {
			t.Fatal(err)
		}
	}
	for name, want := range map[string]string{
		"": "x under a", "x under a": "x under a", "y under a": "y under a", "b": "x under b", "y": "y under a",
	} {
		if r, err := all.Replay(Options{Baseline: name}); err != nil || r.Baseline != want {
			t.Errorf("%q does not name %q: %v", name, want, err)
		}
	}
	if _, err := all.Replay(Options{Baseline: "z"}); err == nil {
		t.Error("an unknown baseline is taken")
	}
}

func TestAVerdictThatTheJudgeFailedOnFailsAGate(t *testing.T) {
	r := replayOf(t, prs(1, 2, duel(2, 0, 1)...))
	r.UnjudgedVerdicts = 2
	if err := r.Check(Gate{RecallAddressed: new(0.0)}); !strings.HasPrefix(fmt.Sprint(err), "the judge failed on 2 questions") {
		t.Errorf("got %v", err)
	}
}

func TestACommentIsShownWithTheFindingThatMadeItsPoint(t *testing.T) {
	onlyNear := func(g *record.Grade) { g.Points = g.Points[:1] }
	r := replayOf(t, []answer{{arm: "a", pr: 1, comments: 2, caught: 2, unmatched: 2, change: onlyNear}})
	if len(r.Credits) != 1 {
		t.Errorf("the credits are %+v", r.Credits)
	}
	if got := precision(r.counted[0].byTask[0][0]); got != 0.5 {
		t.Errorf("the precision is %v", got)
	}
}

func TestByPlaceTheFloorIsTakenOff(t *testing.T) {
	byPlaceAlone := func(floor float64) func(*record.Grade) {
		return func(g *record.Grade) {
			g.Points, g.Chance = nil, &record.Chance{Recall: floor, RecallAddressed: &floor}
		}
	}
	withMetricsAlone := func(recall, floor float64) func(*record.Grade) {
		return func(g *record.Grade) {
			byPlaceAlone(floor)(g)
			g.Gold, g.Metrics = nil, &record.Metrics{Recall: recall, RecallAddressed: &recall, Threads: 2}
		}
	}
	answers := prs(1, 6, duel(2, 1, 2)...)
	for name, answers := range map[string][]answer{
		"with gold":     changed(changed(answers, "a", byPlaceAlone(0.125)), "b", byPlaceAlone(0.875)),
		"from a script": changed(changed(answers, "a", withMetricsAlone(0.5, 0.125)), "b", withMetricsAlone(1, 0.875)),
	} {
		c := replayOf(t, answers).Comparisons[0]
		if c.SamePoint != nil || c.Difference != 0.5 || c.NetOfChance.Difference != -0.25 {
			t.Errorf("%s: the comparison is %+v, and net of chance %+v", name, c, c.NetOfChance)
		}
	}
}

func TestAFailedCallCostsWhatItSays(t *testing.T) {
	paid := func(g *record.Grade) { g.CostUSD = new(0.5) }
	answers := []answer{
		{pr: 1, comments: 1, change: paid}, {pr: 2, comments: 1, failed: true, change: paid}, {pr: 3, comments: 1, failed: true},
	}
	if got := replayOf(t, answers).Arms[0].CostUSD; got != 1 {
		t.Errorf("the cost is %v", got)
	}
}

func TestAFilterOnTheGoldChangesTheTest(t *testing.T) {
	emptied := changed(prs(3, 10, duel(1, 0, 1)...), "", func(g *record.Grade) { g.Gold = []record.GoldThread{} })
	if c := replayOf(t, prs(1, 2, duel(1, 0, 1)...), emptied).Comparisons[0]; c.Tasks != 2 || c.P != 0.5 || c.SamePoint.P != 0.5 {
		t.Errorf("the comparison is %+v", c)
	}
}

func TestReportsFitATerminalAndAComment(t *testing.T) {
	long := strings.Repeat("many_words <here> ", 30)
	d := replayOf(t, changed(prs(1, 800, answer{arm: "a", comments: 2, caught: 1}), "", func(g *record.Grade) {
		g.Gold[1].Comment, g.Points[0].Finding.Message = long, long
	})).Document()
	if markdown := string(d.Markdown()); len(markdown) > forge.CommonMaxBody || !strings.Contains(markdown, "more do not fit in a comment") {
		t.Errorf("%d bytes, ending in %q", len(markdown), markdown[len(markdown)-100:])
	}
	for line := range strings.Lines(string(d.Text())) {
		if utf8.RuneCountInString(line) > 101 {
			t.Fatalf("this line is too long: %s", line)
		}
	}
}

func BenchmarkTextReport(b *testing.B) {
	for _, count := range []int{500, 5000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			answers := prs(1, count, duel(4, 1, 2)...)
			for b.Loop() {
				replayOf(b, answers).Document().Text()
			}
		})
	}
}
