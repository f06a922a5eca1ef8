package workspace

import (
	"slices"

	"dokimi/internal/git"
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

// Lessened is some guidance without one of its rules.
type Lessened struct {
	Guidance
	Rule string
}

// WithoutEachRule returns the guidance once for each rule, which is then in none of its files.
func (s *Source) WithoutEachRule(full Guidance) ([]Lessened, error) {
	var all []Lessened
	for _, name := range full.RuleNames() {
		less := Guidance{Files: slices.Clone(full.Files), Texts: slices.Clone(full.Texts)}
		for i, text := range less.Texts {
			for _, rule := range slices.Backward(text.rules()) {
				if rule.Name == name {
					less.Texts[i].Content = rule.RemoveFrom(less.Texts[i].Content)
				}
			}
			if less.Texts[i] == text {
				continue
			}
			entry, err := s.repo.WriteBlob(less.Texts[i].Content)
			if err != nil {
				return nil, err
			}
			// The last change to a path stands.
			less.Files = append(less.Files, git.Change{Path: text.Path, New: entry})
		}
		all = append(all, Lessened{less, name})
	}
	return all, nil
}
