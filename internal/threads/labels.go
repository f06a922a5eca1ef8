package threads

import (
	"errors"
	"iter"

	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// Labels say whether threads were addressed, by the thread's URL or id.
type Labels map[string]bool

type label struct {
	URL       string `json:"url"`
	ID        string `json:"id"`
	Addressed *bool  `json:"addressed"`
}

func (l *label) Validate() error {
	if l.URL == "" && l.ID == "" || l.Addressed == nil {
		return errors.New(`a label needs "url" or "id", and "addressed" as true or false`)
	}
	return nil
}

// ReadLabels reads labels. A gold.json is a list of them too.
func ReadLabels(objects iter.Seq2[stream.Object, error]) (Labels, error) {
	labels := Labels{}
	for object, err := range objects {
		var l label
		if err == nil {
			err = object.Decode(&l)
		}
		if err != nil {
			return nil, err
		}
		if l.URL == "" {
			l.URL = l.ID
		}
		labels[l.URL] = *l.Addressed
	}
	return labels, nil
}

// Of returns a thread's label.
func (l Labels) Of(thread *record.Thread) (addressed, found bool) {
	addressed, found = l[string(thread.URL)]
	if !found {
		addressed, found = l[thread.ID]
	}
	return addressed, found
}

// Agreement counts the four pairs of label and verdict.
type Agreement struct {
	BothAddressed int `json:"both_addressed"`
	OnlyLabel     int `json:"only_label_addressed"`
	OnlyVerdict   int `json:"only_verdict_addressed"`
	Neither       int `json:"neither_addressed"`
}

// Add counts one thread.
func (a *Agreement) Add(label, verdict bool) {
	switch {
	case label && verdict:
		a.BothAddressed++
	case label:
		a.OnlyLabel++
	case verdict:
		a.OnlyVerdict++
	default:
		a.Neither++
	}
}

// Total counts the threads.
func (a Agreement) Total() int { return a.BothAddressed + a.OnlyLabel + a.OnlyVerdict + a.Neither }

// Observed is the share of threads on which the two agree. Like the measures
// below, it is NaN where it is not defined.
func (a Agreement) Observed() float64 { return share(a.BothAddressed+a.Neither, a.Total()) }

// Sensitivity is the share found of the threads labelled as addressed.
func (a Agreement) Sensitivity() float64 { return share(a.BothAddressed, a.BothAddressed+a.OnlyLabel) }

// Specificity is the share found of the threads labelled as not addressed.
func (a Agreement) Specificity() float64 { return share(a.Neither, a.Neither+a.OnlyVerdict) }

// Balanced is the mean of Sensitivity and Specificity.
func (a Agreement) Balanced() float64 { return (a.Sensitivity() + a.Specificity()) / 2 }

// Kappa is Cohen's kappa: the agreement beyond what chance would give.
func (a Agreement) Kappa() float64 {
	labelled, judged := share(a.BothAddressed+a.OnlyLabel, a.Total()), share(a.BothAddressed+a.OnlyVerdict, a.Total())
	chance := labelled*judged + (1-labelled)*(1-judged)
	return (a.Observed() - chance) / (1 - chance)
}

func share(part, whole int) float64 { return float64(part) / float64(whole) }
