package replay

import (
	"context"
	"slices"

	"dokimi/internal/judge"
	"dokimi/internal/match"
	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// Group is addressed comments that no arm caught, and that make one point.
type Group struct {
	// Theme is a few words for what they share. It is empty for a lone comment.
	Theme    string          `json:"theme,omitempty"`
	Comments []MissedComment `json:"comments"`
	// Draft is a rule that would catch them, as a judge words it.
	Draft string `json:"drafted_rule,omitempty"`
}

// MissedComment is a comment, with its task.
type MissedComment struct {
	Task string `json:"task"`
	record.GoldThread
}

// groupMissed returns the groups, the largest first.
func groupMissed(comments []*Comment) []Group {
	var (
		missed []MissedComment
		texts  []*match.Text
	)
	for _, c := range comments {
		answered := slices.ContainsFunc(c.Answers, func(a Answer) bool { return a.Grade.Failure == "" })
		if c.Counts() && answered && len(c.CaughtBy()) == 0 {
			missed = append(missed, MissedComment{c.Task, c.Thread})
			texts = append(texts, match.Prepare(match.Remark{Message: c.Thread.Comment, Code: c.Thread.Code}))
		}
	}
	groups := []Group{}
	for _, cluster := range match.Clusters(texts) {
		group := Group{Theme: cluster.Theme}
		for _, i := range cluster.Members {
			group.Comments = append(group.Comments, missed[i])
		}
		groups = append(groups, group)
	}
	return groups
}

const draftTask = `Maintainers made these comments in code review, and an automatic reviewer missed them all.
Write one rule for the repository's AGENTS.md that would lead a reviewer to make such
comments on other changes: one or two plain sentences, in the imperative, general enough to
apply again, and naming no file or line of these examples.

Answer with one JSON object and nothing else. Its key "rule" is the rule.
`

type draftExample struct {
	File    string `json:"file"`
	Code    string `json:"code"`
	Comment string `json:"comment"`
}

// DraftRules has a judge word a rule for each group that recurs.
func (r *Replay) DraftRules(ctx context.Context, j *judge.Judge) {
	const maxExamples, maxBytes = 8, 1500
	var questions []judge.Question[string]
	for _, group := range r.Missed {
		if len(group.Comments) < 2 {
			break
		}
		var examples []draftExample
		for _, c := range group.Comments[:min(len(group.Comments), maxExamples)] {
			examples = append(examples, draftExample{c.File, text.Cut(c.Code, maxBytes), text.Cut(prose.Parse(c.Comment).Markdown(), maxBytes)})
		}
		questions = append(questions, judge.Question[string]{Task: draftTask, Data: examples, Parse: judge.ParseText("rule")})
	}
	for i, answer := range judge.Ask(ctx, j, questions) {
		r.Missed[i].Draft = answer.Value
	}
}
