package replay

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"dokimi/internal/github"
	"dokimi/internal/judge"
	"dokimi/internal/record"
)

// gradeOf has one addressed comment, which the findings hit and make the point of as told.
func gradeOf(task int, arm, comment string, hits, makes bool, findings ...record.Finding) record.Grade {
	g := record.Grade{}
	g.Task, g.Arm, g.Points, g.Findings = fmt.Sprint("t", task), arm, []record.Point{}, findings
	g.Metrics = &record.Metrics{Findings: len(findings)}
	g.Gold = []record.GoldThread{{ID: "c", Comment: comment, Addressed: true, URL: record.Optional(fmt.Sprint("https://example.invalid/", task))}}
	g.Chance = &record.Chance{ByThread: map[string]float64{"c": min(float64(len(findings))/10, 1)}}
	if hits {
		g.Matches = []record.Match{{Thread: "c", Finding: findings[0]}}
	}
	if makes {
		g.Points = []record.Point{{Thread: "c", Finding: findings[0], By: record.ByText}}
	}
	return g
}

func replayOf(t *testing.T, tasks int, grades func(task int) []record.Grade) *Replay {
	t.Helper()
	var all Grades
	for task := range tasks {
		for _, grade := range grades(task) {
			if err := all.Add(grade); err != nil {
				t.Fatal(err)
			}
		}
	}
	r, err := all.Replay(Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestOnlyTheSamePointConcludes(t *testing.T) {
	saying := func(message string, n int) []record.Finding {
		return slices.Repeat([]record.Finding{{Message: message}}, n)
	}
	for _, c := range []struct {
		findings []record.Finding
		makes    bool
		tasks    int
		want     string
	}{
		{saying("A leak.", 1), true, 12, "b catches more than a."},
		{saying("A leak.", 1), true, 5, "There are too few tasks"},
		{saying("x", 9), false, 12, "There are too few tasks"},
		{saying("A leak.", 50), true, 12, "No conclusion: b has the higher score, but it says far more"},
		{saying("", 1), false, 12, "By place, net of the chance floor, b hits more than a."},
		{saying("", 10), false, 12, "There are too few tasks"},
	} {
		r := replayOf(t, c.tasks, func(task int) []record.Grade {
			return []record.Grade{gradeOf(task, "a", "", false, false), gradeOf(task, "b", "", true, c.makes, c.findings...)}
		})
		if !strings.HasPrefix(r.Conclusion, c.want) {
			t.Errorf("%d times %q gives %q, want %q", len(c.findings), c.findings[0].Message, r.Conclusion, c.want)
		}
		if strings.Contains(r.Conclusion, "too few") && r.Comparisons[0].Interval != nil {
			t.Errorf("the interval %v stands beside %q", r.Comparisons[0].Interval, r.Conclusion)
		}
	}
}

func TestAFilterOnTheGoldChangesTheTest(t *testing.T) {
	r := replayOf(t, 12, func(task int) []record.Grade {
		grades := []record.Grade{gradeOf(task, "a", "", false, false), gradeOf(task, "b", "", true, true, record.Finding{Message: "A leak."})}
		for i := range grades {
			grades[i].Metrics.RecallAddressed = new(float64(i))
			if task >= 2 {
				grades[i].Gold = []record.GoldThread{}
			}
		}
		return grades
	})
	if c := r.Comparisons[0]; c.Tasks != 2 || c.P != 0.5 || c.SamePoint.P != 0.5 {
		t.Errorf("the comparison is %+v", c)
	}
}

func TestMissedCommentsAreGroupedAndGetADraft(t *testing.T) {
	comments := []string{
		"This divides by zero for an empty cart.", "Please add a changelog entry.", "Needs an entry in the changelog.",
		"Missing docstring.", "The changelog should get an entry for this.", "Add a docstring, please.",
	}
	r := replayOf(t, len(comments), func(task int) []record.Grade { return []record.Grade{gradeOf(task, "a", comments[task], false, false)} })
	r.DraftRules(t.Context(), judge.New(judge.Config{Command: `echo '{"rule": "Do it."}'`, Timeout: time.Minute, MaxCalls: 9}))
	var got []string
	for _, group := range r.Missed {
		got = append(got, fmt.Sprint(len(group.Comments), group.Draft))
	}
	if !slices.Equal(got, []string{"3Do it.", "2Do it.", "1"}) || !strings.Contains(r.Missed[0].Theme, "changelog") {
		t.Errorf("the groups are %+v", r.Missed)
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	long := strings.Repeat("many_words <here> ", 30)
	r := replayOf(t, 800, func(task int) []record.Grade {
		return []record.Grade{gradeOf(task, "a", long, true, task%2 == 0, record.Finding{Message: long})}
	})
	markdown := string(r.Document().Markdown())
	if len(markdown) > github.MaxBodyBytes || !strings.HasSuffix(markdown, "have them.\n\n</details>\n") {
		t.Errorf("%d bytes, ending in %q", len(markdown), markdown[len(markdown)-100:])
	}
}
