package replay

import (
	"cmp"
	"slices"

	"dokimi/internal/record"
	"dokimi/internal/report/document"
	"dokimi/internal/threads/overrides"
)

// Comment is an entry of a task's gold, with what each answer made of it.
type Comment struct {
	Task    string
	PR      int
	Thread  record.GoldThread
	Dropped bool
	Answers []Answer
}

// Answer is one answer, as far as it concerns one comment.
type Answer struct {
	// Name is that of its arm in the report.
	Name  string
	Grade *record.Grade
	// Credit is nil if it missed the comment.
	Credit      *record.Point
	isOverruled bool
}

// Credit is a finding that caught a comment.
type Credit struct {
	Task    string            `json:"task"`
	Thread  record.GoldThread `json:"thread"`
	Name    string            `json:"name"`
	Arm     string            `json:"arm"`
	Rep     int               `json:"rep"`
	Finding record.Finding    `json:"finding"`
	// By is "text", "judge", "override" or "place".
	By string `json:"by"`
}

// Difference is a comment that one arm caught more often than another.
type Difference struct {
	Task     string            `json:"task"`
	Thread   record.GoldThread `json:"thread"`
	CaughtBy string            `json:"caught_by"`
	MissedBy string            `json:"missed_by"`
	// The shares of their repetitions in which the two arms caught it.
	CaughtShare document.Number `json:"caught_share"`
	MissedShare document.Number `json:"missed_share"`
	Finding     record.Finding  `json:"finding"`
}

// comments lists the gold of all tasks, in the order of the tasks.
func (g *Grades) comments(creditOf creditFinder) []*Comment {
	var all []*Comment
	byKey := map[[2]string]*Comment{}
	commentFor := func(grade *record.Grade, thread record.GoldThread) *Comment {
		key := [2]string{grade.Task, thread.ID}
		if byKey[key] == nil {
			byKey[key] = &Comment{Task: grade.Task, PR: grade.PR().Number, Thread: thread}
			all = append(all, byKey[key])
		}
		return byKey[key]
	}
	for _, arm := range g.arms {
		for grade := range arm.all {
			for _, thread := range grade.Gold {
				c := commentFor(grade, thread)
				c.Answers = append(c.Answers, Answer{
					arm.name, grade, creditOf(grade, thread), slices.Contains(thread.Overridden, overrides.Credit),
				})
			}
			for _, thread := range grade.Dropped {
				commentFor(grade, thread).Dropped = true
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *Comment) int { return cmp.Compare(a.Task, b.Task) })
	return all
}

// Counts reports whether the comment is one of those that the recalls are about.
func (c *Comment) Counts() bool { return c.Thread.Addressed && !c.Dropped }

// CaughtBy lists the arms that caught it at least once.
func (c *Comment) CaughtBy() []string {
	var arms []string
	for _, answer := range c.Answers {
		if answer.Credit != nil && !slices.Contains(arms, answer.Name) {
			arms = append(arms, answer.Name)
		}
	}
	return arms
}

// share is how often an arm caught the comment, with one finding that did. It is NaN if the arm has no whole answer.
func (c *Comment) share(arm string) (share document.Number, by record.Finding) {
	var answers document.Number
	for _, answer := range slices.Backward(c.Answers) {
		if answer.Name != arm || !answer.Grade.IsWhole() {
			continue
		}
		answers++
		if answer.Credit != nil {
			share, by = share+1, answer.Credit.Finding
		}
	}
	return share / answers, by
}

func creditsOf(comments []*Comment) []Credit {
	credits := []Credit{}
	for _, c := range comments {
		for _, answer := range c.Answers {
			if credit := answer.Credit; credit != nil {
				credits = append(credits, Credit{
					c.Task, c.Thread, answer.Name, answer.Grade.Arm, answer.Grade.Rep, credit.Finding, credit.By,
				})
			}
		}
	}
	return credits
}

// differencesOf sets each arm against the one at base, both ways.
func differencesOf(comments []*Comment, arms []Arm, base int) []Difference {
	differences := []Difference{}
	for _, arm := range arms {
		for _, c := range comments {
			for _, pair := range [][2]string{{arm.Name, arms[base].Name}, {arms[base].Name, arm.Name}} {
				more, finding := c.share(pair[0])
				if less, _ := c.share(pair[1]); more > less {
					differences = append(differences, Difference{
						c.Task, c.Thread, pair[0], pair[1], more, less, finding,
					})
				}
			}
		}
	}
	return differences
}

// Queue sorts the comments by how much a person's look at them is worth.
func (r *Replay) Queue(sampleSize int) (differing, sample, others []*Comment) {
	type key struct{ task, id string }
	differs := map[key]bool{}
	for _, d := range r.Differences {
		differs[key{d.Task, d.Thread.ID}] = true
	}
	hasFindings := func(a Answer) bool { return len(a.Grade.Findings) > 0 }
	for _, c := range r.Comments {
		if c.Counts() && differs[key{c.Task, c.Thread.ID}] {
			differing = append(differing, c)
			continue
		}
		others = append(others, c)
		if c.Counts() && slices.ContainsFunc(c.Answers, hasFindings) {
			sample = append(sample, c)
		}
	}
	lots := map[*Comment]string{}
	for _, c := range sample {
		lots[c] = lotOf(c.Thread.ID, string(c.Thread.URL))
	}
	slices.SortStableFunc(sample, func(a, b *Comment) int { return cmp.Compare(lots[a], lots[b]) })
	sample = sample[:min(len(sample), sampleSize)]
	return differing, sample, slices.DeleteFunc(others, func(c *Comment) bool { return slices.Contains(sample, c) })
}
