package replay

import (
	"math"

	"dokimi/internal/report/document"
	"dokimi/internal/sys/stats"
)

// Comparison sets an arm against the baseline.
type Comparison struct {
	Name     string `json:"name"`
	Arm      string `json:"arm"`
	Reviewer string `json:"reviewer"`
	// Test is of recall_addressed. It decides nothing, since more findings hit more places.
	Test
	// SamePoint is null for findings with no text, and NetOfChance then decides.
	SamePoint   *Test  `json:"same_point"`
	NetOfChance *Test  `json:"by_place_net_of_chance"`
	Conclusion  string `json:"conclusion"`
	// MorePRs is about how many more pull requests would settle it. It is 0 if it is settled, or withheld.
	MorePRs int `json:"more_pull_requests_needed"`
}

// Deciding is the test that the conclusion is from.
func (c Comparison) Deciding() *Test {
	if c.SamePoint != nil {
		return c.SamePoint
	}
	return c.NetOfChance
}

// Test is a paired test of two arms' shares of the addressed comments, with the pull request as the unit of chance.
type Test struct {
	PullRequests int `json:"pull_requests"`
	DifferingPRs int `json:"differing_pull_requests"`
	Tasks        int `json:"tasks"`
	Differing    int `json:"differing_tasks"`
	// Difference is the arm's share less the baseline's.
	Difference document.Number `json:"mean_difference"`
	Interval   *stats.Interval `json:"interval"`
	P          document.Number `json:"p"`
	Exact      bool            `json:"exact"`
	PHolm      document.Number `json:"p_holm"`

	standardError float64
}

// reversed is the test of the baseline against the arm.
func (t Test) reversed() *Test {
	t.Difference = -t.Difference
	if t.Interval != nil {
		t.Interval = &stats.Interval{Low: -t.Interval.High, High: -t.Interval.Low}
	}
	return &t
}

// pair is two arms with whole answers to the same tasks.
type pair struct{ arm, base *armGrades }

// tests makes one for each pair, and corrects them for their number.
func tests(pairs []pair, m measure) []Test {
	all, ps := make([]Test, len(pairs)), make([]float64, len(pairs))
	for i, p := range pairs {
		all[i] = test(p, m)
		ps[i] = float64(all[i].P)
		// With few differences, or only equal ones, an interval would seem to tell more than they do.
		if all[i].DifferingPRs >= stats.FewestToTell(len(pairs)) && all[i].standardError > rounding {
			difference := float64(all[i].Difference)
			all[i].Interval = stats.DifferenceInterval(difference, all[i].standardError, all[i].PullRequests)
		}
	}
	for i, p := range stats.Holm(ps) {
		all[i].PHolm = document.Number(p)
	}
	return all
}

func test(p pair, m measure) Test {
	var (
		t    Test
		sums prSums
	)
	for id, task := range p.base.byTask {
		ofBase, ofArm := m.caught(task, true), m.caught(p.arm.tasks[id], true)
		difference := float64(ofArm.Hits - ofBase.Hits)
		if ofBase.Comments == 0 || ofArm.Comments == 0 || math.IsNaN(difference) {
			continue
		}
		sums.add(task[0].PR(), difference, ofBase.Comments)
		t.Tasks++
		t.Differing += len(stats.NonZero([]float64{difference}))
	}
	t.PullRequests, t.DifferingPRs = len(sums.values), len(stats.NonZero(sums.values))
	difference, standardError := stats.Difference(sums.values, sums.totals)
	probability, exact := stats.SignFlip(sums.values)
	t.Difference, t.standardError = document.Number(difference), standardError
	t.P, t.Exact = document.Number(probability), exact
	return t
}

// morePRs is about how many more pull requests would show a difference of the size seen, or of five
// points if it is less.
func (t Test) morePRs(comparisons int) int {
	const smallest = 0.05
	fewest, have := float64(stats.FewestToTell(comparisons)), float64(t.PullRequests)
	needed := max(fewest, have*fewest/float64(max(t.DifferingPRs, 1)))
	size := max(math.Abs(float64(t.Difference)), smallest)
	if byPower := stats.UnitsToTell(size, t.standardError, t.PullRequests, comparisons); byPower > needed {
		needed = byPower
	}
	more := max(math.Ceil(needed-have), 1)
	if more > 20 { // no more exact than it is
		more = 10 * math.Ceil(more/10)
	}
	return int(more)
}

// compare sets each arm against the baseline. shared has each arm with just the answers that count.
func (r *Replay) compare(shared []*armGrades, base int) {
	var (
		pairs []pair
		arms  []*Arm
	)
	for i, arm := range shared {
		if i != base {
			pairs, arms = append(pairs, pair{arm, shared[base]}), append(arms, &r.Arms[i])
		}
	}
	plain, deciding := tests(pairs, byPlace), tests(pairs, r.decidingMeasure())
	r.Comparisons = []Comparison{}
	for i, arm := range arms {
		c := Comparison{Name: arm.Name, Arm: arm.Arm, Reviewer: arm.Reviewer, Test: plain[i], SamePoint: &deciding[i]}
		if r.Basis == BasisPlace {
			c.SamePoint, c.NetOfChance = nil, &deciding[i]
		}
		c.Conclusion, c.MorePRs = r.conclude(deciding[i], arm, &r.Arms[base], len(pairs))
		r.Comparisons = append(r.Comparisons, c)
	}
}

func (r *Replay) decidingMeasure() measure {
	if r.Basis == BasisPlace {
		return netOfChance
	}
	return byPoint
}
