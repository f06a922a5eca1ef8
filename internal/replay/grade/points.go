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

// contest is a comment with the findings that say something, the likeliest first. There is at least one.
type contest struct {
	thread record.GoldThread
	ranked []scored
}

// byText lists the findings whose text makes the comment's point.
func (c contest) byText() []record.Point {
	var points []record.Point
	for _, s := range c.ranked {
		if s.score >= match.Shipped().Credit.Same {
			points = append(points, record.Point{Thread: c.thread.ID, Finding: s.finding, By: record.ByText})
		}
	}
	return points
}

// maxRanked is how many findings are kept for a comment, and shown to a judge.
const maxRanked = 20

func (s *Source) rank(gold []record.GoldThread, found []record.Finding) []contest {
	var contests []contest
	for t, pairs := range s.Pairs(gold, found) {
		var ranked []scored
		for f, pair := range pairs {
			if score := match.Shipped().CreditScore(pair); pair.B.SaysSomething() || math.IsInf(score, 1) {
				ranked = append(ranked, scored{found[f], f, score})
			}
		}
		slices.SortStableFunc(ranked, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
		if len(ranked) > 0 {
			contests = append(contests, contest{gold[t], slices.Clone(ranked[:min(len(ranked), maxRanked)])})
		}
	}
	return contests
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
	for _, c := range s.rank(gold, found) {
		if len(c.byText()) > 0 {
			credited++
		}
	}
	return credited
}
