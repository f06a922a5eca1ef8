package replay

import (
	"cmp"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/grade"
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
func (r *Replay) score(grades, counted *armGrades) Arm {
	arm := Arm{Name: grades.name, Reviewer: grades.reviewer, Arm: grades.arm, Tasks: len(grades.byTask), Failures: text.Tally{}}
	for _, grade := range grades.all() {
		arm.Answers++
		arm.GuidanceCommit = cmp.Or(arm.GuidanceCommit, record.Optional(grade.GuidanceCommit))
		if grade.Failure != "" {
			arm.Failures[string(grade.Failure)]++
		}
		countIf(&arm.Partial, grade.Partial != "")
	}
	deciding := byPoint
	if r.Basis == BasisPlace {
		deciding, arm.Floor = byPlace, counted.share(byChance, true)
	} else {
		arm.Floor = floorOf(counted)
	}
	arm.Caught, arm.ShareInterval = counted.pooled(deciding, true)
	arm.Share, arm.Spread = arm.Caught.ratio(), counted.spread(deciding)
	arm.Cost, arm.Noise = costOf(grades, counted, arm.Caught.Hits), noiseOf(counted, r.creditFinder())
	arm.setRecalls(grades)
	return arm
}

func (a *Arm) setRecalls(grades *armGrades) {
	a.SamePoint, a.SamePointInterval = grades.pooled(byPoint, true)
	a.Addressed, a.Interval = grades.pooled(byPlace, true)
	a.All, _ = grades.pooled(byPlace, false)
	a.RecallSamePoint, a.RecallAddressed, a.Recall = a.SamePoint.ratio(), a.Addressed.ratio(), a.All.ratio()
	a.Chance, a.ChanceAddressed = grades.share(byChance, false), grades.share(byChance, true)
	a.ByKind = grades.kinds()

	recallOf := func(task reps) float64 { return float64(task.caught(byPlace, true).ratio()) }
	a.MeanRecallAddressed = document.Number(mean(grades.byTask, recallOf))
	a.PrecisionProxy = grades.sum(precision) / document.Number(a.Tasks)
	a.FindingsPerTask = grades.sum(func(g *record.Grade) float64 { return float64(g.Metrics.Findings) }) / document.Number(a.Tasks)
}

func (a *armGrades) share(m measure, addressedOnly bool) document.Number {
	caught, _ := a.pooled(m, addressedOnly)
	return caught.ratio()
}

// precision is the share of an answer's findings that are within the window of a comment.
func precision(g *record.Grade) float64 {
	if len(g.Findings) == 0 || g.Gold == nil {
		return g.Metrics.PrecisionProxy
	}
	metrics, _ := grade.Score(g.Gold, g.Findings, g.Window)
	return metrics.PrecisionProxy
}

// spread is nil for one repetition.
func (a *armGrades) spread(m measure) *stats.Interval {
	var byRep stats.Sums[int]
	for _, grade := range a.all() {
		if c := (reps{grade}).caught(m, true); c.ratio().Defined() {
			byRep.Add(grade.Rep, float64(c.Hits), c.Comments)
		}
	}
	if len(byRep.Values) < 2 {
		return nil
	}
	floats.Div(byRep.Values, byRep.Totals)
	return &stats.Interval{Low: slices.Min(byRep.Values), High: slices.Max(byRep.Values)}
}

func (a *armGrades) kinds() []Kind {
	byName := map[string]Kind{}
	for _, task := range a.byTask {
		for _, thread := range task[0].Gold {
			kind := byName[thread.Kind]
			kind.add(task.credit(byPlace, thread, 1))
			if thread.Addressed {
				kind.SamePoint.add(task.credit(byPoint, thread, 1))
			}
			kind.Kind, kind.Recall = thread.Kind, kind.ratio()
			byName[thread.Kind] = kind
		}
	}
	kinds := slices.AppendSeq([]Kind{}, maps.Values(byName))
	slices.SortFunc(kinds, func(a, b Kind) int { return cmp.Compare(a.Kind, b.Kind) })
	return kinds
}
