package match

import (
	"maps"
	"math"
	"slices"
	"strings"
)

// vector is terms with their weights, of length 1. It is sorted, so that
// sums are the same in every run.
type vector []entry

type entry struct {
	term   string
	weight float64
}

// part is some terms, and how much each counts.
type part struct {
	terms []string
	share float64
}

// weigh gives each term its rarity, flattened so that one rare word does not
// decide. Saying a term again adds little.
func weigh(parts ...part) vector {
	counts := map[string]float64{}
	for _, p := range parts {
		for _, term := range p.terms {
			counts[term] += p.share
		}
	}
	v, squares := make(vector, 0, len(counts)), 0.0
	for _, term := range slices.Sorted(maps.Keys(counts)) {
		count := counts[term]
		if count > 1 {
			count = 1 + math.Log(count)/2
		}
		weight := count * math.Pow(rarity(term), 0.75)
		v, squares = append(v, entry{term, weight}), squares+weight*weight
	}
	for i := range v {
		v[i].weight /= math.Sqrt(squares)
	}
	return v
}

// sumShared adds up what the terms that both vectors have are worth.
func sumShared(a, b vector, worth func(term string, inA, inB float64) float64) float64 {
	sum := 0.0
	for len(a) > 0 && len(b) > 0 {
		switch strings.Compare(a[0].term, b[0].term) {
		case -1:
			a = a[1:]
		case 1:
			b = b[1:]
		default:
			sum += worth(a[0].term, a[0].weight, b[0].weight)
			a, b = a[1:], b[1:]
		}
	}
	return sum
}

// cosine is from 0, for vectors that share no term, to 1.
func cosine(a, b vector) float64 {
	return sumShared(a, b, func(_ string, inA, inB float64) float64 { return inA * inB })
}

// sharedRarity sums how rare the shared terms are, beyond those that any review has.
func sharedRarity(a, b vector) float64 {
	const common = 4.5
	return sumShared(a, b, func(term string, _, _ float64) float64 { return max(rarity(term)-common, 0) })
}
