package verdict

import (
	"maps"
	"slices"

	"dokimi/internal/record"
	"dokimi/internal/sys/stats"
	"dokimi/internal/threads/verdict/evidence"
)

// Case is a thread with its verdict, and a label that says whether it was addressed.
type Case struct {
	Thread    *record.Thread
	Addressed bool
	// IsCopy marks a thread that stands a second time, with its replies removed. It counts half.
	IsCopy bool
}

// How strongly a weight is pulled to where it starts. From a model that already
// knows much, a few labels should move it only a little.
const (
	pullToStart = 3
	pullToZero  = 0.4
	// Each thread has one kind for what became of its lines, and that should carry the weight.
	pullBaseRate = 100
)

// notAddressedWeight is what a thread that was not addressed counts. They are
// the fewer, and to call one addressed is the dearer mistake.
const notAddressedWeight = 1.5

// Learner fits models.
type Learner struct {
	Start *Model
	// FromScratch forgets the weights of Start, but for those that are set by hand.
	FromScratch bool
}

// Fit returns a model for some cases.
func (l Learner) Fit(cases []Case) (*Model, error) {
	examples := make([]stats.Example, len(cases))
	for i, c := range cases {
		examples[i] = l.example(c)
	}
	learned, err := stats.FitLogistic(examples, l.prior)
	if err != nil {
		return nil, err
	}
	fitted := *l.Start
	fitted.Weights = maps.Clone(l.Start.Weights)
	if l.FromScratch {
		maps.DeleteFunc(fitted.Weights, func(name string, _ float64) bool { return l.learns(name) })
	}
	for name, weight := range learned {
		fitted.Weights[name] = round(weight, 2)
	}
	return &fitted, nil
}

func (l Learner) example(c Case) stats.Example {
	example := stats.Example{Label: c.Addressed, Weight: 1}
	if !c.Addressed {
		example.Weight = notAddressedWeight
	}
	if c.IsCopy {
		example.Weight /= 2
	}
	for _, e := range l.Start.complete(c.Thread.Evidence, &c.Thread.Mined) {
		if l.learns(e.Kind) {
			example.Features = append(example.Features, stats.Feature{Name: e.Kind, Value: e.Degree()})
		} else {
			example.Offset += l.Start.Weights[e.Kind] * e.Degree()
		}
	}
	return example
}

// learns is false of the kinds that only a rule reads, and of those in a stream that are no longer gathered.
func (l Learner) learns(kind string) bool {
	_, isWeighed := Shipped().Weights[kind]
	return isWeighed && !slices.Contains(l.Start.SetByHand, kind)
}

func (l Learner) prior(name string) stats.Prior {
	if l.FromScratch && name == evidence.BaseRate {
		return stats.Prior{Strength: pullBaseRate}
	}
	if l.FromScratch {
		return stats.Prior{Strength: pullToZero}
	}
	return stats.Prior{Mean: l.Start.Weights[name], Strength: pullToStart}
}
