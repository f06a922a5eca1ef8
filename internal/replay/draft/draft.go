// Package draft has a judge turn review comments into rules for a reviewer's guidance, check them against
// today's repository, and say which later comments each rule would have asked for.
package draft

import (
	"context"
	"fmt"
	"slices"

	"dokimi/internal/judge"
	"dokimi/internal/record"
)

const (
	batchSize = 40
	// maxProposed is how many rules one answer may hold, and mergeSize how many are merged in one call.
	maxProposed, mergeSize = 24, 120
	// fewestPRs keeps one pull request's business from becoming a rule.
	fewestPRs = 2
)

// Drafter drafts rules for a repository. If its judge fails once there is no result, since
// that would pass for all that the comments hold.
type Drafter struct {
	Judge *judge.Judge
	Material
	Today
	// Dropped is told of each rule that does not hold today.
	Dropped func(rule, reason string)
}

// proposal is a rule, with the comments that the judge gives for it.
type proposal struct {
	rule     string
	comments []Comment
}

func (p proposal) lastAsked() string {
	last := ""
	for _, c := range p.comments {
		last = max(last, c.Date)
	}
	return last
}

// Rules returns the repository's rules and the drafted ones, each with the earlier comments that asked for it.
// The one with the most pull requests is first.
func (d Drafter) Rules(ctx context.Context) ([]record.Rule, error) {
	questions := d.proposeQuestions()
	proposals, err := askAll(ctx, d.Judge, questions)
	for err == nil && len(questions) > 1 {
		questions = d.mergeQuestions(proposals)
		proposals, err = askAll(ctx, d.Judge, questions)
	}
	if err != nil {
		return nil, err
	}
	checks, err := askAll(ctx, d.Judge, d.checkQuestions(proposals))
	if err != nil {
		return nil, err
	}
	rules := d.RulesOf(d.Current)
	for _, check := range checks {
		if check.keep {
			rules = append(rules, check.Rule)
		} else {
			d.Dropped(check.Rule.Rule, check.reason)
		}
	}
	return d.withSupport(ctx, rules)
}

// withSupport counts anew who asked for each rule. What the judge cited while it drafted is neither strict nor complete.
func (d Drafter) withSupport(ctx context.Context, rules []record.Rule) ([]record.Rule, error) {
	askers, err := d.rulesAskingFor(ctx, rules, d.Earlier)
	if err != nil {
		return nil, err
	}
	for r := range rules {
		rule := &rules[r]
		rule.Comments = []record.Citation{}
		for c, comment := range d.Earlier {
			if slices.Contains(askers[c], r) {
				rule.Comments = append(rule.Comments, comment.citation)
			}
		}
		if rule.From == record.FromDraft && rule.PullRequests() < fewestPRs {
			rule.Candidate = "fewer than two pull requests asked for it"
		}
	}
	slices.SortStableFunc(rules, func(a, b record.Rule) int { return b.PullRequests() - a.PullRequests() })
	return rules, nil
}

func askAll[T any](ctx context.Context, j *judge.Judge, questions []judge.Question[[]T]) ([]T, error) {
	var all []T
	for _, answer := range judge.Ask(ctx, j, questions) {
		if answer.Err != nil {
			return nil, fmt.Errorf("the judge failed: %w; a rerun asks only what was not answered", answer.Err)
		}
		all = append(all, answer.Value...)
	}
	return all, nil
}

// MostCalls is the most that Rules and Cover take.
func (d Drafter) MostCalls() int {
	answers := ceilDiv(len(d.Earlier), batchSize)
	calls := answers + min(answers, 1)*maxProposed/checkSize
	for answers > 1 {
		answers = ceilDiv(answers*maxProposed, mergeSize)
		calls += answers
	}
	batches := ceilDiv(len(d.Earlier), batchSize) + ceilDiv(len(d.Later), batchSize)
	return calls + batches*ceilDiv(len(d.RulesOf(d.Current))+maxProposed, rulesAtOnce)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
