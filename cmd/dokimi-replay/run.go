package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"dokimi/internal/cli"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

func (j *job) run() error {
	if err := j.vet(); err != nil {
		return err
	}
	if err := j.anchorThreads(); err != nil {
		return err
	}
	if err := j.judgeThreads(); err != nil {
		return err
	}
	switch {
	case j.isDry && !j.reviews && !j.improves:
		return j.printEstimate(verdictsFile)
	case j.isScorecard:
		return j.report(verdictsFile)
	case !j.reports():
		return j.pipe(j.files(verdictsFile), j.Out.Out, j.taskSteps()...)
	}
	if !j.isDry {
		if err := j.pipe(j.files(verdictsFile), nil, j.auditStep()); err != nil {
			return err
		}
	}
	if j.improves {
		return j.improve()
	}
	return j.replay()
}

// vet has each stage refuse a wrong option now, and not when something has been paid for.
func (j *job) vet() error {
	var steps []cli.Step
	for _, step := range []cli.Step{
		j.step("mine"), j.step("anchor"), j.step("addressed"), j.step("emit", "--out", j.pending(".vet")),
		j.step("draft", "--out", j.pending(".vet")), j.runStep(), j.step("grade"), j.reportStep(),
	} {
		if j.whyIdle(step.Stage) == "" {
			steps = append(steps, step)
		}
	}
	return j.Vet(steps...)
}

// anchorThreads records the threads unless they are given, and finds their places.
func (j *job) anchorThreads() error {
	if j.whyIdle("record") != "" {
		recording, mine := j.threads, j.step("mine")
		if mine.Script == "" && !slices.Contains(j.threads, "-") { // so that its errors name the file
			recording, mine = nil, j.step("mine", append([]string{"--"}, j.threads...)...)
		}
		return j.save(anchoredFile, recording, mine, j.step("anchor"))
	}
	if err := j.save(recordingFile, nil, j.step("record")); err != nil {
		return err
	}
	err := j.save(anchoredFile, j.files(recordingFile), j.step("mine"), j.step("anchor"))
	failed, _ := errors.AsType[cli.StageError](err)
	if onlyWeFetch := len(j.Stages.Values("fetch")) == 1; failed.Stage != "anchor" || !onlyWeFetch {
		return err
	}
	j.Warn("going on with the commits that the clone has")
	return j.save(anchoredFile, j.files(recordingFile), j.step("mine", "--quiet"), j.step("anchor", "--fetch=false"))
}

// judgeThreads leaves the verdicts. Before it pays a judge for a replay, it sees whether there will be one.
func (j *job) judgeThreads() error {
	const unpaidFile = ".unpaid"
	addressed := j.step("addressed")
	needsTasks := j.reviews && !j.improves // a draft and its coverage need none
	if needsTasks && j.hasJudge() && !j.isDry && addressed.Script == "" {
		unpaid := j.step("addressed", "--judge-dry-run")
		unpaid.Stderr = io.Discard // the paid run says it again
		if j.save(unpaidFile, j.files(anchoredFile), unpaid) == nil {
			if err := j.requireAddressed(unpaidFile, mayBeAddressed); err != nil {
				return err
			}
		}
	}
	err := j.save(verdictsFile, j.files(anchoredFile), addressed)
	if err == nil && needsTasks {
		return j.requireAddressed(verdictsFile, (*record.Thread).IsAddressed)
	}
	return err
}

// improve drafts rules, and pays a reviewer only if they cover enough for a replay to show.
func (j *job) improve() error {
	if err := j.save(rulesFile, j.files(verdictsFile), j.draftStep()); err != nil {
		return err
	}
	coverage, err := recordsIn[record.Coverage](j, rulesFile, record.TypeCoverage)
	isWorthIt := len(coverage) == 0 || coverage[0].Replay
	switch {
	case err != nil:
		return err
	case j.reviews && (isWorthIt || j.isDry):
		return j.replay(rulesFile)
	case j.isDry:
		return j.printEstimate(rulesFile)
	}
	return j.report(verdictsFile, rulesFile)
}

// replay goes on past a broken task or a failed call to a report that says so, and then fails.
func (j *job) replay(drafted ...string) error {
	tasksErr := j.save(checksFile, j.files(verdictsFile), j.taskSteps()...)
	if j.isDry || j.Stages.IsOn("probe") {
		return cmp.Or(j.estimateOrProbe(drafted), tasksErr)
	}
	runErr := j.save(answersFile, j.files(checksFile), j.runStep())
	if !j.holds(answersFile, record.TypeAnswer) {
		return errors.New("no task was answered, so there is no new report")
	}
	if err := j.save(gradesFile, j.files(answersFile), j.step("grade")); err != nil {
		return err
	}
	if !j.holds(gradesFile, record.TypeGrade) {
		return errors.New("no answer was graded, so there is no new report")
	}
	return cmp.Or(j.report(append([]string{verdictsFile, gradesFile}, drafted...)...), runErr, tasksErr)
}

// estimateOrProbe ends with dokimi-run, but for a dry run's record, to which dokimi-grade adds its calls.
func (j *job) estimateOrProbe(drafted []string) error {
	if j.Stages.IsOn("probe") {
		return j.pipe(j.files(checksFile), j.Out.Out, j.runStep())
	}
	const estimateFile = ".estimate"
	steps := []cli.Step{j.runStep()}
	if j.hasJudge() {
		steps = append(steps, j.step("grade"))
	}
	if err := j.save(estimateFile, j.files(append([]string{checksFile}, drafted...)...), steps...); err != nil {
		return err
	}
	return j.printEstimate(estimateFile)
}

func (j *job) printEstimate(name string) error {
	estimates, err := recordsIn[record.Estimate](j, name, record.TypeEstimate)
	if err != nil {
		return err
	}
	if len(estimates) == 0 {
		j.Say("there is no call to pay for")
		return nil
	}
	total := estimates[len(estimates)-1]
	j.Say("in all, %s and at most %s", text.Count(total.Calls, "reviewer call"), text.Count(total.JudgeCalls, "judge call"))
	return j.Write(total)
}

// report publishes a report that was written, even if it then fails a gate.
func (j *job) report(records ...string) error {
	var printed strings.Builder
	err := j.pipe(j.files(records...), &printed, j.reportStep())
	if printed.Len() == 0 {
		return cmp.Or(err, errors.New("no report was written, so the earlier one stays"))
	}
	if stopped := j.Ctx.Err(); stopped != nil {
		return stopped
	}
	publishErr := j.publish()
	printErr := j.Print(printed.String())
	return cmp.Or(publishErr, err, printErr)
}

func (j *job) files(names ...string) []string {
	var paths []string
	for _, name := range names {
		paths = append(paths, j.pending(name))
	}
	return paths
}

// save runs steps into a file of this run.
func (j *job) save(name string, inputs []string, steps ...cli.Step) error {
	file, err := os.Create(j.pending(name))
	if err != nil {
		return err
	}
	err = j.pipe(inputs, file, steps...)
	return cmp.Or(err, file.Close())
}

// pipe runs steps on the named files, one after the other.
func (j *job) pipe(inputs []string, out io.Writer, steps ...cli.Step) error {
	var readers []io.Reader
	for _, name := range inputs {
		in, err := j.Open(name)
		if err != nil {
			return fmt.Errorf("the input of %s: %w", steps[0].Stage, err)
		}
		defer in.Close()
		readers = append(readers, in)
	}
	return j.Pipe(io.MultiReader(readers...), out, steps...)
}
