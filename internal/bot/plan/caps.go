package plan

import (
	"dokimi/internal/findings"
	"dokimi/internal/marker"
)

// The limits of golangci-lint, which other tools may share. It also shows only one finding on a line.
const sameTextCap, sameRuleCap = 3, 50

// caps tells which findings a tool's limits may have kept out of a run. No tool says that it has met one.
type caps struct {
	// known says that the tool is known to have these limits. reached says that it seems to have met one.
	known, reached bool
	// fullTexts and fullRules have the messages' digests and the rules that may have met a limit.
	fullTexts, fullRules map[string]bool
	// topTexts and topRules are the most frequent ones, which may have met a limit that the user raised.
	topTexts, topRules map[string]bool
	// takenLines are those on which one finding may hide another.
	takenLines map[marker.Place]bool
}

func capsOf(all []*finding) caps {
	c := caps{takenLines: map[marker.Place]bool{}}
	texts, rules := map[string]int{}, map[string]int{}
	for _, f := range all {
		if f.tool != findings.GolangCI && f.tool != "" { // the other known tools show all that they find
			continue
		}
		texts[f.digest]++
		rules[f.Rule]++
		if f.tool == findings.GolangCI {
			c.known = true
			c.takenLines[marker.Place{Path: f.File, Line: int(f.Line)}] = true
		}
	}
	c.topTexts, c.fullTexts = mostFrequent(texts, sameTextCap)
	c.topRules, c.fullRules = mostFrequent(rules, sameRuleCap)
	c.reached = len(c.fullTexts)+len(c.fullRules) > 0
	return c
}

// mostFrequent returns the keys with the highest count, if that reaches a limit.
// They are full if it is just the limit: a count above it shows that the limit is another.
func mostFrequent(counts map[string]int, limit int) (top, full map[string]bool) {
	highest := limit
	for _, count := range counts {
		highest = max(highest, count)
	}
	top = map[string]bool{}
	for key, count := range counts {
		if count == highest {
			top[key] = true
		}
	}
	if highest > limit {
		return top, nil
	}
	return top, top
}

// mayHide reports whether a comment's finding may be there and not be shown.
func (c caps) mayHide(comment *comment, linesChanged bool) bool {
	pushed := comment.thread.Push
	if pushed.Deleted || linesChanged && !c.known {
		return false
	}
	if c.known && !linesChanged && (c.topTexts[comment.mark.Message] || c.topRules[comment.mark.Rule]) {
		return true
	}
	return c.fullTexts[comment.mark.Message] || c.fullRules[comment.mark.Rule] ||
		c.takenLines[marker.Place{Path: pushed.File, Line: comment.line}]
}
