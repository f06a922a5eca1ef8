package replay

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"dokimi/internal/prose/words"
)

// Rule is what the findings that name one rule achieved, in all of an arm's answers.
type Rule struct {
	Rule string `json:"rule"`
	// InGuidance says that it is a rule of the arm's guidance.
	InGuidance bool `json:"in_guidance"`
	Findings   int  `json:"findings"`
	// Caught counts addressed comments, and Alone those of them that no other arm caught.
	Caught int `json:"caught"`
	Alone  int `json:"caught_alone"`
}

// ruleBook names the rules of one arm. A model spells a heading in many ways.
type ruleBook struct {
	headings []string
	terms    [][]string
	// isRule is false of the heading over a list.
	isRule map[string]bool
	// byName has each spelling seen so far, and byTerms each rule.
	byName, byTerms map[string]*Rule
}

func rulesOf(arm *armGrades, comments []*Comment) (rules []Rule, uncited []string) {
	book := newRuleBook(arm)
	for grade := range arm.all {
		for _, finding := range grade.Findings {
			book.rule(finding.Rule).Findings++
		}
	}
	for _, c := range comments {
		credited := map[*Rule]bool{}
		for _, answer := range c.Answers {
			if c.Counts() && answer.Credit != nil && answer.Name == arm.name {
				credited[book.rule(answer.Credit.Finding.Rule)] = true
			}
		}
		for rule := range credited {
			rule.Caught++
			if len(c.CaughtBy()) == 1 {
				rule.Alone++
			}
		}
	}
	rules = []Rule{}
	for _, rule := range book.byTerms {
		rules = append(rules, *rule)
	}
	slices.SortFunc(rules, func(a, b Rule) int {
		return cmp.Or(b.Alone-a.Alone, b.Caught-a.Caught, b.Findings-a.Findings, cmp.Compare(a.Rule, b.Rule))
	})
	uncited = slices.DeleteFunc(append([]string{}, book.headings...), func(heading string) bool {
		return !book.isRule[heading] || book.byTerms[keyOf(heading)] != nil
	})
	return rules, uncited
}

func newRuleBook(arm *armGrades) *ruleBook {
	book := &ruleBook{byName: map[string]*Rule{}, byTerms: map[string]*Rule{}, isRule: map[string]bool{}}
	for grade := range arm.all {
		for _, heading := range slices.Concat(grade.Headings, grade.ListHeadings) {
			if slices.Contains(book.headings, heading) {
				continue
			}
			book.headings, book.terms = append(book.headings, heading), append(book.terms, ruleTerms(heading))
			book.isRule[heading] = slices.Contains(grade.Headings, heading)
		}
	}
	return book
}

// numbering is the "3.1" before a heading, which a reviewer may leave out.
var numbering = regexp.MustCompile(`^\d[\d.]*[.)]? +`)

func ruleTerms(name string) []string { return words.Terms(numbering.ReplaceAllString(name, "")) }

func keyOf(name string) string { return strings.Join(ruleTerms(name), " ") }

func (b *ruleBook) rule(name string) *Rule {
	if rule := b.byName[name]; rule != nil {
		return rule
	}
	heading := b.headingIn(name)
	shown := cmp.Or(heading, name)
	key := keyOf(shown)
	if b.byTerms[key] == nil {
		b.byTerms[key] = &Rule{Rule: shown, InGuidance: heading != ""}
	}
	b.byName[name] = b.byTerms[key]
	return b.byName[name]
}

// headingIn returns the longest heading that a rule's name spells out: as the
// whole of it, or as a part of a path such as "AGENTS.md: Style / Imports".
func (b *ruleBook) headingIn(name string) string {
	best, length := "", 0
	parts := append(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(":/>#(—", r) }), name)
	for i, terms := range b.terms {
		spells := func(part string) bool { return slices.Equal(ruleTerms(strings.TrimSpace(part)), terms) }
		if len(terms) >= max(length, 1) && slices.ContainsFunc(parts, spells) {
			best, length = b.headings[i], len(terms)
		}
	}
	return cmp.Or(best, b.itemQuotedIn(name))
}

// itemQuotedIn returns the one rule that has all the words of a name. An item of a list has no name but its words.
func (b *ruleBook) itemQuotedIn(name string) string {
	quoted, found := ruleTerms(name), ""
	for i, terms := range b.terms {
		lacksOne := slices.ContainsFunc(quoted, func(term string) bool { return !slices.Contains(terms, term) })
		if len(quoted) >= 2 && !lacksOne && found != "" {
			return ""
		} else if len(quoted) >= 2 && !lacksOne {
			found = b.headings[i]
		}
	}
	return found
}
