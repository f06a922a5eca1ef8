// Package grade is the command line of dokimi-grade.
package grade

import (
	"context"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/grade"
	"dokimi/internal/replay/task/taskdir"
	"dokimi/internal/stream"
	"dokimi/internal/sys/parallel"
)

// Command is dokimi-grade.
func Command() cli.Command {
	return cli.Command{
		Name: "dokimi-grade", Summary: "score reviewers' answers", Arguments: "[RECORDS...]",
		Description: "Turns each answer record into a grade record, against the gold as it is now. Grade\n" +
			"records are graded afresh.",
		Example: "dokimi-grade answers.ndjson --jq '[.task, .arm, .metrics.recall_addressed]'",
		Flags: []urfave.Flag{
			&urfave.StringFlag{Name: "answer-format", Value: "auto", Usage: "`auto` also reads SARIF, rdjsonl, JSON and NDJSON; fence reads only a fenced json block"},
			cli.JobsFlag(),
		},
		Streams: true, Run: runGrade,
	}
}

// graded is what dokimi-grade sets on an answer.
type graded struct {
	Type string `json:"type"`
	record.Grading
}

func runGrade(call *cli.Call) error {
	format, err := call.Choice("answer-format", "auto", "fence")
	if err != nil {
		return err
	}
	type result struct {
		stream.Object
		grading *record.Grading
	}
	total, failures := 0, text.Tally{}
	err = parallel.Map(call.Ctx, call.Jobs(), call.Objects(call.Inputs()...),
		func(_ context.Context, object stream.Object) (result, error) {
			if kind := object.Type(); kind != record.TypeAnswer && kind != record.TypeGrade {
				return result{Object: object}, nil
			}
			grading, err := gradeAnswer(object, format == "fence")
			if err == nil {
				object, err = object.With(graded{record.TypeGrade, grading})
			}
			return result{object, &grading}, err
		},
		func(r result) error {
			if r.grading != nil {
				total++
				if r.grading.Failure != "" {
					failures[string(r.grading.Failure)]++
				}
			}
			return call.Write(r.Object)
		})
	if err == nil {
		call.Say("%s graded; failures: %s", text.Count(total, "answer"), failures)
	}
	return err
}

func gradeAnswer(object stream.Object, fenceOnly bool) (record.Grading, error) {
	var answer record.Answer
	if err := object.Decode(&answer); err != nil {
		return record.Grading{}, err
	}
	if stream.ParseFields(object.JSON).Get("answer") == nil {
		return record.Grading{}, object.Errorf(`field "answer" is missing`)
	}
	task, err := taskdir.Load(answer.Dir)
	if err != nil {
		return record.Grading{}, object.Errorf("%w; grade in the folder where dokimi-run ran, with sound tasks", err)
	}
	grading, err := grade.Grade(task, answer, fenceOnly)
	if err != nil {
		return grading, object.Errorf("%s: %w", answer.Dir, err)
	}
	return grading, nil
}
