package verdict

import (
	"slices"

	"dokimi/internal/prose"
	"dokimi/internal/record"
	"dokimi/internal/threads/verdict/evidence"
)

// The least log-odds that a rule gives. The first two have low confidence, so that
// a judge or a person looks where a rule goes against the weights.
const addressed, notAddressed, surelyNot = 1, -1, -2.5

// ruleOf states what holds whatever a model's weights are. It returns the
// evidence that decides and its log-odds, which are 0 if the weights are to decide.
func ruleOf(found evidence.List) (kind string, odds float64) {
	isClaimed := found.Has(evidence.ReplyDone, evidence.ReplyPromised)
	isMade := isMadeAsAsked(found)
	for _, rule := range []struct {
		kind   string
		odds   float64
		unless bool
	}{
		{kind: evidence.SuggestionApplied, odds: addressed},
		{kind: evidence.FixUndone, odds: surelyNot, unless: isClaimed},
		{kind: evidence.FixUndone, odds: notAddressed},
		{kind: evidence.NothingFollowed, odds: notAddressed},
		{kind: evidence.ClaimWithoutChange, odds: notAddressed},
		{kind: evidence.CitedFixMerged, odds: addressed},
		{kind: evidence.RemovedAsAsked, odds: addressed},
		// The objected code is still in place.
		{kind: evidence.ChangedAside, odds: notAddressed},
		// After a refusal, or where nothing was asked, the lines changed for other reasons.
		{kind: evidence.ReplyDeclined, odds: notAddressed, unless: isMade},
		{kind: evidence.ReplyDeferred, odds: notAddressed, unless: isMade},
		{kind: evidence.Remark, odds: notAddressed, unless: isMade || isClaimed},
		// To be near is not to answer.
		{kind: evidence.UnrelatedChange, odds: notAddressed, unless: isClaimed || found.Has(evidence.CommitAnswers)},
		// A bot comments on every file, and some are dropped.
		{
			kind: evidence.FileDeleted, odds: notAddressed,
			unless: isClaimed || !found.Has(evidence.ByBot) || found.Has(evidence.LinesChanged),
		},
	} {
		if found.Has(rule.kind) && !rule.unless {
			return rule.kind, rule.odds
		}
	}
	return "", 0
}

// isMadeAsAsked reports whether the very code came that the comment names or proposes.
func isMadeAsAsked(found evidence.List) bool {
	return slices.ContainsFunc(found, func(e record.Evidence) bool {
		return e.Kind == evidence.NewNamesAdded || e.Kind == evidence.ProposalAdded && e.Degree() >= evidence.Most
	})
}

// whyNot is the outcome of a thread that was not addressed.
func whyNot(t *evidence.Thread, thread *record.Mined) record.Outcome {
	request, stance := t.Request, t.Exchange.Stance
	replies := len(prose.Conversation(thread))
	accepts := stance.Acts() || stance == prose.Agreed && !request.Asks
	onlyAsks := request.Tone == prose.Question && !request.Complains && !thread.Bot
	switch {
	case t.Evidence.Has(evidence.FixUndone):
		return record.Reverted
	case stance == prose.Deferred, request.Later && replies == 0:
		return record.Deferred
	case request.Tone == prose.Remark, request.Aside && request.Tone != prose.Demand:
		return record.NoRequest
	case stance == prose.Declined, stance == prose.Withdrawn:
		return record.Declined
	case accepts && (replies == 1 || t.Exchange.Disputed):
		return record.Ignored
	case stance == prose.Done && t.Evidence.Has(evidence.ClaimWithoutChange):
		return record.Ignored
	case onlyAsks:
		return record.NoRequest
	case !t.Exchange.Answered: // a reviewer's own words are no refusal
		return record.Ignored
	}
	return record.Declined
}
