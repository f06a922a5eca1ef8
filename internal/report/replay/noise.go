package replay

import (
	"math/rand/v2"
	"slices"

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
	tasks := slices.Clone(counted.byTask)
	random := rand.New(rand.NewPCG(1, 3))
	random.Shuffle(len(tasks), func(i, j int) { tasks[i], tasks[j] = tasks[j], tasks[i] })
	tasks = tasks[:min(len(tasks), mostAnswers)]
	credited, comments := 0, 0
	for _, task := range tasks {
		own := task[0]
		gold := slices.DeleteFunc(slices.Clone(own.Gold), func(thread record.GoldThread) bool { return !thread.Addressed })
		if len(own.Findings) == 0 {
			comments += swaps * len(gold)
			continue
		}
		donors := slices.DeleteFunc(slices.Clone(tasks), func(other reps) bool {
			return len(other[0].Findings) == 0 || other[0].PR() == own.PR()
		})
		swapped := slices.Clone(own.Findings[:min(len(own.Findings), mostFindings)])
		for swap := 0; swap < swaps && len(donors) > 0; swap++ {
			for i := range swapped {
				donated := donors[random.IntN(len(donors))][0].Findings
				words := donated[random.IntN(len(donated))]
				swapped[i].Message = text.Cut(words.Message, mostBytes)
				swapped[i].Rule, swapped[i].Suggestion = words.Rule, words.Suggestion
			}
			credited, comments = credited+grade.CountByText(gold, swapped), comments+len(gold)
		}
	}
	return document.Number(credited) / document.Number(comments)
}
