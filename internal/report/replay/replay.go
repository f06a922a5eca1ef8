// Package replay sums up the grades of a run: what each arm caught and cost, what
// its rules are worth, and what none of them caught.
package replay

import (
	"fmt"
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
	Threads *audit.Audit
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
	r := &Replay{
		Worth: options.Worth, Basis: g.basis(), Baseline: g.arms[base].name,
		counted: g.counted(), base: base,
	}
	r.Comments = g.comments(r.creditFinder())
	for i, grades := range g.arms {
		r.Arms = append(r.Arms, r.score(grades, r.counted[i]))
	}
	r.Credits, r.Differences = creditsOf(r.Comments), differencesOf(r.Comments, r.Arms, base)
	r.Missed = groupMissed(r.Comments)
	r.Scope = g.scope(r, options)
	r.Soundness = g.soundness(r, options)
	r.PointsBy = record.ByText
	if r.isJudged() {
		r.PointsBy = record.ByJudge
	}
	r.compare(r.counted, base)
	r.Type = record.TypeReport
	r.weighRules()
	r.Conclusion = strings.Join(r.conclusions(), " ")
	return r, nil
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
		for grade := range arm.all {
			if isByPlaceAlone(grade) {
				return BasisPlace
			}
			for _, finding := range grade.Findings {
				findings++
				withText += int(oneIf(strings.TrimSpace(finding.Message) != "" || finding.Suggestion != nil))
			}
		}
		if 2*withText < findings {
			return BasisPlace
		}
	}
	return BasisSamePoint
}

func isByPlaceAlone(grade *record.Grade) bool {
	return grade.Points == nil && grade.Metrics.RecallSamePoint == nil
}

// counted returns each arm with its whole answers to the tasks that all answered, so that every
// figure is of the same comments. An arm that fails often takes no task from the others.
func (g *Grades) counted() []*armGrades {
	sound := slices.DeleteFunc(slices.Clone(g.arms), (*armGrades).failsOften)
	counted := make([]*armGrades, len(g.arms))
	for i, arm := range g.arms {
		counted[i] = arm.only(sound...)
	}
	return counted
}

func (r *Replay) creditFinder() creditFinder {
	if r.Basis == BasisPlace {
		return matchOf
	}
	return pointOf
}

// isJudged allows for the answers that had nothing to put to a judge.
func (r *Replay) isJudged() bool { return r.Unjudged == 0 && 2*r.judged > r.Questions }
