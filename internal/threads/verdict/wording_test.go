package verdict

import (
	"cmp"
	"flag"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dokimi/internal/gittest"
	"dokimi/internal/record"
	"dokimi/internal/stream"
	"dokimi/internal/sys/stats"
)

var update = flag.Bool("update", false, "write the fitted weights of words into model.json")

// labelled is a line of the corpus's conversations, or of its labels, which have only the URL.
type labelled struct {
	URL     string
	Stance  string
	Replies []struct{ By, Body string }
}

func (l labelled) project() string {
	project, _, _ := strings.Cut(l.URL, "/pull/")
	return project
}

// TestWordingIsFitted holds the shipped weights of words to a fit on conversations. It leaves
// out the repositories on which the verdict's accuracy is measured.
func TestWordingIsFitted(t *testing.T) {
	corpus := os.Getenv("DOKIMI_CORPUS")
	if corpus == "" {
		t.Skip("the labelled corpus is not at hand: set DOKIMI_CORPUS")
	}
	measured := map[string]bool{}
	for _, label := range readLabelled(t, filepath.Join(corpus, "labels.ndjson")) {
		measured[label.project()] = true
	}
	conversations := readLabelled(t, filepath.Join(corpus, "conversations.ndjson.gz"))
	fitted := *Shipped()
	fitted.Wording = fitWording(t, slices.DeleteFunc(conversations, func(c labelled) bool {
		return c.Stance == "open" || measured[c.project()]
	}))
	if *update {
		content, err := fitted.Encode()
		if err != nil {
			t.Fatal(err)
		}
		gittest.Write(t, "model.json", string(content))
	} else if !maps.Equal(fitted.Wording, Shipped().Wording) {
		t.Error("the weights of words are not those of a fit; run with -update")
	}
}

func fitWording(t *testing.T, conversations []labelled) map[string]float64 {
	// fewestProjects keeps out the phrases of one project, and people's names.
	const fewestProjects, penalty, smallest = 5, 0.15, 0.25
	phrases, projects := make([][]string, len(conversations)), map[string]map[string]bool{}
	for i, c := range conversations {
		thread := &record.Mined{Reviewer: "reviewer"}
		for _, reply := range c.Replies {
			thread.Replies = append(thread.Replies, record.Reply{Author: record.Optional(reply.By), Body: reply.Body})
		}
		phrases[i] = phrasesOf(thread)
		for _, phrase := range phrases[i] {
			if projects[phrase] == nil {
				projects[phrase] = map[string]bool{}
			}
			projects[phrase][c.project()] = true
		}
	}
	examples := make([]stats.Example, len(conversations))
	for i, c := range conversations {
		// The feature with no name takes up the base rate, so that the words do not.
		features := []stats.Feature{{Value: 1}}
		for _, phrase := range phrases[i] {
			if len(projects[phrase]) >= fewestProjects {
				features = append(features, stats.Feature{Name: phrase, Value: phraseValue(len(phrases[i]))})
			}
		}
		examples[i] = stats.Example{Features: features, Label: c.Stance == "accepted", Weight: 1}
	}
	weights, err := stats.FitLogistic(examples, func(string) stats.Prior { return stats.Prior{Strength: penalty} })
	if err != nil {
		t.Fatal(err)
	}
	wording := map[string]float64{}
	for phrase, weight := range weights {
		if phrase != "" && math.Abs(weight) >= smallest {
			wording[phrase] = round(weight, 1)
		}
	}
	return wording
}

func readLabelled(t *testing.T, name string) (all []labelled) {
	for object, err := range stream.Objects(name, strings.NewReader(gittest.Read(t, name))) {
		var l labelled
		if err := cmp.Or(err, object.Decode(&l)); err != nil {
			t.Fatal(err)
		}
		all = append(all, l)
	}
	return all
}
