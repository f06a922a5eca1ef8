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
		if !guidance.IsProse(text.Path) {
			continue
		}
		for _, rule := range guidance.Rules(text.Content) {
			if name := nameOf(rule); name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
