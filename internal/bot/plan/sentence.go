package plan

// This file finds the findings that say a sentence again, word for word. A tool
// says one sentence of many places, so here the place decides.

import (
	"cmp"
	"slices"

	"dokimi/internal/diff"
	"dokimi/internal/match"
	"dokimi/internal/record"
)

// dropCopies drops the findings that the review holds twice.
func (p *planner) dropCopies() {
	type copyKey struct {
		file, digest, suggestion string
		span                     diff.Range
	}
	firsts := make(map[copyKey][]*finding, len(p.findings))
	for _, f := range p.findings {
		key := copyKey{file: f.File, digest: f.digest, span: f.span}
		if f.Message == "" && f.Suggestion != nil {
			key.suggestion = *f.Suggestion
		}
		i := slices.IndexFunc(firsts[key], func(first *finding) bool {
			return (first.counts || !f.counts) && p.rulesAllow(f, first.Rule)
		})
		if i < 0 {
			firsts[key] = append(firsts[key], f)
		} else {
			f.drop(original{finding: firsts[key][i]}, record.DuplicateSameLine)
		}
	}
}

func rulesDiffer(a, b string) bool { return a != "" && b != "" && a != b }

// rulesAllow reports whether a finding's sentence under another rule can be the
// same finding. Where the sentence says next to nothing, the rule is the message.
func (p *planner) rulesAllow(f *finding, rule string) bool {
	const fewestWords = 3
	return !rulesDiffer(f.Rule, rule) || !p.areTwoRules(f.Rule, rule) && p.findingText(f).Size() >= fewestWords
}

// How well a finding's place fits a comment's, the best first.
const (
	onItsLine = iota
	inItsRange
	whereItsCodeWent
	besideIt
	elsewhere
)

// pairSameSentences gives each comment the one finding that it was made for:
// verbatim, or with other numbers and punctuation.
func (p *planner) pairSameSentences(verbatim bool) {
	type pair struct {
		comment  *comment
		finding  *finding
		distance distance
	}
	var pairs []pair
	byFile := p.findingsByFile()
	for _, c := range p.comments {
		for _, f := range byFile[c.thread.Push.File] {
			if c.owner != nil || verbatim != (f.digest == c.mark.Message) {
				continue
			}
			if distance, fits := p.distance(c, f); fits {
				pairs = append(pairs, pair{c, f, distance})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return a.distance.compare(b.distance) })
	for _, pair := range pairs {
		if pair.comment.owner == nil && pair.finding.repeats == nil {
			pair.comment.owner = pair.finding
			pair.finding.drop(original{comment: pair.comment}, reasonFor(pair.finding.span.Distance(pair.comment.span)))
			pair.finding.onLikeness = !verbatim
		}
	}
}

// findingsByFile gathers the findings that are not dropped yet.
func (p *planner) findingsByFile() map[string][]*finding {
	byFile := map[string][]*finding{}
	for _, f := range p.findings {
		if f.repeats == nil {
			byFile[f.File] = append(byFile[f.File], f)
		}
	}
	return byFile
}

// distance is how far a finding is from being the one that a comment was made for.
type distance struct {
	place              int
	otherRule, foreign bool
	// state puts an open comment before a closed one, so that it stays open.
	state state
	lines int
}

func (d distance) compare(other distance) int {
	return cmp.Or(
		d.place-other.place,
		rank(d.otherRule)-rank(other.otherRule),
		int(d.state-other.state),
		rank(d.foreign)-rank(other.foreign),
		d.lines-other.lines,
	)
}

func (p *planner) distance(c *comment, f *finding) (d distance, fits bool) {
	verbatim := f.digest == c.mark.Message
	d = distance{otherRule: rulesDiffer(f.Rule, c.mark.Rule), foreign: c.foreign, state: c.state, lines: f.span.Distance(c.span)}
	if !verbatim && d.lines > p.Distance {
		return d, false
	}
	switch d.place = p.fit(c, f); {
	case d.place == elsewhere, !p.rulesAllow(f, c.mark.Rule):
		return d, false
	case c.state == dismissed && f.isWorseThan(c):
		return d, false
	}
	return d, verbatim || p.isSameSentence(c, f)
}

// isSameSentence lets a measure change, as in "too complex (12 > 10)".
func (p *planner) isSameSentence(c *comment, f *finding) bool {
	pair := match.Pair{A: p.commentText(c), B: p.findingText(f)}
	return pair.Wording() == match.SameSentence && !pair.IsTwoFindings()
}

func rank(worse bool) int {
	if worse {
		return 1
	}
	return 0
}

func (p *planner) fit(c *comment, f *finding) int {
	pushed, apart := c.thread.Push, f.span.Distance(c.span)
	switch {
	case !pushed.Deleted && int(f.Line) == c.line:
		return onItsLine
	case !pushed.Deleted && apart == 0:
		return inItsRange
	case !pushed.Unchanged && p.holdsItsCode(c, f) && p.mayBeNewCode(f.span, c):
		return whereItsCodeWent
	}
	// A model's count of lines is often off by one. A linter's, which names its rule, is not.
	mayBeOff := !p.Exhaustive && f.Rule == "" && pushed.Unchanged
	if mayBeOff && apart == 1 && p.Distance > 0 && !p.mayBeNewCode(f.span, c) {
		return besideIt
	}
	return elsewhere
}

// holdsItsCode reports whether a finding is on a comment's line as it was, or on what replaced that.
func (p *planner) holdsItsCode(c *comment, f *finding) bool {
	change := p.followExactly(c)
	if change != nil && change.Edits.CarryRange(change.Range).Intersect(f.span).Len() > 0 {
		return true
	}
	return c.mark.Code != "" && c.mark.Code == p.codeDigest(f)
}

func reasonFor(linesApart int) string {
	if linesApart == 0 {
		return record.DuplicateSameLine
	}
	return record.DuplicateSimilar
}
