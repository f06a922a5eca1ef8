package plan

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"dokimi/internal/match"
	"dokimi/internal/record"
)

// This file finds the findings that make an earlier point in other words.

// maxCompared is how many findings one comment is compared with. It bounds the
// work on a flood in one place.
const maxCompared = 200

// candidate is something that a finding may repeat.
type candidate struct {
	original
	pair  match.Pair
	score float64
}

// dropRepeats compares the findings that are left with the comments near them. A
// judge is shown the review's other findings too, which placeNew compares offline.
func (p *planner) dropRepeats(ctx context.Context) {
	comments := map[string][]*comment{}
	for _, c := range p.comments {
		comments[c.thread.Push.File] = append(comments[c.thread.Push.File], c)
	}
	var doubts []doubt
	earlier := map[string][]*finding{}
	for _, f := range p.findings {
		if f.repeats != nil {
			continue
		}
		candidates := p.commentsNear(f, comments[f.File])
		if p.Judge == nil || !f.counts {
			p.dropIfAlike(f, candidates)
			continue
		}
		candidates = append(candidates, p.findingsNear(f, earlier[f.File])...)
		earlier[f.File] = append(earlier[f.File], f)
		sortLikeliestFirst(candidates)
		mayRepeat := func(c candidate) bool { return p.mayRepeat(f, c) }
		if i := slices.IndexFunc(candidates, mayRepeat); i >= 0 && math.IsInf(candidates[i].score, 1) {
			f.dropAsLike(candidates[i].original, record.DuplicateSameLine)
		} else if i >= 0 {
			doubts = append(doubts, doubt{f, candidates})
		}
	}
	p.askJudge(ctx, doubts)
}

func (p *planner) commentsNear(f *finding, inFile []*comment) []candidate {
	var candidates []candidate
	for _, c := range inFile {
		if found, ok := p.compareWithComment(f, c); ok {
			candidates = append(candidates, found)
		}
	}
	return candidates
}

func (p *planner) findingsNear(f *finding, inFile []*finding) []candidate {
	var candidates []candidate
	for _, earlier := range inFile[max(len(inFile)-maxCompared, 0):] {
		if found, ok := p.compareWithFinding(f, earlier); ok {
			candidates = append(candidates, found)
		}
	}
	return candidates
}

func (p *planner) compareWithComment(f *finding, c *comment) (candidate, bool) {
	if c.owner != nil {
		// As on the run that posted the owner, so that the same findings plan nothing.
		return p.compareWithFinding(f, c.owner)
	}
	apart := f.span.Distance(c.span)
	switch {
	case c.foreign, c.compared >= maxCompared:
		return candidate{}, false
	case apart > p.Distance && (p.Judge == nil || p.fit(c, f) == elsewhere):
		return candidate{}, false
	case p.Exhaustive && p.fit(c, f) == elsewhere: // a linter's places are exact
		return candidate{}, false
	case c.state == dismissed && apart > 0 && p.mayBeNewCode(f.span, c):
		return candidate{}, false
	}
	c.compared++
	found := candidate{original: original{comment: c}}
	found.pair = match.Pair{A: p.commentText(c), B: p.findingText(f), Lines: apart}
	found.score = match.Shipped().Repeat.Score(found.pair) + ruleEvidence(f.Rule, c.mark.Rule, false)
	onOneLine := f.span.Last() == c.span.Last() || int(f.Line) == c.line
	if onOneLine && c.state == open && !c.thread.Push.Deleted && p.lineIsEnough(f, c.mark.Rule) {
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
	found.score = match.Shipped().Repeat.Score(found.pair) + ruleEvidence(f.Rule, earlier.Rule, true)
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

// ruleEvidence is what two rules add to the log-odds of a repeat. No labelled
// pair has rules, so these weights are set by judgement.
func ruleEvidence(a, b string, inOneReview bool) float64 {
	switch {
	case a == "" || b == "":
		return 0
	case a == b:
		return 0.25
	case inOneReview:
		return -3
	}
	return -0.5
}

// areTwoRules reports whether two rules make two findings. A linter's always do, and
// so do numbered ones. A model makes up its names anew on each run.
func (p *planner) areTwoRules(a, b string) bool {
	const digits = "0123456789"
	return rulesDiffer(a, b) && (p.Exhaustive || strings.ContainsAny(a, digits) && strings.ContainsAny(b, digits))
}

// mayRepeat is false where no likeness and no judge can make a finding a repeat.
func (p *planner) mayRepeat(f *finding, c candidate) bool {
	dismissal := c.dismissal()
	switch {
	case dismissal != nil && f.isWorseThan(dismissal):
		return false
	case math.IsInf(c.score, 1): // the user has said that a line is enough
		return true
	case p.areTwoRules(f.Rule, c.rule()), c.pair.IsTwoFindings():
		return false
	}
	return dismissal == nil || !c.pair.NamesTwoThings() && !c.pair.SwapsAWord()
}

// dropIfAlike keeps a finding from a comment of its own, if its words alone make it look like a repeat.
// Words can deceive, so it is then listed in the summary.
func (p *planner) dropIfAlike(f *finding, candidates []candidate) {
	sortLikeliestFirst(candidates)
	for _, c := range candidates {
		isByLine := math.IsInf(c.score, 1)
		if (isByLine || p.isAlike(f, c)) && p.mayRepeat(f, c) {
			f.dropAsLike(c.original, reasonFor(c.pair.Lines))
			f.listed = f.counts && !isByLine
			return
		}
	}
}

func (p *planner) isAlike(f *finding, c candidate) bool {
	model, thread := match.Shipped().Repeat, c.thread()
	switch {
	case c.score < model.Alike:
		return false
	case c.pair.Wording() != match.OwnWords, c.pair.NamesOtherCode(): // one sentence at another place is another finding
		return false
	case thread == nil || thread.state == open:
		return true
	case thread.state == dismissed && failsGate(f.Severity, p.FailOn): // it needs a thread in which to be dismissed
		return false
	}
	return c.score >= model.Same && !c.pair.NamesTwoThings()
}

func sortLikeliestFirst(candidates []candidate) {
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), a.pair.Lines-b.pair.Lines)
	})
}
