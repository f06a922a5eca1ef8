package workspace

import (
	"slices"

	"dokimi/internal/guidance"
)

// RuleNames lists the rules of the guidance's Markdown, each once.
func (g Guidance) RuleNames() []string {
	return g.names(func(rule guidance.Rule) string { return rule.Name })
}

// ListHeadings lists the headings over its lists of rules, which a reviewer may cite in place of an item.
func (g Guidance) ListHeadings() []string {
	return g.names(func(rule guidance.Rule) string { return rule.Under })
}

func (g Guidance) names(nameOf func(guidance.Rule) string) []string {
	var names []string
	for _, text := range g.Texts {
		for _, rule := range text.rules() {
			if name := nameOf(rule); name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (t Text) rules() []guidance.Rule {
	if !t.IsProse() {
		return nil
	}
	return guidance.Rules(t.Content)
}
