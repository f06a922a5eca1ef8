package findings

import (
	"cmp"

	"dokimi/internal/marker"
)

// Caps tells which findings a tool's limits may have kept out of a run. No tool says that it has met one.
type Caps struct {
	// Reached, if set, says that the run has just as many findings as a limit allows, and how to lift that.
	Reached string
	// OnePerLine says that a finding hides any other on its line.
	OnePerLine bool
	// full has the rules and the digests of messages that have met a limit. top has the
	// most frequent ones, which may have met a limit that was raised out of our sight.
	full, top map[string]bool
}

// Caps counts the findings against their tool's limits.
func (r Report) Caps() Caps {
	c := Caps{full: map[string]bool{}, top: map[string]bool{}}
	texts, rules := map[string]int{}, map[string]int{}
	for _, f := range r.Findings {
		if f.Tool == GolangCI {
			texts[marker.Digest(cmp.Or(f.Headline, f.Message))]++
			rules[f.Rule]++
			c.OnePerLine = true
		}
	}
	c.count(texts, 3)
	c.count(rules, 50)
	if len(c.full) > 0 {
		c.Reached = "golangci-lint shows just as many findings as its limits allow, and may hide more; " +
			"run it with --max-same-issues 0 --max-issues-per-linter 0 --uniq-by-line=false"
	}
	return c
}

func (c Caps) count(counts map[string]int, limit int) {
	highest := limit
	for _, count := range counts {
		highest = max(highest, count)
	}
	for key, count := range counts {
		c.top[key] = count == highest
		if count == highest && highest == limit {
			c.full[key] = true
		}
	}
}

// MayHide reports whether a finding with a rule and the digest of a message may be there, and not be shown.
func (c Caps) MayHide(rule, digest string, linesChanged bool) bool {
	return c.full[rule] || c.full[digest] || !linesChanged && (c.top[rule] || c.top[digest])
}
