package replay

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/report/document"
	"dokimi/internal/sys/stats"
)

// Arm is the score of one reviewer under one arm. Repetitions are averaged first.
type Arm struct {
	// Name is as much of Reviewer and Arm as tells it from the others.
	Name     string `json:"name"`
	Reviewer string `json:"reviewer"`
	Arm      string `json:"arm"`
	Tasks    int    `json:"tasks"`
	Answers  int    `json:"answers"`
	// GuidanceCommit is what the revision of a guidance:rev arm resolved to.
	GuidanceCommit record.Optional `json:"guidance_commit"`

	// Caught is the measure that decides, of the whole answers to the tasks that all arms answered.
	Caught        Caught          `json:"caught"`
	Share         document.Number `json:"share"`
	ShareInterval *stats.Interval `json:"share_interval"`
	// Spread is the lowest and the highest share of one repetition, and Floor what the arm's words earn on other tasks.
	Spread *stats.Interval `json:"spread"`
	Floor  document.Number `json:"floor"`
	Cost
	Noise Noise `json:"noise"`

	// The recalls pool the comments of all tasks, and a failed answer scores 0 in them.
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
	// Partial counts the answers that may lack findings.
	Partial int `json:"partial"`
}

// Kind is the recall of one kind of comment: of all by place, and of the addressed by their point.
type Kind struct {
	Kind   string          `json:"kind"`
	Recall document.Number `json:"recall"`
	Caught
	SamePoint Caught `json:"same_point"`
}

// score sums up an arm, of whose answers only some are counted in what decides.
func (r *Replay) score(all, counted *armGrades) Arm {
	arm := all.recalls()
	deciding := byPoint
	if arm.Floor = floorOf(counted); r.Basis == BasisPlace {
		chance, _ := byChance.pooled(counted, true)
		deciding, arm.Floor = byPlace, chance.ratio()
	}
	arm.Caught, arm.ShareInterval = deciding.pooled(counted, true)
	arm.Share, arm.Spread = arm.Caught.ratio(), counted.spread(deciding)
	arm.Cost, arm.Noise = costOf(all, counted, arm.Caught.Hits), noiseOf(counted, r.creditFinder())
	return arm
}

// spread is nil for one repetition.
func (a *armGrades) spread(m measure) *stats.Interval {
	byRep := map[int]*Caught{}
	for grade := range a.all {
		byRep[grade.Rep] = cmp.Or(byRep[grade.Rep], &Caught{})
		byRep[grade.Rep].add(m.caught(reps{grade}, true))
	}
	var shares []float64
	for _, caught := range byRep {
		if share := caught.ratio(); share.Defined() {
			shares = append(shares, float64(share))
		}
	}
	if len(shares) < 2 {
		return nil
	}
	return &stats.Interval{Low: slices.Min(shares), High: slices.Max(shares)}
}

func (a *armGrades) recalls() Arm {
	arm := Arm{
		Name: a.name, Reviewer: a.reviewer, Arm: a.arm, Tasks: len(a.tasks), Failures: text.Tally{}, ByKind: a.kinds(),
	}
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
	if grade.Partial != "" {
		a.Partial++
	}
}

// mean averages a figure over the tasks that have it.
func (a *armGrades) mean(figure func(reps) float64) document.Number {
	var values []float64
	for _, task := range a.byTask {
		if value := figure(task); !math.IsNaN(value) {
			values = append(values, value)
		}
	}
	return document.Number(floats.Sum(values) / float64(len(values)))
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
