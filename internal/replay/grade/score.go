// Package grade scores a reviewer's findings against the gold of a task.
package grade

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"dokimi/internal/record"
)

// Score pairs findings with threads and returns the metrics.
func Score(gold []record.GoldThread, found []record.Finding, window int) (record.Metrics, []record.Match) {
	pairs := closePairs(gold, found, window)
	near := map[int]bool{}
	for _, p := range pairs {
		near[p.finding] = true
	}
	matches, hits := []record.Match{}, make([]float64, len(gold))
	for _, p := range oneToOne(gold, pairs) {
		matches = append(matches, record.Match{Thread: gold[p.thread].ID, Distance: p.distance, Finding: found[p.finding]})
		hits[p.thread] = 1
	}
	metrics := record.Metrics{
		PrecisionProxy: ratio(float64(len(near)), len(found)), Findings: len(found), Threads: len(gold),
	}
	metrics.Recall, metrics.RecallAddressed = recalls(gold, hits, 1)
	for _, finding := range found {
		if severity := strings.ToLower(finding.Severity); severity == "blocker" || severity == "major" {
			metrics.Severe++
		}
	}
	return metrics, matches
}

// pair is a finding and a thread that it could hit, by their positions.
type pair struct{ finding, thread, distance int }

func closePairs(gold []record.GoldThread, found []record.Finding, window int) []pair {
	var pairs []pair
	for f, finding := range found {
		for t, thread := range gold {
			distance := max(int(finding.Line)-thread.Line, thread.Line-int(finding.Line))
			if finding.Line > 0 && distance <= window && finding.File == thread.File {
				pairs = append(pairs, pair{f, t, distance})
			}
		}
	}
	return pairs
}

// oneToOne takes pairs by distance, then the finding's position, then the
// thread's id. It is greedy because the task format says so.
func oneToOne(gold []record.GoldThread, pairs []pair) []pair {
	slices.SortStableFunc(pairs, func(a, b pair) int {
		return cmp.Or(a.distance-b.distance, a.finding-b.finding, compareIDs(gold[a.thread].ID, gold[b.thread].ID))
	})
	var taken []pair
	for _, p := range pairs {
		competes := func(other pair) bool { return other.finding == p.finding || other.thread == p.thread }
		if !slices.ContainsFunc(taken, competes) {
			taken = append(taken, p)
		}
	}
	return taken
}

// compareIDs orders whole numbers by their value, as the format's own grader does.
func compareIDs(a, b string) int {
	if strings.Trim(a, "0123456789") == "" && strings.Trim(b, "0123456789") == "" && len(a) != len(b) {
		return len(a) - len(b)
	}
	return cmp.Compare(a, b)
}

// recalls are of the hits on each thread in some trials.
func recalls(gold []record.GoldThread, hits []float64, trials float64) (all float64, addressed *float64) {
	n, addressedHits := 0, 0.0
	for i, thread := range gold {
		if thread.Addressed {
			n, addressedHits = n+1, addressedHits+hits[i]
		}
	}
	if n > 0 {
		addressed = new(ratio(addressedHits/trials, n))
	}
	return ratio(floats.Sum(hits)/trials, len(gold)), addressed
}

// ratio is part over whole to three decimals, or 0 of nothing. It rounds as
// Python does, ties to even, so that the figures equal those of the format's
// own grader.
func ratio(part float64, whole int) float64 {
	if whole == 0 {
		return 0
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(part/float64(whole), 'f', 3, 64), 64)
	return rounded
}
