package replay

import (
	"math"

	"dokimi/internal/record"
	"dokimi/internal/report/document"
	"dokimi/internal/sys/stats"
)

// Every figure comes from a grade's gold, set against its matches, points and chance, so a change to
// the gold changes them all. The metrics only stand in where a script's grade has no gold.

// Caught is N of M comments.
type Caught struct {
	Hits     document.Number `json:"caught"`
	Comments int             `json:"comments"`
}

func (c *Caught) add(other Caught) { c.Hits, c.Comments = c.Hits+other.Hits, c.Comments+other.Comments }

func (c Caught) ratio() document.Number { return c.Hits / document.Number(c.Comments) }

// measure credits an answer with a comment: from 0 to 1, or NaN where the grade cannot tell.
type measure func(*record.Grade, record.GoldThread) float64

func byPlace(g *record.Grade, thread record.GoldThread) float64 {
	switch {
	case g.Gold != nil:
		return oneIf(matchOf(g, thread) != nil)
	case thread.Addressed:
		return orNaN(g.Metrics.RecallAddressed)
	}
	return g.Metrics.Recall
}

func byPoint(g *record.Grade, thread record.GoldThread) float64 {
	switch {
	case g.Gold == nil:
		return orNaN(g.Metrics.RecallSamePoint)
	case g.Points == nil:
		return math.NaN()
	}
	return oneIf(pointOf(g, thread) != nil)
}

func byChance(g *record.Grade, thread record.GoldThread) float64 {
	if g.Chance == nil {
		return math.NaN()
	}
	if hit, known := g.Chance.ByThread[thread.ID]; known {
		return hit
	}
	if thread.Addressed && g.Chance.RecallAddressed != nil { // a grade of format 1 has only the means
		return *g.Chance.RecallAddressed
	}
	return g.Chance.Recall
}

func netOfChance(g *record.Grade, thread record.GoldThread) float64 {
	if g.Chance == nil {
		return byPlace(g, thread)
	}
	return byPlace(g, thread) - byChance(g, thread)
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func orNaN[T int | float64](value *T) float64 {
	if value == nil {
		return math.NaN()
	}
	return float64(*value)
}

// creditFinder returns the finding that an answer is credited with for a comment, or nil.
type creditFinder func(*record.Grade, record.GoldThread) *record.Point

func matchOf(g *record.Grade, thread record.GoldThread) *record.Point {
	for _, match := range g.Matches {
		if match.Thread == thread.ID {
			return &record.Point{Thread: match.Thread, Finding: match.Finding, By: BasisPlace}
		}
	}
	return nil
}

func pointOf(g *record.Grade, thread record.GoldThread) *record.Point {
	return record.PointOn(g.Points, thread.ID)
}

// credit is how often the repetitions are credited with a comment, which counts as so many.
func (r reps) credit(m measure, thread record.GoldThread, times int) Caught {
	share := mean(r, func(g *record.Grade) float64 { return m(g, thread) })
	return Caught{document.Number(share * float64(times)), times}
}

// caught counts the credits of a task's comments, or only of the addressed ones.
func (r reps) caught(m measure, addressedOnly bool) (c Caught) {
	first := r[0]
	if first.Gold == nil && (first.Metrics.RecallAddressed != nil || !addressedOnly) {
		return r.credit(m, record.GoldThread{Addressed: addressedOnly}, max(first.Metrics.Threads, 1))
	}
	for _, thread := range first.Gold {
		if thread.Addressed || !addressedOnly {
			c.add(r.credit(m, thread, 1))
		}
	}
	return c
}

// pooled adds up an arm's tasks, and gives the interval of the share.
func (a *armGrades) pooled(m measure, addressedOnly bool) (total Caught, interval *stats.Interval) {
	var sums stats.Sums[record.PRKey]
	for _, task := range a.byTask {
		if c := task.caught(m, addressedOnly); c.Comments > 0 {
			total.add(c)
			sums.Add(task[0].PR(), float64(c.Hits), c.Comments)
		}
	}
	if !total.Hits.Defined() {
		return total, nil
	}
	return total, stats.Share(sums.Values, sums.Totals)
}

// sum adds up a figure over the tasks, with their repetitions averaged.
func (a *armGrades) sum(figure func(*record.Grade) float64) document.Number {
	total := 0.0
	for _, task := range a.byTask {
		total += mean(task, figure)
	}
	return document.Number(total)
}
