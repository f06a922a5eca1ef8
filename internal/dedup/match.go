package dedup

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/conversation"
	"dokimi/internal/judge"
	"dokimi/internal/lines"
	"dokimi/internal/record"
	"dokimi/internal/text"
)

// How alike two messages must be to be one issue: on one line, and a few lines apart.
const alikeInPlace, alikeNearby = 0.3, 0.6

func (i *issue) drop(repeats *issue, reason string) {
	i.repeats, i.reason, repeats.repeated = repeats, reason, true
}

// distance is in lines, and false for issues that cannot be the same.
func distance(a, b *issue) (int, bool) {
	differ := a.File != b.File || a.Rule != "" && b.Rule != "" && a.Rule != b.Rule
	_, lastA := a.Span()
	_, lastB := b.Span()
	if a.Line == b.Line || lastA == lastB {
		return 0, !differ
	}
	return max(lines.Span(a.Span()).Distance(lines.Span(b.Span())), 1), !differ
}

// matchLines is the fast pass.
func (p *planner) matchLines() {
	for n, finding := range p.findings {
		var best *issue
		for _, other := range slices.Concat(p.comments, p.findings[:n]) {
			apart, related := distance(finding, other)
			switch {
			case !related || apart > 0 || other.repeats != nil:
			// Nobody looks at a closed thread again, so its line alone is not enough.
			case other.dismissed && (finding.Rule == "" || other.Rule == "") && similarity(finding, other) < alikeInPlace:
			case best == nil || other.thread != nil && !other.dismissed && similarity(finding, other) > similarity(finding, best):
				best = other
			}
		}
		if best != nil {
			finding.drop(best, record.DuplicateSameLine)
		}
	}
}

// candidates are the comments that a finding may repeat, the nearest first. One
// that the review still reports in place has not moved.
func (p *planner) candidates(finding *issue) []*issue {
	near := slices.DeleteFunc(slices.Clone(p.comments), func(comment *issue) bool {
		apart, related := distance(finding, comment)
		return !related || apart > p.Distance || comment.repeated && p.Judge == nil
	})
	slices.SortStableFunc(near, func(a, b *issue) int {
		toA, _ := distance(finding, a)
		toB, _ := distance(finding, b)
		return toA - toB
	})
	return near
}

// matchMeaning is the semantic pass.
func (p *planner) matchMeaning(ctx context.Context) {
	if p.Judge != nil {
		p.askJudge(ctx)
		return
	}
	for n, finding := range p.findings {
		if finding.repeats != nil {
			continue
		}
		// A linter says the same of many lines, so within a review only a rewording counts.
		reworded := slices.DeleteFunc(slices.Clone(p.findings[:n]), func(other *issue) bool {
			apart, related := distance(finding, other)
			return !related || apart > p.Distance || other.repeats != nil || finding.Rule != "" || isTemplate(finding, other)
		})
		for _, other := range append(p.candidates(finding), reworded...) {
			if similarity(finding, other) >= alikeNearby && !p.nameDifferentThings(finding, other) {
				finding.drop(other, record.DuplicateSimilar)
				break
			}
		}
	}
}

func similarity(a, b *issue) float64 {
	stemsA, stemsB := conversation.Stems(a.Message), conversation.Stems(b.Message)
	if len(stemsA)+len(stemsB) == 0 && a.Message != b.Message {
		return 0
	}
	return lines.Similarity(stemsA, stemsB)
}

// isTemplate reports whether two messages are one sentence with at most a few
// words filled in.
func isTemplate(a, b *issue) bool {
	wordsA, wordsB := lines.Words(a.Message), lines.Words(b.Message)
	differing := 0
	for i := range min(len(wordsA), len(wordsB)) {
		if wordsA[i] != wordsB[i] {
			differing++
		}
	}
	return len(wordsA) == len(wordsB) && differing <= 2
}

// nameDifferentThings tells "x is unused" from "y is unused": each message names
// something, in quotes or from its line of code, that the other does not.
func (p *planner) nameDifferentThings(a, b *issue) bool {
	namesMore := func(one, other *issue) bool {
		quoted, code := conversation.ReadRequest(strings.ReplaceAll(one.Message, "'", "`")).Names, p.code(one)
		return slices.ContainsFunc(lines.Words(one.Message), func(word string) bool {
			return lines.CountWord(other.Message, word) == 0 && (slices.Contains(quoted, word) || lines.CountWord(code, word) > 0)
		})
	}
	return namesMore(a, b) && namesMore(b, a)
}

// code is an issue's lines at the head, or "" if they cannot be read.
func (p *planner) code(i *issue) string {
	file, err := p.pr.File(p.pr.Head, i.File)
	if err != nil {
		return ""
	}
	content, err := p.pr.Text(file)
	if err != nil {
		return ""
	}
	return content.Slice(lines.Span(i.Span())).String()
}

const judgeTask = `Decide whether a new review finding repeats an earlier remark on the same file: the same
problem in the same code, perhaps reworded or moved by a few lines. The same kind of problem
in other code is not a repeat. If you are in doubt, it is not a repeat.

Answer with one JSON object and nothing else. Its key "duplicate" is true or false.
`

type judgeData struct {
	Path    string      `json:"path"`
	New     judgeRemark `json:"new_finding"`
	Earlier judgeRemark `json:"earlier_remark"`
}

type judgeRemark struct {
	Line    record.Line `json:"line"`
	Code    string      `json:"code"`
	Message string      `json:"message"`
}

// askJudge puts one pair in each call, so that no verdict sways another.
func (p *planner) askJudge(ctx context.Context) {
	const maxPairs, maxBytes = 3, 6000
	type pair struct {
		finding, other *issue
		same           bool
	}
	remark := func(i *issue) judgeRemark {
		return judgeRemark{i.Line, text.Cut(p.code(i), maxBytes), text.Cut(i.Message, maxBytes)}
	}
	var (
		pairs     []*pair
		questions []judge.Question
	)
	for n, finding := range p.findings {
		if finding.repeats != nil {
			continue
		}
		others := p.candidates(finding)
		for _, other := range p.findings[:n] {
			if apart, related := distance(finding, other); related && apart <= p.Distance && other.repeats == nil {
				others = append(others, other)
			}
		}
		for _, other := range others[:min(len(others), maxPairs)] {
			asked := &pair{finding: finding, other: other}
			pairs = append(pairs, asked)
			questions = append(questions, judge.Question{
				Task: judgeTask, Data: judgeData{finding.File, remark(finding), remark(other)},
				Fail: func(error) {}, // the finding is new
				Accept: func(answer gjson.Result) (err error) {
					asked.same, err = judge.Bool(answer, "duplicate")
					return err
				},
			})
		}
	}
	p.Judge.Admit(questions)(ctx)
	for _, asked := range pairs {
		if asked.same && asked.finding.repeats == nil && asked.other.repeats == nil {
			asked.finding.drop(asked.other, record.DuplicateJudged)
		}
	}
}
