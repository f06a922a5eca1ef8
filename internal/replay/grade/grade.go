package grade

import (
	"math/rand/v2"

	"dokimi/internal/diff/unified"
	"dokimi/internal/findings"
	"dokimi/internal/record"
	"dokimi/internal/replay/task/taskdir"
)

// Grade scores an answer against its task as it is now.
func Grade(task *taskdir.Task, answer record.Answer, fenceOnly bool) (record.Grading, error) {
	grading := record.Grading{Gold: task.Threads}
	read, err := findings.Reader{Roots: []string{answer.Workspace}, Strict: fenceOnly}.Read(answer.Answer)
	found := findings.Plain(read)
	switch {
	case answer.Error != "":
		found, grading.Failure = nil, record.FailureReviewer
	case err != nil:
		grading.Failure = record.FailureNoFindings
	}
	metrics, matches := Score(task.Threads, found, task.Window)
	grading.Metrics, grading.Matches = &metrics, matches

	patch, err := task.Diff()
	if err != nil {
		return grading, err
	}
	grading.Chance = chance(task.Threads, changedLines(patch), len(found), task.Window)
	return grading, nil
}

func changedLines(patch string) []record.Finding {
	var places []record.Finding
	for _, file := range unified.ParsePatch(patch) {
		for _, line := range file.ChangedLines() {
			places = append(places, record.Finding{File: file.Path, Line: record.Line(line)})
		}
	}
	return places
}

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
	var (
		hits, addressedHits int
		pairs               []pair
		drawn               = make([]int, len(places))
	)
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
		all, addressed := count(gold, oneToOne(gold, pairs))
		hits, addressedHits = hits+all, addressedHits+addressed
	}
	var floor record.Chance
	floor.Recall, floor.RecallAddressed = recalls(gold, float64(hits)/chanceTrials, float64(addressedHits)/chanceTrials)
	return &floor
}
