package report

import (
	"fmt"
	"strconv"

	"dokimi/internal/prose/text"
	"dokimi/internal/replay/stats"
)

// Document puts the replay into words.
func (r *Replay) Document() Document {
	d := r.summary()
	if len(r.Differences) > 0 {
		d.Sections = append(d.Sections, r.differences())
	}
	return d
}

func (r *Replay) summary() Document {
	headline := Section{
		Heading: "Addressed comments caught",
		Table:   [][]string{{"arm", "recall_addressed", "caught", "95% interval", "chance floor"}},
		Notes:   append(r.cautions(), "The chance floor is the score of the same number of findings, placed at random on the changed lines."),
	}
	detail := Section{
		Heading: "All comments",
		Table:   [][]string{{"arm", "tasks", "recall", "chance floor", "precision proxy", "findings a task", "failures"}},
	}
	kinds := Section{Heading: "Recall by kind", Table: [][]string{{"arm", "kind", "recall", "caught"}}}
	for _, arm := range r.Arms {
		headline.Table = append(headline.Table, []string{
			arm.Arm, arm.RecallAddressed.String(), arm.Addressed.String(), span(arm.Interval, "%.3f"), arm.ChanceAddressed.String(),
		})
		if arm.FindingsPerTask > 0 && arm.RecallAddressed <= arm.ChanceAddressed {
			headline.Notes = append(headline.Notes, arm.Arm+" does no better than chance.")
		}
		detail.Table = append(detail.Table, []string{
			arm.Arm, strconv.Itoa(arm.Tasks), arm.Recall.String(), arm.Chance.String(), arm.PrecisionProxy.String(),
			arm.FindingsPerTask.format("%.1f"), arm.Failures.String(),
		})
		for _, kind := range arm.ByKind {
			kinds.Table = append(kinds.Table, []string{arm.Arm, kind.Kind, kind.Recall.String(), kind.String()})
		}
	}
	d := Document{Title: "Review replay", Sections: []Section{headline}}
	if len(r.Comparisons) > 0 {
		d.Sections = append(d.Sections, r.comparisons())
	}
	d.Sections = append(d.Sections, detail, kinds)
	return d
}

// cautions say what makes the figures less than they seem.
func (r *Replay) cautions() []string {
	var notes []string
	for _, arm := range r.Arms {
		if failed := arm.Failures.Total(); failed > 0 {
			notes = append(notes, fmt.Sprintf("Caution: %d of the %s of %s failed, and score 0.", failed, text.Count(arm.Answers, "answer"), arm.Arm))
		}
	}
	if len(r.NotRun) > 0 {
		notes = append(notes, fmt.Sprintf("Caution: %s could not be run, such as %s.", text.Count(len(r.NotRun), "task"), r.NotRun[0]))
	}
	if r.Repeated > 0 {
		notes = append(notes, fmt.Sprintf("Caution: %s counted in more than one task. Does the folder hold old tasks?", text.Count(r.Repeated, "comment")))
	}
	return notes
}

func (r *Replay) comparisons() Section {
	section := Section{
		Heading: "Against " + r.Baseline + ", task by task",
		Table:   [][]string{{"arm", "tasks", "mean difference", "95% interval", "p (sign-flip)"}},
	}
	if len(r.Comparisons) > 1 {
		section.Table[0] = append(section.Table[0], "p (Holm)")
	}
	for _, c := range r.Comparisons {
		row := []string{c.Arm, strconv.Itoa(c.Tasks), c.Difference.format("%+.3f"), span(c.Interval, "%+.3f"), c.P.format("%.3g"), c.PHolm.format("%.3g")}
		section.Table, section.Notes = append(section.Table, row[:len(section.Table[0])]), append(section.Notes, c.Conclusion)
	}
	return section
}

func (r *Replay) differences() Section {
	const shown = 30
	section := Section{
		Heading: "Caught by one arm, missed by another",
		Table:   [][]string{{"thread", "caught by", "missed by", "comment", "finding"}},
	}
	for _, d := range r.Differences[:min(len(r.Differences), shown)] {
		section.Table = append(section.Table, []string{
			d.Thread.ID, d.Catcher(), d.Misser(), text.OneLine(d.Thread.Comment, 70), text.OneLine(d.Finding.Message, 70),
		})
	}
	if more := len(r.Differences) - shown; more > 0 {
		section.Notes = []string{fmt.Sprintf("The html and json formats list %d more.", more)}
	}
	return section
}

// Catcher names the arm that caught the comment, and how often unless always.
func (d Difference) Catcher() string {
	if d.CaughtShare < 1 {
		return d.CaughtBy + (100 * d.CaughtShare).format(" (in %.0f%%)")
	}
	return d.CaughtBy
}

// Misser names the arm that missed the comment, and how often unless always.
func (d Difference) Misser() string {
	if d.MissedShare > 0 {
		return d.MissedBy + (100 - 100*d.MissedShare).format(" (in %.0f%%)")
	}
	return d.MissedBy
}

func span(interval *stats.Interval, verb string) string {
	if interval == nil {
		return "n/a"
	}
	return fmt.Sprintf(verb+" to "+verb, interval.Low, interval.High)
}
