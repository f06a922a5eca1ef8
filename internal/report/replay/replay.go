// Package replay sums up the grades of a run: what each arm caught, which of its
// rules did it, and what none of them caught.
package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/record"
	"dokimi/internal/report/audit"
	"dokimi/internal/report/document"
)

// What a comment counts as caught by.
const (
	BasisSamePoint = "same_point"
	// BasisPlace is for findings that have no text.
	BasisPlace = "place"
)

// Replay is the report on a run.
type Replay struct {
	Type string `json:"type"`
	// Conclusion is the answer, in a sentence for each arm but the baseline.
	Conclusion string `json:"conclusion"`
	Basis      string `json:"basis"`
	// PointsBy is "text" or "judge".
	PointsBy    string       `json:"points_by"`
	Baseline    string       `json:"baseline"`
	Arms        []Arm        `json:"arms"`
	Comparisons []Comparison `json:"comparisons"`
	Differences []Difference `json:"differences"`
	Credits     []Credit     `json:"credits"`
	Missed      []Group      `json:"missed"`
	Scope
	Soundness

	// Comments are all those of the gold, for a page.
	Comments []*Comment `json:"-"`
}

// Options say how the grades are summed up.
type Options struct {
	// Baseline is the first arm if it is empty.
	Baseline string
	// Kinds are those that the gold was narrowed to.
	Kinds []string
	// Threads is the audit of the threads that the tasks were made of. It may be empty.
	Threads *audit.Audit
}

// Replay compares the arms with a baseline.
func (g *Grades) Replay(options Options) (*Replay, error) {
	slices.SortStableFunc(g.arms, func(a, b *armGrades) int { return a.index - b.index })
	r := &Replay{Type: record.TypeReport, Basis: BasisSamePoint, Baseline: cmp.Or(options.Baseline, g.arms[0].name)}
	var names []string
	for _, grades := range g.arms {
		arm := grades.score()
		names, r.Arms = append(names, arm.Arm), append(r.Arms, arm)
		if !arm.volume.hasText() {
			r.Basis = BasisPlace
		}
	}
	base := slices.Index(names, r.Baseline)
	if base < 0 {
		return nil, fmt.Errorf("%q is none of the arms %q", options.Baseline, names)
	}
	r.Comments = g.comments(r.Basis)
	r.Credits, r.Differences = creditsOf(r.Comments), differencesOf(r.Comments, names, base)
	r.Missed = groupMissed(r.Comments)
	for i, grades := range g.arms {
		r.Arms[i].Rules, r.Arms[i].Uncited = rulesOf(grades, r.Comments)
	}
	r.Scope, r.PointsBy = g.scope(r.Comments, options), g.pointsBy()
	r.Soundness = g.soundness(r)
	r.compare(g.arms, base)
	r.Conclusion = strings.Join(r.conclusions(), " ")
	return r, nil
}

func (g *Grades) pointsBy() string {
	for _, arm := range g.arms {
		for grade := range arm.all {
			if grade.PointsBy != record.ByJudge {
				return record.ByText
			}
		}
	}
	return record.ByJudge
}

// Gate names the figures that --fail-under and its like hold to a floor.
type Gate struct{ RecallAddressed, RecallSamePoint *float64 }

// Check returns an error if the run is broken, or an arm is under a floor. The
// baseline is spared unless it is the only arm.
func (r *Replay) Check(gate Gate) error {
	if gate == (Gate{}) {
		return nil
	}
	if broken := r.broken(); broken != "" {
		return fmt.Errorf("%s, so the figures are not whole", broken)
	}
	for _, arm := range r.Arms {
		if arm.Arm == r.Baseline && len(r.Arms) > 1 {
			continue
		}
		err := cmp.Or(
			under("recall_addressed of "+arm.Arm, arm.RecallAddressed, gate.RecallAddressed),
			under("recall_same_point of "+arm.Arm, arm.RecallSamePoint, gate.RecallSamePoint))
		if err != nil {
			return err
		}
	}
	return nil
}

func under(name string, value document.Number, floor *float64) error {
	const rounding = 1e-9
	if floor == nil || float64(value) >= *floor-rounding {
		return nil
	}
	return fmt.Errorf("%s is %s, under %v", name, value, *floor)
}
