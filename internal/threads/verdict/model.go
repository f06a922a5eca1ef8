package verdict

import (
	"bytes"
	_ "embed" // for the shipped model
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"dokimi/internal/record"
	"dokimi/internal/stream"
	"dokimi/internal/threads/verdict/evidence"
)

// modelVersion is the format of a model file.
const modelVersion = 1

// Model is a logistic regression. It is data: one file of weights, which dokimi-fit writes.
type Model struct {
	Version int `json:"version"`
	// Weights are what each kind of evidence adds to the log-odds, where it holds fully.
	Weights map[string]float64 `json:"weights"`
	// SetByHand names the kinds whose weights a user's fits are to leave alone.
	SetByHand []string `json:"set_by_hand,omitempty"`
	// Wording has a weight for the words and pairs of words of replies. Their
	// sum is the evidence reply_wording.
	Wording map[string]float64 `json:"wording"`
	// A probability at or beyond one of these has high confidence.
	SureBelow float64 `json:"sure_below"`
	SureAbove float64 `json:"sure_above"`
}

//go:embed model.json
var shippedFile []byte

// Shipped returns the model that is built in. It must not be modified.
var Shipped = sync.OnceValue(func() *Model {
	m, err := ParseModel(shippedFile)
	if err != nil {
		panic("model: the embedded file is broken: " + err.Error())
	}
	return m
})

// ParseModel reads a model file.
func ParseModel(content []byte) (*Model, error) {
	var m Model
	if err := stream.Unmarshal(content, &m); err != nil {
		return nil, fmt.Errorf("this is no model as dokimi-fit writes it: %w", err)
	}
	return &m, nil
}

// Validate refuses a file that is no model, or is of a later version.
func (m *Model) Validate() error {
	switch {
	case m.Version != modelVersion:
		return fmt.Errorf(`this program reads "version" %d, not %d`, modelVersion, m.Version)
	case len(m.Weights) == 0:
		return errors.New(`field "weights" is missing or empty`)
	case m.SureBelow < 0 || m.SureBelow > 0.5 || m.SureAbove < 0.5 || m.SureAbove > 1:
		return errors.New(`"sure_below" must be from 0 to 0.5, and "sure_above" from 0.5 to 1`)
	}
	const heaviest = 1000 // so that no sum overflows
	for _, weights := range []map[string]float64{m.Weights, m.Wording} {
		for _, name := range slices.Sorted(maps.Keys(weights)) {
			if math.Abs(weights[name]) > heaviest {
				return fmt.Errorf("the weight of %q must be from -%d to %d", name, heaviest, heaviest)
			}
		}
	}
	return nil
}

// Encode returns the model as a file.
func (m *Model) Encode() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	err := encoder.Encode(m)
	return out.Bytes(), err
}

// IsSure reports whether a probability has high confidence.
func (m *Model) IsSure(probability float64) bool {
	return probability <= m.SureBelow || probability >= m.SureAbove
}

// Weighed is evidence with what each piece adds to the log-odds, and the probability of their sum.
type Weighed struct {
	Evidence    evidence.List
	Probability float64
}

// IsAddressed is the likelier answer.
func (w Weighed) IsAddressed() bool { return w.Probability >= 0.5 }

// Weigh weighs the evidence on a thread. Where a rule holds and the weights do not
// clearly agree, the rule's evidence is given the weight that it takes.
func (m *Model) Weigh(gathered evidence.List, thread *record.Mined) Weighed {
	list := m.complete(gathered, thread)
	sum := 0.0
	for i := range list {
		list[i].Weight = round(m.Weights[list[i].Kind]*list[i].Degree(), 2)
		sum += list[i].Weight
	}
	kind, odds := ruleOf(list)
	if odds > 0 && sum < odds || odds < 0 && sum > odds {
		decisive := &list[slices.IndexFunc(list, func(e record.Evidence) bool { return e.Kind == kind })]
		decisive.Weight = round(decisive.Weight+odds-sum, 2)
		sum = odds
	}
	return Weighed{list, round(1/(1+math.Exp(-sum)), 4)}
}

// complete returns what was gathered, with the evidence that the model itself
// adds, and without what an earlier weighing, a judge or a person did.
func (m *Model) complete(gathered evidence.List, thread *record.Mined) evidence.List {
	added := []string{evidence.BaseRate, evidence.ReplyWording, evidence.Judge, record.OverrideEvidence}
	list := slices.DeleteFunc(slices.Clone(gathered), func(e record.Evidence) bool {
		return slices.Contains(added, e.Kind)
	})
	// A refusal or a postponement often comes in friendly words.
	wording := m.wording(thread)
	if wording.Value != 0 && !list.Has(evidence.ReplyDeclined, evidence.ReplyDeferred) {
		list = append(list, wording)
	}
	return append(list, record.Evidence{Kind: evidence.BaseRate})
}

func round(x float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(x*scale) / scale
}
