package verdict

import (
	"slices"

	"dokimi/internal/history"
	"dokimi/internal/prose"
	"dokimi/internal/record"
)

// The scores beyond which a verdict has high confidence. They differ because a
// thread is more likely addressed than not.
const (
	sureAbove = 0.9
	sureBelow = -3.0
)

// Observations is the evidence on one thread.
type Observations []record.Evidence

func (d Observations) has(kinds ...string) bool {
	return slices.ContainsFunc(d, func(e record.Evidence) bool { return slices.Contains(kinds, e.Kind) })
}

// Decision is whether a thread was addressed, and how that was found.
type Decision struct {
	Addressed, Sure bool
	// ByRule says that the evidence settled it, whatever the weights.
	ByRule bool
}

// Decide applies the rules, and where none holds, the weights.
func (d Observations) Decide(weights Weights) Decision {
	score := weights[Bias]
	for _, evidence := range d {
		score += weights[evidence.Kind] + setByHand[evidence.Kind]
	}
	// What was asked for shows in the change, and not only its place.
	madeAnyway := d.has(kindSuggestionAdapted) ||
		d.has(kindLinesChanged, kindAddedBeside) && d.has(kindNamesChanged, kindWordsEchoed, kindRemovedAsAsked)
	switch {
	case d.has(kindSuggestionApplied):
		return Decision{Addressed: true, Sure: true, ByRule: true}
	case d.has(kindNothingFollowed, kindFixUndone):
		return Decision{Sure: true, ByRule: true}
	case d.has(kindReplyDeclined, kindReplyDeferred, kindWithdrawn) && !madeAnyway,
		d.has(kindRemark) && !d.has(kindReplyDone, kindReplyPromised):
		return Decision{Sure: !d.has(kindLinesChanged, kindAddedBeside, kindOutdated), ByRule: true}
	}
	// A claim of a fix stands unless the code speaks against it.
	claimed := d.has(kindReplyDone) &&
		!d.has(kindUnchanged, kindSuggestionNotApplied, kindSuggestionLost, kindWhitespaceOnly)
	// So does a change nearby that fits the comment, if nobody argued.
	fitting := d.has(kindChangedNearby) && d.has(kindNamesChanged, kindWordsEchoed, kindReplyPromised) &&
		!d.has(kindByBot, kindReplyDiscussed, kindReplyObjected, kindSuggestionNotApplied, kindWhitespaceOnly)
	// Silence, and no change that could be an answer.
	quiet := d.has(kindUnchanged) && score < -1 &&
		!d.has(kindReplyDone, kindReplyPromised, kindNamesElsewhere, kindTestAdded, kindReviewerInsisted)
	return Decision{Addressed: score > 0 || claimed || fitting, Sure: (score > sureAbove || score < sureBelow || quiet) && !d.has(kindUnreadable, kindCommitMissing)}
}

// byEvidence returns the function that decides each of the threads. All are
// traced first, since a change near two threads belongs to one.
func byEvidence(pr *history.PR, threads []record.Thread, window int) func(int) (record.Verdict, error) {
	observers, failures := make([]*observer, len(threads)), make([]error, len(threads))
	var all []*observer
	for i := range threads {
		if threads[i].Skip != "" {
			continue
		}
		observers[i], failures[i] = newObserver(pr, &threads[i], window)
		if failures[i] == nil {
			all = append(all, observers[i])
		}
	}
	return func(i int) (record.Verdict, error) {
		q := observers[i]
		if failures[i] != nil {
			return record.Verdict{}, failures[i]
		}
		q.others = all
		if err := q.observe(); err != nil {
			return record.Verdict{}, err
		}
		return q.verdict(), nil
	}
}

func (q *observer) verdict() record.Verdict {
	decision := q.evidence.Decide(fitted)
	outcome, confidence := record.Fixed, record.Low
	switch {
	case q.seen == nil && q.exchange.Stance <= prose.Discussed && !q.has(kindRemark, kindOutdated, kindNoChangeSeen):
		return record.NewVerdict(record.Unknown, record.Low, q.evidence...)
	case !decision.Addressed:
		outcome = q.whyNot()
	}
	if decision.Sure {
		confidence = record.High
	}
	if !decision.ByRule {
		for i, evidence := range q.evidence {
			q.evidence[i].Weight = fitted[evidence.Kind] + setByHand[evidence.Kind]
		}
	}
	verdict := record.NewVerdict(outcome, confidence, q.evidence...)
	if q.seen != nil {
		verdict.Code = excerpt(q.seen)
	}
	return verdict
}

// whyNot is the outcome of a thread that was not addressed.
func (q *observer) whyNot() record.Outcome {
	answered := q.has(kindReplyDiscussed, kindReplyObjected, kindReplyAgreed)
	switch tone := q.request.Tone; {
	case q.has(kindFixMade):
		return record.Reverted
	case q.has(kindReplyDeferred):
		return record.Deferred
	case tone == prose.Remark, tone == prose.Question && answered:
		return record.NoRequest
	case q.has(kindReplyDeclined, kindWithdrawn, kindReplyObjected, kindReplyDiscussed):
		return record.Declined
	case q.request.Later:
		return record.Deferred
	}
	return record.Ignored
}
