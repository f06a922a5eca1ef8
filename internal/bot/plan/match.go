package plan

import (
	"cmp"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/prose"
	"dokimi/internal/prose/words"
	"dokimi/internal/record"
)

// How alike two messages must be to be one issue: on one line, and a few lines apart.
const alikeInPlace, alikeNearby = 0.3, 0.6

func (i *issue) drop(repeats *issue, reason string) {
	i.repeats, i.reason, repeats.repeated = repeats, reason, true
}

// distance is in lines. It is negative for issues that cannot be the same.
func distance(a, b *issue) int {
	if a.File != b.File || a.Rule != "" && b.Rule != "" && a.Rule != b.Rule {
		return -1
	}
	spanA, spanB := diff.Span(a.Span()), diff.Span(b.Span())
	apart, sameText := spanA.Distance(spanB), strings.TrimSpace(a.Message) == strings.TrimSpace(b.Message)
	// A comment sits on the last line of its range that the diff shows.
	if a.Line == b.Line || b.thread != nil && spanA.Last() == spanB.Last() || apart == 0 && sameText {
		return 0
	}
	return max(apart, 1)
}

// candidates are what the n-th finding may repeat: the comments and then the
// earlier findings within reach, the nearest first.
func (p *planner) candidates(n, reach int) []*issue {
	finding := p.findings[n]
	near := slices.DeleteFunc(slices.Concat(p.comments, p.findings[:n]), func(other *issue) bool {
		apart := distance(finding, other)
		return apart < 0 || apart > reach || other.repeats != nil || other.dismissed && apart > 0 && p.isNewCode(finding, other.thread)
	})
	slices.SortStableFunc(near, func(a, b *issue) int {
		return cmp.Or(a.rank()-b.rank(), distance(finding, a)-distance(finding, b), cmp.Compare(similarity(finding, b), similarity(finding, a)))
	})
	return near
}

// rank puts an open comment first, so that it stays open.
func (i *issue) rank() int {
	switch {
	case i.thread == nil:
		return 2
	case i.dismissed:
		return 1
	}
	return 0
}

// isNewCode reports whether a finding's lines may have been written since a thread.
func (p *planner) isNewCode(finding *issue, thread *record.Thread) bool {
	seen, err := p.pr.FollowThread(thread, p.pr.Head)
	return err != nil || seen == nil || seen.Restored || len(seen.Edits.Reverse().Within(diff.Span(finding.Span()), 0)) > 0
}

// matchLines is the fast pass.
func (p *planner) matchLines() {
	for n, finding := range p.findings {
		for _, other := range p.candidates(n, 0) {
			// The line alone is not enough where it is a stand-in, or where
			// nobody will look at the thread again.
			needed, sameRule := 0.0, finding.Rule != "" && other.Rule != ""
			if finding.placeless {
				needed = alikeNearby
			} else if (other.dismissed || other.placeless) && !sameRule {
				needed = alikeInPlace
			}
			if similarity(finding, other) >= needed {
				finding.drop(other, record.DuplicateSameLine)
				break
			}
		}
	}
}

// matchTexts is the semantic pass where there is no judge.
func (p *planner) matchTexts() {
	for n, finding := range p.findings {
		if finding.repeats != nil {
			continue
		}
		for _, other := range p.candidates(n, p.Distance) {
			// A comment that the review still reports has not moved. And a linter
			// says the same of many lines, so within a review only a rewording counts.
			distinct := other.thread != nil && other.repeated || other.thread == nil && (finding.Rule != "" || isTemplate(finding, other))
			if !distinct && similarity(finding, other) >= alikeNearby && !p.nameDifferentThings(finding, other) {
				finding.drop(other, record.DuplicateSimilar)
				break
			}
		}
	}
}

func similarity(a, b *issue) float64 {
	if len(a.stems)+len(b.stems) == 0 && a.Message != b.Message {
		return 0
	}
	return words.Similarity(a.stems, b.stems)
}

// isTemplate reports whether two messages are one sentence with at most a few
// words filled in.
func isTemplate(a, b *issue) bool {
	wordsA, wordsB := words.Split(a.Message), words.Split(b.Message)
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
		quoted, code := prose.ReadRequest(strings.ReplaceAll(one.Message, "'", "`")).Names, p.code(one)
		return slices.ContainsFunc(words.Split(one.Message), func(word string) bool {
			return words.Count(other.Message, word) == 0 && (slices.Contains(quoted, word) || words.Count(code, word) > 0)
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
	return content.Slice(diff.Span(i.Span())).String()
}
