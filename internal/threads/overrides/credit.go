package overrides

import (
	"reflect"
	"slices"

	"dokimi/internal/record"
)

// Credit gives and refuses the credits of a grade as a person has. It starts from the grader's own
// on each thread that the set has a word on, so that a decision can be taken back.
func (s *Set) Credit(g *record.Grading) {
	graders, decided := g.PointsOfGrader(), []record.Point{}
	for i, thread := range g.Gold {
		point := record.PointOn(g.Points, thread.ID)
		if ds := s.on(thread.URL, thread.ID); ds.mention(Credit) {
			point = ds.credit(g, thread.ID)
			isOverruled := !reflect.DeepEqual(point, record.PointOn(graders, thread.ID))
			g.Gold[i].Overridden = marked(thread.Overridden, Credit, isOverruled)
		}
		if point != nil {
			decided = append(decided, *point)
		}
	}
	for _, thread := range g.Dropped {
		s.on(thread.URL, thread.ID).markStale(Drop)
	}
	g.Points, g.GraderPoints = decided, nil
	if !reflect.DeepEqual(decided, graders) {
		g.GraderPoints = graders
	}
}

// credit returns the first that nobody has refused of: the grader's own point, those that a person
// has given, and the grader's spare ones. The page's creditsOf does the same.
func (ds decisions) credit(g *record.Grading, thread string) *record.Point {
	for _, d := range ds {
		d.graded.Store(true)
	}
	var given []record.Point
	for _, finding := range g.Findings {
		if word := ds.wordOn(finding); word != nil && *word {
			given = append(given, record.Point{Thread: thread, Finding: finding, By: record.ByOverride})
		}
	}
	for _, point := range slices.Concat(g.PointsOfGrader(), given, g.SparePoints) {
		if word := ds.wordOn(point.Finding); point.Thread == thread && (word == nil || *word) {
			return &point
		}
	}
	return nil
}

// wordOn is the last word on whether a finding makes the thread's point, or nil.
func (ds decisions) wordOn(finding record.Finding) (samePoint *bool) {
	for _, d := range ds {
		if d.Matter == Credit && d.stands() && d.Finding.Names(finding) {
			d.fitted.Store(true)
			samePoint = d.SamePoint
		}
	}
	return samePoint
}

// Checked reports whether a person has given a word on one of an answer's findings for a
// thread, and whether the thread is then caught or missed as the grader had it.
func (s *Set) Checked(g *record.Grading, thread record.GoldThread) (checked, agreed bool) {
	ds := s.on(thread.URL, thread.ID)
	if !slices.ContainsFunc(g.Findings, func(finding record.Finding) bool { return ds.wordOn(finding) != nil }) {
		return false, false
	}
	return true, (record.PointOn(g.PointsOfGrader(), thread.ID) == nil) == (record.PointOn(g.Points, thread.ID) == nil)
}

// HasCredits reports whether any decision that stands is on a credit.
func (s *Set) HasCredits() bool {
	return s != nil && s.all.last(Credit) != Override{}
}
