package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dokimi/internal/git"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/run/workspace"
	"dokimi/internal/report/document"
)

// Document puts the replay into words, the conclusion first.
func (r *Replay) Document() document.Document {
	d := r.Summary()
	d.Sections = append(d.Sections, r.creditList()...)
	return d
}

// Summary is Document without the lists of credits, which a page shows in its own way.
func (r *Replay) Summary() document.Document {
	d := document.Document{Title: "Review replay", Lead: r.conclusions()}
	if len(r.Arms) > 1 && r.withheld() == "" {
		var caught []string
		for _, arm := range r.Arms {
			caught = append(caught, r.caughtBy(arm)+".")
		}
		d.Lead = append(d.Lead, strings.Join(caught, " "))
	}
	for _, section := range slices.Concat(
		[]document.Section{r.headline(), r.comparisons(), r.scopeSection(), {Heading: "Warnings", Notes: r.Warnings}, r.rules()},
		r.missed(), r.details(),
	) {
		if len(section.Rows)+len(section.Notes) > 0 {
			d.Sections = append(d.Sections, section)
		}
	}
	return d
}

func (r *Replay) caughtBy(arm Arm) string {
	caught, verb := arm.SamePoint, "makes the point of"
	if r.Basis == BasisPlace {
		caught, verb = arm.Addressed, "hits the place of"
	}
	return fmt.Sprintf("%s %s %s of %s", arm.Arm, verb, caught.Hits.Count(), text.Count(caught.Comments, "addressed comment"))
}

func (r *Replay) headline() document.Section {
	section := document.Section{
		Heading: "Addressed comments caught",
		Columns: []string{"arm", "recall_addressed", "at their place", "95% interval", "chance floor"},
	}
	if r.Basis == BasisSamePoint {
		section.Columns = append(section.Columns, "recall_same_point", "by their point", "95% interval")
	}
	for _, arm := range r.Arms {
		cells := []string{
			arm.Arm, arm.RecallAddressed.String(), arm.Addressed.String(), document.Span(arm.Interval, "%.3f"), arm.ChanceAddressed.String(),
			arm.RecallSamePoint.String(), arm.SamePoint.String(), document.Span(arm.SamePointInterval, "%.3f"),
		}
		section.Add(cells[:len(section.Columns)]...)
		if arm.FindingsPerTask > 0 && arm.RecallAddressed <= arm.ChanceAddressed {
			section.Note("By place, %s does no better than chance.", arm.Arm)
		}
	}
	switch {
	case r.Basis == BasisPlace:
		section.Note("The findings have no text, or were graded without it, so there is no recall_same_point. The arms are compared by place, net of the chance floor.")
	case r.PointsBy == record.ByJudge:
		section.Note("A judge decided which findings make the same point.")
	default:
		section.Note("The same point is decided from the text alone, which gets about one credit in six wrong. Grade with a judge for a number to publish.")
	}
	section.Note("The chance floor is the recall_addressed of as many findings, placed at random on the changed lines.")
	return section
}

func (r *Replay) comparisons() document.Section {
	section := document.Section{
		Heading: "Against " + r.Baseline + ", task by task",
		Columns: []string{"arm", "measure", "tasks", "mean difference", "95% interval", "p (sign-flip)"},
	}
	if len(r.Comparisons) > 1 {
		section.Columns = append(section.Columns, "p (Holm)")
	}
	for _, c := range r.Comparisons {
		add := func(measure string, t *Test) {
			if t == nil {
				return
			}
			cells := []string{
				c.Arm, measure, strconv.Itoa(t.Tasks), t.Difference.Show("%+.3f"), document.Span(t.Interval, "%+.3f"),
				t.P.Show("%.3g"), t.PHolm.Show("%.3g"),
			}
			section.Add(cells[:len(section.Columns)]...)
		}
		add("same point", c.SamePoint)
		add("place, net of chance", c.NetOfChance)
		add("place alone (decides nothing)", &c.Test)
	}
	return section
}

func (r *Replay) scopeSection() document.Section {
	section := document.Section{Heading: "What was replayed"}
	if prs := r.PullRequests; len(prs) > 0 {
		section.Note("%s of %s, from %s to %s, in %s.", text.Count(len(prs), "pull request"), cmp.Or(prs[0].Repo, "the repository"),
			cmp.Or(dayOf(prs[0]), "an unknown day"), cmp.Or(dayOf(prs[len(prs)-1]), "an unknown day"), text.Count(r.Arms[0].Tasks, "task"))
	}
	if len(r.Kinds) > 0 {
		section.Note("Only comments of these kinds count: %s.", strings.Join(r.Kinds, ", "))
	}
	if len(r.Reviewers) > 0 {
		section.Note("Reviewer: %s", strings.Join(r.Reviewers, "; "))
	}
	var arms []string
	for _, arm := range r.Arms {
		arms = append(arms, arm.Arm+originOf(arm))
	}
	section.Note("Arms: %s.", strings.Join(arms, "; "))
	if o := r.Overruled; o != (Overruled{}) {
		section.Note("People overruled %s, %s and the credit for %s, and dropped %s.",
			text.Count(o.Verdicts, "verdict"), text.Count(o.Kinds, "kind"), text.Count(o.Credits, "comment"), text.Count(o.Dropped, "comment"))
	} else {
		section.Note("No person overruled anything.")
	}
	switch n := r.AddressedLeftOut; {
	case r.LeftOutIsWhole && n == 0:
		section.Note("Every addressed comment is in a task.")
	case r.LeftOutIsWhole:
		section.Note("In no task, and so not counted: %d of %s. --per revision and --fetch keep more.", n, text.Count(n+r.Arms[0].Addressed.Comments, "addressed comment"))
	case len(r.PullRequests) > 0:
		section.Note("In no task, and so not counted: %s of these pull requests.", text.Count(n, "addressed comment"))
	}
	return section
}

func originOf(arm Arm) string {
	switch {
	case arm.GuidanceCommit != "":
		return ", at commit " + git.ID(arm.GuidanceCommit).Short()
	case arm.Arm == workspace.ArmRaw:
		return ", as at each task's base commit"
	case strings.HasPrefix(arm.Arm, workspace.ArmDir):
		return ", a draft in no commit"
	}
	return ""
}
