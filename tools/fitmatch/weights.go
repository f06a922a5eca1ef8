package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"dokimi/internal/match"
	"dokimi/internal/sys/logistic"
)

const folds = 10

// decoyWeight is what a made-up pair counts beside a labelled one.
const decoyWeight = 0.5

// use is what a model may look at, and how hard its weights are pulled to 0.
type use struct {
	features string
	penalty  float64
}

var (
	repeatUse = use{"words letters claim names claim_and_names other_names topics other_topics other_code wider_range same_line nearness", 1}
	creditUse = use{"words letters claim names topics other_topics change quotes_change shorter_text about_code like_code_elsewhere same_line nearness other_file", 0.25}
)

// repeatsFound is the share of reworded repeats that the bot is to drop. Each one
// more costs new findings, which are the greater loss.
const repeatsFound = 0.64

func writeWeights(corpus, threads, tasks string) error {
	pairs, pairsErr := readPairs(corpus)
	repeats, repeatsErr := readRepeats(corpus, threads)
	comments, pointsErr := readPoints(corpus, tasks)
	if err := cmp.Or(pairsErr, repeatsErr, pointsErr); err != nil {
		return err
	}
	repeat, repeatErr := repeatUse.crossValidate(slices.Concat(pairs, repeats))
	decoys := decoysOf(comments)
	credit, creditErr := creditUse.crossValidate(append(slices.Concat(comments...), decoys...))
	if err := cmp.Or(repeatErr, creditErr); err != nil {
		return err
	}
	for _, e := range slices.Concat(pairs, repeats) {
		if e.IsTwoFindings() || e.NamesTwoThings() { // which the bot never drops on a likeness
			e.heldOut = math.Inf(-1)
		}
	}
	repeat.Same = quantile(pairs, true, 1-repeatsFound)
	credit.Same = bestThreshold(comments)
	for _, set := range [][]*example{pairs, repeats} {
		fmt.Printf("%-8s dropped %s of the same, and %s of the different\n",
			set[0].set, above(set, true, repeat.Same), above(set, false, repeat.Same))
	}
	precision, recall, f1 := credits(comments, credit.Same)
	fmt.Printf("%-8s precision %.3f, recall %.3f, F1 %.3f\n", setPoints, precision, recall, f1)
	fmt.Printf("%-8s credited %s\n", setDecoys, above(decoys, false, credit.Same))

	encoded, err := json.MarshalIndent(match.Models{Repeat: repeat, Credit: credit}, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile("internal/match/weights.json", append(encoded, '\n'), 0o666)
}

// crossValidate sets each example's held-out score, and returns the model of all of them.
func (u use) crossValidate(examples []*example) (match.Model, error) {
	foldOf := map[string]int{}
	for _, e := range examples {
		if _, known := foldOf[e.group]; !known {
			foldOf[e.group] = len(foldOf) % folds
		}
	}
	for fold := range folds {
		isHeldOut := func(e *example) bool { return foldOf[e.group] == fold }
		model, err := u.fit(slices.DeleteFunc(slices.Clone(examples), isHeldOut))
		if err != nil {
			return model, err
		}
		for _, e := range examples {
			if isHeldOut(e) {
				e.heldOut = model.Score(e.Pair)
			}
		}
	}
	return u.fit(examples)
}

func (u use) fit(examples []*example) (match.Model, error) {
	wanted := strings.Fields("bias " + u.features)
	var rows []logistic.Example
	for _, e := range examples {
		// The bot settles one sentence said twice by rule.
		if e.set == setRepeats && e.Wording() != match.OwnWords {
			continue
		}
		row := logistic.Example{Label: e.same, Weight: 1}
		if e.set == setDecoys {
			row.Weight = decoyWeight
		}
		for _, feature := range e.Features() {
			if slices.Contains(wanted, feature.Name) {
				row.Features = append(row.Features, logistic.Feature(feature))
			}
		}
		rows = append(rows, row)
	}
	weights, err := logistic.Fit(rows, func(name string) logistic.Prior {
		if name == "bias" {
			return logistic.Prior{}
		}
		return logistic.Prior{Strength: u.penalty}
	})
	for name, weight := range weights {
		weights[name] = round(weight)
	}
	return match.Model{Weights: weights}, err
}

func round(x float64) float64 { return math.Round(100*x) / 100 }
