package overrides

import (
	"slices"

	"dokimi/internal/record"
)

// Credit gives and refuses the credits of a grade as a person has. It starts from the grader's own
// on each thread that the set has a word on, so that a decision can be taken back.
func (s *Set) Credit(g *record.Grading) {
	graders := g.PointsOfGrader()
	decided, changed := []record.Point{}, g.GraderPoints != nil
	for i, thread := range g.Gold {
		d := s.on(thread.URL, thread.ID)
		d.graded.Store(true)
		if d.last(Credit) == (Override{}) && !d.undone[Credit] {
			decided = appendPoint(decided, pointOn(g.Points, thread.ID))
			continue
		}
		own := pointOn(graders, thread.ID)
		point := d.credit(thread.ID, g.Findings, own)
		decided = appendPoint(decided, point)
		g.Gold[i].Overridden = slices.DeleteFunc(slices.Clone(thread.Overridden), func(name string) bool {
			return name == Credit
		})
		if (point == nil) != (own == nil) || point != nil && point.By == record.ByOverride {
			changed, g.Gold[i].Overridden = true, with(g.Gold[i].Overridden, Credit)
		}
	}
	if changed {
		g.GraderPoints = append([]record.Point{}, graders...)
	}
	g.Points = decided
}

func pointOn(points []record.Point, thread string) *record.Point {
	if i := slices.IndexFunc(points, func(point record.Point) bool { return point.Thread == thread }); i >= 0 {
		return &points[i]
	}
	return nil
}

func appendPoint(points []record.Point, point *record.Point) []record.Point {
	if point == nil {
		return points
	}
	return append(points, *point)
}

// credit returns the grader's own credit unless a person has refused it, and else one that a person has given.
func (d *decisions) credit(thread string, found []record.Finding, own *record.Point) *record.Point {
	var given *record.Point
	for _, finding := range found {
		if word := d.wordOn(finding); word != nil && *word && given == nil {
			given = &record.Point{Thread: thread, Finding: finding, By: record.ByOverride}
		}
	}
	if own == nil {
		return given
	}
	if word := d.wordOn(own.Finding); word != nil && !*word {
		return given
	}
	return own
}

// wordOn is the last word on whether a finding makes the thread's point, or nil.
func (d *decisions) wordOn(finding record.Finding) (samePoint *bool) {
	for _, decided := range d.standing {
		if decided.matter == Credit && decided.Finding.Names(finding) {
			decided.fitted.Store(true)
			samePoint = decided.SamePoint
		}
	}
	return samePoint
}

// Checked reports whether a person has given a word on one of an answer's findings for a
// thread, and whether the thread is then caught or missed as the grader had it.
func (s *Set) Checked(g *record.Grading, thread record.GoldThread) (checked, agreed bool) {
	d := s.on(thread.URL, thread.ID)
	if !slices.ContainsFunc(g.Findings, func(finding record.Finding) bool { return d.wordOn(finding) != nil }) {
		return false, false
	}
	return true, (pointOn(g.PointsOfGrader(), thread.ID) == nil) == (pointOn(g.Points, thread.ID) == nil)
}

// HasCredits reports whether any decision is on a credit.
func (s *Set) HasCredits() bool {
	return s != nil && slices.ContainsFunc(s.Lines, func(line Override) bool { return line.SamePoint != nil })
}
