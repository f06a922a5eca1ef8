// Command fit finds the weights of the evidence rule on labelled threads, and
// measures the rule by cross-validation over whole pull requests.
//
//	dokimi-addressed ... | go run ./tools/fit LABELS.ndjson
package main

import (
	"fmt"
	"hash/fnv"
	"maps"
	"os"
	"slices"
	"strconv"

	"dokimi/internal/record"
	"dokimi/internal/stream"
	"dokimi/internal/threads/labels"
	"dokimi/internal/threads/verdict"
)

const folds, repeats = 10, 20

// example is a labelled thread.
type example struct {
	pr           record.PRKey
	observations verdict.Observations
	addressed    bool
	// unknown threads got no verdict, and count as wrong.
	unknown bool
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: fit LABELS.ndjson < thread-records.ndjson")
		os.Exit(2)
	}
	examples, err := read(os.Args[1])
	if err != nil {
		fmt.Fprintln(os.Stderr, "fit:", err)
		os.Exit(1)
	}
	weights := fit(examples)
	for _, kind := range slices.Sorted(maps.Keys(weights)) {
		fmt.Printf("%-26s %4.1f\n", kind, weights[kind])
	}
	fmt.Printf("\n%d times %d-fold cross-validation:\n", repeats, folds)
	results := crossValidate(examples)
	for _, name := range slices.Sorted(maps.Keys(results)) {
		fmt.Printf("%-26s %s\n", name, results[name])
	}
}

func read(labelFile string) ([]example, error) {
	file, err := os.Open(labelFile)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	truth, err := labels.Read(stream.Objects(labelFile, file))
	if err != nil {
		return nil, err
	}
	var examples []example
	for object, err := range stream.Objects("stdin", os.Stdin) {
		if err != nil {
			return nil, err
		}
		if object.Type() != record.TypeThread {
			continue
		}
		var thread record.Thread
		if err := object.Decode(&thread); err != nil {
			return nil, err
		}
		if label, found := truth.Of(&thread); found {
			examples = append(examples, example{thread.PR.Key(), thread.Evidence, label, thread.Addressed == nil})
		}
	}
	return examples, nil
}

// result sums up held-out decisions.
type result struct {
	labels.Agreement
	sure, sureAndRight int
}

func (r result) String() string {
	return fmt.Sprintf("n %d  addressed %.1f%%  not addressed %.1f%%  balanced %.1f%%  high confidence %.1f%%, right on %.1f%%",
		r.Total()/repeats, 100*r.Sensitivity(), 100*r.Specificity(), 100*r.Balanced(),
		100*float64(r.sure)/float64(r.Total()), 100*float64(r.sureAndRight)/float64(r.sure))
}

func crossValidate(examples []example) map[string]result {
	results := map[string]result{}
	for repeat := range repeats {
		for fold := range folds {
			isHeldOut := func(e example) bool {
				hash := fnv.New64a()
				hash.Write([]byte(strconv.Itoa(repeat) + e.pr.String()))
				return int(hash.Sum64()>>8%folds) == fold
			}
			weights := fit(slices.DeleteFunc(slices.Clone(examples), isHeldOut))
			for _, e := range examples {
				if isHeldOut(e) {
					for _, name := range []string{"all", string(e.pr.Repo)} {
						results[name] = results[name].with(e, e.observations.Decide(weights))
					}
				}
			}
		}
	}
	return results
}

func (r result) with(e example, decision verdict.Decision) result {
	if e.unknown {
		decision = verdict.Decision{Addressed: !e.addressed}
	}
	r.Add(e.addressed, decision.Addressed)
	if decision.Sure {
		r.sure++
		if decision.Addressed == e.addressed {
			r.sureAndRight++
		}
	}
	return r
}
