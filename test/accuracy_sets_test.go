package test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dokimi/internal/diff"
	"dokimi/internal/match"
	"dokimi/internal/record"
	"dokimi/internal/replay/grade"
)

// labelled is a pair of texts with its label. Those of one group are held out together.
type labelled struct {
	match.Pair
	group string
	same  bool
	// heldOut is its score by a model that was fitted without its group.
	heldOut float64
}

// matchCorpus is a shell in the corpus's folder.
type matchCorpus struct {
	shell
	t *testing.T
}

func openMatchCorpus(t *testing.T) matchCorpus {
	corpus, clones := os.Getenv("DOKIMI_CORPUS"), os.Getenv("DOKIMI_CLONES")
	if corpus == "" || clones == "" {
		t.Skip("the labelled corpus is not at hand: set DOKIMI_CORPUS and DOKIMI_CLONES")
	}
	cython := strings.NewReplacer("{owner}", "cython", "{name}", "cython").Replace(clones)
	return matchCorpus{shell{TB: t, dir: corpus, env: []string{"DOKIMI_REPO=" + cython}}, t}
}

// pairs have no place, and are each taken to be on one line.
func (c matchCorpus) pairs() (examples []*labelled) {
	type row struct {
		Group, A, B string
		Same        bool
	}
	for _, r := range decodeLines[row](c.t, c.run("cat pairs.ndjson")) {
		pair := match.Pair{A: match.Prepare(match.Remark{Message: r.A}), B: match.Prepare(match.Remark{Message: r.B})}
		examples = append(examples, &labelled{Pair: pair, group: r.Group, same: r.Same})
	}
	return examples
}

// repeats are pairs of one bot's comments, grouped by file.
func (c matchCorpus) repeats() (examples []*labelled) {
	texts, files := map[record.Optional]*match.Text{}, map[record.Optional]string{}
	for _, thread := range decodeLines[record.Mined](c.t, c.run(`dokimi-mine --reviewers all AiDotNet.threads.json.gz --where '.type == "thread"'`)) {
		rows := diff.ParseHunk(string(thread.Hunk)).NewSide()
		var code strings.Builder
		for _, row := range rows[max(len(rows)-1-thread.LinesAbove(), 0):] {
			code.WriteString(row.Text + "\n")
		}
		texts[thread.URL] = match.Prepare(match.Remark{Message: thread.Comment, Code: code.String()})
		files[thread.URL] = thread.Path
	}
	type row struct {
		A, B  record.Optional
		Apart int
		Same  bool
	}
	for _, r := range decodeLines[row](c.t, c.run("cat repeats.ndjson")) {
		pair := match.Pair{A: texts[r.A], B: texts[r.B], Lines: r.Apart}
		examples = append(examples, &labelled{Pair: pair, group: files[r.A], same: r.Same})
	}
	return examples
}

// points are a model's reviews of Cython's tasks: for each labelled comment, its pairs with all the findings.
func (c matchCorpus) points() (comments [][]*labelled) {
	type review struct {
		Task     string
		Findings []record.Finding
		Same     map[record.Optional][]int
	}
	reviews, tasks := decodeLines[review](c.t, c.run("cat points.ndjson")), c.TempDir()
	var numbers []string
	for _, r := range reviews {
		numbers = append(numbers, strings.TrimPrefix(r.Task, "review_replay_pr"))
	}
	c.run(`dokimi-mine cython.threads.json.gz --where '(.pr.number // .number) | IN(` + strings.Join(numbers, ",") + `)' |
		dokimi-anchor | dokimi-addressed | dokimi-emit --out ` + tasks)
	for _, r := range reviews {
		source, err := grade.LoadSource(filepath.Join(tasks, r.Task))
		must(c.t, err)
		for i, pairs := range source.Pairs(source.Threads, r.Findings) {
			same, isLabelled := r.Same[source.Threads[i].URL]
			if !isLabelled {
				continue
			}
			var examples []*labelled
			for finding, pair := range pairs {
				examples = append(examples, &labelled{Pair: pair, group: r.Task, same: slices.Contains(same, finding)})
			}
			comments = append(comments, examples)
		}
	}
	return comments
}

// onItsLine sets a text on the line of the example's comment.
func (e *labelled) onItsLine(message string) *labelled {
	finding := match.Prepare(match.Remark{Message: message, Code: e.A.Code})
	return &labelled{Pair: match.Pair{A: e.A, B: finding}, group: e.group}
}

func onEachLine(comments [][]*labelled, messages ...string) (examples []*labelled) {
	for _, message := range messages {
		for _, pairs := range comments {
			examples = append(examples, pairs[0].onItsLine(message))
		}
	}
	return examples
}

// decoysOf puts findings of other tasks on the line of each comment.
func decoysOf(comments [][]*labelled) (decoys []*labelled) {
	const each = 8
	for i, pairs := range comments {
		for k := 1; k <= each; k++ {
			others := comments[(i+k*len(comments)/(each+1))%len(comments)]
			if other := others[(i+k)%len(others)]; other.group != pairs[0].group {
				decoys = append(decoys, pairs[0].onItsLine(other.B.Message))
			}
		}
	}
	return decoys
}

// fittedGuesses could be said of any line. testedGuesses are others, which no fit sees.
var (
	fittedGuesses = []string{
		"This looks unnecessary and could be dropped.", "Please pick a better name for this.",
		"Can this be simplified?", "Add a comment that explains this.", "This needs a test.",
		"There is a typo or the wording is unclear; please rephrase.",
		"Move this somewhere else, or delete it if it is unused.",
		"Fix the formatting and remove the extra whitespace.", "This duplicates existing code; reuse the helper.",
		"The error case is not handled here, please check for it.", "Is this change intended? It seems unrelated.",
		"Remove, rename, simplify or document this, and add a test.", "I don't think we need this here.",
		"Finish this before merging.",
	}
	testedGuesses = []string{
		"This is not needed, please remove it or rename it.", "Consider refactoring this to make it more readable.",
		"Why is this here? It should probably go.", "This could be wrong in some cases, please verify.",
		"Please document this and keep it consistent with the rest of the code.", "Nit: style.",
	}
)
