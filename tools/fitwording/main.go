// Command fitwording fits the weights of words, on labelled conversations and threads.
//
//	go run ./tools/fitwording replies CONVERSATIONS MODEL [REPOSITORY...]
//	go run ./tools/fitwording reasons CONVERSATIONS LABELS VERDICTS REASONS
//
// The first rewrites the "wording" of a model file. The conversations of the named repositories, such as
// owner/name, are left out, so that the verdict can be tested on those. The second writes the file
// that tells why a thread was not addressed, and tests each repository with a fit on the others.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"dokimi/internal/stream"
	"dokimi/internal/sys/logistic"
)

func main() {
	err := errors.New("usage: fitwording replies CONVERSATIONS MODEL [REPOSITORY...], or reasons CONVERSATIONS LABELS VERDICTS REASONS")
	switch args := os.Args[1:]; {
	case len(args) >= 3 && args[0] == "replies":
		err = fitReplies(args[1], args[2], args[3:])
	case len(args) == 5 && args[0] == "reasons":
		err = fitReasons(args[1], args[2], args[3], args[4])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "fitwording:", err)
		os.Exit(1)
	}
}

type conversation struct {
	URL     string `json:"url"`
	Bot     bool   `json:"bot"`
	Comment string `json:"comment"`
	Stance  string `json:"stance"`
	Replies []struct {
		By   string `json:"by"`
		Body string `json:"body"`
	} `json:"replies"`
}

func projectOf(url string) string {
	project, _, _ := strings.Cut(strings.TrimPrefix(url, "https://github.com/"), "/pull/")
	return project
}

// readAll decodes the objects of a file that have some type, which may be none.
func readAll[T any](path, kind string) ([]T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var values []T
	for object, err := range stream.Objects(path, file) {
		if err == nil && kind != "" && object.Type() != kind {
			continue
		}
		var value T
		if err := cmp.Or(err, object.Decode(&value)); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

// example is one of a project.
type example struct {
	logistic.Example
	project string
}

// fit pulls each weight to 0 by a penalty, and leaves out those that end small.
func fit(examples []example, penalty float64) (map[string]float64, error) {
	// fewestProjects keeps out the phrases of one project, and people's names.
	const fewestProjects, smallest = 5, 0.25
	projects := map[string][]string{}
	for _, e := range examples {
		for _, feature := range e.Features {
			if known := projects[feature.Name]; len(known) < fewestProjects && !slices.Contains(known, e.project) {
				projects[feature.Name] = append(known, e.project)
			}
		}
	}
	common := make([]logistic.Example, len(examples))
	for i, e := range examples {
		common[i] = e.Example
		common[i].Features = slices.DeleteFunc(slices.Clone(e.Features), func(f logistic.Feature) bool {
			return len(projects[f.Name]) < fewestProjects
		})
	}
	weights, err := logistic.Fit(common, func(string) logistic.Prior { return logistic.Prior{Strength: penalty} })
	rounded := map[string]float64{}
	for name, weight := range weights {
		if math.Abs(weight) >= smallest {
			rounded[name] = math.Round(10*weight) / 10
		}
	}
	return rounded, err
}
