package replay

import (
	"reflect"
	"slices"

	"dokimi/internal/record"
	"dokimi/internal/threads/overrides"
)

// Counted lists the answers to a task that count in what decides.
func (r *Replay) Counted(task string) []Answer {
	var answers []Answer
	for _, arm := range r.counted {
		for _, grade := range arm.tasks[task] {
			answers = append(answers, Answer{Name: arm.name, Grade: grade})
		}
	}
	return answers
}

// shareJudgements gives a judge's credit to the other judged answers that hold the same finding, as a
// spare. The judge names one finding of an answer, and a person may refuse that one.
func (g *Grades) shareJudgements(decisions *overrides.Set) {
	byTask := map[string][]record.Point{}
	for grade := range g.all {
		byTask[grade.Task] = append(byTask[grade.Task], grade.PointsOfGrader()...)
	}
	for grade := range g.all {
		for _, point := range byTask[grade.Task] {
			if point.By == record.ByJudge && isSpareOf(grade, point) {
				grade.SparePoints = append(grade.SparePoints, point)
				decisions.Credit(&grade.Grading)
			}
		}
	}
}

func isSpareOf(grade *record.Grade, point record.Point) bool {
	isIt := func(finding record.Finding) bool { return reflect.DeepEqual(finding, point.Finding) }
	isListed := func(other record.Point) bool { return isIt(other.Finding) }
	known := grade.PointsOn(point.Thread)
	return len(known) > 0 && !slices.ContainsFunc(known, isListed) && slices.ContainsFunc(grade.Findings, isIt)
}
