package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/report/document"
	"dokimi/internal/sys/stats"
)

// Lead is a report's first lines: the answer, what it covers, who decided, and what failed.
func (r *Replay) Lead() []string {
	lines := slices.Concat([]string{r.Covered}, r.conclusions(), []string{
		r.figures(), r.coverage() + " " + r.decider(), r.failures(), r.checks(),
	})
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

// figures gives the shares behind the conclusion. With more than two arms the table does that.
func (r *Replay) figures() string {
	if len(r.Comparisons) != 1 || r.withheld(r.Arms...) != "" {
		return ""
	}
	c, base := r.Comparisons[0], r.Arms[r.base]
	arm, t := r.Arms[1-r.base], c.Deciding()
	if t.PullRequests == 0 {
		return ""
	}
	if t.Difference < 0 && c.MorePRs == 0 { // the winner comes first, as in the conclusion
		arm, base, t = base, arm, t.reversed()
	}
	line := fmt.Sprintf("%s %s %s of %s, and %s of %s", arm.Name, r.verb(), arm.Share.Percent(),
		text.Count(arm.Caught.Comments, "addressed comment"), base.Name, base.Share.Percent())
	if t.DifferingPRs >= stats.FewestToTell(1) {
		line += fmt.Sprintf(" (%s, %s)", points(t), pValue(t.PHolm))
	}
	if c.MorePRs > 0 {
		return fmt.Sprintf("%s. At this rate, about %s would settle it.", line, text.Count(c.MorePRs, "more pull request"))
	}
	return line + "."
}

func pValue(p document.Number) string {
	if p < 0.001 {
		return "p < 0.001"
	}
	return p.Show("p = %.2g")
}

// points is a difference in percentage points, with its interval if it has one.
func points(t *Test) string {
	shown := (100 * t.Difference).Show("%+.0f points")
	if shown == "+1 points" || shown == "-1 points" {
		shown = strings.TrimSuffix(shown, "s")
	}
	if t.Interval != nil {
		shown += fmt.Sprintf(", %+.0f to %+.0f", 100*t.Interval.Low, 100*t.Interval.High)
	}
	return shown
}

func (r *Replay) coverage() string {
	whose := "their"
	if r.LeftOutIsWhole {
		whose = "the window's"
	}
	if len(r.PullRequests) == 0 {
		return fmt.Sprintf("The tasks hold %s.", text.Count(r.AddressedInTasks, "addressed comment"))
	}
	return fmt.Sprintf("The tasks of %s hold %d of %s %s.",
		text.Count(len(r.PullRequests), "pull request"), r.AddressedInTasks, whose, text.Count(r.AddressedInAll, "addressed comment"))
}

func (r *Replay) decider() string {
	switch {
	case r.lacksPoints:
		return "These grades are by place alone; dokimi-grade adds the credits."
	case r.Basis == BasisPlace:
		return "The findings have no text, so only their places count."
	case r.judged == 0:
		return "Credit is by text alone."
	case r.PointsBy == record.ByJudge:
		return "A judge decided the credits."
	}
	return fmt.Sprintf("Credit is by text for %d of %s.", r.Questions-r.judged, text.Count(r.Questions, "question"))
}

func (r *Replay) failures() string {
	const longest = 110
	var sentences []string
	partial, answers := 0, 0
	for _, arm := range r.Arms {
		partial += arm.Partial
		answers += arm.Answers
	}
	if failed := r.notWhole.Total(); failed > 0 {
		sentences = append(sentences, fmt.Sprintf("Left out: %d of %s, which %s (%s).",
			failed, text.Count(answers, "answer"), failedOr(partial), text.OneLine(r.notWhole.Names()[0], longest)))
	}
	if n := r.Unjudged + r.UnjudgedVerdicts; n > 0 {
		sentences = append(sentences, fmt.Sprintf("The judge failed %s (%s).",
			text.Count(n, "time"), text.OneLine(cmp.Or(r.judgeSaid, "on verdicts"), longest)))
	}
	if len(r.NotRun) > 0 {
		sentences = append(sentences, text.Count(len(r.NotRun), "task")+" could not be run.")
	}
	return strings.Join(sentences, " ")
}

func (r *Replay) checks() string {
	if r.Checked == 0 {
		return ""
	}
	share := document.Number(r.Agreed) / document.Number(r.Checked)
	return fmt.Sprintf("People checked %s, and agreed with the grader on %d (%s).",
		text.Count(r.Checked, "credit"), r.Agreed, share.Percent())
}
