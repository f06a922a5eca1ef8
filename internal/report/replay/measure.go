package replay

import (
	"math"

	"dokimi/internal/record"
	"dokimi/internal/replay/grade"
	"dokimi/internal/report/document"
	"dokimi/internal/sys/stats"
)

// Every figure comes from a grade's gold, set against its matches, points and
// chance, and none from its metrics. So a change to the gold changes them all.

// Caught is N of M comments.
type Caught struct {
	Hits     document.Number `json:"caught"`
	Comments int             `json:"comments"`
}

func (c *Caught) add(other Caught) { c.Hits, c.Comments = c.Hits+other.Hits, c.Comments+other.Comments }

func (c Caught) ratio() document.Number { return c.Hits / document.Number(c.Comments) }

// measure is one way to credit an answer with a comment.
type measure struct {
	// credit is from 0 to 1, or NaN where the grade cannot tell.
	credit func(grade *record.Grade, thread record.GoldThread) float64
	// recall stands in for a script's grade that has metrics and no gold.
	recall func(grade *record.Grade, addressedOnly bool) *float64
}

var byPlace = measure{
	func(g *record.Grade, thread record.GoldThread) float64 { return oneIf(matchOf(g, thread) != nil) },
	func(g *record.Grade, addressedOnly bool) *float64 {
		if addressedOnly {
			return g.Metrics.RecallAddressed
		}
		return &g.Metrics.Recall
	},
}

var byPoint = measure{
	func(g *record.Grade, thread record.GoldThread) float64 {
		if g.Points == nil {
			return math.NaN()
		}
		return oneIf(pointOf(g, thread) != nil)
	},
	func(g *record.Grade, _ bool) *float64 { return g.Metrics.RecallSamePoint },
}

var byChance = measure{
	func(g *record.Grade, thread record.GoldThread) float64 {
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
	},
	func(g *record.Grade, addressedOnly bool) *float64 {
		switch {
		case g.Chance == nil:
			return nil
		case addressedOnly:
			return g.Chance.RecallAddressed
		}
		return &g.Chance.Recall
	},
}

// netOfChance is byPlace less byChance, of which a script's grade may have none.
var netOfChance = measure{
	func(g *record.Grade, thread record.GoldThread) float64 {
		return byPlace.credit(g, thread) - float64(document.Number(byChance.credit(g, thread)).OrZero())
	},
	func(g *record.Grade, addressedOnly bool) *float64 {
		place := byPlace.recall(g, addressedOnly)
		if place == nil {
			return nil
		}
		chance := byChance.recall(g, addressedOnly)
		if chance == nil {
			return place
		}
		return new(*place - *chance)
	},
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func matchOf(g *record.Grade, thread record.GoldThread) *record.Point {
	for _, match := range g.Matches {
		if match.Thread == thread.ID {
			return &record.Point{Thread: match.Thread, Finding: match.Finding, By: BasisPlace}
		}
	}
	return nil
}

func pointOf(g *record.Grade, thread record.GoldThread) *record.Point {
	for i, point := range g.Points {
		if point.Thread == thread.ID {
			return &g.Points[i]
		}
	}
	return nil
}

// share is how often the repetitions are credited with a comment.
func (m measure) share(task reps, thread record.GoldThread) float64 {
	return task.mean(func(g *record.Grade) float64 { return m.credit(g, thread) })
}

// caught counts the credits of a task's comments, or only of the addressed ones.
func (m measure) caught(task reps, addressedOnly bool) (c Caught) {
	if len(task) == 0 {
		return c
	}
	if task[0].Gold == nil {
		return m.fromMetrics(task, addressedOnly)
	}
	for _, thread := range task[0].Gold {
		if thread.Addressed || !addressedOnly {
			c.add(Caught{document.Number(m.share(task, thread)), 1})
		}
	}
	return c
}

// fromMetrics takes all of a task's comments for addressed ones.
func (m measure) fromMetrics(task reps, addressedOnly bool) Caught {
	if addressedOnly && task[0].Metrics.RecallAddressed == nil {
		return Caught{}
	}
	recall := task.mean(func(g *record.Grade) float64 {
		if value := m.recall(g, addressedOnly); value != nil {
			return *value
		}
		return math.NaN()
	})
	threads := max(task[0].Metrics.Threads, 1)
	return Caught{document.Number(recall * float64(threads)), threads}
}

// recallOf is the share caught of a task's addressed comments. It is NaN if there is none.
func (m measure) recallOf(task reps) float64 { return float64(m.caught(task, true).ratio()) }

// prSums adds up a figure and a count of comments for each pull request, in the order in which they come.
type prSums struct {
	values, totals []float64
	places         map[record.PRKey]int
}

func (s *prSums) add(pr record.PRKey, value float64, comments int) {
	if s.places == nil {
		s.places = map[record.PRKey]int{}
	}
	if _, known := s.places[pr]; !known {
		s.places[pr], s.values, s.totals = len(s.values), append(s.values, 0), append(s.totals, 0)
	}
	s.values[s.places[pr]] += value
	s.totals[s.places[pr]] += float64(comments)
}

// pooled adds up an arm's tasks, and gives the interval of the share.
func (m measure) pooled(arm *armGrades, addressedOnly bool) (total Caught, interval *stats.Interval) {
	var sums prSums
	for _, task := range arm.byTask {
		if c := m.caught(task, addressedOnly); c.Comments > 0 {
			total.add(c)
			sums.add(task[0].PR(), float64(c.Hits), c.Comments)
		}
	}
	if !total.Hits.Defined() {
		return total, nil
	}
	return total, stats.Share(sums.values, sums.totals)
}

// precision is the share of an answer's findings that are within the window of a comment.
func precision(g *record.Grade) float64 {
	if len(g.Findings) == 0 || g.Gold == nil {
		return g.Metrics.PrecisionProxy
	}
	metrics, _ := grade.Score(g.Gold, g.Findings, g.Window)
	return metrics.PrecisionProxy
}
