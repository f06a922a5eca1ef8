package replay

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"dokimi/internal/record"
)

// Grades gathers grade records by arm, task and repetition.
type Grades struct {
	// NotRun names the tasks that were too broken to run.
	NotRun []string

	arms []*armGrades
	runs map[string]*run
}

// run is what one call of dokimi-run planned, and what of it has arrived.
type run struct {
	planned int
	arrived map[record.Attempt]bool
}

type armGrades struct {
	name  string
	index int
	tasks map[string]reps
}

// Arrived counts an answer towards its run, whether or not it is reported on.
func (g *Grades) Arrived(grade record.Grade) {
	if g.runs == nil {
		g.runs = map[string]*run{}
	}
	if g.runs[grade.Run] == nil {
		g.runs[grade.Run] = &run{grade.Planned, map[record.Attempt]bool{}}
	}
	g.runs[grade.Run].arrived[record.Attempt{Task: grade.Task, Arm: grade.Arm, Rep: grade.Rep}] = true
}

func (g *Grades) planned() (planned, missing int) {
	for _, r := range g.runs {
		planned, missing = planned+r.planned, missing+max(r.planned-len(r.arrived), 0)
	}
	return planned, missing
}

// Add takes a grade. One that comes twice, as from shards that overlap, counts once.
func (g *Grades) Add(grade record.Grade) error {
	i := slices.IndexFunc(g.arms, func(arm *armGrades) bool { return arm.name == grade.Arm })
	if i < 0 {
		i, g.arms = len(g.arms), append(g.arms, &armGrades{grade.Arm, grade.ArmIndex, map[string]reps{}})
	}
	grade.Answer.Answer = ""
	known := g.arms[i].tasks[grade.Task]
	at, twice := slices.BinarySearchFunc(known, grade.Rep, func(other *record.Grade, rep int) int { return other.Rep - rep })
	if !twice {
		g.arms[i].tasks[grade.Task] = slices.Insert(known, at, &grade)
	} else if !reflect.DeepEqual(known[at].Grading, grade.Grading) {
		return fmt.Errorf("there are two different grades for %s, %s, repetition %d; report on one run at a time", grade.Task, grade.Arm, grade.Rep)
	}
	return nil
}

// Empty reports whether no grade was added.
func (g *Grades) Empty() bool { return len(g.arms) == 0 }

// byTask yields an arm's tasks in the order of their ids.
func (a *armGrades) byTask(yield func(string, reps) bool) {
	for _, id := range slices.Sorted(maps.Keys(a.tasks)) {
		if !yield(id, a.tasks[id]) {
			return
		}
	}
}

// all yields each of an arm's grades.
func (a *armGrades) all(yield func(*record.Grade) bool) {
	for _, task := range a.byTask {
		for _, grade := range task {
			if !yield(grade) {
				return
			}
		}
	}
}

// reps is the grades of one task under one arm, in order of repetition.
type reps []*record.Grade

// answered leaves out the calls that failed.
func (r reps) answered() reps {
	return slices.DeleteFunc(slices.Clone(r), func(g *record.Grade) bool { return g.Failure == record.FailureReviewer })
}

// mean averages a measure over the repetitions. It is NaN if none has it.
func (r reps) mean(measure func(*record.Grade) float64) float64 {
	sum, n := 0.0, 0.0
	for _, grade := range r {
		if value := measure(grade); !math.IsNaN(value) {
			sum, n = sum+value, n+1
		}
	}
	return sum / n
}
