// Package stats holds the statistics of a comparison of arms. The task is the
// unit throughout, since the comments of one task are not independent.
package stats

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Alpha is the level of every test, and one less that of every interval.
const Alpha = 0.05

// Interval is a confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

func critical(n int) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile(1 - Alpha/2)
}

// Mean returns the mean, with Student's interval if there are two values or more.
func Mean(values []float64) (float64, *Interval) {
	mean, deviation := stat.MeanStdDev(values, nil)
	if len(values) < 2 {
		return mean, nil
	}
	margin := critical(len(values)) * stat.StdErr(deviation, float64(len(values)))
	return mean, &Interval{mean - margin, mean + margin}
}

// Share returns the interval of sum(hits)/sum(totals): Wilson's, with the number
// of comments reduced by as much as those of one task go together.
func Share(hits, totals []float64) *Interval {
	tasks := float64(len(hits))
	if tasks < 2 {
		return nil
	}
	n := stat.Mean(totals, nil) * tasks
	p := stat.Mean(hits, nil) * tasks / n
	variance := 0.0
	for i := range hits {
		residual := (hits[i] - p*totals[i]) / n
		variance += residual * residual * tasks / (tasks - 1)
	}
	if p <= 0 || p >= 1 { // nothing tells how they go together, so assume the worst
		n = tasks
	} else if variance > 0 {
		n = min(n, p*(1-p)/variance)
	}
	return wilson(p, n, critical(len(hits)))
}

// Wilson returns the interval of a share of independent trials.
func Wilson(hits, trials int) *Interval {
	return wilson(float64(hits)/float64(trials), float64(trials), distuv.UnitNormal.Quantile(1-Alpha/2))
}

func wilson(p, n, z float64) *Interval {
	centre, margin := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	return &Interval{max((centre-margin)/(1+z*z/n), 0), min((centre+margin)/(1+z*z/n), 1)}
}

const (
	// maxExact is the most differences of which every flip is tried.
	maxExact = 20
	draws    = 100_000
	// tolerance keeps rounding from splitting sums that are equal.
	tolerance = 1e-9
)

// NonZero returns the differences that count in a sign-flip test.
func NonZero(differences []float64) []float64 {
	return slices.DeleteFunc(slices.Clone(differences), func(d float64) bool { return math.Abs(d) < tolerance })
}

// SignFlip is the two-sided p-value of paired differences under random signs.
// It is exact for few differences, and else drawn with a fixed seed.
func SignFlip(differences []float64) (p float64, exact bool) {
	differences = NonZero(differences)
	slices.Sort(differences) // so that the order of tasks does not matter
	sum := func(flipped func(i int) bool) float64 {
		total := 0.0
		for i, d := range differences {
			if flipped(i) {
				d = -d
			}
			total += d
		}
		return math.Abs(total)
	}
	observed, extreme := sum(func(int) bool { return false })-tolerance, 0
	if len(differences) <= maxExact {
		for signs := range 1 << len(differences) {
			if sum(func(i int) bool { return signs>>i&1 == 1 }) >= observed {
				extreme++
			}
		}
		return float64(extreme) / float64(int(1)<<len(differences)), true
	}
	random := rand.NewPCG(1, 2)
	for range draws {
		if sum(func(int) bool { return random.Uint64()&1 == 1 }) >= observed {
			extreme++
		}
	}
	return float64(extreme+1) / (draws + 1), false
}

// Holm adjusts p-values for their number.
func Holm(ps []float64) []float64 {
	order := make([]int, len(ps))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ps[a], ps[b]) })
	adjusted, highest := make([]float64, len(ps)), 0.0
	for rank, i := range order {
		highest = max(highest, min(float64(len(ps)-rank)*ps[i], 1))
		adjusted[i] = highest
	}
	return adjusted
}

// FewestToTell is the least number of differences at which one of several
// comparisons can reach Alpha.
func FewestToTell(comparisons int) int {
	return int(math.Ceil(math.Log2(2 * float64(comparisons) / Alpha)))
}
