package replay

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/stats"
	"dokimi/internal/report/document"
)

// Arm is the score of one arm. Repetitions are averaged first.
type Arm struct {
	Arm     string `json:"arm"`
	Tasks   int    `json:"tasks"`
	Answers int    `json:"answers"`
	// GuidanceCommit is what the revision of a guidance:rev arm resolved to.
	GuidanceCommit record.Optional `json:"guidance_commit"`

	// The recalls pool the comments of all tasks.
	RecallSamePoint   document.Number `json:"recall_same_point"`
	SamePoint         Caught          `json:"same_point"`
	SamePointInterval *stats.Interval `json:"same_point_interval"`
	RecallAddressed   document.Number `json:"recall_addressed"`
	Addressed         Caught          `json:"addressed"`
	Interval          *stats.Interval `json:"interval"`
	ChanceAddressed   document.Number `json:"chance_recall_addressed"`
	Recall            document.Number `json:"recall"`
	All               Caught          `json:"all"`
	Chance            document.Number `json:"chance_recall"`
	ByKind            []Kind          `json:"by_kind"`

	// These are means over tasks.
	MeanRecallAddressed document.Number `json:"mean_recall_addressed"`
	PrecisionProxy      document.Number `json:"precision_proxy"`
	FindingsPerTask     document.Number `json:"findings_per_task"`

	Failures text.Tally `json:"failures"`
	Rules    []Rule     `json:"rules"`
	// Uncited are the headings of its guidance that no finding names as its rule.
	Uncited []string `json:"uncited_headings"`

	volume volume
}

// Kind is the recall of one kind of comment: of all by place, and of the addressed by their point.
type Kind struct {
	Kind   string          `json:"kind"`
	Recall document.Number `json:"recall"`
	Caught
	SamePoint Caught `json:"same_point"`
}

// volume is how much an arm says, in all its answers.
type volume struct {
	findings, withText, bytes int
	// lacksPoints says that it was graded by place alone.
	lacksPoints bool
}

func (v volume) hasText() bool { return !v.lacksPoints && 2*v.withText >= v.findings }

func (a *armGrades) score() Arm {
	arm := Arm{Arm: a.name, Tasks: len(a.tasks), Failures: text.Tally{}, ByKind: a.kinds()}
	arm.SamePoint, arm.SamePointInterval = byPoint.pooled(a, true)
	arm.Addressed, arm.Interval = byPlace.pooled(a, true)
	arm.All, _ = byPlace.pooled(a, false)
	chance, _ := byChance.pooled(a, false)
	chanceAddressed, _ := byChance.pooled(a, true)
	arm.RecallSamePoint, arm.RecallAddressed, arm.Recall = arm.SamePoint.ratio(), arm.Addressed.ratio(), arm.All.ratio()
	arm.Chance, arm.ChanceAddressed = chance.ratio(), chanceAddressed.ratio()

	arm.MeanRecallAddressed = a.mean(byPlace.recallOf)
	arm.PrecisionProxy = a.mean(func(task reps) float64 { return task.mean(precision) })
	arm.FindingsPerTask = a.mean(func(task reps) float64 {
		return task.mean(func(g *record.Grade) float64 { return float64(g.Metrics.Findings) })
	})
	for grade := range a.all {
		arm.count(grade)
	}
	return arm
}

func (a *Arm) count(grade *record.Grade) {
	a.Answers++
	a.GuidanceCommit = cmp.Or(a.GuidanceCommit, record.Optional(grade.GuidanceCommit))
	if grade.Failure != "" {
		a.Failures[string(grade.Failure)]++
	}
	a.volume.lacksPoints = a.volume.lacksPoints || grade.Points == nil && grade.Metrics.RecallSamePoint == nil
	for _, finding := range grade.Findings {
		a.volume.findings++
		a.volume.bytes += len(finding.Message)
		if strings.TrimSpace(finding.Message) != "" || finding.Suggestion != nil {
			a.volume.withText++
		}
	}
}

func (a *Arm) allFailed() bool { return a.Failures.Total() == a.Answers }

// mean averages a figure over the tasks that have it.
func (a *armGrades) mean(figure func(reps) float64) document.Number {
	var values []float64
	for _, task := range a.byTask {
		if value := figure(task); !math.IsNaN(value) {
			values = append(values, value)
		}
	}
	mean, _ := stats.Mean(values)
	return document.Number(mean)
}

func (a *armGrades) kinds() []Kind {
	byName := map[string]Kind{}
	for _, task := range a.byTask {
		for _, thread := range task[0].Gold {
			kind := byName[thread.Kind]
			kind.add(Caught{document.Number(byPlace.share(task, thread)), 1})
			if thread.Addressed {
				kind.SamePoint.add(Caught{document.Number(byPoint.share(task, thread)), 1})
			}
			kind.Kind, kind.Recall = thread.Kind, kind.ratio()
			byName[thread.Kind] = kind
		}
	}
	kinds := []Kind{}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		kinds = append(kinds, byName[name])
	}
	return kinds
}
