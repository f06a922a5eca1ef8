// Package stats compares arms and fits logistic regressions. In a comparison the pull request
// is the unit throughout, since its comments are not independent.
package stats

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Alpha is the level of every test, and one less that of every interval.
const Alpha = 0.05

// Interval is a confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Sums adds up a figure, and the comments that it is of, for each unit in the order in which they come.
type Sums[Unit comparable] struct {
	Values, Totals []float64
	places         map[Unit]int
}

// Add counts some comments of a unit.
func (s *Sums[Unit]) Add(unit Unit, value float64, comments int) {
	if s.places == nil {
		s.places = map[Unit]int{}
	}
	if _, known := s.places[unit]; !known {
		s.places[unit] = len(s.Values)
		s.Values, s.Totals = append(s.Values, 0), append(s.Totals, 0)
	}
	s.Values[s.places[unit]] += value
	s.Totals[s.places[unit]] += float64(comments)
}

func critical(n int) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile(1 - Alpha/2)
}

// Difference returns sum(differences)/sum(totals), and its standard error, which is NaN for fewer than two units.
func Difference(differences, totals []float64) (share, standardError float64) {
	units, n := float64(len(totals)), floats.Sum(totals)
	share = floats.Sum(differences) / n
	squares := 0.0
	for i := range differences {
		residual := (differences[i] - share*totals[i]) / n
		squares += residual * residual
	}
	return share, math.Sqrt(squares * units / (units - 1))
}

// DifferenceInterval is Student's interval of a Difference over two units or more.
func DifferenceInterval(share, standardError float64, units int) *Interval {
	margin := critical(units) * standardError
	return &Interval{max(share-margin, -1), min(share+margin, 1)}
}

// UnitsToTell is about how many units it takes to show a Difference four times in five, if it is real.
func UnitsToTell(share, standardError float64, units, comparisons int) float64 {
	const power = 0.8
	z := distuv.UnitNormal.Quantile(1-Alpha/2/float64(comparisons)) + distuv.UnitNormal.Quantile(power)
	ratio := z * standardError / share
	return float64(units) * ratio * ratio
}

// Share returns the interval of sum(hits)/sum(totals): Wilson's, with the number
// of comments reduced by as much as those of one pull request go together.
func Share(hits, totals []float64) *Interval {
	units := float64(len(hits))
	if units < 2 {
		return nil
	}
	n := floats.Sum(totals)
	p, standardError := Difference(hits, totals)
	variance := standardError * standardError
	if p <= 0 || p >= 1 { // nothing tells how they go together, so assume the worst
		n = units
	} else if variance > 0 {
		n = min(n, p*(1-p)/variance)
	}
	return wilson(p, n, critical(len(hits)))
}

func wilson(p, n, z float64) *Interval {
	centre, margin := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	return &Interval{max((centre-margin)/(1+z*z/n), 0), min((centre+margin)/(1+z*z/n), 1)}
}

const (
	// maxExact is the most differences of which every flip is tried.
	maxExact = 20
	draws    = 20_000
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
	slices.Sort(differences) // so that the order of the input does not matter
	observed, extreme := math.Abs(floats.Sum(differences))-tolerance, 0
	if len(differences) <= maxExact {
		for signs := range uint64(1) << len(differences) {
			if math.Abs(flippedSum(differences, signs)) >= observed {
				extreme++
			}
		}
		return float64(extreme) / float64(int(1)<<len(differences)), true
	}
	random := rand.NewPCG(1, 2)
	for range draws {
		sum := 0.0
		for part := range slices.Chunk(differences, 64) {
			sum += flippedSum(part, random.Uint64())
		}
		if math.Abs(sum) >= observed {
			extreme++
		}
	}
	return float64(extreme+1) / (draws + 1), false
}

// flippedSum gives each value the sign of one bit.
func flippedSum(values []float64, signs uint64) (sum float64) {
	for _, value := range values {
		sum += value * float64(1-2*int(signs&1))
		signs >>= 1
	}
	return sum
}

// Holm adjusts p-values for their number.
func Holm(ps []float64) []float64 {
	adjusted := make([]float64, len(ps))
	for rank, lower := range slices.Sorted(slices.Values(ps)) {
		for i, p := range ps {
			if p >= lower {
				adjusted[i] = max(adjusted[i], min(float64(len(ps)-rank)*lower, 1))
			}
		}
	}
	return adjusted
}

// FewestToTell is the least number of differences at which one of several
// comparisons can reach Alpha.
func FewestToTell(comparisons int) int {
	return int(math.Ceil(math.Log2(2 * float64(comparisons) / Alpha)))
}
