// Command fitwording fits the weights of replies' words in a model file, on
// conversations that are labelled with their stance.
//
//	go run ./tools/fitwording CONVERSATIONS MODEL [REPOSITORY...]
//
// The conversations of the named repositories, such as owner/name, are left out,
// so that the verdict can be tested on those.
package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"dokimi/internal/stream"
	"dokimi/internal/sys/logistic"
	"dokimi/internal/threads/verdict/model"
)

// fewestProjects keeps out the phrases of one project, and people's names.
const fewestProjects = 5

// A weight is pulled to 0 by penalty, and is left out if it ends under smallest.
const penalty, smallest = 0.15, 0.25

type conversation struct {
	URL     string `json:"url"`
	Stance  string `json:"stance"`
	Replies []struct {
		By   string `json:"by"`
		Body string `json:"body"`
	} `json:"replies"`
}

func main() {
	err := errors.New("usage: fitwording CONVERSATIONS MODEL [REPOSITORY...]")
	if len(os.Args) >= 3 {
		err = run(os.Args[1], os.Args[2], os.Args[3:])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "fitwording:", err)
		os.Exit(1)
	}
}

func run(conversations, modelFile string, leftOut []string) error {
	content, err := os.ReadFile(modelFile)
	if err != nil {
		return err
	}
	m, err := model.Parse(content)
	if err != nil {
		return err
	}
	examples, err := readExamples(conversations, leftOut)
	if err != nil {
		return err
	}
	weights, err := logistic.Fit(examples, func(string) logistic.Prior { return logistic.Prior{Strength: penalty} })
	if err != nil {
		return err
	}
	m.Wording = map[string]float64{}
	for phrase, weight := range weights {
		if phrase != "" && math.Abs(weight) >= smallest {
			m.Wording[phrase] = math.Round(10*weight) / 10
		}
	}
	if content, err = m.Encode(); err != nil {
		return err
	}
	return os.WriteFile(modelFile, content, 0o666)
}

func readExamples(path string, leftOut []string) ([]logistic.Example, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var examples []logistic.Example
	projects := map[string]map[string]bool{}
	for object, err := range stream.Objects(path, file) {
		var c conversation
		if err == nil {
			err = object.Decode(&c)
		}
		if err != nil {
			return nil, err
		}
		project, _, _ := strings.Cut(strings.TrimPrefix(c.URL, "https://github.com/"), "/pull/")
		if c.Stance == "open" || slices.Contains(leftOut, project) {
			continue
		}
		example := exampleOf(c)
		for _, feature := range example.Features {
			if projects[feature.Name] == nil {
				projects[feature.Name] = map[string]bool{}
			}
			projects[feature.Name][project] = true
		}
		examples = append(examples, example)
	}
	for i := range examples {
		examples[i].Features = slices.DeleteFunc(examples[i].Features, func(f logistic.Feature) bool { return len(projects[f.Name]) < fewestProjects })
	}
	return examples, nil
}

func exampleOf(c conversation) logistic.Example {
	var replies []model.Reply
	for _, reply := range c.Replies {
		replies = append(replies, model.Reply{ByReviewer: reply.By == "reviewer", Body: reply.Body})
	}
	// The feature with no name takes up the base rate, so that the words do not.
	example := logistic.Example{Label: c.Stance == "accepted", Weight: 1, Features: []logistic.Feature{{Value: 1}}}
	phrases := model.Phrases(replies)
	for _, phrase := range phrases {
		example.Features = append(example.Features, logistic.Feature{Name: phrase, Value: model.PhraseValue(len(phrases))})
	}
	return example
}
