package main

import (
	"cmp"
	"fmt"
	"slices"
)

// heldOutScores returns the scores of the examples with one label, rising.
func heldOutScores(examples []*example, same bool) []float64 {
	var scores []float64
	for _, e := range examples {
		if e.same == same {
			scores = append(scores, e.heldOut)
		}
	}
	slices.Sort(scores)
	return scores
}

func quantile(examples []*example, same bool, share float64) float64 {
	scores := heldOutScores(examples, same)
	return round(scores[int(share*float64(len(scores)))])
}

func above(examples []*example, same bool, threshold float64) string {
	scores := heldOutScores(examples, same)
	below, _ := slices.BinarySearch(scores, threshold)
	n := len(scores) - below
	return fmt.Sprintf("%d of %d (%.1f%%)", n, len(scores), 100*float64(n)/float64(len(scores)))
}

// credits gives each comment its best finding, if that reaches the threshold.
func credits(comments [][]*example, threshold float64) (precision, recall, f1 float64) {
	var wanted, given, right float64
	for _, pairs := range comments {
		if slices.ContainsFunc(pairs, func(e *example) bool { return e.same }) {
			wanted++
		}
		best := slices.MaxFunc(pairs, func(a, b *example) int { return cmp.Compare(a.heldOut, b.heldOut) })
		if best.heldOut < threshold {
			continue
		}
		given++
		if best.same {
			right++
		}
	}
	return right / given, right / wanted, 2 * right / (wanted + given)
}

// mostDecoys is the share of other tasks' findings that may be credited on a comment's line.
const mostDecoys = 0.036

// bestThresholds returns those with the best F1 that credit few enough decoys. rescore applies a pair of them.
func bestThresholds(
	comments [][]*example, decoys []*example, rescore func(credit, noGuess float64),
) (credit, noGuess float64) {
	best := 0.0
	for ofCredit := -1.5; ofCredit <= -0.5; ofCredit += 0.125 {
		for ofNoGuess := -1.5; ofNoGuess <= 0.5; ofNoGuess += 0.125 {
			rescore(ofCredit, ofNoGuess)
			_, _, f1 := credits(comments, ofCredit)
			if f1 > best && quantile(decoys, false, 1-mostDecoys) < ofCredit-0.01 {
				best, credit, noGuess = f1, ofCredit, ofNoGuess
			}
		}
	}
	return credit, noGuess
}
