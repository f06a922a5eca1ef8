package grade

import (
	"cmp"
	"math"
	"slices"

	"dokimi/internal/match"
	"dokimi/internal/record"
)

// scored is a finding, with the log-odds that it makes some comment's point.
type scored struct {
	finding record.Finding
	// position is its place in the answer.
	position int
	score    float64
}

func (s scored) isSame() bool { return s.score >= match.Shipped().Credit.Same }

func (s scored) point(thread record.GoldThread, by string) record.Point {
	return record.Point{Thread: thread.ID, Finding: s.finding, By: by}
}

// maxRanked is how many findings are kept for a comment, and shown to a judge.
const maxRanked = 20

// rank orders, for each comment, the findings that say something.
func (s *Source) rank(gold []record.GoldThread, found []record.Finding) [][]scored {
	ranked := make([][]scored, len(gold))
	var handicaps []float64
	for t, pairs := range s.Pairs(gold, found) {
		if t == 0 {
			handicaps = s.handicaps(pairs)
		}
		for f, pair := range pairs {
			if !pair.B.SaysSomething() {
				continue
			}
			score := match.Shipped().Credit.Score(pair) - handicaps[f]
			// Whoever says enough names the right code too, so then the complaint must agree as well.
			if handicaps[f] > 1 && !pair.SharesClaim() {
				score = math.Inf(-1)
			}
			ranked[t] = append(ranked[t], scored{found[f], f, score})
		}
		slices.SortStableFunc(ranked[t], func(a, b scored) int { return cmp.Compare(b.score, a.score) })
		ranked[t] = slices.Clone(ranked[t][:min(len(ranked[t]), maxRanked)])
	}
	return ranked
}

// handicaps is what each finding of an answer loses, in log-odds, for the ways in
// which the answer says more than those that the model was fitted on. Of enough
// words, some resemble any comment by chance.
func (s *Source) handicaps(pairs []match.Pair) []float64 {
	const usualFindings, usualCopies = 12, 2
	copies := map[string]int{}
	for _, pair := range pairs {
		copies[pair.B.Frame()]++
	}
	excess := func(have, usual int) float64 { return math.Log(max(float64(have)/float64(usual), 1)) }
	handicaps := make([]float64, len(pairs))
	for f, pair := range pairs {
		handicaps[f] = 2*excess(len(pairs), usualFindings) + 1.5*excess(copies[pair.B.Frame()], usualCopies) + pair.B.Dilution()
		if pair.B.Recites(s.terms) {
			handicaps[f] = math.Inf(1)
		}
	}
	return handicaps
}
