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
	"dokimi/internal/sys/stats"
)

const folds = 10

// use is what a model may look at and learns from.
type use struct {
	features string
	// penalty is how hard its weights are pulled to 0.
	penalty float64
	// weigh says what an example counts, which may be nothing.
	weigh func(*example) float64
}

const textFeatures = "words letters claim names topics other_topics change quotes_change shorter_text about_code"

var (
	repeatUse = use{
		"words letters claim names claim_and_names other_names topics other_topics other_code wider_range same_line nearness", 1,
		func(e *example) float64 {
			if e.set == setRepeats && e.Wording() != match.OwnWords { // the bot settles those by rule
				return 0
			}
			return 1
		},
	}
	creditUse = use{
		textFeatures + " like_code_elsewhere same_line nearness other_file", 0.25,
		func(e *example) float64 { return map[string]float64{setPoints: 1, setDecoys: 0.04}[e.set] },
	}
	noGuessUse = use{
		textFeatures + " specific known_names unknown_names rare_words longer_finding own_code", 0.25,
		func(e *example) float64 {
			if e.set == setPoints && e.same {
				return 1
			}
			return map[string]float64{setDecoys: 0.1, setGuesses: 0.03}[e.set]
		},
	}
)

// The shares of reworded repeats that the bot is to know. It lists a finding beside an open comment, which
// costs little if it is wrong. It asks for more before it reopens a thread, or sets a finding beside a dismissed one.
const listedFound, sameFound = 0.88, 0.64

func writeWeights(corpus, threads, tasks string) error {
	pairs, pairsErr := readPairs(corpus)
	repeats, repeatsErr := readRepeats(corpus, threads)
	comments, pointsErr := readPoints(corpus, tasks)
	if err := cmp.Or(pairsErr, repeatsErr, pointsErr); err != nil {
		return err
	}
	repeat, repeatErr := fitRepeat(pairs, repeats)
	models, creditErr := fitCredit(comments)
	models.Repeat = repeat
	encoded, err := json.MarshalIndent(models, "", "  ")
	if err := cmp.Or(repeatErr, creditErr, err); err != nil {
		return err
	}
	return os.WriteFile("internal/match/weights.json", append(encoded, '\n'), 0o666)
}

func fitRepeat(pairs, repeats []*example) (match.Model, error) {
	all := slices.Concat(pairs, repeats)
	model, without, err := repeatUse.crossValidate(all)
	if err != nil {
		return model, err
	}
	// threshold scores the pairs that a rule does not tell apart, and finds a share of the repeats.
	threshold := func(name string, share float64, areTwo func(match.Pair) bool) float64 {
		for _, e := range all {
			e.heldOut = without[e.group].Score(e.Pair)
			if e.IsTwoFindings() || areTwo(e.Pair) {
				e.heldOut = math.Inf(-1)
			}
		}
		from := quantile(pairs, true, 1-share)
		for _, set := range [][]*example{pairs, repeats} {
			fmt.Printf("%-8s %s: %s of the same, and %s of the different\n",
				set[0].set, name, above(set, true, from), above(set, false, from))
		}
		return from
	}
	model.Alike = threshold("alike", listedFound, match.Pair.NamesOtherCode)
	model.Same = threshold("same", sameFound, match.Pair.NamesTwoThings)
	return model, nil
}

func fitCredit(comments [][]*example) (models match.Models, err error) {
	decoys, copies := decoysOf(comments), copiesOf(comments)
	fitted := append(slices.Concat(comments...), decoys...)
	for _, sentence := range fittedGuesses {
		fitted = append(fitted, guessesOf(comments, sentence, setGuesses)...)
	}
	credit, creditWithout, creditErr := creditUse.crossValidate(fitted)
	noGuess, noGuessWithout, err := noGuessUse.crossValidate(fitted)
	if err := cmp.Or(creditErr, err); err != nil {
		return models, err
	}
	// score sets the held-out scores of some examples, as the thresholds stand.
	score := func(examples []*example) []*example {
		for _, e := range examples {
			heldOut := match.Models{Credit: creditWithout[e.group], NoGuess: noGuessWithout[e.group]}
			heldOut.Credit.Same, heldOut.NoGuess.Same = credit.Same, noGuess.Same
			e.heldOut = heldOut.CreditScore(e.Pair)
		}
		return examples
	}
	credit.Same, noGuess.Same = bestThresholds(comments, decoys, func(ofCredit, ofNoGuess float64) {
		credit.Same, noGuess.Same = ofCredit, ofNoGuess
		score(append(slices.Concat(comments...), decoys...))
	})
	score(slices.Concat(fitted, copies))
	precision, recall, f1 := credits(comments, credit.Same)
	fmt.Printf("%-8s precision %.3f, recall %.3f, F1 %.3f\n", setPoints, precision, recall, f1)
	fmt.Printf("%-8s credited %s\n", setDecoys, above(decoys, false, credit.Same))
	fmt.Printf("%-8s credited %s\n", setCopies, above(copies, true, credit.Same))
	for _, sentence := range testedGuesses {
		fmt.Printf("%-8s credited %s: %s\n",
			setGuesses, above(score(guessesOf(comments, sentence, "")), false, credit.Same), sentence)
	}
	return match.Models{Credit: credit, NoGuess: noGuess}, nil
}

// crossValidate returns the model of all examples, and for each group one that has not seen it.
func (u use) crossValidate(examples []*example) (all match.Model, without map[string]match.Model, err error) {
	var groups []string
	for _, e := range examples {
		if !slices.Contains(groups, e.group) {
			groups = append(groups, e.group)
		}
	}
	without = map[string]match.Model{}
	for fold := range folds {
		isHeldOut := func(e *example) bool { return slices.Index(groups, e.group)%folds == fold }
		model, err := u.fit(slices.DeleteFunc(slices.Clone(examples), isHeldOut))
		if err != nil {
			return model, nil, err
		}
		for i := fold; i < len(groups); i += folds {
			without[groups[i]] = model
		}
	}
	all, err = u.fit(examples)
	return all, without, err
}

func (u use) fit(examples []*example) (match.Model, error) {
	wanted := strings.Fields("bias " + u.features)
	var rows []stats.Example
	for _, e := range examples {
		row := stats.Example{Label: e.same, Weight: u.weigh(e)}
		if row.Weight == 0 {
			continue
		}
		for _, feature := range e.Features() {
			if slices.Contains(wanted, feature.Name) {
				row.Features = append(row.Features, stats.Feature(feature))
			}
		}
		rows = append(rows, row)
	}
	weights, err := stats.FitLogistic(rows, func(name string) stats.Prior {
		if name == "bias" {
			return stats.Prior{}
		}
		return stats.Prior{Strength: u.penalty}
	})
	for name, weight := range weights {
		weights[name] = round(weight)
	}
	return match.Model{Weights: weights}, err
}

func round(x float64) float64 { return math.Round(100*x) / 100 }
