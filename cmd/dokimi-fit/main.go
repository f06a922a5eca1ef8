// Command dokimi-fit fits the verdict's model to labelled threads.
package main

import (
	"errors"
	"fmt"
	"math"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/cli/verdicts"
	"dokimi/internal/prose/text"
	"dokimi/internal/sys/disk"
	"dokimi/internal/threads"
	"dokimi/internal/threads/verdict"
)

func main() { cli.Main(command()) }

func command() cli.Command {
	return cli.Command{
		Name: "dokimi-fit", Summary: "fit the verdict's model to your own labels", Arguments: "[VERDICTS...]",
		Description: "Takes the records of dokimi-addressed, with labels or overrides, and writes a model\n" +
			"for dokimi-addressed --model. It says by cross-validation whether that model is\n" +
			"better than the one that it started from.",
		Example: "dokimi-fit verdicts.ndjson --overrides overrides.ndjson --out model.json",
		Flags: []urfave.Flag{
			&urfave.StringFlag{Name: "labels", Usage: "learn from the labels in `FILE`"},
			verdicts.OverridesFlag(),
			verdicts.ModelFlag("start from the model in `FILE`"),
			&urfave.BoolFlag{Name: "from-scratch", Usage: "forget its fitted weights; this takes thousands of labels"},
			&urfave.StringFlag{Name: "leave-out", Value: "pr", Usage: "cross-validate by leaving out a whole `pr` or repo"},
			&urfave.StringFlag{Name: "out", Usage: "write the model to `FILE`", DefaultText: "standard output"},
		},
		Run: runFit,
	}
}

func runFit(call *cli.Call) error {
	unit, err := call.Choice("leave-out", "pr", "repo")
	if err != nil {
		return err
	}
	start, err := verdicts.ReadModel(call)
	if err != nil {
		return err
	}
	cases, err := readCases(call)
	if err != nil {
		return err
	}
	learner := verdict.Learner{Start: start, FromScratch: call.Flags.Bool("from-scratch")}
	if err := compare(call, learner, cases, unit); err != nil {
		return err
	}
	fitted, err := learner.Fit(cases)
	if err != nil {
		return err
	}
	content, err := fitted.Encode()
	if err != nil {
		return err
	}
	if out := call.Flags.String("out"); out != "" {
		return disk.WriteFile(out, content)
	}
	return call.Out.WriteText(content)
}

func readCases(call *cli.Call) ([]verdict.Case, error) {
	decisions, err := verdicts.ReadOverrides(call)
	if err != nil {
		return nil, err
	}
	var known threads.Labels
	if name := call.Flags.String("labels"); name != "" {
		if known, err = threads.ReadLabels(call.Objects(name)); err != nil {
			return nil, err
		}
	}
	cases, err := verdict.ReadCases(call.Groups(), known, decisions)
	if err == nil {
		verdicts.WarnOfUnused(call, decisions)
	}
	return cases, err
}

// compare says whether a fitted model does better than the one that it starts from.
func compare(call *cli.Call, learner verdict.Learner, cases []verdict.Case, unit string) error {
	before := verdict.ScoreOf(verdict.Predict(learner.Start, cases))
	call.Say("%s; the starting model: %s", text.Count(len(cases), "labelled thread"), describe(before))
	if before.Observed() < 0.5 {
		call.Warn("most labels are corrections, so the new model learns little of what was right; confirm some right verdicts too")
	}
	groupOf := verdict.ByPR
	if unit == "repo" {
		groupOf = verdict.ByRepo
	}
	predictions, err := learner.CrossValidate(cases, groupOf)
	if errors.Is(err, verdict.ErrOneGroup) {
		call.Warn("all labels are of one %s, so nothing shows whether the new model is better", unit)
		return nil
	} else if err != nil {
		return err
	}
	after := verdict.ScoreOf(predictions)
	call.Say("the new model, by cross-validation: %s", describe(after))
	if after.IsBetterThan(before) {
		call.Say("the new model is better; use it with dokimi-addressed --model")
	} else {
		call.Say("the new model is not better; keep the starting one, or label more threads")
	}
	return nil
}

func describe(score verdict.Score) string {
	described := fmt.Sprintf("%.1f%% right, log loss %.3f", 100*score.Observed(), score.LogLoss)
	if balanced := score.Balanced(); !math.IsNaN(balanced) {
		described += fmt.Sprintf(", balanced accuracy %.1f%%", 100*balanced)
	}
	return described
}
