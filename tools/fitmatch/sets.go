package main

import (
	"path/filepath"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/match"
	"dokimi/internal/record"
	"dokimi/internal/replay/grade"
)

// The labelled sets.
const (
	setPairs   = "pairs"
	setRepeats = "repeats"
	setPoints  = "points"
	setDecoys  = "decoys"
	setGuesses = "guesses"
	setCopies  = "copies"
)

// example is a labelled pair. Those of one group are held out together.
type example struct {
	match.Pair
	set, group string
	same       bool
	// heldOut is its score by a model that was fitted without its group.
	heldOut float64
}

// readPairs reads texts without a place, and takes each pair to be on one line.
func readPairs(corpus string) ([]*example, error) {
	rows, err := readAll[struct {
		Group, A, B string
		Same        bool
	}](filepath.Join(corpus, "pairs.ndjson"))
	var examples []*example
	for _, row := range rows {
		pair := match.Pair{
			A: match.Prepare(match.Remark{Message: row.A}), B: match.Prepare(match.Remark{Message: row.B}),
		}
		examples = append(examples, &example{Pair: pair, set: setPairs, group: row.Group, same: row.Same})
	}
	return examples, err
}

// readRepeats reads pairs of a bot's comments, which threads holds as dokimi-mine wrote them.
func readRepeats(corpus, threads string) ([]*example, error) {
	mined, err := readAll[struct {
		URL, Path, Comment, Hunk string
		Line                     int
		StartLine                int `json:"start_line"`
	}](threads)
	if err != nil {
		return nil, err
	}
	texts, files := map[string]*match.Text{}, map[string]string{}
	for _, thread := range mined {
		rows := diff.ParseHunk(thread.Hunk).NewSide()
		count := 1
		if thread.StartLine > 0 {
			count += thread.Line - thread.StartLine
		}
		var code strings.Builder
		for _, row := range rows[max(len(rows)-count, 0):] {
			code.WriteString(row.Text + "\n")
		}
		texts[thread.URL] = match.Prepare(match.Remark{Message: thread.Comment, Code: code.String()})
		files[thread.URL] = thread.Path
	}
	rows, err := readAll[struct {
		A, B  string
		Apart int
		Same  bool
	}](filepath.Join(corpus, "repeats.ndjson"))
	var examples []*example
	for _, row := range rows {
		pair := match.Pair{A: texts[row.A], B: texts[row.B], Lines: row.Apart}
		examples = append(examples, &example{Pair: pair, set: setRepeats, group: files[row.A], same: row.Same})
	}
	return examples, err
}

// readPoints reads a model's reviews of tasks. It returns, for each labelled
// comment, its pairs with all the findings.
func readPoints(corpus, tasks string) ([][]*example, error) {
	rows, err := readAll[struct {
		Task     string
		Findings []record.Finding
		Same     map[record.Optional][]int
	}](filepath.Join(corpus, "points.ndjson"))
	if err != nil {
		return nil, err
	}
	var comments [][]*example
	for _, row := range rows {
		source, err := grade.LoadSource(filepath.Join(tasks, row.Task))
		if err != nil {
			return nil, err
		}
		for t, pairs := range source.Pairs(source.Threads, row.Findings) {
			same, labelled := row.Same[source.Threads[t].URL]
			if !labelled {
				continue
			}
			var examples []*example
			for f, pair := range pairs {
				examples = append(examples, &example{
					Pair: pair, set: setPoints, group: row.Task, same: slices.Contains(same, f),
				})
			}
			comments = append(comments, examples)
		}
	}
	return comments, nil
}
