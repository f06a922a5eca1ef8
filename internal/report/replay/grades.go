package replay

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"

	"dokimi/internal/record"
)

// Grades gathers grade records by reviewer, arm, task and repetition.
type Grades struct {
	// NotRun names the tasks that were too broken to run.
	NotRun []string

	all  []*record.Grade
	arms []*armGrades
	// runs are in the order of their first grade.
	runs []run
}

// run is what one call of dokimi-run planned, and what of it has arrived.
type run struct {
	name    string
	planned int
	arrived map[attempt]bool
}

type attempt struct {
	reviewer, arm, task string
	rep                 int
}

// armGrades are those of one reviewer under one arm.
type armGrades struct {
	reviewer, arm string
	// name is as much of those two as tells it from the others.
	name string
	// run and index give its place in the order.
	run, index int
	// byTask is in the order of the tasks' ids.
	byTask []reps
}

// reps is the grades of one task under one arm, in order of repetition.
type reps []*record.Grade

// Arrived counts an answer towards its run, whether or not it is reported on. It returns the place of that run.
func (g *Grades) Arrived(grade record.Grade) int {
	i := slices.IndexFunc(g.runs, func(r run) bool { return r.name == grade.Run })
	if i < 0 {
		i, g.runs = len(g.runs), append(g.runs, run{grade.Run, grade.Planned, map[attempt]bool{}})
	}
	g.runs[i].arrived[attempt{grade.Reviewer, grade.Arm, grade.Task, grade.Rep}] = true
	return i
}

// Add takes a grade. One that comes twice, as from shards that overlap, counts once.
func (g *Grades) Add(grade record.Grade) error {
	run := g.Arrived(grade)
	i := slices.IndexFunc(g.arms, func(a *armGrades) bool { return a.reviewer == grade.Reviewer && a.arm == grade.Arm })
	if i < 0 {
		i, g.arms = len(g.arms), append(g.arms, &armGrades{reviewer: grade.Reviewer, arm: grade.Arm, run: run, index: grade.ArmIndex})
	}
	arm := g.arms[i]
	place, known := arm.find(grade.Task)
	if !known {
		arm.byTask = slices.Insert(arm.byTask, place, nil)
	}
	task := arm.byTask[place]
	at, twice := slices.BinarySearchFunc(task, grade.Rep, func(other *record.Grade, rep int) int { return other.Rep - rep })
	if !twice {
		grade.Answer.Answer = "" // it may be large, and no report shows it
		arm.byTask[place] = slices.Insert(task, at, &grade)
	} else if !reflect.DeepEqual(task[at].Grading, grade.Grading) {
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
	g.all = nil
	for _, a := range g.arms {
		g.all = append(g.all, a.all()...)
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

func (a *armGrades) all() reps { return slices.Concat(a.byTask...) }

func (a *armGrades) find(task string) (place int, known bool) {
	return slices.BinarySearchFunc(a.byTask, task, func(r reps, id string) int { return cmp.Compare(r[0].Task, id) })
}

// task returns the grades of a task, if it has any.
func (a *armGrades) task(id string) reps {
	if place, known := a.find(id); known {
		return a.byTask[place]
	}
	return nil
}

// counted returns each arm with its whole answers to the tasks that all answered, so that every
// figure is of the same comments. An arm that fails often is no fair sample, and takes no task from the others.
func (g *Grades) counted() []*armGrades {
	sound := slices.DeleteFunc(slices.Clone(g.arms), func(a *armGrades) bool {
		all := a.all()
		return isMany(len(all)-len(all.whole()), len(all))
	})
	var counted []*armGrades
	for _, arm := range g.arms {
		kept := &armGrades{name: arm.name}
		for _, task := range arm.byTask {
			lacksIt := func(other *armGrades) bool { return len(other.task(task[0].Task).whole()) == 0 }
			if !lacksIt(arm) && !slices.ContainsFunc(sound, lacksIt) {
				kept.byTask = append(kept.byTask, task.whole())
			}
		}
		counted = append(counted, kept)
	}
	return counted
}

// isMany is over a fifth.
func isMany(failed, all int) bool { return 5*failed > all }

// whole leaves out the answers that failed or are partial, which say nothing of what their arm misses.
func (r reps) whole() reps {
	return slices.DeleteFunc(slices.Clone(r), func(g *record.Grade) bool { return !g.IsWhole() })
}

// mean averages a figure over the items that have it. It is NaN if none has.
func mean[Item any](items []Item, figure func(Item) float64) float64 {
	sum, n := 0.0, 0.0
	for _, item := range items {
		if value := figure(item); !math.IsNaN(value) {
			sum, n = sum+value, n+1
		}
	}
	return sum / n
}
