package grade

import (
	"math/rand/v2"

	"dokimi/internal/record"
)

// chanceTrials puts the standard error of one answer's floor under 0.016.
const chanceTrials = 1000

// chance is the mean score of n findings, each on a place drawn at random. The
// seed is fixed, so equal input gives equal output.
func chance(gold []record.GoldThread, places []record.Finding, n, window int) *record.Chance {
	reach := make([][]pair, len(places))
	for _, p := range closePairs(gold, places, window) {
		reach[p.finding] = append(reach[p.finding], p)
	}
	random := rand.New(rand.NewPCG(1, uint64(n)))
	hits, drawn := make([]float64, len(gold)), make([]int, len(places))
	var pairs []pair
	for trial := 0; trial < chanceTrials && len(places) > 0; trial++ {
		pairs = pairs[:0]
		clear(drawn)
		for finding := range n {
			place := random.IntN(len(places))
			// More findings on a place than it has threads in reach add nothing.
			drawn[place]++
			if drawn[place] > len(reach[place]) {
				continue
			}
			for _, p := range reach[place] {
				pairs = append(pairs, pair{finding, p.thread, p.distance})
			}
		}
		for _, p := range oneToOne(gold, pairs) {
			hits[p.thread]++
		}
	}
	floor := record.Chance{ByThread: map[string]float64{}}
	for i, thread := range gold {
		floor.ByThread[thread.ID] = hits[i] / chanceTrials
	}
	floor.Recall, floor.RecallAddressed = recalls(gold, hits, chanceTrials)
	return &floor
}
