package draft

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tidwall/gjson"

	"dokimi/internal/judge"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/sys/stats"
)

// rulesAtOnce is how many rules the judge is shown in one call, and maxRule how many bytes of each.
const rulesAtOnce, maxRule = 120, 600

const coverTask = `Maintainers made these numbered comments in code review, and the authors acted on them. Say for
each comment which of the rules would have asked for it. A rule counts only if a reviewer who knew
nothing of the project but that rule, and saw that code, would have asked for that very change. A
shared topic is not enough. Nor is a rule so broad that it fits most comments, or one that helps only
once the fault has been found. Most comments are on one case, and have no rule.
Answer with one JSON object and nothing else. Its key "comments" is a list with an object for every
comment: "number", and "rules", the numbers of the rules that count, the best first, or an empty list.
`

type coverData struct {
	Rules    []shownRule `json:"rules"`
	Comments []Comment   `json:"comments"`
}

// rulesAskingFor returns, for each comment, the indexes of the rules that would have asked for it.
func (d Drafter) rulesAskingFor(ctx context.Context, rules []record.Rule, comments []Comment) ([][]int, error) {
	var shown []shownRule
	for i, rule := range rules {
		shown = append(shown, shownRule{Number: i + 1, Rule: text.Cut(rule.Rule, maxRule)})
	}
	var questions []judge.Question[[][]int]
	for part := range slices.Chunk(shown, rulesAtOnce) {
		for batch := range slices.Chunk(comments, batchSize) {
			questions = append(questions, judge.Question[[][]int]{
				Task: coverTask, Data: coverData{part, numbered(batch)}, Parse: parseCover(len(batch), len(rules)),
			})
		}
	}
	answers, err := askAll(ctx, d.Judge, questions)
	askers := make([][]int, len(comments))
	for i, indexes := range answers {
		comment := i % len(comments) // each part of the rules has an answer for every comment
		askers[comment] = append(askers[comment], indexes...)
	}
	return askers, err
}

// parseCover refuses an answer that skips a comment, which would pass for a gap.
func parseCover(comments, rules int) func(gjson.Result) ([][]int, error) {
	return func(answer gjson.Result) ([][]int, error) {
		askers := make([][]int, comments)
		for i := range askers {
			list := answer.Get(fmt.Sprintf("comments.#(number==%d).rules", i+1))
			if !list.IsArray() {
				return nil, lacks(answer, fmt.Sprintf(`"rules" as a list for comment %d`, i+1))
			}
			askers[i] = indexesIn(list, rules)
		}
		return askers, nil
	}
}

// precedence says whose a comment is that several rules cover. The draft gains only what a reviewer is not told today.
var precedence = map[string]int{record.FromGuidance: 0, record.FromDraft: 1, record.FromContributing: 2}

// Cover gives each later comment to one of the rules, or else counts it as a gap.
func (d Drafter) Cover(ctx context.Context, rules []record.Rule) (record.Coverage, error) {
	coverage := record.Coverage{Type: record.TypeCoverage, Comments: len(d.Later), Gaps: []record.Citation{}}
	askers, err := d.rulesAskingFor(ctx, rules, d.Later)
	if err != nil {
		return coverage, err
	}
	var testable []Comment
	inTasks := 0
	for i, comment := range d.Later {
		if comment.inTask {
			inTasks++
		}
		if len(askers[i]) == 0 {
			coverage.Gaps = append(coverage.Gaps, comment.citation)
			continue
		}
		first := slices.MinFunc(askers[i], func(a, b int) int { return precedence[rules[a].From] - precedence[rules[b].From] })
		rules[first].Covers = append(rules[first].Covers, comment.citation)
		for _, other := range askers[i] {
			if other != first {
				rules[other].Overlaps++
			}
		}
		coverage.Covered++
		if rules[first].InDraft {
			coverage.ByDraft++
		}
		if rules[first].InDraft && comment.inTask {
			testable = append(testable, comment)
		}
	}
	coverage.Testable, coverage.Needed = sampleOf(testable), neededAmong(inTasks)
	return coverage, nil
}

// neededAmong is how much of some comments a draft must cover, if perfect rules are to show in a replay.
func neededAmong(comments int) record.Sample {
	// A reviewer catches about half with no rule, and two of its runs differ on about one comment in six.
	const leftToGain, differing, z = 0.5, 1.0 / 6, 1.96
	margin := z * math.Sqrt(differing*float64(comments))
	fewest := stats.FewestToTell(1)
	return record.Sample{Comments: max(int(math.Ceil(margin/leftToGain)), fewest), PullRequests: fewest}
}
