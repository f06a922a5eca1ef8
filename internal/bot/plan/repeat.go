package plan

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"dokimi/internal/match"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// This file finds the findings that make an earlier point in other words.

// maxCompared is how many findings one comment is compared with. It bounds the
// work on a flood in one place.
const maxCompared = 200

// candidate is something that a finding may repeat.
type candidate struct {
	original
	rule, severity string
	pair           match.Pair
	score          float64
}

// isByLine reports whether the user has said that its line is enough.
func (c candidate) isByLine() bool { return math.IsInf(c.score, 1) }

// matcher tells which findings repeat a comment, or each other.
type matcher struct {
	Options
	// judgeFailures counts the judge's errors in this push, in the stage before too.
	judgeFailures text.Tally
}

// dropRepeats drops the findings that say a sentence again, and compares those that are left with the comments
// near them. A judge is shown the review's other findings too, which placeNew compares offline.
func (m *matcher) dropRepeats(ctx context.Context, all []*finding, comments []*comment) {
	for _, c := range comments {
		if judged := c.thread.Push.Judge; judged != nil && judged.Error != "" {
			m.judgeFailures[judged.Error]++
		}
	}
	comments = slices.DeleteFunc(slices.Clone(comments), func(c *comment) bool { return c.state == closedUnseen })
	findingsIn := groupBy(all, func(f *finding) string { return f.File })
	commentsIn := groupBy(comments, func(c *comment) string { return c.file })
	m.dropCopies(all)
	m.pairSameSentences(findingsIn, comments, true)
	if m.Judge == nil {
		m.pairSameSentences(findingsIn, comments, false)
	}
	var doubts []doubt
	earlier := map[string][]*finding{}
	for _, f := range all {
		if f.repeats != nil {
			continue
		}
		if m.Judge == nil || !f.counts {
			m.dropIfAlike(f, commentsIn[f.File], nil)
			continue
		}
		near := m.candidates(f, commentsIn[f.File], earlier[f.File])
		earlier[f.File] = append(earlier[f.File], f)
		likeliest := slices.IndexFunc(near, func(c candidate) bool { return m.mayRepeat(f, c) })
		if likeliest >= 0 && near[likeliest].isByLine() {
			f.drop(near[likeliest].original, record.DuplicateSameLine, true)
		} else if likeliest >= 0 {
			doubts = append(doubts, doubt{f, near})
		}
	}
	m.askJudge(ctx, doubts)
}

// candidates returns what a finding may repeat of the comments and the earlier findings in its file, the likeliest first.
func (m *matcher) candidates(f *finding, comments []*comment, earlier []*finding) (near []candidate) {
	for _, c := range comments {
		if found, ok := m.compareWithComment(f, c); ok {
			near = append(near, found)
		}
	}
	for _, other := range earlier[max(len(earlier)-maxCompared, 0):] {
		if found, ok := m.compareWithFinding(f, other); ok {
			near = append(near, found)
		}
	}
	slices.SortStableFunc(near, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), a.pair.Lines-b.pair.Lines)
	})
	return near
}

func (m *matcher) compareWithComment(f *finding, c *comment) (candidate, bool) {
	if c.owner != nil {
		// As on the run that posted the owner, so that the same findings plan nothing.
		return m.compareWithFinding(f, c.owner)
	}
	apart := f.span.Distance(c.span)
	switch {
	case c.foreign, c.compared >= maxCompared:
		return candidate{}, false
	case apart > m.Distance && (m.Judge == nil || m.fit(c, f) == elsewhere):
		return candidate{}, false
	case m.Exhaustive && m.fit(c, f) == elsewhere: // a linter's places are exact
		return candidate{}, false
	case c.state == dismissed && apart > 0 && c.mayBeNewCode(f.span):
		return candidate{}, false
	}
	c.compared++
	found := candidate{original: original{comment: c}, rule: c.mark.Rule, severity: c.mark.Severity}
	found.pair = match.Pair{A: c.text(), B: f.text(), Lines: apart}
	found.score = match.Shipped().Repeat.Score(found.pair) + ruleEvidence(f.Rule, c.mark.Rule, false)
	onOneLine := f.span.Last() == c.span.Last() || int(f.Line) == c.line
	if onOneLine && c.state == open && !c.thread.Push.Deleted && m.lineIsEnough(f, c.mark.Rule) {
		found.score = math.Inf(1)
	}
	return found, true
}

func (m *matcher) compareWithFinding(f, earlier *finding) (candidate, bool) {
	apart := f.span.Distance(earlier.span)
	found := candidate{original: original{finding: earlier}, rule: earlier.Rule, severity: earlier.Severity}
	if f.Line == earlier.Line && m.lineIsEnough(f, earlier.Rule) {
		found.pair, found.score = match.Pair{A: earlier.text(), B: f.text()}, math.Inf(1)
		return found, true
	}
	// A linter does not reword itself.
	if m.Exhaustive || !f.counts || apart > m.Distance || earlier.compared >= maxCompared {
		return candidate{}, false
	}
	earlier.compared++
	found.pair = match.Pair{A: earlier.text(), B: f.text(), Lines: apart}
	found.score = match.Shipped().Repeat.Score(found.pair) + ruleEvidence(f.Rule, earlier.Rule, true)
	if apart == 0 {
		return found, true
	}
	// A reviewer who says much the same of two places in one review most often means both.
	const twoPlaces = -1.5
	found.score += twoPlaces
	return found, !found.pair.IsNearCopy()
}

func (m *matcher) lineIsEnough(f *finding, rule string) bool {
	return m.AlwaysSameLine && !f.placeless && !rulesDiffer(f.Rule, rule)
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
func (m *matcher) areTwoRules(a, b string) bool {
	const digits = "0123456789"
	return rulesDiffer(a, b) && (m.Exhaustive || strings.ContainsAny(a, digits) && strings.ContainsAny(b, digits))
}

// mayRepeat is false where no likeness and no judge can make a finding a repeat.
func (m *matcher) mayRepeat(f *finding, c candidate) bool {
	dismissal := c.dismissal()
	switch {
	case dismissal != nil && f.isWorseThan(dismissal):
		return false
	case c.isByLine():
		return true
	case m.areTwoRules(f.Rule, c.rule), c.pair.IsTwoFindings():
		return false
	}
	return dismissal == nil || !c.pair.NamesTwoThings() && !c.pair.SwapsAWord()
}

// dropIfAlike keeps a finding from a comment of its own, if its words alone make it look like a repeat.
// Words can deceive, so it is then listed in the summary.
func (m *matcher) dropIfAlike(f *finding, comments []*comment, earlier []*finding) {
	for _, c := range m.candidates(f, comments, earlier) {
		if (c.isByLine() || m.isAlike(f, c)) && m.mayRepeat(f, c) {
			f.drop(c.original, reasonFor(c.pair.Lines), true)
			f.listed = f.counts && !c.isByLine()
			return
		}
	}
}

func (m *matcher) isAlike(f *finding, c candidate) bool {
	model, thread := match.Shipped().Repeat, c.thread()
	switch {
	case c.score < model.Alike:
		return false
	case c.pair.Wording() != match.OwnWords, c.pair.NamesOtherCode(): // one sentence at another place is another finding
		return false
	case thread == nil || thread.state == open:
		return true
	case thread.state == dismissed && failsGate(f.Severity, m.FailOn): // it needs a thread in which to be dismissed
		return false
	}
	return c.score >= model.Same && !c.pair.NamesTwoThings()
}
