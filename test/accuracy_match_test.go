package test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"dokimi/internal/gittest"
	"dokimi/internal/match"
	"dokimi/internal/prose"
	"dokimi/internal/prose/words"
	"dokimi/internal/sys/stats"
)

// TestRepeatAccuracy cross-validates the bot's model. docs/matching.md says how to run it, and gives its figures.
func TestRepeatAccuracy(t *testing.T) {
	const features = "words letters claim names claim_and_names other_names topics other_topics other_code wider_range same_line nearness"
	corpus := openMatchCorpus(t)
	pairs, repeats := corpus.pairs(), corpus.repeats()
	// The bot settles by rule what is said in one sentence.
	reworded := slices.DeleteFunc(slices.Clone(repeats), func(e *labelled) bool { return e.Wording() != match.OwnWords })
	model, without := crossValidate(t, features, 1, slices.Concat(pairs, repeats), weighed{pairs, 1}, weighed{reworded, 1})

	// threshold finds a share of the repeats, among the pairs that no rule tells apart.
	threshold := func(name string, share, mostWrong float64, areTwo func(match.Pair) bool) float64 {
		for _, e := range slices.Concat(pairs, repeats) {
			e.heldOut = without[e.group].Score(e.Pair)
			if e.IsTwoFindings() || areTwo(e.Pair) {
				e.heldOut = math.Inf(-1)
			}
		}
		from := quantile(pairs, true, 1-share)
		t.Logf("%s, on pairs:   %s of the same, and %s of the different", name, above(pairs, true, from), above(pairs, false, from))
		t.Logf("%s, on repeats: %s of the same, and %s of the different", name, above(repeats, true, from), above(repeats, false, from))
		if quantile(pairs, false, 1-mostWrong) >= from {
			t.Errorf("over %g%% of the different pairs are called %s", 100*mostWrong, name)
		}
		return from
	}
	// To list a finding beside an open comment costs little if it is wrong. To reopen a thread takes more.
	model.Alike = threshold("alike", 0.88, 0.08, match.Pair.NamesOtherCode)
	model.Same = threshold("same", 0.64, 0.01, match.Pair.NamesTwoThings)
	updateWeights(t, func(all *match.Models) { all.Repeat = model })
}

// TestCreditAccuracy cross-validates the replay's models. Most real findings on a comment's line make
// its point, so without decoys and guesses they would learn to trust the place.
func TestCreditAccuracy(t *testing.T) {
	const ofText = "words letters claim names topics other_topics change quotes_change shorter_text about_code "
	comments := openMatchCorpus(t).points()
	points, decoys, guesses := slices.Concat(comments...), decoysOf(comments), onEachLine(comments, fittedGuesses...)
	made := slices.DeleteFunc(slices.Clone(points), func(e *labelled) bool { return !e.same })
	credit, creditWithout := crossValidate(t, ofText+"like_code_elsewhere same_line nearness other_file",
		0.25, points, weighed{points, 1}, weighed{decoys, 0.04})
	noGuess, noGuessWithout := crossValidate(t, ofText+"specific known_names unknown_names rare_words longer_finding own_code",
		0.25, points, weighed{made, 1}, weighed{decoys, 0.1}, weighed{guesses, 0.03})
	score := func(examples []*labelled, ofCredit, ofNoGuess float64) []*labelled {
		for _, e := range examples {
			heldOut := match.Models{Credit: creditWithout[e.group], NoGuess: noGuessWithout[e.group]}
			heldOut.Credit.Same, heldOut.NoGuess.Same = ofCredit, ofNoGuess
			e.heldOut = heldOut.CreditScore(e.Pair)
		}
		return examples
	}

	// The thresholds are those with the best F1 that credit few enough decoys.
	const mostDecoys = 0.036
	var best creditFigures
	for ofCredit := -1.5; ofCredit <= -0.5; ofCredit += 0.125 {
		for ofNoGuess := -1.5; ofNoGuess <= 0.5; ofNoGuess += 0.125 {
			score(slices.Concat(points, decoys), ofCredit, ofNoGuess)
			if got := credits(comments, ofCredit); got.F1 > best.F1 && quantile(decoys, false, 1-mostDecoys) < ofCredit-0.01 {
				best, credit.Same, noGuess.Same = got, ofCredit, ofNoGuess
			}
		}
	}
	t.Logf("%d comments: %+.3v", len(comments), best)
	if best.F1 < 0.76 {
		t.Error("the F1 has fallen below its floor")
	}
	credited := func(name string, examples []*labelled) {
		t.Logf("credited %s: %s", above(score(examples, credit.Same, noGuess.Same), false, credit.Same), name)
	}
	credited("findings of other tasks", decoys)
	var copies []*labelled
	for _, pairs := range comments {
		copies = append(copies, pairs[0].onItsLine(pairs[0].A.Message))
	}
	credited("the comment itself", copies)
	for _, guess := range testedGuesses {
		credited(guess, onEachLine(comments, guess))
	}
	updateWeights(t, func(all *match.Models) { all.Credit, all.NoGuess = credit, noGuess })
}

// TestRarities checks the table of how many texts have each term. The weights depend on it, so update it first.
func TestRarities(t *testing.T) {
	const fewestProjects = 4 // which keeps out the words of one project, and people's names
	type said struct{ Project, Text string }
	texts := decodeLines[said](t, openMatchCorpus(t).run(`gunzip <conversations.ndjson.gz |
		jq -c '{project: (.url | split("/pull/")[0]), text: (.comment, .replies[]?.body)}'`))
	having, projects, seen := map[string]int{}, map[string]int{}, map[said]bool{}
	for _, s := range texts {
		for term := range words.NewBag(words.Terms(prose.Parse(s.Text).Text())) {
			having[term]++
			if use := (said{s.Project, term}); !seen[use] {
				seen[use] = true
				projects[term]++
			}
		}
	}
	byRarity, drifted := map[float64][]string{}, 0
	for _, term := range slices.Sorted(maps.Keys(having)) {
		rarity := math.Round(4*math.Log(float64(len(texts))/float64(having[term]))) / 4
		if projects[term] >= fewestProjects && rarity < 7 {
			byRarity[rarity] = append(byRarity[rarity], term)
			if shipped := match.Rarity(term); shipped > 0 && shipped != rarity {
				drifted++
			}
		}
	}
	var table strings.Builder
	for _, rarity := range slices.Sorted(maps.Keys(byRarity)) {
		for row := range slices.Chunk(byRarity[rarity], 16) {
			fmt.Fprintln(&table, rarity, strings.Join(row, " "))
		}
	}
	if *update {
		gittest.Write(t, "../internal/match/rarity.txt", table.String())
	} else if drifted > len(strings.Fields(table.String()))/50 {
		t.Errorf("%d terms have another rarity now; run this test with -update, and then those of the weights", drifted)
	}
}

func updateWeights(t *testing.T, change func(*match.Models)) {
	if !*update {
		return
	}
	const file = "../internal/match/weights.json"
	all := decodeLines[match.Models](t, gittest.Read(t, file))[0]
	change(&all)
	encoded, err := json.MarshalIndent(all, "", "  ")
	must(t, err)
	gittest.Write(t, file, string(encoded)+"\n")
}

// weighed are some examples, and what each counts in a fit.
type weighed struct {
	examples []*labelled
	weight   float64
}

// crossValidate returns the model of all the sets, and for each group of grouped one that has not seen it.
func crossValidate(t *testing.T, features string, penalty float64, grouped []*labelled, sets ...weighed) (match.Model, map[string]match.Model) {
	const folds = 10
	foldOf := map[string]int{}
	for _, e := range grouped {
		if _, known := foldOf[e.group]; !known {
			foldOf[e.group] = len(foldOf) % folds
		}
	}
	wanted := strings.Fields("bias " + features)
	var rows [folds + 1][]stats.Example // the last lacks no fold
	for _, set := range sets {
		for _, e := range set.examples {
			row := stats.Example{Label: e.same, Weight: set.weight}
			for _, feature := range e.Features() {
				if slices.Contains(wanted, feature.Name) {
					row.Features = append(row.Features, stats.Feature(feature))
				}
			}
			for fold := range rows {
				if fold != foldOf[e.group] {
					rows[fold] = append(rows[fold], row)
				}
			}
		}
	}
	var models [folds + 1]match.Model
	for fold := range rows {
		weights, err := stats.FitLogistic(rows[fold], func(name string) stats.Prior {
			if name == "bias" {
				return stats.Prior{}
			}
			return stats.Prior{Strength: penalty}
		})
		must(t, err)
		for name, weight := range weights {
			weights[name] = hundredths(weight)
		}
		models[fold].Weights = weights
	}
	without := map[string]match.Model{}
	for group, fold := range foldOf {
		without[group] = models[fold]
	}
	return models[folds], without
}

func hundredths(x float64) float64 { return math.Round(100*x) / 100 }

// heldOutScores returns the scores of the examples with one label, rising.
func heldOutScores(examples []*labelled, same bool) (scores []float64) {
	for _, e := range examples {
		if e.same == same {
			scores = append(scores, e.heldOut)
		}
	}
	slices.Sort(scores)
	return scores
}

func quantile(examples []*labelled, same bool, share float64) float64 {
	scores := heldOutScores(examples, same)
	return hundredths(scores[int(share*float64(len(scores)))])
}

func above(examples []*labelled, same bool, threshold float64) string {
	scores := heldOutScores(examples, same)
	below, _ := slices.BinarySearch(scores, threshold)
	n := len(scores) - below
	return fmt.Sprintf("%d of %d (%.1f%%)", n, len(scores), 100*float64(n)/float64(len(scores)))
}

type creditFigures struct{ Precision, Recall, F1 float64 }

// credits gives each comment its best finding, if that reaches the threshold.
func credits(comments [][]*labelled, threshold float64) creditFigures {
	var wanted, given, right float64
	for _, pairs := range comments {
		if slices.ContainsFunc(pairs, func(e *labelled) bool { return e.same }) {
			wanted++
		}
		best := slices.MaxFunc(pairs, func(a, b *labelled) int { return cmp.Compare(a.heldOut, b.heldOut) })
		if best.heldOut < threshold {
			continue
		}
		given++
		if best.same {
			right++
		}
	}
	return creditFigures{right / given, right / wanted, 2 * right / (wanted + given)}
}
