// Package replay sums up the grades of a run: what each arm caught and cost, what
// its rules are worth, and what none of them caught.
package replay

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"dokimi/internal/record"
	"dokimi/internal/report/audit"
	"dokimi/internal/threads/overrides"
)

// What a comment counts as caught by.
const (
	BasisSamePoint = "same_point"
	// BasisPlace is for findings that have no text.
	BasisPlace = "place"
)

// Replay is the report on a run.
type Replay struct {
	Worth
	// Conclusion is the answer, in a sentence for each arm but the baseline.
	Conclusion string `json:"conclusion"`
	Basis      string `json:"basis"`
	// PointsBy is "judge" if one decided and never failed, and else "text".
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
	// counted has each arm with just the answers that count, and base is the place of the baseline.
	counted []*armGrades
	base    int
}

// Options say how the grades are summed up.
type Options struct {
	// Baseline is the first arm if it is empty.
	Baseline string
	// Kinds are those that the gold was narrowed to.
	Kinds []string
	// Threads is the audit of the threads that the tasks were made of. It may be empty.
	Threads audit.Audit
	// Overrides have been applied to the grades.
	Overrides *overrides.Set
	// Worth is that of the rules, before the replay.
	Worth Worth
}

// Replay compares the arms with a baseline.
func (g *Grades) Replay(options Options) (*Replay, error) {
	g.arrange()
	g.shareJudgements(options.Overrides)
	base, err := g.baseline(options.Baseline)
	if err != nil {
		return nil, err
	}
	r := &Replay{Worth: options.Worth, Basis: g.basis(), Baseline: g.arms[base].name, counted: g.counted(), base: base}
	r.Type = record.TypeReport
	for i, grades := range g.arms {
		r.Arms = append(r.Arms, r.score(grades, r.counted[i]))
	}
	r.gatherComments(g.arms)
	r.listCredits()
	r.listDifferences()
	r.setScope(g, options)
	r.setSoundness(g, options)
	r.compare()
	r.weighRules()
	r.Conclusion = strings.Join(r.conclusions(), " ")
	return r, nil
}

// shareJudgements gives a judge's credit to the other judged answers that hold the same finding, as a
// spare. The judge names one finding of an answer, and a person may refuse that one.
func (g *Grades) shareJudgements(decisions *overrides.Set) {
	byTask := map[string][]record.Point{}
	for _, grade := range g.all {
		byTask[grade.Task] = append(byTask[grade.Task], grade.PointsOfGrader()...)
	}
	for _, grade := range g.all {
		for _, point := range byTask[grade.Task] {
			if point.By == record.ByJudge && isSpareOf(grade, point) {
				grade.SparePoints = append(grade.SparePoints, point)
				decisions.Credit(&grade.Grading)
			}
		}
	}
}

func isSpareOf(grade *record.Grade, point record.Point) bool {
	isIt := func(finding record.Finding) bool { return reflect.DeepEqual(finding, point.Finding) }
	isListed := func(other record.Point) bool { return isIt(other.Finding) }
	known := grade.PointsOn(point.Thread)
	return len(known) > 0 && !slices.ContainsFunc(known, isListed) && slices.ContainsFunc(grade.Findings, isIt)
}

// baseline finds an arm by its name in the report, or else by that of its guidance or its reviewer.
func (g *Grades) baseline(name string) (int, error) {
	var names []string
	for _, arm := range g.arms {
		names = append(names, arm.name)
	}
	i := slices.Index(names, name)
	if i < 0 {
		i = slices.IndexFunc(g.arms, func(a *armGrades) bool {
			return name == "" || name == a.arm || name == a.reviewer
		})
	}
	if i < 0 {
		return 0, fmt.Errorf("%q is none of the arms %q", name, names)
	}
	return i, nil
}

// basis is by place if an arm was graded by place alone, or most of its findings have no text.
func (g *Grades) basis() string {
	for _, arm := range g.arms {
		findings, withText := 0, 0
		for _, grade := range arm.all() {
			for _, finding := range grade.Findings {
				findings++
				countIf(&withText, strings.TrimSpace(finding.Message) != "" || finding.Suggestion != nil)
			}
		}
		if 2*withText < findings || slices.ContainsFunc(arm.all(), isByPlaceAlone) {
			return BasisPlace
		}
	}
	return BasisSamePoint
}

func isByPlaceAlone(grade *record.Grade) bool {
	return grade.Points == nil && grade.Metrics.RecallSamePoint == nil
}

func (r *Replay) creditFinder() creditFinder {
	if r.Basis == BasisPlace {
		return matchOf
	}
	return pointOf
}
