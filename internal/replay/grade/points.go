package grade

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"dokimi/internal/diff"
	"dokimi/internal/match"
	"dokimi/internal/prose/words"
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
	for t, pairs := range s.Pairs(gold, found) {
		for f, pair := range pairs {
			if score := match.Shipped().CreditScore(pair); pair.B.SaysSomething() || math.IsInf(score, 1) {
				ranked[t] = append(ranked[t], scored{found[f], f, score})
			}
		}
		slices.SortStableFunc(ranked[t], func(a, b scored) int { return cmp.Compare(b.score, a.score) })
		ranked[t] = slices.Clone(ranked[t][:min(len(ranked[t]), maxRanked)])
	}
	return ranked
}

// CountByText counts the comments whose point some findings make by their text. It needs no task, and
// knows of the code only the commented lines.
func CountByText(gold []record.GoldThread, found []record.Finding) int {
	s := Source{lines: map[string]map[int]string{}, words: words.Bag{}}
	for _, thread := range gold {
		if s.lines[thread.File] == nil {
			s.lines[thread.File] = map[int]string{}
		}
		lines := diff.Split(thread.Code)
		for i, line := range lines {
			s.lines[thread.File][thread.Line+1-len(lines)+i] = diff.TrimEnding(line)
		}
		maps.Copy(s.words, words.NewBag(words.Split(thread.Code)))
	}
	credited := 0
	for _, ranked := range s.rank(gold, found) {
		if len(ranked) > 0 && ranked[0].isSame() {
			credited++
		}
	}
	return credited
}
