package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dokimi/internal/cli"
)

// step is a stage, or the script in its place. A dry run takes no script that could pay.
func (j *job) step(stage string, args ...string) cli.Step {
	return j.adapt(j.Stages.Step(stage, args...))
}

func (j *job) adapt(step cli.Step) cli.Step {
	stage := step.Stage
	mayPay := slices.Contains([]string{"addressed", "draft", "run", "grade", "report"}, stage)
	if !j.isDry || !mayPay {
		step.Script = j.scripts[stage]
	}
	switch {
	case j.isDry && stage == "run":
		step.Args = slices.Insert(step.Args, 0, "--dry-run")
	case j.isDry && mayPay && stage != "report" && j.hasJudge():
		step.Args = slices.Insert(step.Args, 0, "--judge-dry-run")
	}
	return step
}

func (j *job) taskSteps() []cli.Step {
	return []cli.Step{j.step("emit", "--out", j.tasks), j.step("check")}
}

func (j *job) draftStep() cli.Step {
	return j.step("draft", "--out", j.draft, "--diff", j.pending("draft.diff"))
}

func (j *job) runStep() cli.Step {
	step := j.step("run", "--out", filepath.Join(j.out, "runs"))
	if j.improves {
		current := "guidance:rev:HEAD"
		if j.has("current") {
			current = "guidance:dir:" + j.Stages.Value("current")
		}
		step.Args = append(step.Args, "--arm", current, "--arm", "guidance:dir:"+j.draft)
	}
	return step
}

// ofThreads are the options of dokimi-report that are about the verdicts, and not the grades.
var ofThreads = []string{"by", "labels"}

func (j *job) reportStep() cli.Step {
	if j.isScorecard {
		return j.step("report", "--save", j.work)
	}
	rest := j.Stages.Keep(func(option string) bool { return !slices.Contains(ofThreads, option) })
	return j.adapt(rest.Step("report", "--save", j.work))
}

// auditStep writes the page on which a person checks the verdicts.
func (j *job) auditStep() cli.Step {
	own := j.Stages.Keep(func(option string) bool { return option == "overrides" || slices.Contains(ofThreads, option) })
	return own.Step("report", "--save", j.work)
}

// printPipe prints the stages without the care that run takes: no lock, and no check between them.
func (j *job) printPipe() error {
	if j.isDry {
		return cli.Misuse("give --print-pipe or --dry-run, not both")
	}
	j.folders = folders{work: j.out, tasks: j.out, draft: filepath.Join(j.out, "draft")}
	var script strings.Builder
	fmt.Fprintf(&script, "set -e -o pipefail\nexport DOKIMI_REPO=%s DOKIMI_OUT=%s\nmkdir -p \"$DOKIMI_OUT\"\n",
		cli.ShellWords(j.repo), cli.ShellWords(j.out))
	line := func(inputs []string, output string, steps ...cli.Step) {
		if len(inputs) > 0 {
			fmt.Fprintf(&script, "cat -- %s |\n  ", cli.ShellWords(inputs...))
		}
		script.WriteString(cli.ShellPipe(steps...))
		if output != "" {
			script.WriteString(" >" + cli.ShellWords(output))
		}
		script.WriteString("\n")
	}
	verdicts, rules, grades := j.pending(verdictsFile), j.pending(rulesFile), j.pending(gradesFile)
	judging := []cli.Step{j.step("mine"), j.step("anchor"), j.step("addressed")}
	if j.whyIdle("record") == "" {
		judging = slices.Insert(judging, 0, j.step("record"))
	}
	line(j.threads, verdicts, judging...)
	records := []string{verdicts}
	if j.improves {
		line([]string{verdicts}, rules, j.draftStep())
		records = append(records, rules)
		script.WriteString("# dokimi-replay pays a reviewer only if the coverage record of that file has \"replay\": true.\n")
	}
	switch {
	case j.reviews && j.Stages.IsOn("probe"):
		line([]string{verdicts}, "", append(j.taskSteps(), j.runStep())...)
	case j.reviews:
		line([]string{verdicts}, grades, append(j.taskSteps(), j.runStep(), j.step("grade"))...)
		line(append(records, grades), "", j.reportStep())
	case j.reports():
		line(records, "", j.reportStep())
	default:
		line(records, "", j.taskSteps()...)
	}
	return j.Print(script.String())
}
