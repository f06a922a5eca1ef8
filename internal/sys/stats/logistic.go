package stats

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/optimize"
)

// Feature is a named value of an example.
type Feature struct {
	Name  string
	Value float64
}

// Example is one labelled case. It counts Weight times.
type Example struct {
	Features []Feature
	Label    bool
	Weight   float64
	// Offset is a part of its log-odds that is not fitted.
	Offset float64
}

// Prior is what a weight is taken to be before any example, and how strongly
// it is pulled back there.
type Prior struct{ Mean, Strength float64 }

// FitLogistic returns the most likely weight of each feature that an example has.
func FitLogistic(examples []Example, priorOf func(feature string) Prior) (map[string]float64, error) {
	p := problem{examples: examples, columns: make([][]int, len(examples))}
	indexOf := map[string]int{}
	var start []float64
	for i, example := range examples {
		for _, feature := range example.Features {
			index, known := indexOf[feature.Name]
			if !known {
				index = len(p.priors)
				indexOf[feature.Name] = index
				p.priors = append(p.priors, priorOf(feature.Name))
				start = append(start, p.priors[index].Mean)
			}
			p.columns[i] = append(p.columns[i], index)
		}
	}
	weights := map[string]float64{}
	if len(start) == 0 {
		return weights, nil
	}
	result, err := optimize.Minimize(optimize.Problem{Func: p.loss, Grad: p.gradient}, start,
		&optimize.Settings{GradientThreshold: 1e-3}, &optimize.LBFGS{})
	if err != nil {
		return nil, fmt.Errorf("the fit did not converge: %w", err)
	}
	for name, index := range indexOf {
		weights[name] = result.X[index]
	}
	return weights, nil
}

type problem struct {
	examples []Example
	// columns holds the index of each feature of each example.
	columns [][]int
	priors  []Prior
}

// margin is an example's log-odds of its own label, with that label's sign.
func (p *problem) margin(i int, weights []float64) (margin, sign float64) {
	margin = p.examples[i].Offset
	for k, feature := range p.examples[i].Features {
		margin += weights[p.columns[i][k]] * feature.Value
	}
	if p.examples[i].Label {
		return margin, 1
	}
	return -margin, -1
}

func (p *problem) loss(weights []float64) float64 {
	total := 0.0
	for i, example := range p.examples {
		margin, _ := p.margin(i, weights)
		total += example.Weight * (max(-margin, 0) + math.Log1p(math.Exp(-math.Abs(margin))))
	}
	for i, prior := range p.priors {
		away := weights[i] - prior.Mean
		total += prior.Strength * away * away / 2
	}
	return total
}

func (p *problem) gradient(slopes, weights []float64) {
	for i, prior := range p.priors {
		slopes[i] = prior.Strength * (weights[i] - prior.Mean)
	}
	for i, example := range p.examples {
		margin, sign := p.margin(i, weights)
		pull := example.Weight * sign / (1 + math.Exp(margin))
		for k, feature := range example.Features {
			slopes[p.columns[i][k]] -= pull * feature.Value
		}
	}
}
