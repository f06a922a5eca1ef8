package replay

import (
	"cmp"
	"maps"
	"path"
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
	// Differs says that some arm caught it more or less often than the baseline.
	Differs bool

	isOverruled bool
}

// Answer is one answer, as far as it concerns one comment.
type Answer struct {
	// Name is that of its arm in the report.
	Name  string
	Grade *record.Grade
	// Counts says that it is one of those that decide.
	Counts bool
	// Credit is nil if it missed the comment.
	Credit *record.Point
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

// Group is the addressed comments of one kind and folder that no arm caught.
type Group struct {
	Theme    string          `json:"theme,omitempty"`
	Comments []MissedComment `json:"comments"`
}

// MissedComment is a comment, with its task.
type MissedComment struct {
	Task string `json:"task"`
	record.GoldThread
}

// gatherComments lists the gold of all tasks, in the order of the tasks.
func (r *Replay) gatherComments(arms []*armGrades) {
	byKey := map[[2]string]*Comment{}
	for i, arm := range arms {
		for _, grade := range arm.all() {
			counts := slices.Contains(r.counted[i].task(grade.Task), grade)
			for n, thread := range slices.Concat(grade.Gold, grade.Dropped) {
				key := [2]string{grade.Task, thread.ID}
				if byKey[key] == nil {
					byKey[key] = &Comment{Task: grade.Task, PR: grade.PR().Number, Thread: thread}
					r.Comments = append(r.Comments, byKey[key])
				}
				c, answer := byKey[key], Answer{Name: arm.name, Grade: grade, Counts: counts}
				if n < len(grade.Gold) {
					answer.Credit = r.creditFinder()(grade, thread)
					c.isOverruled = c.isOverruled || slices.Contains(thread.Overridden, overrides.Credit)
				} else {
					c.Dropped = true
				}
				c.Answers = append(c.Answers, answer)
			}
		}
	}
	slices.SortStableFunc(r.Comments, func(a, b *Comment) int { return cmp.Compare(a.Task, b.Task) })
}

// Counts reports whether the comment is one of those that the recalls are about.
func (c *Comment) Counts() bool { return c.Thread.Addressed && !c.Dropped }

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

// listCredits also groups the comments that some arm had its chance at, and none caught. The largest group is first.
func (r *Replay) listCredits() {
	r.Credits, r.Missed = []Credit{}, []Group{}
	missed := map[string][]MissedComment{}
	for _, c := range r.Comments {
		isAnswered, isCaught := false, false
		for _, a := range c.Answers {
			isAnswered = isAnswered || a.Grade.IsWhole()
			if a.Credit != nil {
				isCaught = true
				r.Credits = append(r.Credits, Credit{c.Task, c.Thread, a.Name, a.Grade.Arm, a.Grade.Rep, a.Credit.Finding, a.Credit.By})
			}
		}
		if theme := themeOf(c.Thread); c.Counts() && isAnswered && !isCaught {
			missed[theme] = append(missed[theme], MissedComment{c.Task, c.Thread})
		}
	}
	for _, theme := range slices.Sorted(maps.Keys(missed)) {
		r.Missed = append(r.Missed, Group{theme, missed[theme]})
	}
	slices.SortStableFunc(r.Missed, func(a, b Group) int { return len(b.Comments) - len(a.Comments) })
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

// listDifferences sets each arm against the baseline, both ways.
func (r *Replay) listDifferences() {
	r.Differences = []Difference{}
	for _, arm := range r.Arms {
		for _, c := range r.Comments {
			for _, pair := range [][2]string{{arm.Name, r.Baseline}, {r.Baseline, arm.Name}} {
				more, finding := c.share(pair[0])
				if less, _ := c.share(pair[1]); more > less {
					c.Differs = true
					r.Differences = append(r.Differences, Difference{c.Task, c.Thread, pair[0], pair[1], more, less, finding})
				}
			}
		}
	}
}
