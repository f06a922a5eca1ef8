package replay

import (
	"crypto/sha256"
	"math/rand/v2"
	"slices"
	"strings"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/grade"
	"dokimi/internal/report/document"
)

// Noise is what an arm says beside the addressed comments, for a pull request.
type Noise struct {
	// Unmatched findings match no comment. They may be right all the same.
	Unmatched document.Number `json:"unmatched_per_pull_request"`
	// Declined ones repeat a comment that the team declined.
	Declined document.Number `json:"declined_per_pull_request"`

	unmatchedShare document.Number
}

// creditFinder returns the finding that an answer is credited with for a comment, or nil.
type creditFinder func(*record.Grade, record.GoldThread) *record.Point

func noiseOf(counted *armGrades, creditOf creditFinder) Noise {
	unmatched := func(g *record.Grade) float64 { return float64(len(unmatchedIn(g, creditOf))) }
	declined := func(g *record.Grade) (n float64) {
		for _, thread := range g.Gold {
			if thread.Outcome == record.Declined && !thread.Addressed && creditOf(g, thread) != nil {
				n++
			}
		}
		return n
	}
	all := counted.sum(func(g *record.Grade) float64 { return float64(len(g.Findings)) })
	return Noise{
		Unmatched: counted.perPR(unmatched), Declined: counted.perPR(declined),
		unmatchedShare: counted.sum(unmatched) / all,
	}
}

func unmatchedIn(g *record.Grade, creditOf creditFinder) []record.Finding {
	found := slices.Clone(g.Findings)
	for _, thread := range g.Gold {
		if credit := creditOf(g, thread); credit != nil {
			found = slices.DeleteFunc(found, func(f record.Finding) bool {
				credited := credit.Finding
				return f.File == credited.File && f.Line == credited.Line && f.Message == credited.Message
			})
		}
	}
	return found
}

// floorOf is the share that an arm would be credited with, by text, if each answer kept its
// places and had the words of an answer to another pull request. It is NaN with only one.
func floorOf(counted *armGrades) document.Number {
	// These bound the work on a large run, and on a linter's flood.
	const mostAnswers, swaps, mostFindings, mostBytes = 100, 3, 100, 2000
	type answer struct {
		*record.Grade
		pr record.PRKey
	}
	var answers []answer
	for _, task := range counted.byTask {
		answers = append(answers, answer{task[0], task[0].PR()})
	}
	random := rand.New(rand.NewPCG(1, 3))
	random.Shuffle(len(answers), func(i, j int) { answers[i], answers[j] = answers[j], answers[i] })
	answers = answers[:min(len(answers), mostAnswers)]
	credited, comments := 0, 0
	for _, own := range answers {
		gold := slices.DeleteFunc(slices.Clone(own.Gold), func(thread record.GoldThread) bool {
			return !thread.Addressed
		})
		if len(own.Findings) == 0 {
			comments += swaps * len(gold)
			continue
		}
		donors := slices.DeleteFunc(slices.Clone(answers), func(other answer) bool {
			return other.pr == own.pr || len(other.Findings) == 0
		})
		swapped := slices.Clone(own.Findings[:min(len(own.Findings), mostFindings)])
		for swap := 0; swap < swaps && len(donors) > 0; swap++ {
			for i := range swapped {
				donated := donors[random.IntN(len(donors))].Findings
				words := donated[random.IntN(len(donated))]
				swapped[i].Message = text.Cut(words.Message, mostBytes)
				swapped[i].Rule, swapped[i].Suggestion = words.Rule, words.Suggestion
			}
			credited, comments = credited+grade.CountByText(gold, swapped), comments+len(gold)
		}
	}
	return document.Number(credited) / document.Number(comments)
}

// lotOf orders things as if by chance. A thing keeps its lot from one report to the
// next, so that a correction does not change the rest of a sample.
func lotOf(names ...string) string {
	lot := sha256.Sum256([]byte(strings.Join(names, "\n")))
	return string(lot[:])
}
