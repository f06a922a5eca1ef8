package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/stats"
)

// Grades gathers grade records by arm, task and repetition.
type Grades struct {
	// NotRun names the tasks that were too broken to run.
	NotRun []string
	arms   []*armGrades
}

type armGrades struct {
	name  string
	index int
	tasks map[string]reps
}

// reps is the grades of one task under one arm, in order of repetition.
type reps []record.Grade

// Add takes a grade. One that comes twice, as from shards that overlap, counts once.
func (g *Grades) Add(grade record.Grade) error {
	i := slices.IndexFunc(g.arms, func(arm *armGrades) bool { return arm.name == grade.Arm })
	if i < 0 {
		i, g.arms = len(g.arms), append(g.arms, &armGrades{grade.Arm, grade.ArmIndex, map[string]reps{}})
	}
	grade.Answer.Answer = ""
	known := g.arms[i].tasks[grade.Task]
	at, twice := slices.BinarySearchFunc(known, grade.Rep, func(other record.Grade, rep int) int { return other.Rep - rep })
	if !twice {
		g.arms[i].tasks[grade.Task] = slices.Insert(known, at, grade)
	} else if !reflect.DeepEqual(known[at].Grading, grade.Grading) {
		return fmt.Errorf("there are two different grades for %s, %s, repetition %d; report on one run at a time", grade.Task, grade.Arm, grade.Rep)
	}
	return nil
}

// Empty reports whether no grade was added.
func (g *Grades) Empty() bool { return len(g.arms) == 0 }

// mean averages a measure over the repetitions. It is NaN if none has it.
func (r reps) mean(measure func(record.Grade) *float64) float64 {
	sum, n := 0.0, 0.0
	for _, grade := range r {
		if value := measure(grade); value != nil {
			sum, n = sum+*value, n+1
		}
	}
	return sum / n
}

func (r reps) recallAddressed() float64 {
	return r.mean(func(g record.Grade) *float64 { return g.Metrics.RecallAddressed })
}

// caught returns the share of repetitions that hit a thread, and one finding that did.
func (r reps) caught(thread string) (share float64, by record.Finding) {
	for _, grade := range slices.Backward(r) {
		if i := slices.IndexFunc(grade.Matches, func(m record.Match) bool { return m.Thread == thread }); i >= 0 {
			share, by = share+1, grade.Matches[i].Finding
		}
	}
	return share / float64(len(r)), by
}

// Replay sums up grade records.
type Replay struct {
	Type        string       `json:"type"`
	Baseline    string       `json:"baseline"`
	Arms        []Arm        `json:"arms"`
	Comparisons []Comparison `json:"comparisons"`
	Differences []Difference `json:"differences"`
	NotRun      []string     `json:"not_run"`
	// Repeated counts the comments that are gold in more than one task.
	Repeated int `json:"repeated_comments"`
}

// Arm is the score of one arm. Repetitions are averaged first.
type Arm struct {
	Arm     string `json:"arm"`
	Tasks   int    `json:"tasks"`
	Answers int    `json:"answers"`
	// RecallAddressed and Recall pool the comments of all tasks.
	RecallAddressed number          `json:"recall_addressed"`
	Addressed       Caught          `json:"addressed"`
	Interval        *stats.Interval `json:"interval"`
	ChanceAddressed number          `json:"chance_recall_addressed"`
	Recall          number          `json:"recall"`
	All             Caught          `json:"all"`
	Chance          number          `json:"chance_recall"`
	ByKind          []Kind          `json:"by_kind"`
	// The rest are means over tasks.
	MeanRecallAddressed number     `json:"mean_recall_addressed"`
	PrecisionProxy      number     `json:"precision_proxy"`
	FindingsPerTask     number     `json:"findings_per_task"`
	Failures            text.Tally `json:"failures"`
}

// Caught is N of M comments.
type Caught struct {
	Hits     number `json:"caught"`
	Comments int    `json:"comments"`
}

func (c *Caught) add(hits float64, comments int) {
	c.Hits, c.Comments = c.Hits+number(hits), c.Comments+comments
}

func (c Caught) ratio() number { return c.Hits / number(c.Comments) }

func (c Caught) String() string { return c.Hits.count() + " of " + text.Count(c.Comments, "comment") }

// Kind is the recall of one kind of comment.
type Kind struct {
	Kind   string `json:"kind"`
	Recall number `json:"recall"`
	Caught
}

// Replay compares the arms with a baseline, by default the first.
func (g *Grades) Replay(baseline string) (*Replay, error) {
	slices.SortStableFunc(g.arms, func(a, b *armGrades) int { return a.index - b.index })
	r := &Replay{Type: record.TypeReport, Baseline: cmp.Or(baseline, g.arms[0].name), Comparisons: []Comparison{}, Differences: []Difference{}}
	r.NotRun = append([]string{}, slices.Compact(slices.Sorted(slices.Values(g.NotRun)))...)
	var names []string
	for _, arm := range g.arms {
		names, r.Arms = append(names, arm.name), append(r.Arms, arm.score())
	}
	base := slices.Index(names, r.Baseline)
	if base < 0 {
		return nil, fmt.Errorf("%q is none of the arms %q", baseline, names)
	}
	r.Repeated = g.arms[base].repeated()
	r.compare(g.arms[base], slices.Delete(slices.Clone(g.arms), base, base+1))
	return r, nil
}

func (a *armGrades) repeated() int {
	n, tasks := 0, map[record.Optional]int{}
	for _, task := range a.tasks {
		for _, thread := range task[0].Gold {
			tasks[thread.URL]++
			if tasks[thread.URL] == 2 && thread.URL != "" {
				n++
			}
		}
	}
	return n
}

func (a *armGrades) score() Arm {
	arm := Arm{Arm: a.name, Tasks: len(a.tasks), Failures: text.Tally{}, ByKind: []Kind{}}
	var (
		kinds                   = map[string]Caught{}
		chance, chanceAddressed Caught
		hits, totals, ratios    []float64
	)
	for _, id := range slices.Sorted(maps.Keys(a.tasks)) {
		task := a.tasks[id]
		all, addressed := task.count(kinds)
		arm.All.add(float64(all.Hits), all.Comments)
		chance.add(float64(all.Comments)*task.mean(chanceOf(false)), all.Comments)
		if addressed.Comments > 0 {
			arm.Addressed.add(float64(addressed.Hits), addressed.Comments)
			chanceAddressed.add(float64(addressed.Comments)*task.mean(chanceOf(true)), addressed.Comments)
			hits, totals = append(hits, float64(addressed.Hits)), append(totals, float64(addressed.Comments))
			ratios = append(ratios, task.recallAddressed())
		}
		arm.PrecisionProxy += number(task.mean(func(g record.Grade) *float64 { return &g.Metrics.PrecisionProxy })) / number(arm.Tasks)
		arm.FindingsPerTask += number(task.mean(func(g record.Grade) *float64 { return new(float64(g.Metrics.Findings)) })) / number(arm.Tasks)
		for _, grade := range task {
			arm.Answers++
			if grade.Failure != "" {
				arm.Failures[string(grade.Failure)]++
			}
		}
	}
	mean, _ := stats.Mean(ratios)
	arm.Recall, arm.RecallAddressed, arm.MeanRecallAddressed = arm.All.ratio(), arm.Addressed.ratio(), number(mean)
	arm.Chance, arm.ChanceAddressed, arm.Interval = chance.ratio(), chanceAddressed.ratio(), stats.Share(hits, totals)
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		arm.ByKind = append(arm.ByKind, Kind{kind, kinds[kind].ratio(), kinds[kind]})
	}
	return arm
}

// count returns what was caught of a task's comments, and adds it to kinds.
func (r reps) count(kinds map[string]Caught) (all, addressed Caught) {
	for _, thread := range r[0].Gold {
		share, _ := r.caught(thread.ID)
		kind := kinds[thread.Kind]
		kind.add(share, 1)
		kinds[thread.Kind] = kind
		all.add(share, 1)
		if thread.Addressed {
			addressed.add(share, 1)
		}
	}
	if threads := max(r[0].Metrics.Threads, 1); len(r[0].Gold) == 0 {
		// A script's grade may have only metrics; its comments all count as addressed.
		all.add(float64(threads)*r.mean(func(g record.Grade) *float64 { return &g.Metrics.Recall }), threads)
		if recall := r.recallAddressed(); !math.IsNaN(recall) {
			addressed.add(float64(threads)*recall, threads)
		}
	}
	return all, addressed
}

func chanceOf(addressed bool) func(record.Grade) *float64 {
	return func(g record.Grade) *float64 {
		switch {
		case g.Chance == nil:
			return nil
		case addressed:
			return g.Chance.RecallAddressed
		}
		return &g.Chance.Recall
	}
}

// Below returns an error if an arm's recall_addressed is under floor. The
// baseline is spared unless it is the only arm.
func (r *Replay) Below(floor float64) error {
	if len(r.NotRun) > 0 {
		return fmt.Errorf("%s could not be run, so the figures are not whole", text.Count(len(r.NotRun), "task"))
	}
	for _, arm := range r.Arms {
		if (arm.Arm != r.Baseline || len(r.Arms) == 1) && !(float64(arm.RecallAddressed) >= floor-1e-9) {
			return fmt.Errorf("recall_addressed of %s is %s, under %v", arm.Arm, arm.RecallAddressed, floor)
		}
	}
	return nil
}
