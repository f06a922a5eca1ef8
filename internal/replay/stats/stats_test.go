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
