package replay

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"dokimi/internal/record"
)

// Grades gathers grade records by reviewer, arm, task and repetition.
type Grades struct {
	// NotRun names the tasks that were too broken to run.
	NotRun []string

	arms []*armGrades
	// runs are in the order of their first grade.
	runs []*run
}

// run is what one call of dokimi-run planned, and what of it has arrived.
type run struct {
	name    string
	planned int
	arrived map[attempt]bool
}

type attempt struct {
	reviewer string
	record.Attempt
}

// armGrades are those of one reviewer under one arm.
type armGrades struct {
	reviewer, arm string
	// name is as much of those two as tells it from the others.
	name string
	// run and index give its place in the order.
	run, index int
	tasks      map[string]reps
}

func (g *Grades) runOf(grade *record.Grade) int {
	i := slices.IndexFunc(g.runs, func(r *run) bool { return r.name == grade.Run })
	if i < 0 {
		i, g.runs = len(g.runs), append(g.runs, &run{grade.Run, grade.Planned, map[attempt]bool{}})
	}
	return i
}

// Arrived counts an answer towards its run, whether or not it is reported on.
func (g *Grades) Arrived(grade record.Grade) {
	answered := attempt{grade.Reviewer, record.Attempt{Task: grade.Task, Arm: grade.Arm, Rep: grade.Rep}}
	run := g.runOf(&grade)
	g.runs[run].arrived[answered] = true
}

func (g *Grades) planned() (planned, missing int) {
	for _, r := range g.runs {
		planned += r.planned
		missing += max(r.planned-len(r.arrived), 0)
	}
	return planned, missing
}

// Add takes a grade. One that comes twice, as from shards that overlap, counts once.
func (g *Grades) Add(grade record.Grade) error {
	i := slices.IndexFunc(g.arms, func(a *armGrades) bool { return a.reviewer == grade.Reviewer && a.arm == grade.Arm })
	if i < 0 {
		i, g.arms = len(g.arms), append(g.arms, &armGrades{
			reviewer: grade.Reviewer, arm: grade.Arm, run: g.runOf(&grade),
			index: grade.ArmIndex, tasks: map[string]reps{},
		})
	}
	grade.Answer.Answer = ""
	tasks := g.arms[i].tasks
	known := tasks[grade.Task]
	at, twice := slices.BinarySearchFunc(known, grade.Rep, func(other *record.Grade, rep int) int {
		return other.Rep - rep
	})
	if !twice {
		tasks[grade.Task] = slices.Insert(known, at, &grade)
	} else if !reflect.DeepEqual(known[at].Grading, grade.Grading) {
		return fmt.Errorf("there are two different grades for %s, %s, repetition %d; give each run a --reviewer-name of its own",
			grade.Task, grade.Arm, grade.Rep)
	}
	return nil
}

// Empty reports whether no grade was added.
func (g *Grades) Empty() bool { return len(g.arms) == 0 }

// arrange puts the arms in the order given, and names them.
func (g *Grades) arrange() {
	slices.SortStableFunc(g.arms, func(a, b *armGrades) int { return cmp.Or(a.run-b.run, a.index-b.index) })
	first := g.arms[0]
	oneReviewer := !slices.ContainsFunc(g.arms, func(a *armGrades) bool { return a.reviewer != first.reviewer })
	oneArm := !slices.ContainsFunc(g.arms, func(a *armGrades) bool { return a.arm != first.arm })
	for _, a := range g.arms {
		switch {
		case oneReviewer:
			a.name = a.arm
		case oneArm:
			a.name = a.reviewer
		default:
			a.name = a.reviewer + " under " + a.arm
		}
	}
}

// all yields the grades of every arm.
func (g *Grades) all(yield func(*record.Grade) bool) {
	for _, arm := range g.arms {
		for grade := range arm.all {
			if !yield(grade) {
				return
			}
		}
	}
}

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

// failsOften reports whether over a fifth of its answers are not whole. The rest are then no fair sample.
func (a *armGrades) failsOften() bool {
	answers, whole := 0, 0
	for _, task := range a.tasks {
		answers, whole = answers+len(task), whole+len(task.whole())
	}
	return isMany(answers-whole, answers)
}

func isMany(failed, all int) bool { return 5*failed > all }

// only returns the arm with just its whole answers, to the tasks that each of some arms has one for.
func (a *armGrades) only(sharedWith ...*armGrades) *armGrades {
	kept := *a
	kept.tasks = map[string]reps{}
	for id, task := range a.tasks {
		lacksIt := func(other *armGrades) bool { return len(other.tasks[id].whole()) == 0 }
		if !lacksIt(a) && !slices.ContainsFunc(sharedWith, lacksIt) {
			kept.tasks[id] = task.whole()
		}
	}
	return &kept
}

// reps is the grades of one task under one arm, in order of repetition.
type reps []*record.Grade

// whole leaves out the answers that failed or are partial, which say nothing of what their arm misses.
func (r reps) whole() reps {
	return slices.DeleteFunc(slices.Clone(r), func(g *record.Grade) bool { return !g.IsWhole() })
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
