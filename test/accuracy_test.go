package test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dokimi/internal/gittest"
	"dokimi/internal/stream"
	"dokimi/internal/threads"
	"dokimi/internal/threads/verdict"
)

// corpusLabel is a line of the corpus's labels.ndjson.
type corpusLabel struct {
	URL       string `json:"url"`
	Addressed bool   `json:"addressed"`
	Sample    string `json:"sample"`
}

// unreadRepos are those whose errors were not looked at while the evidence was written.
var unreadRepos = []string{"TokTok/c-toxcore", "langfuse/langfuse", "tokio-rs/tokio"}

// TestAccuracy tests each repository of the corpus with a model that is fitted on
// the others. docs/architecture.md says how to run it, and docs/decisions/verdict.md gives its figures.
func TestAccuracy(t *testing.T) {
	corpus, clones := os.Getenv("DOKIMI_CORPUS"), os.Getenv("DOKIMI_CLONES")
	if corpus == "" || clones == "" {
		t.Skip("the labelled corpus is not at hand: set DOKIMI_CORPUS and DOKIMI_CLONES")
	}
	all := readCorpusLabels(t, filepath.Join(corpus, "labels.ndjson"))
	cases, stripped := corpusCases(t, corpus, clones, all, "."), corpusCases(t, corpus, clones, all, withoutReplies)
	for i := range stripped {
		stripped[i].IsCopy = true
	}
	learner := verdict.Learner{Start: verdict.Shipped(), FromScratch: true}
	predictions, err := learner.CrossValidate(slices.Concat(cases, stripped), verdict.ByRepo)
	if err != nil {
		t.Fatal(err)
	}
	if *update {
		writeModel(t, learner, slices.Concat(cases, stripped))
	}
	everything := predictions
	predictions = slices.DeleteFunc(slices.Clone(everything), func(p verdict.Prediction) bool { return p.IsCopy })
	t.Logf("%d of %d labelled threads have a verdict", len(predictions), len(all))
	sample := func(p verdict.Prediction) string { return all[string(p.Thread.URL)].Sample }
	isUnread := func(p verdict.Prediction) bool { return slices.Contains(unreadRepos, string(p.Thread.PR.Repo)) }
	score := func(name string, holds func(verdict.Prediction) bool) figures {
		s := figuresOf(slices.DeleteFunc(slices.Clone(predictions), func(p verdict.Prediction) bool { return !holds(p) }))
		t.Logf("%-28s %4d threads, found %.1f%% and %.1f%%, balanced %.1f%%; sure of %.1f%%, right on %.1f%%; calibration error %.3f",
			name, s.All.Total(), 100*s.All.Sensitivity(), 100*s.All.Specificity(), 100*s.All.Balanced(),
			100*sureShare(s), 100*s.Sure.Observed(), s.CalibrationError)
		return s
	}
	people := score("random, by people", func(p verdict.Prediction) bool { return sample(p) == "random" && !p.Thread.Bot })
	bots := score("by bots", func(p verdict.Prediction) bool { return p.Thread.Bot })
	random := score("random", func(p verdict.Prediction) bool { return sample(p) == "random" })
	score("discussed", func(p verdict.Prediction) bool { return sample(p) == "discussed" })
	score("all but doubtful", func(p verdict.Prediction) bool { return sample(p) != "doubtful" })
	score("unread, by people", func(p verdict.Prediction) bool {
		return isUnread(p) && sample(p) != "doubtful" && !p.Thread.Bot
	})
	score("unread, by bots", func(p verdict.Prediction) bool { return isUnread(p) && p.Thread.Bot })
	predictions = everything
	silent := score("no replies, by people", func(p verdict.Prediction) bool {
		return len(p.Thread.Replies) == 0 && sample(p) != "doubtful" && !p.Thread.Bot
	})

	for name, holds := range map[string]bool{
		"a verdict on nearly every thread":  len(cases) >= len(all)*99/100,
		"balanced accuracy on people":       people.All.Balanced() >= 0.91,
		"balanced accuracy with no replies": silent.All.Balanced() >= 0.84,
		"balanced accuracy on bots":         bots.All.Balanced() >= 0.83,
		"the share of high confidence":      sureShare(random) >= 0.65,
		"the accuracy of high confidence":   random.Sure.Observed() >= 0.98,
		"the calibration":                   random.CalibrationError <= 0.06,
	} {
		if !holds {
			t.Errorf("%s has fallen below its floor", name)
		}
	}
}

func writeModel(t *testing.T, learner verdict.Learner, cases []verdict.Case) {
	t.Helper()
	fitted, err := learner.Fit(cases)
	if err != nil {
		t.Fatal(err)
	}
	content, err := fitted.Encode()
	if err != nil {
		t.Fatal(err)
	}
	gittest.Write(t, "../internal/threads/verdict/model.json", string(content))
}

// figures are those of the table in docs/decisions/verdict.md.
type figures struct {
	All, Sure threads.Agreement
	// CalibrationError is the mean gap between the probability and the share that is addressed, in ten bins.
	CalibrationError float64
}

func figuresOf(predictions []verdict.Prediction) (f figures) {
	var gaps [10]float64
	for _, p := range predictions {
		f.All.Add(p.Addressed, p.IsAddressed())
		if verdict.Shipped().IsSure(p.Probability) {
			f.Sure.Add(p.Addressed, p.IsAddressed())
		}
		bin := min(int(10*p.Probability), 9)
		gaps[bin] -= p.Probability
		if p.Addressed {
			gaps[bin]++
		}
	}
	for _, gap := range gaps {
		f.CalibrationError += math.Abs(gap) / float64(len(predictions))
	}
	return f
}

func sureShare(s figures) float64 { return float64(s.Sure.Total()) / float64(s.All.Total()) }

func readCorpusLabels(t *testing.T, name string) map[string]corpusLabel {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]corpusLabel{}
	for _, label := range decodeLines[corpusLabel](t, string(content)) {
		all[label.URL] = label
	}
	return all
}

// withoutReplies strips people's threads that have any. The others stay only as their neighbours, with no label.
const withoutReplies = `if .type != "thread" then . elif .bot or .replies == [] then .url = null else .replies = [] | .reply = null end`

// corpusCases runs the first three stages on each repository that has labels, with a jq filter after the first.
func corpusCases(t *testing.T, corpus, clones string, all map[string]corpusLabel, filter string) []verdict.Case {
	t.Helper()
	known := threads.Labels{}
	numbers := map[string][]string{}
	for url, label := range all {
		known[url] = label.Addressed
		repo, rest, _ := strings.Cut(strings.TrimPrefix(url, "https://github.com/"), "/pull/")
		if number, _, _ := strings.Cut(rest, "#"); !slices.Contains(numbers[repo], number) {
			numbers[repo] = append(numbers[repo], number)
		}
	}
	var verdicts strings.Builder
	for _, repo := range slices.Sorted(maps.Keys(numbers)) {
		clone := strings.NewReplacer("{owner}", path.Dir(repo), "{name}", path.Base(repo)).Replace(clones)
		recording := filepath.Join(corpus, fmt.Sprintf("%s.threads.json.gz", path.Base(repo)))
		// Only the pull requests that have a label are examined.
		where := "(.pr.number // .number) | IN(" + strings.Join(numbers[repo], ",") + ")"
		sh := shell{TB: t, env: []string{"DOKIMI_REPO=" + clone, "RECORDING=" + recording, "FILTER=" + filter, "WHERE=" + where}}
		verdicts.WriteString(sh.run(`dokimi-mine --reviewers all "$RECORDING" --where "$WHERE" --jq "$FILTER" | dokimi-anchor | dokimi-addressed`))
	}
	cases, err := verdict.ReadCases(stream.Groups(stream.Objects("verdicts", strings.NewReader(verdicts.String()))), known, nil)
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

func decodeLines[T any](t *testing.T, lines string) []T {
	t.Helper()
	var values []T
	for object, err := range stream.Objects("lines", strings.NewReader(lines)) {
		var value T
		if err := cmp.Or(err, object.Decode(&value)); err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	return values
}
