package replay

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/stats"
	"dokimi/internal/report/document"
)

// Comparison sets an arm against the baseline.
type Comparison struct {
	Arm string `json:"arm"`
	// Test is of recall_addressed. It decides nothing, since more findings hit more places.
	Test
	// SamePoint is null for findings with no text, and NetOfChance then decides.
	SamePoint   *Test  `json:"same_point"`
	NetOfChance *Test  `json:"by_place_net_of_chance"`
	Conclusion  string `json:"conclusion"`
}

// Test is a paired test on the tasks that both arms answered, and that have an addressed comment.
type Test struct {
	Tasks int `json:"tasks"`
	// Differing counts the tasks on which the two differ.
	Differing  int             `json:"differing_tasks"`
	Difference document.Number `json:"mean_difference"`
	Interval   *stats.Interval `json:"interval"`
	P          document.Number `json:"p"`
	Exact      bool            `json:"exact"`
	PHolm      document.Number `json:"p_holm"`
}

// A call that failed says nothing of its arm, so the tests that decide leave it out.

func samePoint(task reps) float64 { return byPoint.recallOf(task.answered()) }

func netOfChance(task reps) float64 {
	floor := byChance.recallOf(task.answered())
	if math.IsNaN(floor) { // a script's grade has none
		floor = 0
	}
	return byPlace.recallOf(task.answered()) - floor
}

func (r *Replay) compare(arms []*armGrades, base int) {
	others := slices.Delete(slices.Clone(arms), base, base+1)
	scores := slices.Delete(slices.Clone(r.Arms), base, base+1)
	figure := samePoint
	if r.Basis == BasisPlace {
		figure = netOfChance
	}
	plain, deciding := tests(arms[base], others, byPlace.recallOf), tests(arms[base], others, figure)
	r.Comparisons = []Comparison{}
	for i, arm := range others {
		c := Comparison{Arm: arm.name, Test: plain[i], SamePoint: &deciding[i]}
		if r.Basis == BasisPlace {
			c.SamePoint, c.NetOfChance = nil, &deciding[i]
		}
		fewest := stats.FewestToTell(len(others))
		if deciding[i].Differing < fewest {
			c.Interval = nil // it would seem to tell after all
		}
		c.Conclusion = r.conclude(deciding[i], &scores[i], &r.Arms[base], fewest)
		r.Comparisons = append(r.Comparisons, c)
	}
}

// tests sets each of the others against base, by one figure of a task.
func tests(base *armGrades, others []*armGrades, figure func(reps) float64) []Test {
	all, ps := make([]Test, len(others)), make([]float64, len(others))
	for i, arm := range others {
		var differences []float64
		for id, task := range base.byTask {
			if d := figure(arm.tasks[id]) - figure(task); !math.IsNaN(d) {
				differences = append(differences, d)
			}
		}
		mean, interval := stats.Mean(differences)
		t := Test{Tasks: len(differences), Differing: len(stats.NonZero(differences)), Difference: document.Number(mean)}
		if t.Differing >= stats.FewestToTell(len(others)) {
			t.Interval = &stats.Interval{Low: max(interval.Low, -1), High: min(interval.High, 1)}
		}
		ps[i], t.Exact = stats.SignFlip(differences)
		t.P = document.Number(ps[i])
		all[i] = t
	}
	for i, p := range stats.Holm(ps) {
		all[i].PHolm = document.Number(p)
	}
	return all
}

func (r *Replay) conclude(t Test, arm, base *Arm, fewest int) string {
	if withheld := r.withheld(); withheld != "" {
		return "No conclusion: " + withheld + "."
	}
	failed := ""
	for _, a := range []*Arm{arm, base} {
		if a.allFailed() {
			failed = fmt.Sprintf("No conclusion: every answer of %s failed. ", a.Arm)
		}
	}
	winner, loser, more := arm, base, "more"
	if t.Difference < 0 {
		winner, loser, more = base, arm, "less"
	}
	switch {
	case t.Differing < fewest:
		return failed + fmt.Sprintf("There are too few tasks to tell %s from %s: they differ on %d of %s, and it takes at least %d.",
			arm.Arm, base.Arm, t.Differing, text.Count(t.Tasks, "task"), fewest)
	case failed != "":
		return strings.TrimSpace(failed)
	case t.PHolm > stats.Alpha:
		return fmt.Sprintf("The difference between %s and %s could be chance.", arm.Arm, base.Arm)
	case r.Basis == BasisPlace:
		return fmt.Sprintf("By place, net of the chance floor, %s hits %s than %s.", arm.Arm, more, base.Arm)
	case r.PointsBy != record.ByJudge && winner.outtalks(loser):
		return fmt.Sprintf("No conclusion: %s has the higher score, but it says far more than %s, and that alone earns some credit by text. "+
			"A judge can tell.", winner.Arm, loser.Arm)
	}
	return fmt.Sprintf("%s catches %s than %s.", arm.Arm, more, base.Arm)
}

// outtalks reports whether an arm says more than a review usually does, and twice what another does.
func (a *Arm) outtalks(other *Arm) bool {
	const usualFindings, usualBytes = 15, 1200
	isWordy := a.FindingsPerTask > usualFindings || a.volume.bytes > usualBytes*a.volume.findings
	return isWordy && a.volume.bytes*other.Answers > 2*other.volume.bytes*a.Answers
}

func (r *Replay) conclusions() []string {
	var sentences []string
	for _, c := range r.Comparisons {
		sentences = append(sentences, c.Conclusion)
	}
	if len(sentences) > 0 {
		return slices.Compact(sentences)
	}
	if withheld := r.withheld(); withheld != "" {
		return []string{"No conclusion: " + withheld + "."}
	}
	return []string{r.caughtBy(r.Arms[0]) + "."}
}
