package fit

import (
	"errors"
	"math"

	"dokimi/internal/threads/labels"
	"dokimi/internal/threads/verdict/model"
)

// Prediction is what a model says of a case.
type Prediction struct {
	Case
	Probability float64
	Sure        bool
}

// Predict weighs each case.
func Predict(m *model.Model, cases []Case) []Prediction {
	predictions := make([]Prediction, len(cases))
	for i, c := range cases {
		probability := m.Weigh(c.Thread.Evidence, &c.Thread.Mined).Probability
		predictions[i] = Prediction{c, probability, m.IsSure(probability)}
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
	// All compares every answer with its label, and Sure those of high confidence.
	All, Sure labels.Agreement
	// LogLoss is how much the labels surprise the model, on average. Lower is better.
	LogLoss float64
	// CalibrationError is the mean gap between the probability and the share
	// that is addressed, in ten bins of equal width.
	CalibrationError float64
}

// ScoreOf scores some predictions.
func ScoreOf(predictions []Prediction) Score {
	const bins, leastLikely = 10, 1e-4
	var (
		score Score
		gaps  [bins]float64
	)
	count := float64(len(predictions))
	for _, p := range predictions {
		answer := model.IsAddressed(p.Probability)
		score.All.Add(p.Addressed, answer)
		if p.Sure {
			score.Sure.Add(p.Addressed, answer)
		}
		gap := -p.Probability
		if p.Addressed {
			gap++
		}
		gaps[min(int(p.Probability*bins), bins-1)] += gap
		score.LogLoss -= math.Log(max(1-math.Abs(gap), leastLikely)) / count
	}
	for _, gap := range gaps {
		score.CalibrationError += math.Abs(gap) / count
	}
	return score
}

// IsBetterThan reports whether the probabilities are clearly nearer to the labels, with fewer wrong answers.
func (s Score) IsBetterThan(other Score) bool {
	const clearly = 0.005
	return s.LogLoss < other.LogLoss-clearly && s.All.Observed() > other.All.Observed()
}
