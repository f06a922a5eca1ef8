package verdict

import (
	"math"
	"strings"
	"testing"

	"dokimi/internal/record"
	"dokimi/internal/threads/verdict/evidence"
)

func listOf(kinds string) (list evidence.List) {
	for kind := range strings.FieldsSeq(kinds) {
		list = append(list, record.Evidence{Kind: kind})
	}
	return list
}

// TestRulesHoldUnderAnyModel weighs each case with a model that always says yes, and one that always says no.
func TestRulesHoldUnderAnyModel(t *testing.T) {
	const weightsDecide = 0
	for kinds, side := range map[string]float64{
		"suggestion_applied reply_declined":           addressed,
		"reply_done cited_fix_merged":                 addressed,
		"removed_as_asked reply_deferred":             addressed,
		"reply_done fix_undone cited_fix_merged":      notAddressed,
		"reply_done nothing_followed":                 notAddressed,
		"reply_done claim_without_change":             notAddressed,
		"reply_done changed_aside":                    notAddressed,
		"reply_declined lines_changed words_echoed":   notAddressed,
		"reply_deferred lines_changed":                notAddressed,
		"remark lines_changed":                        notAddressed,
		"change_shares_nothing":                       notAddressed,
		"file_deleted by_bot":                         notAddressed,
		"reply_declined new_names_added":              weightsDecide,
		"reply_deferred proposal_added":               weightsDecide,
		"remark reply_done":                           weightsDecide,
		"change_shares_nothing reply_promised":        weightsDecide,
		"change_shares_nothing commit_answers_review": weightsDecide,
		"file_deleted":                                weightsDecide,
		"file_deleted by_bot reply_done":              weightsDecide,
		"file_deleted by_bot lines_changed":           weightsDecide,
	} {
		for _, lean := range []float64{-5, 5} {
			m := &Model{Weights: map[string]float64{evidence.BaseRate: lean}, SureBelow: 0.1, SureAbove: 0.9}
			weighed := m.Weigh(listOf(kinds), &record.Mined{})
			isOverruled := side*lean < 0
			if weighed.IsAddressed() != (lean > 0 != isOverruled) || m.IsSure(weighed.Probability) == isOverruled {
				t.Errorf("%s, from %v: the probability is %v", kinds, lean, weighed.Probability)
			}
			sum := 0.0
			for _, e := range weighed.Evidence {
				sum += e.Weight
			}
			if math.Abs(1/(1+math.Exp(-sum))-weighed.Probability) > 1e-4 {
				t.Errorf("%s, from %v: the weights sum to %v", kinds, lean, sum)
			}
		}
	}
}

func TestAnUndoneFixThatNobodyClaimsIsSure(t *testing.T) {
	if p := Shipped().Weigh(listOf("fix_undone"), &record.Mined{}).Probability; !Shipped().IsSure(p) || p > 0.5 {
		t.Errorf("the probability is %v", p)
	}
}

func TestAModelWithKindsThatAreNoLongerGatheredOpens(t *testing.T) {
	m, err := ParseModel([]byte(`{"version": 1, "sure_below": 0.1, "sure_above": 0.88, "set_by_hand": ["resolved", "remark"],
		"weights": {"resolved": 0.4, "remark": -3.5, "lines_changed": 1.26, "lines_touched_up": 0.08}}`))
	if err != nil {
		t.Fatal(err)
	}
	if weighed := m.Weigh(listOf("lines_changed"), &record.Mined{}); weighed.Probability != 0.779 {
		t.Errorf("the probability is %v", weighed.Probability)
	}
}
