package replay

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"dokimi/internal/judge"
	"dokimi/internal/record"
	"dokimi/internal/replay/draft"
)

// Group is addressed comments that no arm caught: those that a drafted rule stands on, or else those
// of one kind and folder.
type Group struct {
	Theme    string          `json:"theme,omitempty"`
	Comments []MissedComment `json:"comments"`
	Draft    string          `json:"drafted_rule,omitempty"`
}

// MissedComment is a comment, with its task.
type MissedComment struct {
	Task string `json:"task"`
	record.GoldThread
}

// IsMissed reports whether it counts, and some arm had its chance at it, and none caught it.
func (c *Comment) IsMissed() bool {
	isAnswered := slices.ContainsFunc(c.Answers, func(a Answer) bool { return a.Grade.IsWhole() })
	return c.Counts() && isAnswered && len(c.CaughtBy()) == 0
}

// groupMissed returns a group for each rule, and then one for each kind and folder, the largest first.
func groupMissed(comments []*Comment, rules []record.Rule) []Group {
	byRule, byTheme := make([]Group, len(rules)), map[string]*Group{}
	var themed []*Group
	for _, c := range comments {
		if !c.IsMissed() {
			continue
		}
		missed, isCited := MissedComment{c.Task, c.Thread}, false
		for i, rule := range rules {
			isMissed := func(cited record.Citation) bool { return cited.ID == missed.ID && cited.URL == missed.URL }
			if slices.ContainsFunc(rule.Comments, isMissed) {
				byRule[i].Draft, byRule[i].Comments, isCited = rule.Rule, append(byRule[i].Comments, missed), true
			}
		}
		if isCited {
			continue
		}
		theme := themeOf(c.Thread)
		if byTheme[theme] == nil {
			byTheme[theme] = &Group{Theme: theme}
			themed = append(themed, byTheme[theme])
		}
		byTheme[theme].Comments = append(byTheme[theme].Comments, missed)
	}
	slices.SortFunc(themed, func(a, b *Group) int {
		return cmp.Or(len(b.Comments)-len(a.Comments), cmp.Compare(a.Theme, b.Theme))
	})
	for _, group := range themed {
		byRule = append(byRule, *group)
	}
	return byRule
}

func themeOf(thread record.GoldThread) string {
	folder := path.Dir(thread.File) + "/"
	if folder == "./" {
		folder = "the top folder"
	}
	if thread.Kind == "" || thread.Kind == record.UnknownKind {
		return folder
	}
	return thread.Kind + " in " + folder
}

// DraftRules has a judge draft rules from the missed comments, as dokimi-draft does.
// threads may know more of them than the grades.
func (r *Replay) DraftRules(ctx context.Context, j *judge.Judge, threads *draft.History) {
	var known []string
	for _, arm := range r.counted {
		for grade := range arm.all {
			threads.AddGrade(grade)
			for _, name := range grade.Headings {
				if !slices.Contains(known, name) {
					known = append(known, name)
				}
			}
		}
	}
	if !threads.IsGraded() {
		return
	}
	material, _, _ := threads.Material(0) // which fails only if some are held out
	material.Guidance = strings.Join(known, "\n")
	rules, err := draft.Rules(ctx, j, material)
	if err != nil {
		r.Warnings = append(r.Warnings, "No rule is drafted, since "+err.Error())
	}
	r.Missed = slices.DeleteFunc(groupMissed(r.Comments, rules), func(g Group) bool { return len(g.Comments) == 0 })
}
