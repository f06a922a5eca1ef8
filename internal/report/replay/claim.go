package replay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/report/document"
	"dokimi/internal/sys/stats"
)

// This file decides what a replay may claim: that an arm is better, and that a gate is passed.

// conclude says what a test shows of an arm and the baseline, and how many more pull requests it would
// take if it shows nothing.
func (r *Replay) conclude(t Test, arm, base Arm, comparisons int) (conclusion string, morePRs int) {
	if why := r.withheld(arm, base); why != "" {
		return "No conclusion: " + why + ".", 0
	}
	winner, loser := arm, base
	if t.Difference < 0 {
		winner, loser = base, arm
	}
	switch fewest := stats.FewestToTell(comparisons); {
	case t.PullRequests == 0:
		return fmt.Sprintf("No conclusion: %s and %s share no task with an addressed comment.", arm.Name, base.Name), 0
	case t.DifferingPRs == 0: // there is no rate from which to tell how many it would take
		return fmt.Sprintf("Nothing tells %s from %s: they differ on 0 of %s.",
			arm.Name, base.Name, text.Count(t.PullRequests, "pull request")), 0
	case t.DifferingPRs < fewest:
		return fmt.Sprintf("There are too few pull requests to tell %s from %s: they differ on %d of %d, and it takes %d.",
			arm.Name, base.Name, t.DifferingPRs, t.PullRequests, fewest), t.morePRs(comparisons)
	case t.PHolm > stats.Alpha:
		return fmt.Sprintf("The difference between %s and %s could be chance.",
			arm.Name, base.Name), t.morePRs(comparisons)
	case r.Basis == BasisPlace:
		return fmt.Sprintf("By place, net of the chance floor, %s hits more than %s.", winner.Name, loser.Name), 0
	case r.PointsBy != record.ByJudge && winner.mayLeadByGuessing(loser):
		return fmt.Sprintf("No conclusion: guesses could earn much of the lead that %s has on %s. A judge can tell.",
			winner.Name, loser.Name), 0
	}
	return fmt.Sprintf("%s catches more than %s.", winner.Name, loser.Name), 0
}

// mayLeadByGuessing reports whether most of an arm's findings match nothing, and the floors make up half its lead.
func (a Arm) mayLeadByGuessing(other Arm) bool {
	lead := a.Share - other.Share
	floorsLead := a.Floor.OrZero() - other.Floor.OrZero()
	return 2*floorsLead >= lead && a.Noise.unmatchedShare > 2.0/3
}

// withheld says why nothing may be concluded of some arms, or is empty.
func (r *Replay) withheld(arms ...Arm) string {
	if r.Missing > 0 {
		return fmt.Sprintf("%d of the %d planned answers are missing", r.Missing, r.Planned)
	}
	return r.tooManyFailed(arms...)
}

func (r *Replay) tooManyFailed(arms ...Arm) string {
	for _, arm := range arms {
		failed := arm.Failures.Total() + arm.Partial
		switch {
		case failed == arm.Answers:
			return fmt.Sprintf("every answer of %s %s", arm.Name, failedOr(arm.Partial))
		case isMany(failed, arm.Answers):
			return fmt.Sprintf("%d of the %s of %s %s", failed, text.Count(arm.Answers, "answer"), arm.Name, failedOr(arm.Partial))
		}
	}
	if r.Unjudged > 0 && isMany(r.Unjudged, r.Questions) {
		return fmt.Sprintf("the judge failed on %d of %s", r.Unjudged, text.Count(r.Questions, "question"))
	}
	return ""
}

// failedOr words what became of some answers, of which a number were only partial.
func failedOr(partial int) string {
	if partial > 0 {
		return "failed or may lack findings"
	}
	return "failed"
}

// conclusions has a sentence for each arm but the baseline, or for a lone arm.
func (r *Replay) conclusions() []string {
	var sentences []string
	for _, c := range r.Comparisons {
		if !slices.Contains(sentences, c.Conclusion) {
			sentences = append(sentences, c.Conclusion)
		}
	}
	if len(sentences) > 0 {
		return sentences
	}
	if why := r.withheld(r.Arms...); why != "" {
		return []string{"No conclusion: " + why + "."}
	}
	arm := r.Arms[0]
	return []string{fmt.Sprintf("%s %s %s of %s (%s).",
		arm.Name, r.verb(), arm.Caught.Hits.Count(),
		text.Count(arm.Caught.Comments, "addressed comment"), arm.Share.Percent())}
}

func (r *Replay) verb() string {
	if r.Basis == BasisPlace {
		return "hits the place of"
	}
	return "makes the point of"
}

// rounding is less than any difference that counts.
const rounding = 1e-9

// Gate names the figures that --fail-under and its like hold to a floor.
type Gate struct{ RecallAddressed, RecallSamePoint *float64 }

// Check returns an error if too much failed for a conclusion. With a gate it also does if the run is broken
// in any way, or an arm is under a floor. The baseline is spared unless it is the only arm.
func (r *Replay) Check(gate Gate) error {
	if gate == (Gate{}) {
		if why := r.tooManyFailed(r.Arms...); why != "" {
			return errors.New("there is no conclusion: " + why)
		}
		return nil
	}
	if broken := r.broken(); broken != "" {
		return fmt.Errorf("%s, so the figures are not whole", broken)
	}
	for _, arm := range r.Arms {
		if arm.Name == r.Baseline && len(r.Arms) > 1 {
			continue
		}
		err := cmp.Or(
			under("recall_addressed of "+arm.Name, arm.RecallAddressed, gate.RecallAddressed),
			under("recall_same_point of "+arm.Name, arm.RecallSamePoint, gate.RecallSamePoint))
		if err != nil {
			return err
		}
	}
	return nil
}

// broken says why the run can pass no gate, or is empty. A failed answer scores 0 there, and so cannot help an arm.
func (r *Replay) broken() string {
	isAnswered := func(arm Arm) bool { return arm.Failures.Total() < arm.Answers }
	switch {
	case len(r.NotRun) > 0:
		return text.Count(len(r.NotRun), "task") + " could not be run"
	case r.Unjudged+r.UnjudgedVerdicts > 0:
		return "the judge failed on " + text.Count(r.Unjudged+r.UnjudgedVerdicts, "question")
	case !slices.ContainsFunc(r.Arms, isAnswered):
		return "every answer failed"
	}
	return r.withheld()
}

func under(name string, value document.Number, floor *float64) error {
	if floor == nil || float64(value) >= *floor-rounding {
		return nil
	}
	return fmt.Errorf("%s is %s, under %v", name, value, *floor)
}
