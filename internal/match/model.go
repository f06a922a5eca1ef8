package match

import (
	_ "embed" // for the weights
	"encoding/json"
	"math"
	"sync"

	"dokimi/internal/diff"
)

// Model turns the features of a pair into the log-odds that it makes one point.
type Model struct {
	Weights map[string]float64 `json:"weights"`
	// Same is the score from which a pair counts as the same, with no judge.
	Same float64 `json:"same"`
	// Alike is the lower score from which the bot lists a finding beside an open comment.
	Alike float64 `json:"alike,omitempty"`
}

// Models is one model for each use, since the two meet different texts and pay
// differently for a mistake.
type Models struct {
	// Repeat compares a bot's finding with its earlier ones.
	Repeat Model `json:"repeat"`
	// Credit compares a maintainer's comment, A, with a reviewer's finding, B.
	Credit Model `json:"credit"`
	// NoGuess must agree with it. It sees no place, and tells a finding that makes the
	// point from one that is about other code, or could be said of any line.
	NoGuess Model `json:"no_guess"`
}

//go:embed weights.json
var weightsFile []byte

// Shipped returns the models that the accuracy tests fit, under -update.
var Shipped = sync.OnceValue(func() Models {
	var models Models
	if err := json.Unmarshal(weightsFile, &models); err != nil {
		panic("match: the embedded weights are broken: " + err.Error())
	}
	return models
})

// Score is the log-odds that a pair makes one point. Place alone is never
// enough, so texts that have nothing in common score minus infinity.
func (m Model) Score(p Pair) float64 {
	if !p.related() {
		return math.Inf(-1)
	}
	score := 0.0
	for _, feature := range p.Features() {
		score += m.Weights[feature.Name] * feature.Value
	}
	return score
}

// CreditScore is the log-odds that a finding, B, makes a comment's point.
func (m Models) CreditScore(p Pair) float64 {
	const beside = 3
	switch {
	case !p.OtherFile && p.Lines <= beside && p.B.Message != "" && diff.SameButForSpace(p.A.Message, p.B.Message):
		return math.Inf(1)
	case !p.B.SaysSomething():
		return math.Inf(-1)
	}
	score := m.Credit.Score(p)
	if score >= m.Credit.Same && m.NoGuess.Score(p) < m.NoGuess.Same {
		return m.Credit.Same - 1 // no credit, but a judge should see it
	}
	return score
}

// SaysSomething is false of a text that has no word of its own, but only names or repeats its code.
func (t *Text) SaysSomething() bool { return t.speaks || len(t.edits) > 0 }

// related reports whether the texts share a telling word, a kind of complaint, or
// the code that one of them speaks of.
func (p Pair) related() bool {
	a, b := p.A, p.B
	shown := a.shows && cosine(a.code, b.terms) > 0 || cosine(a.edits, b.quotes) > 0
	return shown || cosine(a.letters, b.letters) > 0 || cosine(a.topics, b.topics) > 0
}
