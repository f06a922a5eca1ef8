package verdict

import (
	"errors"
	"math"

	"dokimi/internal/threads"
)

// Prediction is what a model says of a case.
type Prediction struct {
	Case
	Weighed
}

// Predict weighs each case.
func Predict(m *Model, cases []Case) []Prediction {
	predictions := make([]Prediction, len(cases))
	for i, c := range cases {
		predictions[i] = Prediction{c, m.Weigh(c.Thread.Evidence, &c.Thread.Mined)}
	}
	return predictions
}

// ByPR leaves the threads of a pull request out of a fit together.
func ByPR(c Case) string { return c.Thread.PR.Key().String() }

// ByRepo tests each repository with a model that was fitted on the others.
func ByRepo(c Case) string { return string(c.Thread.PR.Repo) }

// ErrOneGroup says that nothing would be left to fit on.
var ErrOneGroup = errors.New("cross-validation needs labels in two groups or more")

// CrossValidate predicts each case by a model that has seen none of its group.
func (l Learner) CrossValidate(cases []Case, groupOf func(Case) string) ([]Prediction, error) {
	const maxFolds = 10
	foldOf := map[string]int{}
	for _, c := range cases {
		if _, known := foldOf[groupOf(c)]; !known {
			foldOf[groupOf(c)] = len(foldOf) % maxFolds
		}
	}
	if len(foldOf) < 2 {
		return nil, ErrOneGroup
	}
	var predictions []Prediction
	for fold := range min(len(foldOf), maxFolds) {
		var taught, tested []Case
		for _, c := range cases {
			if foldOf[groupOf(c)] == fold {
				tested = append(tested, c)
			} else {
				taught = append(taught, c)
			}
		}
		m, err := l.Fit(taught)
		if err != nil {
			return nil, err
		}
		predictions = append(predictions, Predict(m, tested)...)
	}
	return predictions, nil
}

// Score sums up some predictions.
type Score struct {
	threads.Agreement
	// LogLoss is how much the labels surprise the model, on average. Lower is better.
	LogLoss float64
}

// ScoreOf scores some predictions.
func ScoreOf(predictions []Prediction) Score {
	const leastLikely = 1e-4
	var score Score
	for _, p := range predictions {
		score.Add(p.Addressed, p.IsAddressed())
		likelihood := p.Probability
		if !p.Addressed {
			likelihood = 1 - p.Probability
		}
		score.LogLoss -= math.Log(max(likelihood, leastLikely)) / float64(len(predictions))
	}
	return score
}

// IsBetterThan reports whether the probabilities are clearly nearer to the labels, with fewer wrong answers.
func (s Score) IsBetterThan(other Score) bool {
	const clearly = 0.005
	return s.LogLoss < other.LogLoss-clearly && s.Observed() > other.Observed()
}
