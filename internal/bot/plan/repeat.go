package plan

// This file finds the findings that make an earlier point in other words.

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"

	"dokimi/internal/match"
)

// maxCompared is how many findings one comment is compared with. It bounds the
// work on a flood in one place.
const maxCompared = 200

// candidate is something that a finding may repeat.
type candidate struct {
	original
	pair  match.Pair
	score float64
}

// dropRepeatsOfComments compares the findings that are left with the comments near them.
func (p *planner) dropRepeatsOfComments(ctx context.Context) {
	byFile := map[string][]*comment{}
	for _, c := range p.comments {
		byFile[c.thread.Push.File] = append(byFile[c.thread.Push.File], c)
	}
	var doubts []doubt
	for _, f := range p.findings {
		if f.repeats != nil {
			continue
		}
		var candidates []candidate
		for _, c := range byFile[f.File] {
			if found, ok := p.compareWithComment(f, c); ok {
				candidates = append(candidates, found)
			}
		}
		doubts = append(doubts, p.settle(f, candidates)...)
	}
	p.askJudge(ctx, doubts)
}

func (p *planner) compareWithComment(f *finding, c *comment) (candidate, bool) {
	if c.owner != nil {
		// As on the run that posted the owner, so that the same findings plan nothing.
		return p.compareWithFinding(f, c.owner)
	}
	apart := f.span.Distance(c.span)
	switch {
	case c.unnamed, apart > p.Distance, c.compared >= maxCompared:
		return candidate{}, false
	case p.Exhaustive && (p.fit(c, f) == elsewhere || rulesDiffer(f.Rule, c.mark.Rule) && !f.counts):
		return candidate{}, false // a linter's places are exact
	case c.dismissed && apart > 0 && p.mayBeNewCode(f.span, c):
		return candidate{}, false
	}
	c.compared++
	found := candidate{original: original{comment: c}}
	found.pair = match.Pair{A: p.commentText(c), B: p.findingText(f), Lines: apart}
	found.score = match.Shipped().Repeat.Score(found.pair) + p.ruleEvidence(f.Rule, c.mark.Rule, false)
	onOneLine := f.span.Last() == c.span.Last() || int(f.Line) == c.line
	if onOneLine && !c.dismissed && !c.thread.Push.Deleted && p.lineIsEnough(f, c.mark.Rule) {
		found.score = math.Inf(1)
	}
	return found, true
}

func (p *planner) compareWithFinding(f, earlier *finding) (candidate, bool) {
	apart := f.span.Distance(earlier.span)
	found := candidate{original: original{finding: earlier}, score: math.Inf(1)}
	if f.Line == earlier.Line && p.lineIsEnough(f, earlier.Rule) {
		return found, true
	}
	// A linter does not reword itself.
	if p.Exhaustive || !f.counts || apart > p.Distance || earlier.compared >= maxCompared {
		return candidate{}, false
	}
	earlier.compared++
	found.pair = match.Pair{A: p.findingText(earlier), B: p.findingText(f), Lines: apart}
	found.score = match.Shipped().Repeat.Score(found.pair) + p.ruleEvidence(f.Rule, earlier.Rule, true)
	if apart == 0 {
		return found, true
	}
	// A reviewer who says much the same of two places in one review most often means both.
	const twoPlaces = -1.5
	found.score += twoPlaces
	return found, !found.pair.IsNearCopy()
}

func (p *planner) lineIsEnough(f *finding, rule string) bool {
	return p.AlwaysSameLine && !f.placeless && !rulesDiffer(f.Rule, rule)
}

// ruleCode is a rule's name as a linter gives it. A model makes up its names anew on each run.
var ruleCode = regexp.MustCompile(`^[A-Za-z.]+\d{3,}$`)

// ruleEvidence is what two rules add to the log-odds of a repeat. No labelled
// pair has rules, so these weights are set by judgement.
func (p *planner) ruleEvidence(a, b string, inOneReview bool) float64 {
	switch {
	case a == "" || b == "":
		return 0
	case a == b:
		return 0.25
	case inOneReview, p.Exhaustive, ruleCode.MatchString(a) && ruleCode.MatchString(b):
		return -3
	}
	return -0.5
}

// maxAsked is how many of a finding's candidates a judge is asked about.
const maxAsked = 3

// settle drops a finding that clearly repeats a candidate, or returns what to ask the judge.
func (p *planner) settle(f *finding, candidates []candidate) []doubt {
	// One sentence at another place, or of another thing, is another finding.
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool {
		return !math.IsInf(c.score, 1) && c.pair.Wording() != match.OwnWords
	})
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	model, asks := match.Shipped().Repeat, p.Judge != nil && f.counts
	enough := model.Same
	if asks {
		enough = model.Clear
	}
	if len(candidates) > 0 && candidates[0].score >= enough {
		f.drop(candidates[0].original, reasonFor(candidates[0].pair.Lines))
		return nil
	}
	var doubts []doubt
	for _, c := range candidates {
		if asks && len(doubts) < maxAsked && model.IsDoubtful(c.pair, c.score) {
			doubts = append(doubts, doubt{f, c})
		}
	}
	return doubts
}

// dropIfRepeated compares a finding with those of the review that get a comment.
func (p *planner) dropIfRepeated(ctx context.Context, f *finding, posted []*finding) {
	var candidates []candidate
	for _, earlier := range posted[max(len(posted)-maxCompared, 0):] {
		if found, ok := p.compareWithFinding(f, earlier); ok {
			candidates = append(candidates, found)
		}
	}
	p.askJudge(ctx, p.settle(f, candidates))
}
