package audit

import (
	"fmt"
	"strings"
	"testing"

	"dokimi/internal/record"
)

// comments are made by one reviewer, on as many pull requests in turn. The first of them are addressed.
type comments struct {
	reviewer, text        string
	prs, total, addressed int
	// doubt, if set, is the probability of each verdict, which then has low confidence.
	doubt float64
}

func scorecard(by string, all ...comments) *Scorecard {
	a := New(Options{By: by})
	for n, c := range all {
		for i := range c.total {
			var thread record.Thread
			thread.ID, thread.PR.Number = fmt.Sprint(n, "-", i), 1+i%c.prs
			thread.Reviewer, thread.Bot = record.Optional(c.reviewer), c.reviewer != "alice"
			thread.Comment = strings.ReplaceAll(c.text, "NAME", fmt.Sprint("name", i))
			thread.Addressed = new(i < c.addressed)
			if c.doubt > 0 {
				thread.Confidence, thread.Probability = record.Low, &c.doubt
			}
			a.Add(thread)
		}
	}
	a.Finish()
	return a.Scorecard
}

func TestWhatAScorecardAdvises(t *testing.T) {
	good, bad := comments{"good", "", 20, 60, 50, 0}, comments{"bad", "", 20, 60, 3, 0}
	for want, all := range map[string][]comments{
		"Keep good (83% addressed). Turn off bad (5% addressed).":                         {good, bad},
		"Keep good (83% addressed). There is too little to tell of 1 other.":              {good, {"new", "", 4, 40, 0, 0}},
		"it takes 5 pull requests, and nothing that could be turned off has more than 2.": {{"busy", "", 2, 400, 390, 0}},
		"no bot's row is clearly over or under one comment addressed in three":            {{"middling", "", 20, 60, 20, 0}},
		"no bot's row is clearly over or under":                                           {{"doubted", "", 20, 60, 0, 0.45}},
		"is clearly over or under":                                                        {{"barely", "", 20, 20, 20, 0.51}},
		"no reviewer here is a bot's own":                                                 {{"alice", "", 20, 60, 0, 0}},
	} {
		if got := scorecard(ByReviewer, all...).Conclusion; !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAScorecardSaysWhatItLeavesOut(t *testing.T) {
	a := New(Options{By: ByReviewer})
	for i, verdict := range []record.Verdict{
		record.NewVerdict(record.Fixed, record.High), record.NewVerdict(record.Unknown, record.Low),
		{Addressed: new(false), Confidence: record.Low, Judge: &record.Judgement{Error: "no credit"}},
	} {
		a.Add(record.Thread{Mined: record.Mined{ID: fmt.Sprint(i)}, Verdict: verdict})
	}
	a.Finish()
	const want = "1 of 2 review threads addressed; 1 of those verdicts are doubtful. " +
		"Left out: 1 thread with no verdict, as when the clone lacks the commits. The judge failed 1 time."
	if got := a.Document().Lead[1]; got != want {
		t.Errorf("got %q", got)
	}
}

func TestRepeatedComplaintsAreRules(t *testing.T) {
	var got []string
	for _, score := range scorecard(ByRule,
		comments{"a", "The variable `NAME` is [never used](1). Remove it.", 6, 6, 6, 0},
		comments{"a", "_⚠️ Potential issue_ | _Major_\n\n**Close the file 'NAME' after reading.**\n\nIt leaks.", 5, 5, 0, 0},
		comments{"b", "The variable `NAME` is never used.", 4, 4, 0, 0},
		comments{"a", "This lock is taken twice.", 2, 2, 1, 0},
		comments{"alice", "Please add a test.", 3, 3, 1, 0},
	).Rows {
		got = append(got, fmt.Sprintf("%s: %s: %d of %d", score.Bot, score.Name, score.Addressed, score.Threads))
	}
	want := "a: The variable `name0` is never used: 6 of 6\na: Close the file 'name0' after reading: 0 of 5\n" +
		"b: The variable `name0` is never used: 0 of 4\n: no rule: 1 of 3\na: no rule: 1 of 2"
	if got := strings.Join(got, "\n"); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestTheSeverityThatACommentPrints(t *testing.T) {
	for comment, want := range map[string]string{
		"_⚠️ Potential issue_ | _🔴 Critical_\n\n**A minor slip.**":                          record.Blocker,
		"_🛠️ Refactor suggestion_\n\n**Split this.**":                                       "refactor suggestion",
		"![medium](https://example.invalid/medium-priority.svg)\n\nThis leaks.":             record.Minor,
		"**<sub><sub>![P1 Badge](https://example.invalid/P1)</sub></sub>  Close the file**": record.Major,
		"### Bug: the lock is lost\n\n**High Severity**\n\nIt is never released.":           record.Major,
		"nit: a typo":       record.Nit,
		"[nitpick] A typo.": record.Nit,
		"This is on the hot path, critical, and slow.": "",
		"`error` is never checked.":                    "",
		"Use this:\n```yaml\npriority: high\n```":      "",
		"Rename `on_error` here.":                      "",
		"Swap these:\nlow, high = high, low":           "",
	} {
		if got := severityOf(comment); got != want {
			t.Errorf("%q has %q", comment, got)
		}
	}
}
