package verdict

import (
	"errors"
	"math"
	"testing"

	"dokimi/internal/record"
	"dokimi/internal/threads"
)

// casesOf gives a pull request some threads with one kind of evidence.
func casesOf(pr, count int, kind string, addressed bool) []Case {
	cases := make([]Case, count)
	for i := range cases {
		thread := &record.Thread{}
		thread.PR.Number, thread.Evidence = pr, []record.Evidence{{Kind: kind}}
		cases[i] = Case{Thread: thread, Addressed: addressed}
	}
	return cases
}

var start = &Model{
	Weights: map[string]float64{"lines_changed": 2, "by_bot": -1, "unchanged": 3}, SetByHand: []string{"by_bot"}, SureAbove: 1,
}

func TestWhatAFitMoves(t *testing.T) {
	copies := casesOf(1, 4, "question", true)
	for i := range copies {
		copies[i].IsCopy = true
	}
	weightOf := func(kind string, fromScratch bool, cases []Case) float64 {
		fitted, err := Learner{start, fromScratch}.Fit(cases)
		if err != nil {
			t.Fatal(err)
		}
		return fitted.Weights[kind]
	}
	for name, c := range map[string]struct{ got, low, high float64 }{
		"one label moves little":       {weightOf("lines_changed", false, casesOf(1, 1, "lines_changed", false)), 1.5, 1.9},
		"many turn it round":           {weightOf("lines_changed", false, casesOf(1, 200, "lines_changed", false)), -3, -0.1},
		"what is set by hand stays":    {weightOf("by_bot", true, casesOf(1, 50, "by_bot", true)), -1, -1},
		"what is not seen stays":       {weightOf("unchanged", false, copies), 3, 3},
		"unless it is from scratch":    {weightOf("unchanged", true, copies), 0, 0},
		"a rule's kind is not learned": {weightOf("fix_undone", true, casesOf(1, 50, "fix_undone", true)), 0, 0},
		"nor one of an old stream":     {weightOf("demand", false, casesOf(1, 50, "demand", true)), 0, 0},
		"a copy counts half": {
			weightOf("question", true, copies) - weightOf("question", true, casesOf(1, 2, "question", true)), 0, 0,
		},
		"not addressed counts more": {
			weightOf("question", true, append(casesOf(1, 50, "question", true), casesOf(1, 50, "question", false)...)), -0.45, -0.35,
		},
	} {
		if c.got < c.low || c.got > c.high {
			t.Errorf("%s: the weight is %v", name, c.got)
		}
	}
}

func TestCrossValidationNeverSeesWhatItTests(t *testing.T) {
	// Each pull request has a kind of its own, which tells its label and nothing of the other's.
	cases := append(casesOf(1, 20, "reply_done", true), casesOf(2, 20, "question", false)...)
	learner := Learner{Start: start, FromScratch: true}
	predictions, err := learner.CrossValidate(cases, ByPR)
	if err != nil || len(predictions) != len(cases) {
		t.Fatal(len(predictions), err)
	}
	for _, p := range predictions {
		if math.Abs(p.Probability-0.5) > 0.05 {
			t.Fatalf("a thread of a kind that was left out gets %v", p.Probability)
		}
	}
	if _, err := learner.CrossValidate(cases, ByRepo); !errors.Is(err, ErrOneGroup) {
		t.Errorf("one repository gives %v", err)
	}
}

func TestScores(t *testing.T) {
	predicted := func(probability float64, addressed bool) Prediction {
		return Prediction{Case: Case{Addressed: addressed}, Weighed: Weighed{Probability: probability}}
	}
	score := ScoreOf([]Prediction{
		predicted(0.9, true), predicted(0.9, false), predicted(0.2, false), predicted(0.2, false),
	})
	wantLoss := -(math.Log(0.9) + math.Log(0.1) + 2*math.Log(0.8)) / 4
	if score.Observed() != 0.75 || math.Abs(score.LogLoss-wantLoss) > 1e-9 {
		t.Errorf("the score is %+v", score)
	}
	perfect := threads.Agreement{BothAddressed: 4}
	for _, c := range []struct {
		other Score
		want  bool
	}{
		{Score{perfect, 0.1}, true},
		{Score{perfect, wantLoss}, false},
		{Score{score.Agreement, 0.1}, false},
	} {
		if got := c.other.IsBetterThan(score); got != c.want {
			t.Errorf("%+v is better: %t", c.other, got)
		}
	}
}
