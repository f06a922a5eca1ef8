package replay

import (
	"math"
	"slices"
	"strings"

	"dokimi/internal/prose/words"
	"dokimi/internal/record"
	"dokimi/internal/report/document"
)

// Worth is what the rules are worth: the share of later comments that they cover, and each one's part in it.
// It is a report of its own where no reviewer was paid.
type Worth struct {
	Type string `json:"type"`
	// Covered is Coverage in words.
	Covered  string           `json:"covered,omitempty"`
	Coverage *record.Coverage `json:"coverage,omitempty"`
	Rules    []Rule           `json:"rules,omitempty"`
}

// Rule is a rule, with what a replay has shown of it. A figure is null where the replay cannot tell.
type Rule struct {
	record.Rule
	// Replayed counts the comments that it covers and that were replayed. With of them were caught
	// under guidance that has it, and Without under guidance that lacks it.
	Replayed int             `json:"replayed"`
	With     document.Number `json:"caught_with"`
	Without  document.Number `json:"caught_without"`
	// Unasked counts the findings that name it and match no comment.
	Unasked document.Number `json:"unasked_findings"`
	// OnlyNoise says that it raised such findings, and caught nothing more.
	OnlyNoise bool `json:"only_noise"`
}

// WorthOf is that of some rules before any replay. The coverage may be nil.
func WorthOf(rules []record.Rule, coverage *record.Coverage) Worth {
	w := Worth{Type: record.TypeReport, Coverage: coverage}
	unknown := document.Number(math.NaN())
	for _, rule := range rules {
		w.Rules = append(w.Rules, Rule{Rule: rule, With: unknown, Without: unknown, Unasked: unknown})
	}
	slices.SortStableFunc(w.Rules, func(a, b Rule) int { return len(b.Covers) - len(a.Covers) })
	w.Covered = w.coveredShare()
	return w
}

// weighRules adds what the replay shows of each rule.
func (r *Replay) weighRules() {
	nameRule := ruleNamer(r.Rules)
	// Unless the reviewer names some rule, its naming none shows nothing.
	namesRules := false
	for _, arm := range r.counted {
		for _, grade := range arm.all() {
			namesRules = namesRules || slices.ContainsFunc(grade.Findings, func(f record.Finding) bool { return nameRule(f) != nil })
		}
	}
	for i := range r.Rules {
		rule := &r.Rules[i]
		if rule.Candidate != "" {
			continue
		}
		rule.countCatches(r.counted, r.creditFinder())
		if namesRules {
			rule.countNoise(r.counted, r.creditFinder(), nameRule)
		}
	}
}

// wasGiven reports whether an answer's guidance had the rule. An answer keeps only a rule's first words.
func (r *Rule) wasGiven(grade *record.Grade) bool {
	return slices.ContainsFunc(grade.Headings, func(words string) bool {
		return strings.HasPrefix(r.Rule.Rule, strings.TrimSuffix(words, "…"))
	})
}

func (r *Rule) countCatches(arms []*armGrades, creditOf creditFinder) {
	var with, without document.Number
	for _, covered := range r.Covers {
		caught := r.catchesOf(covered, arms, creditOf)
		if len(caught) > 0 {
			r.Replayed++
			with += caught[true].ratio()
			without += caught[false].ratio()
		}
	}
	if r.Replayed > 0 {
		r.With, r.Without = with, without
	}
}

// catchesOf counts the answers to a comment, by whether their guidance had the rule.
func (r *Rule) catchesOf(comment record.Citation, arms []*armGrades, creditOf creditFinder) map[bool]Caught {
	isIt := func(t record.GoldThread) bool { return t.Addressed && t.ID == comment.ID && t.URL == comment.URL }
	sides := map[bool]Caught{}
	for _, arm := range arms {
		for _, grade := range arm.all() {
			if i := slices.IndexFunc(grade.Gold, isIt); i >= 0 {
				side := sides[r.wasGiven(grade)]
				side.add(Caught{document.Number(oneIf(creditOf(grade, grade.Gold[i]) != nil)), 1})
				sides[r.wasGiven(grade)] = side
			}
		}
	}
	return sides
}

func (r *Rule) countNoise(arms []*armGrades, creditOf creditFinder, nameRule func(record.Finding) *Rule) {
	naming := func(findings []record.Finding) (n float64) {
		for _, finding := range findings {
			n += oneIf(nameRule(finding) == r)
		}
		return n
	}
	var raised, unasked, givenTo document.Number
	for _, arm := range arms {
		if slices.ContainsFunc(arm.all(), r.wasGiven) {
			raised += arm.sum(func(g *record.Grade) float64 { return naming(g.Findings) })
			unasked += arm.sum(func(g *record.Grade) float64 { return naming(unmatchedIn(g, creditOf)) })
			givenTo++
		}
	}
	r.Unasked = unasked / givenTo
	gains := r.With.OrZero() > r.Without.OrZero()
	r.OnlyNoise = unasked > 0 && unasked == raised && !gains
}

// ruleNamer finds the rule that a finding names, by its first words or by the heading over it. A model
// spells those in many ways, as in "AGENTS.md: Style / Imports". A name that fits two rules names none.
func ruleNamer(rules []Rule) func(record.Finding) *Rule {
	byName := map[string][]*Rule{}
	for i, rule := range rules {
		if rule.Candidate != "" || rule.From == record.FromContributing {
			continue
		}
		terms := words.Terms(rule.Rule.Rule)
		for n := range terms {
			opening := strings.Join(terms[:n+1], " ")
			byName[opening] = append(byName[opening], &rules[i])
		}
		heading := strings.Join(words.Terms(rule.Heading), " ")
		if !slices.Contains(byName[heading], &rules[i]) {
			byName[heading] = append(byName[heading], &rules[i])
		}
	}
	delete(byName, "")
	return func(finding record.Finding) *Rule {
		parts := strings.FieldsFunc(finding.Rule, func(r rune) bool { return strings.ContainsRune(":/>#(—", r) })
		for _, part := range slices.Backward(append(parts, finding.Rule)) {
			if named := byName[strings.Join(words.Terms(part), " ")]; len(named) == 1 {
				return named[0]
			}
		}
		return nil
	}
}
