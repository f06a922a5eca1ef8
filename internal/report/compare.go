package report

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/stats"
)

// Comparison sets an arm against the baseline, on the tasks that both answered
// and that have an addressed comment.
type Comparison struct {
	Arm   string `json:"arm"`
	Tasks int    `json:"tasks"`
	// Differing counts the tasks on which the two differ.
	Differing  int             `json:"differing_tasks"`
	Difference number          `json:"mean_difference"`
	Interval   *stats.Interval `json:"interval"`
	P          number          `json:"p"`
	Exact      bool            `json:"exact"`
	PHolm      number          `json:"p_holm"`
	Conclusion string          `json:"conclusion"`
}

// Difference is a comment that one arm caught more often than another.
type Difference struct {
	Task     string            `json:"task"`
	Thread   record.GoldThread `json:"thread"`
	CaughtBy string            `json:"caught_by"`
	MissedBy string            `json:"missed_by"`
	// The shares of their repetitions in which the two arms caught it.
	CaughtShare number         `json:"caught_share"`
	MissedShare number         `json:"missed_share"`
	Finding     record.Finding `json:"finding"`
}

func (r *Replay) compare(base *armGrades, others []*armGrades) {
	var ps []float64
	for _, arm := range others {
		var differences []float64
		for _, id := range slices.Sorted(maps.Keys(base.tasks)) {
			if len(arm.tasks[id]) == 0 {
				continue
			}
			if d := arm.tasks[id].recallAddressed() - base.tasks[id].recallAddressed(); !math.IsNaN(d) {
				differences = append(differences, d)
			}
			r.noteDifferences(id, arm, base)
			r.noteDifferences(id, base, arm)
		}
		mean, interval := stats.Mean(differences)
		if interval != nil && interval.High-interval.Low < 1e-9 && len(differences) < stats.FewestToTell(1) {
			interval = nil // a few equal values say nothing of the spread
		} else if interval != nil {
			interval.Low, interval.High = max(interval.Low, -1), min(interval.High, 1)
		}
		p, exact := stats.SignFlip(differences)
		ps = append(ps, p)
		r.Comparisons = append(r.Comparisons, Comparison{
			Arm: arm.name, Tasks: len(differences), Differing: len(stats.NonZero(differences)),
			Difference: number(mean), Interval: interval, P: number(p), Exact: exact,
		})
	}
	for i, p := range stats.Holm(ps) {
		c := &r.Comparisons[i]
		c.PHolm = number(p)
		c.Conclusion = c.conclude(base.name, stats.FewestToTell(len(ps)))
	}
}

func (c *Comparison) conclude(baseline string, fewest int) string {
	switch {
	case c.PHolm <= stats.Alpha && c.Difference > 0:
		return fmt.Sprintf("%s catches more than %s.", c.Arm, baseline)
	case c.PHolm <= stats.Alpha:
		return fmt.Sprintf("%s catches less than %s.", c.Arm, baseline)
	case c.Differing < fewest:
		return fmt.Sprintf("There are too few tasks to tell %s from %s: they differ on %d of %s, and it takes at least %d.",
			c.Arm, baseline, c.Differing, text.Count(c.Tasks, "task"), fewest)
	}
	return fmt.Sprintf("The difference between %s and %s could be chance.", c.Arm, baseline)
}

func (r *Replay) noteDifferences(task string, better, worse *armGrades) {
	for _, thread := range better.tasks[task][0].Gold {
		more, finding := better.tasks[task].caught(thread.ID)
		if less, _ := worse.tasks[task].caught(thread.ID); more > less {
			r.Differences = append(r.Differences, Difference{task, thread, better.name, worse.name, number(more), number(less), finding})
		}
	}
}
