// Package draft has a judge turn review comments into rules for a reviewer's guidance. The judge
// proposes rules for batches of comments, merges the proposals, and checks each rule's citations.
package draft

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"dokimi/internal/judge"
	"dokimi/internal/match"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// Material is what rules are drafted from.
type Material struct {
	// Addressed are the comments that rules may stand on. Declined are requests that the team refused.
	Addressed, Declined []Comment
	// Guidance is what a reviewer is told already.
	Guidance string
}

// Bytes is about the size of the comments as the judge is shown them.
func (m Material) Bytes() int {
	encoded, _ := json.Marshal(showNumbered(m.Addressed)) // never fails
	return len(encoded)
}

const (
	batchSize = 40
	// maxProposed is how many rules one answer may hold, and mergeSize how many are merged in one call.
	maxProposed, mergeSize = 24, 120
	// maxCited is how many of a rule's comments are checked, and so can be cited.
	maxCited = 12
	// fewestPRs keeps one pull request's business from becoming a rule.
	fewestPRs   = 2
	maxGuidance = 24 << 10
)

// proposal is a rule, with the comments that the judge gives for it.
type proposal struct {
	rule     string
	comments []Comment
}

// MostCalls is the most that drafting from some number of comments takes.
func MostCalls(comments int) int {
	if comments < fewestPRs {
		return 0
	}
	answers := ceilDiv(comments, batchSize)
	calls := answers
	for answers > 1 {
		answers = ceilDiv(answers*maxProposed, mergeSize)
		calls += answers
	}
	return calls + min(maxProposed, comments/fewestPRs)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// Rules returns those that the comments support, the one with the most pull requests first. There may be none.
// If the judge fails once, there is no result, since it would pass for all that the comments hold.
func Rules(ctx context.Context, j *judge.Judge, m Material) ([]record.Rule, error) {
	if countPRs(m.Addressed) < fewestPRs {
		return nil, nil
	}
	m.Guidance = text.Cut(m.Guidance, maxGuidance)
	questions := m.proposeQuestions()
	proposals, err := askAll(ctx, j, questions)
	for err == nil && len(questions) > 1 {
		questions = m.mergeQuestions(proposals)
		proposals, err = askAll(ctx, j, questions)
	}
	if err == nil {
		proposals, err = askAll(ctx, j, m.checkQuestions(bestSupported(proposals)))
	}
	if err != nil {
		return nil, err
	}
	var rules []record.Rule
	for _, p := range bestSupported(proposals) {
		rule := record.Rule{Type: record.TypeRule, Rule: p.rule}
		for _, c := range p.comments {
			rule.Comments = append(rule.Comments, c.Citation)
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

func askAll(ctx context.Context, j *judge.Judge, questions []judge.Question[[]proposal]) ([]proposal, error) {
	var proposals []proposal
	for _, answer := range judge.Ask(ctx, j, questions) {
		if answer.Err != nil {
			return nil, fmt.Errorf("the judge failed: %w", answer.Err)
		}
		proposals = append(proposals, answer.Value...)
	}
	return proposals, nil
}

// bestSupported returns the proposals that have enough pull requests, those with the most first.
func bestSupported(proposals []proposal) []proposal {
	proposals = slices.DeleteFunc(proposals, func(p proposal) bool { return countPRs(p.comments) < fewestPRs })
	slices.SortStableFunc(proposals, func(a, b proposal) int { return countPRs(b.comments) - countPRs(a.comments) })
	return proposals
}

func (m Material) proposeQuestions() []judge.Question[[]proposal] {
	const mostDeclined = 15
	batches := ceilDiv(len(m.Addressed), batchSize)
	questions := make([]judge.Question[[]proposal], batches)
	for i := range questions {
		// A batch takes every nth comment, so that it sees many pull requests.
		comments, declined := everyNth(m.Addressed, i, batches), everyNth(m.Declined, i, batches)
		data := proposeData{
			m.Guidance, showDeclined(declined[:min(len(declined), mostDeclined)]), showNumbered(comments),
		}
		cited := make([][]Comment, len(comments))
		for n, c := range comments {
			cited[n] = []Comment{c}
		}
		questions[i] = judge.Question[[]proposal]{
			Task: proposeTask, Data: data, Parse: parseProposals("comments", cited),
		}
	}
	return questions
}

func everyNth(comments []Comment, first, n int) []Comment {
	var chosen []Comment
	for i := first; i < len(comments); i += n {
		chosen = append(chosen, comments[i])
	}
	return chosen
}

func (m Material) mergeQuestions(proposals []proposal) []judge.Question[[]proposal] {
	var questions []judge.Question[[]proposal]
	for part := range slices.Chunk(proposals, mergeSize) {
		data := mergeData{Guidance: m.Guidance}
		var cited [][]Comment
		for n, p := range part {
			data.Proposals = append(data.Proposals, shownProposal{n + 1, p.rule, countPRs(p.comments)})
			cited = append(cited, p.comments)
		}
		questions = append(questions, judge.Question[[]proposal]{
			Task: mergeTask, Data: data, Parse: parseProposals("from", cited),
		})
	}
	return questions
}

func (m Material) checkQuestions(proposals []proposal) []judge.Question[[]proposal] {
	declined := make([]*match.Text, len(m.Declined))
	for i, c := range m.Declined {
		declined[i] = match.Prepare(match.Remark{Message: c.Comment})
	}
	var questions []judge.Question[[]proposal]
	for _, p := range proposals {
		p.comments = spreadOverPRs(p.comments)
		data := checkData{p.rule, m.Guidance, showDeclined(m.declinedLike(p.rule, declined)), showNumbered(p.comments)}
		questions = append(questions, judge.Question[[]proposal]{Task: checkTask, Data: data, Parse: parseCheck(p)})
	}
	return questions
}

// spreadOverPRs returns at most maxCited comments: first one of each pull request.
func spreadOverPRs(comments []Comment) []Comment {
	var firsts, others []Comment
	for _, c := range comments {
		if slices.ContainsFunc(firsts, func(first Comment) bool { return first.Key() == c.Key() }) {
			others = append(others, c)
		} else {
			firsts = append(firsts, c)
		}
	}
	return slices.Concat(firsts, others)[:min(len(comments), maxCited)]
}

// declinedLike returns the declined comments whose words are the most like a rule's.
func (m Material) declinedLike(rule string, texts []*match.Text) []Comment {
	const most = 5
	ruleText := match.Prepare(match.Remark{Message: rule})
	order, scores := make([]int, len(texts)), make([]float64, len(texts))
	for i, declined := range texts {
		order[i], scores[i] = i, match.Shipped().Repeat.Score(match.Pair{A: declined, B: ruleText})
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	var alike []Comment
	for _, i := range order[:min(len(order), most)] {
		alike = append(alike, m.Declined[i])
	}
	return alike
}
