package grade

import (
	"math"
	"testing"

	"dokimi/internal/record"
)

func at(lines ...record.Line) []record.Finding {
	var found []record.Finding
	for _, line := range lines {
		found = append(found, record.Finding{File: "a.go", Line: line})
	}
	return found
}

func TestScore(t *testing.T) {
	gold := []record.GoldThread{
		{ID: "t2", File: "a.go", Line: 2, Addressed: true},
		{ID: "t10", File: "a.go", Line: 8}, {ID: "t3", File: "b.go", Line: 2, Addressed: true},
	}
	for name, c := range map[string]struct {
		found                        []record.Finding
		recall, addressed, precision float64
	}{
		"nothing":                      {nil, 0, 0, 0},
		"the edge of the window":       {at(13, 14), 0.333, 0, 0.5},
		"no line is near nothing":      {at(0), 0, 0, 0},
		"a tie goes to the smaller id": {at(5), 0.333, 0, 1},
		"one to one":                   {at(1, 1, 1), 0.333, 0.5, 1},
		"greedy, not optimal":          {at(7, 12), 0.333, 0, 1},
		"both":                         {at(5, 8), 0.667, 0.5, 1},
	} {
		got, _ := Score(gold, c.found, 5)
		if got.Recall != c.recall || *got.RecallAddressed != c.addressed || got.PrecisionProxy != c.precision {
			t.Errorf("%s: %+v with recall_addressed %v", name, got, *got.RecallAddressed)
		}
	}
	got, _ := Score(gold[1:2], []record.Finding{{Severity: "Blocker"}, {Severity: "major"}, {Severity: "major"}, {}, {}, {}, {}}, 5)
	if got.RecallAddressed != nil || got.Severe != 3 || got.Findings != 7 || got.Threads != 1 {
		t.Errorf("with no addressed thread: %+v", got)
	}
}

func TestATieGoesToTheEarlierFinding(t *testing.T) {
	gold := []record.GoldThread{{ID: "t1", File: "a.go", Line: 5}}
	if _, matches := Score(gold, at(90, 6, 4), 5); len(matches) != 1 || matches[0].Finding.Line != 6 {
		t.Errorf("the matches are %+v", matches)
	}
}

func TestRatioRoundsTiesToEven(t *testing.T) {
	if got := ratio(1, 16); got != 0.062 {
		t.Errorf("1/16 is %v", got)
	}
}

func TestChanceMatchesTheFormula(t *testing.T) {
	var places []record.Finding
	for line := range record.Line(100) {
		places = append(places, at(line+1)...)
	}
	for _, n := range []int{0, 1, 5, 60} {
		got := chance([]record.GoldThread{{File: "a.go", Line: 50}}, places, n, 5).Recall
		if want := 1 - math.Pow(0.89, float64(n)); math.Abs(got-want) > 0.04 {
			t.Errorf("with %d findings the floor is %v, want %.3f", n, got, want)
		}
	}
}
