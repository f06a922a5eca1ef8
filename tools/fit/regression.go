package main

import (
	"maps"
	"math"
	"slices"

	"dokimi/internal/threads/verdict"
)

// penalty pulls the weights towards 0, so that a rare signal stays small.
const penalty = 1.0

// fit is logistic regression by coordinate descent, on the threads that no rule
// settles. Both classes weigh the same in all.
func fit(examples []example) verdict.Weights {
	classSize := map[bool]float64{}
	for _, e := range examples {
		classSize[e.addressed]++
	}
	var (
		scores = make([]float64, len(examples))
		having = map[string][]int{}
	)
	for i, e := range examples {
		if e.unknown || e.observations.Decide(nil).ByRule {
			continue
		}
		having[verdict.Bias] = append(having[verdict.Bias], i)
		for _, evidence := range e.observations {
			having[evidence.Kind] = append(having[evidence.Kind], i)
			scores[i] += verdict.SetByHand()[evidence.Kind]
		}
	}
	kinds, weights := slices.Sorted(maps.Keys(verdict.Fitted())), verdict.Weights{}
	for range 60 {
		for _, kind := range kinds {
			slope, curvature := penalty*weights[kind], penalty
			for _, i := range having[kind] {
				share := float64(len(examples)) / 2 / classSize[examples[i].addressed]
				p := 1 / (1 + math.Exp(-scores[i]))
				curvature += share * p * (1 - p)
				if examples[i].addressed {
					p--
				}
				slope += share * p
			}
			step := max(min(-slope/curvature, 1), -1)
			weights[kind] += step
			for _, i := range having[kind] {
				scores[i] += step
			}
		}
	}
	return weights
}
