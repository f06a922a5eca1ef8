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
func (m *matcher) dropCopies(all []*finding) {
	type copyKey struct {
		file, digest, suggestion string
		span                     diff.Range
	}
	firsts := make(map[copyKey][]*finding, len(all))
	for _, f := range all {
		key := copyKey{file: f.File, digest: f.digest, span: f.span}
		if f.Message == "" && f.Suggestion != nil {
			key.suggestion = *f.Suggestion
		}
		i := slices.IndexFunc(firsts[key], func(first *finding) bool {
			return (first.counts || !f.counts) && m.rulesAllow(f, first.Rule)
		})
		if i < 0 {
			firsts[key] = append(firsts[key], f)
		} else {
			f.drop(original{finding: firsts[key][i]}, record.DuplicateSameLine, false)
		}
	}
}

func rulesDiffer(a, b string) bool { return a != "" && b != "" && a != b }

// rulesAllow reports whether a finding's sentence under another rule can be the
// same finding. Where the sentence says next to nothing, the rule is the message.
func (m *matcher) rulesAllow(f *finding, rule string) bool {
	const fewestWords = 3
	return !rulesDiffer(f.Rule, rule) || !m.areTwoRules(f.Rule, rule) && f.text().Size >= fewestWords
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
func (m *matcher) pairSameSentences(byFile map[string][]*finding, comments []*comment, verbatim bool) {
	type pair struct {
		comment  *comment
		finding  *finding
		distance distance
	}
	var pairs []pair
	for _, c := range comments {
		for _, f := range byFile[c.file] {
			if c.owner != nil || f.repeats != nil || verbatim != (f.digest == c.mark.Message) {
				continue
			}
			if distance, fits := m.distance(c, f); fits {
				pairs = append(pairs, pair{c, f, distance})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return a.distance.compare(b.distance) })
	for _, pair := range pairs {
		if pair.comment.owner == nil && pair.finding.repeats == nil {
			pair.comment.owner = pair.finding
			pair.finding.drop(original{comment: pair.comment}, reasonFor(pair.distance.lines), !verbatim)
		}
	}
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
		falseFirst(d.otherRule, other.otherRule),
		int(d.state-other.state),
		falseFirst(d.foreign, other.foreign),
		d.lines-other.lines,
	)
}

func (m *matcher) distance(c *comment, f *finding) (d distance, fits bool) {
	verbatim := f.digest == c.mark.Message
	d = distance{otherRule: rulesDiffer(f.Rule, c.mark.Rule), foreign: c.foreign, state: c.state, lines: f.span.Distance(c.span)}
	if !verbatim && d.lines > m.Distance {
		return d, false
	}
	switch d.place = m.fit(c, f); {
	case d.place == elsewhere, !m.rulesAllow(f, c.mark.Rule):
		return d, false
	case c.state == dismissed && f.isWorseThan(c):
		return d, false
	case verbatim:
		return d, true
	}
	// A measure may change, as in "too complex (12 > 10)".
	pair := match.Pair{A: c.text(), B: f.text()}
	return d, pair.Wording() == match.SameSentence && !pair.IsTwoFindings()
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

func (m *matcher) fit(c *comment, f *finding) int {
	pushed, apart := c.thread.Push, f.span.Distance(c.span)
	switch {
	case !pushed.Deleted && int(f.Line) == c.line:
		return onItsLine
	case !pushed.Deleted && apart == 0:
		return inItsRange
	case !pushed.Unchanged && c.hasItsCodeAt(f) && c.mayBeNewCode(f.span):
		return whereItsCodeWent
	}
	// A model's count of lines is often off by one. A linter's, which names its rule, is not.
	mayBeOff := !m.Exhaustive && f.Rule == "" && pushed.Unchanged
	if mayBeOff && apart == 1 && m.Distance > 0 && !c.mayBeNewCode(f.span) {
		return besideIt
	}
	return elsewhere
}

// hasItsCodeAt reports whether a finding is on the comment's line as it was, or on what replaced that.
func (c *comment) hasItsCodeAt(f *finding) bool {
	isOnItsPlace := c.isFollowedExactly() && c.change.Edits.CarryRange(c.change.Range).Intersect(f.span).Len() > 0
	return isOnItsPlace || c.mark.Code != "" && c.mark.Code == f.codeDigest()
}

func reasonFor(linesApart int) string {
	if linesApart == 0 {
		return record.DuplicateSameLine
	}
	return record.DuplicateSimilar
}
