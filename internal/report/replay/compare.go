package replay

import (
	"cmp"
	"math"
	"slices"

	"dokimi/internal/record"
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
	// MorePRs is about how many more pull requests would settle it. It is 0 if it is settled or withheld, or if none differs.
	MorePRs int `json:"more_pull_requests_needed"`
}

// Deciding is the test that the conclusion is from.
func (c Comparison) Deciding() *Test { return cmp.Or(c.SamePoint, c.NetOfChance) }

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

// tests sets each of some arms against the baseline, and corrects the tests for their number.
func tests(arms []*armGrades, base *armGrades, m measure) []Test {
	all, ps := make([]Test, len(arms)), make([]float64, len(arms))
	for i, arm := range arms {
		all[i] = test(arm, base, m, len(arms))
		ps[i] = float64(all[i].P)
	}
	for i, p := range stats.Holm(ps) {
		all[i].PHolm = document.Number(p)
	}
	return all
}

func test(arm, base *armGrades, m measure, comparisons int) (t Test) {
	var sums stats.Sums[record.PRKey]
	for _, task := range base.byTask {
		same := arm.task(task[0].Task)
		if same == nil {
			continue
		}
		ofBase, ofArm := task.caught(m, true), same.caught(m, true)
		difference := float64(ofArm.Hits - ofBase.Hits)
		if ofBase.Comments == 0 || ofArm.Comments == 0 || math.IsNaN(difference) {
			continue
		}
		sums.Add(task[0].PR(), difference, ofBase.Comments)
		t.Tasks++
		t.Differing += len(stats.NonZero([]float64{difference}))
	}
	t.PullRequests, t.DifferingPRs = len(sums.Values), len(stats.NonZero(sums.Values))
	difference, standardError := stats.Difference(sums.Values, sums.Totals)
	probability, exact := stats.SignFlip(sums.Values)
	t.Difference, t.standardError = document.Number(difference), standardError
	t.P, t.Exact = document.Number(probability), exact
	// With few differences, or only equal ones, an interval would seem to tell more than they do.
	if t.DifferingPRs >= stats.FewestToTell(comparisons) && standardError > rounding {
		t.Interval = stats.DifferenceInterval(difference, standardError, t.PullRequests)
	}
	return t
}

// morePRs is about how many more pull requests would show a difference of the size seen, or of five
// points if it is less.
func (t Test) morePRs(comparisons int) int {
	const smallest = 0.05
	fewest, have := float64(stats.FewestToTell(comparisons)), float64(t.PullRequests)
	needed := max(fewest, have*fewest/float64(t.DifferingPRs))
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

// compare sets each arm against the baseline.
func (r *Replay) compare() {
	others := slices.Delete(slices.Clone(r.counted), r.base, r.base+1)
	decidingMeasure := byPoint
	if r.Basis == BasisPlace {
		decidingMeasure = netOfChance
	}
	plain, deciding := tests(others, r.counted[r.base], byPlace), tests(others, r.counted[r.base], decidingMeasure)
	r.Comparisons = []Comparison{}
	for i, arm := range slices.Delete(slices.Clone(r.Arms), r.base, r.base+1) {
		c := Comparison{Name: arm.Name, Arm: arm.Arm, Reviewer: arm.Reviewer, Test: plain[i], SamePoint: &deciding[i]}
		if r.Basis == BasisPlace {
			c.SamePoint, c.NetOfChance = nil, &deciding[i]
		}
		c.Conclusion, c.MorePRs = r.conclude(deciding[i], arm, r.Arms[r.base], len(others))
		r.Comparisons = append(r.Comparisons, c)
	}
}
