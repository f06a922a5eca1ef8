package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-3 }

// The extra hours of sleep in Student's paper of 1908.
var sleep = []float64{1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4}

func TestKnownValues(t *testing.T) {
	mean, standardError := Difference(sleep, slices.Repeat([]float64{1}, len(sleep)))
	if interval := DifferenceInterval(mean/10, standardError/10, len(sleep)); !near(mean, 1.58) || !near(10*interval.Low, 0.700) || !near(10*interval.High, 2.460) {
		t.Errorf("mean %v in %v, want 1.58 in 0.700 to 2.460", mean, interval)
	}
	// Darwin's plants, for which Fisher counted 1,726 of 32,768 flips.
	if p, exact := SignFlip([]float64{49, -67, 8, 16, 6, 23, 28, 41, 14, 29, 56, 24, 75, 60, -48}); p != 1726.0/32768 || !exact {
		t.Errorf("p is %v, exact %t", p, exact)
	}
	// Twenty up and ten down is the sign test, whose p is 0.0987.
	if p, exact := SignFlip(slices.Repeat([]float64{1, 1, -1}, 10)); math.Abs(p-0.0987) > 0.004 || exact {
		t.Errorf("p is %v, exact %t", p, exact)
	}
	if p, exact := SignFlip(slices.Repeat([]float64{1}, 20)); p != 2.0/(1<<20) || !exact {
		t.Errorf("p is %v for twenty gains, exact %t", p, exact)
	}
	if p, _ := SignFlip(slices.Repeat([]float64{1}, 70)); p != 1.0/20_001 {
		t.Errorf("p is %v for seventy gains, though the observed signs are one of the draws", p)
	}
	if p, _ := SignFlip([]float64{0, 0}); p != 1 {
		t.Errorf("p is %v with no difference", p)
	}
	if got := Holm([]float64{0.01, 0.04, 0.03, 0.005}); !slices.EqualFunc(got, []float64{0.03, 0.06, 0.06, 0.02}, near) {
		t.Errorf("Holm gives %v", got)
	}
	if one, two := FewestToTell(1), FewestToTell(2); one != 6 || two != 7 {
		t.Errorf("the fewest tasks are %d and %d, want 6 and 7", one, two)
	}
}

func TestIntervalsOfAShare(t *testing.T) {
	ten := func(value float64) []float64 { return slices.Repeat([]float64{value}, 10) }
	for name, c := range map[string]struct {
		got  *Interval
		want Interval
	}{
		// Newcombe's examples of 1998.
		"81 of 263": {wilson(81.0/263, 263, 1.96), Interval{0.2553, 0.3662}},
		"0 of 20":   {wilson(0, 20, 1.96), Interval{0, 0.1611}},
		// With ten units, Student's t is 2.262.
		"none count as ten":           {Share(ten(0), ten(4)), Interval{0, 0.3385}},
		"all count as ten":            {Share(ten(4), ten(4)), Interval{0.6615, 1}},
		"even ones count as forty":    {Share(ten(2), ten(4)), Interval{0.3316, 0.6684}},
		"clustered ones count as 9":   {Share(slices.Repeat([]float64{4, 0}, 5), ten(4)), Interval{0.1990, 0.8010}},
		"two units give an interval":  {Share([]float64{0, 0}, []float64{1, 1}), Interval{0, 0.9878}},
		"a difference stays within 1": {DifferenceInterval(0, 1, 2), Interval{-1, 1}},
	} {
		if c.got == nil || !near(c.got.Low, c.want.Low) || !near(c.got.High, c.want.High) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
	if got := Share([]float64{1}, []float64{2}); got != nil {
		t.Errorf("one unit gives %v", got)
	}
}

func TestUnitsToTell(t *testing.T) {
	// The normal quantiles add up to 2.802 for one comparison, and to 3.083 for two.
	for comparisons, want := range map[int]float64{1: 19.622, 2: 23.763} {
		if got := UnitsToTell(0.2, 0.1, 10, comparisons); !near(got, want) {
			t.Errorf("with %d comparisons it takes %v units, want %v", comparisons, got, want)
		}
	}
}

func TestLevelsBySimulation(t *testing.T) {
	const trials, tasks = 2000, 30
	random := rand.New(rand.NewPCG(7, 7))
	var differenceCovers, shareCovers, rejects float64
	for range trials {
		var differences, hits, totals []float64
		for range tasks {
			// A task is easy or hard for both arms, and 0.3 is caught over all.
			chance, comments := 0.6*random.Float64(), 1+random.IntN(8)
			caught := func() (n float64) {
				for range comments {
					if random.Float64() < chance {
						n++
					}
				}
				return n
			}
			hits, totals = append(hits, caught()), append(totals, float64(comments))
			differences = append(differences, caught()-caught())
		}
		difference, standardError := Difference(differences, totals)
		if interval := DifferenceInterval(difference, standardError, tasks); interval.Low <= 0 && 0 <= interval.High {
			differenceCovers++
		}
		if interval := Share(hits, totals); interval.Low <= 0.3 && 0.3 <= interval.High {
			shareCovers++
		}
		if p, _ := SignFlip(differences[:12]); p <= Alpha {
			rejects++
		}
	}
	for name, covers := range map[string]float64{"Difference": differenceCovers / trials, "Share": shareCovers / trials} {
		if covers < 0.935 || covers > 0.975 {
			t.Errorf("the interval of %s covers the truth in %.3f of trials", name, covers)
		}
	}
	if rejects/trials > Alpha {
		t.Errorf("equal arms are told apart in %.3f of trials", rejects/trials)
	}
}
