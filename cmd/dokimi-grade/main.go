// Command dokimi-grade scores reviewers' answers.
package main

import (
	"cmp"
	"context"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/cli/judging"
	"dokimi/internal/cli/verdicts"
	"dokimi/internal/findings"
	"dokimi/internal/judge"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/grade"
	"dokimi/internal/stream"
	"dokimi/internal/sys/parallel"
)

func main() { cli.Main(command()) }

func command() cli.Command {
	return cli.Command{
		Name: "dokimi-grade", Summary: "score reviewers' answers", Arguments: "[RECORDS...]",
		Description: "Turns each answer record into a grade record, against the gold as it is now: \"matches\"\n" +
			"are the findings at a comment's place, and \"points\" those that make its point.\n" +
			"Grade records are graded afresh.",
		Example: "dokimi-grade answers.ndjson --jq '[.task, .arm, .metrics.recall_same_point]'",
		Flags: append([]urfave.Flag{
			&urfave.StringFlag{Name: "answer-format", Value: "auto", Usage: "`auto` reads every known format; fence reads only a fenced json block, as the task format's grader does"},
			&urfave.StringFlag{Name: "format", Usage: "read each answer as the format `NAME`, or with the jq program in a file NAME.jq", DefaultText: "told from the answer"},
			verdicts.OverridesFlag(),
			cli.JobsFlag(),
		}, judging.Flags()...),
		Run: runGrade,
	}
}

// graded is what dokimi-grade sets on an answer.
type graded struct {
	Type string `json:"type"`
	record.Grading
}

// item is a record of the input, with its provisional grade if it is an answer.
type item struct {
	stream.Object
	provisional *grade.Provisional
}

func (i item) questions() []judge.Question[grade.Choice] {
	if i.provisional == nil {
		return nil
	}
	return i.provisional.Questions()
}

func readingOptions(call *cli.Call) (grade.Options, error) {
	reading, err := call.Choice("answer-format", "auto", "fence")
	options := grade.Options{Strict: reading == "fence", Format: call.Flags.String("format")}
	if options.Strict && options.Format != "" {
		return options, cli.Misuse("--answer-format fence reads only a fenced block, so it takes no --format")
	}
	if err := (findings.Reader{Format: options.Format}).Check(); err != nil {
		return options, cli.Misuse("%w", err)
	}
	return options, err
}

func runGrade(call *cli.Call) error {
	options, optionsErr := readingOptions(call)
	asker, judgeErr := judging.New(call)
	decisions, err := verdicts.ReadOverrides(call)
	if err := cmp.Or(optionsErr, judgeErr, err); err != nil {
		return err
	}
	options.Overrides = decisions
	sources := grade.NewSources()
	items := parallel.Results(call.Ctx, call.Jobs(), call.Objects(call.Inputs()...),
		func(_ context.Context, object stream.Object) (item, error) {
			return gradeOffline(object, sources, options)
		})

	total, failures, warnings := 0, text.Tally{}, call.Warnings()
	err = judge.Each(call.Ctx, asker, items, item.questions, func(i item, answers []judge.Answer[grade.Choice]) error {
		if i.Type() == record.TypeEstimate && asker != nil {
			estimate, err := addCalls(call, asker, i.Object)
			return cmp.Or(err, call.Write(estimate))
		} else if i.provisional == nil {
			return call.Write(i.Object)
		}
		grading := i.provisional.Finish(answers)
		total++
		if grading.Failure != "" {
			failures[string(grading.Failure)]++
		}
		if grading.Warning != "" {
			warnings.Add("%s: %s", i.At, grading.Warning)
		}
		object, err := i.With(graded{record.TypeGrade, grading})
		if err != nil {
			return err
		}
		return call.Write(object)
	})
	if err != nil {
		return err
	}
	if asker != nil && total > 0 {
		call.Say("%s", asker.Summary())
	}
	verdicts.WarnOfUnused(call, decisions)
	call.Say("%s graded; failures: %s", text.Count(total, "answer"), failures)
	return asker.Stopped()
}

func gradeOffline(object stream.Object, sources grade.Sources, options grade.Options) (item, error) {
	if kind := object.Type(); kind != record.TypeAnswer && kind != record.TypeGrade {
		return item{Object: object}, nil
	}
	var answer record.Answer
	if err := object.Decode(&answer); err != nil {
		return item{}, err
	}
	if stream.ParseFields(object.JSON).Get("answer") == nil {
		return item{}, object.Errorf(`field "answer" is missing`)
	}
	source, err := sources.Load(answer.Dir)
	if err != nil {
		return item{}, object.Errorf("%w; grade in the folder where dokimi-run ran, with sound tasks", err)
	}
	return item{object, new(grade.Grade(source, answer, options))}, nil
}

// addCalls returns dokimi-run's estimate with the most calls that the judge would make here.
func addCalls(call *cli.Call, asker *judge.Judge, object stream.Object) (record.Estimate, error) {
	var estimate record.Estimate
	err := object.Decode(&estimate)
	if calls := min(estimate.Pairings, asker.MaxCalls); calls > 0 && err == nil {
		estimate.JudgeCalls += calls
		call.Say("judge: at most %s to make, fewer if answers are in the cache", text.Count(calls, "call"))
	}
	return estimate, err
}
