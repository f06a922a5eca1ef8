package replay

import (
	"cmp"
	"slices"

	"dokimi/internal/replay/stats"
)

// Worth is what an arm loses without one of its rules, on the tasks where it had caught something.
type Worth struct {
	Reviewer string `json:"reviewer"`
	Arm      string `json:"arm"`
	Rule     string `json:"rule"`
	// With is a second run of the full guidance, and Without one that lacks the rule.
	With    Caught `json:"with"`
	Without Caught `json:"without"`
	Test
	Conclusion string `json:"conclusion"`
}

// What a rule may be said to be worth.
const (
	worthHelps   = "it helps"
	worthHurts   = "it hurts"
	worthUnknown = "too little to tell"
	worthChance  = "could be chance"
	worthBroken  = "answers failed or are missing"
)

func (g *Grades) worths(m measure) []Worth {
	var (
		worths []Worth
		pairs  []pair
		broken []bool
	)
	_, missing := g.planned(true)
	for _, without := range g.trials {
		isItsFull := func(a *armGrades) bool {
			return a.reviewer == without.reviewer && a.trial.Arm == without.trial.Arm && a.trial.Rule == ""
		}
		i := slices.IndexFunc(g.trials, isItsFull)
		if without.trial.Rule == "" || i < 0 {
			continue
		}
		p := pair{arm: g.trials[i].only(without), base: without.only(g.trials[i])}
		w := Worth{Reviewer: without.reviewer, Arm: without.trial.Arm, Rule: without.trial.Rule}
		w.With, _ = m.pooled(p.arm, true)
		w.Without, _ = m.pooled(p.base, true)
		worths, pairs = append(worths, w), append(pairs, p)
		broken = append(broken, missing > 0 || without.failsOften() || g.trials[i].failsOften())
	}
	for i, t := range tests(pairs, m) {
		worths[i].Test, worths[i].Conclusion = t, concludeWorth(t, len(pairs))
		if broken[i] {
			worths[i].Conclusion = worthBroken
		}
	}
	slices.SortStableFunc(worths, func(a, b Worth) int {
		return cmp.Compare(b.With.Hits-b.Without.Hits, a.With.Hits-a.Without.Hits)
	})
	return worths
}

func concludeWorth(t Test, rules int) string {
	switch {
	case t.DifferingPRs < stats.FewestToTell(rules):
		return worthUnknown
	case t.PHolm > stats.Alpha:
		return worthChance
	case t.Difference > 0:
		return worthHelps
	}
	return worthHurts
}
