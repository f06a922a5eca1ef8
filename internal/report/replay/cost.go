package replay

import (
	"math"

	"dokimi/internal/record"
	"dokimi/internal/report/document"
)

// Cost is what an arm's answers took. A figure is null where the reviewer does not say.
type Cost struct {
	// CostUSD is of all its calls, the failed ones too.
	CostUSD document.Number `json:"cost_usd"`
	// The others are of one repetition, on the tasks that count.
	CostPerPR    document.Number `json:"cost_usd_per_pull_request"`
	CostPerCatch document.Number `json:"cost_usd_per_catch"`
	TokensPerPR  document.Number `json:"tokens_per_pull_request"`
	SecondsPerPR document.Number `json:"seconds_per_pull_request"`
}

func dollars(g *record.Grade) float64 { return orNaN(g.CostUSD) }
func tokens(g *record.Grade) float64  { return orNaN(g.InputTokens) + orNaN(g.OutputTokens) }
func seconds(g *record.Grade) float64 { return orNaN(g.Seconds) }

func costOf(all, counted *armGrades, caught document.Number) Cost {
	total, known := 0.0, false
	for _, grade := range all.all() {
		// A call that failed may not have got as far as a bill.
		if grade.CostUSD != nil || grade.Failure == "" {
			total, known = total+dollars(grade), true
		}
	}
	if !known {
		total = math.NaN()
	}
	return Cost{
		CostUSD: document.Number(total), CostPerPR: counted.perPR(dollars), CostPerCatch: counted.sum(dollars) / caught,
		TokensPerPR: counted.perPR(tokens), SecondsPerPR: counted.perPR(seconds),
	}
}

func (a *armGrades) perPR(figure func(*record.Grade) float64) document.Number {
	prs := map[record.PRKey]bool{}
	for _, task := range a.byTask {
		prs[task[0].PR()] = true
	}
	return a.sum(figure) / document.Number(len(prs))
}
