// Package report is the command line of dokimi-report.
package report

import (
	"cmp"
	"errors"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/cli/judging"
	"dokimi/internal/cli/overriding"
	"dokimi/internal/report/document"
	"dokimi/internal/report/page"
	"dokimi/internal/report/replay"
	"dokimi/internal/stream"
)

// Command is dokimi-report.
func Command() cli.Command {
	return cli.Command{
		Name: "dokimi-report", Summary: "sum up threads or grades", Arguments: "[RECORDS...]",
		Description: "On thread records: counts by outcome, or a page for checking each verdict. On grade\n" +
			"records: what each arm caught, by which rules, and what none caught. Given both, it\n" +
			"also counts the addressed comments that are in no task. A judge drafts new rules.\n" +
			"Here --where chooses the input records, and --jq reshapes the json format.",
		Example: "dokimi-grade answers.ndjson | dokimi-report --format html > report.html",
		Flags: append([]urfave.Flag{
			&urfave.StringFlag{Name: "format", Value: "text", Usage: "`text`, markdown, json or html"},
			&urfave.StringSliceFlag{Name: "kind", Usage: "count only the comments of these `KINDS`, with commas between"},
			&urfave.StringFlag{Name: "by", Usage: "give the share addressed by `FIELD`: reviewer, rule, folder or kind"},
			overriding.Flag(),
			&urfave.StringFlag{Name: "labels", Usage: "compare the verdicts with the labels in `FILE`, each with url or id, and addressed"},
			&urfave.StringFlag{Name: "baseline", Usage: "compare the other arms with `ARM`", DefaultText: "the first"},
			floorFlag("fail-under", "recall_addressed"),
			floorFlag("fail-under-same-point", "recall_same_point"),
		}, judging.Flags()...),
		Run: runReport,
	}
}

func floorFlag(name, metric string) urfave.Flag {
	return &urfave.Float64Flag{
		Name: name, Usage: "exit 1 if the run is broken, or the " + metric + " of an arm other than the baseline is under `RATIO`", DefaultText: "none",
		Action: func(_ *urfave.Context, floor float64) error {
			if !(floor >= 0 && floor <= 1) {
				return cli.Misuse("--%s must be a ratio from 0 to 1, not %v", name, floor)
			}
			return nil
		},
	}
}

func floor(call *cli.Call, flag string) *float64 {
	if !call.Flags.IsSet(flag) {
		return nil
	}
	return new(call.Flags.Float64(flag))
}

func runReport(call *cli.Call) error {
	format, formatErr := readFormat(call)
	asker, judgeErr := judging.New(call)
	if err := cmp.Or(formatErr, judgeErr); err != nil {
		return err
	}
	input, err := readInput(call, format)
	if err != nil {
		return err
	}
	gate := replay.Gate{RecallAddressed: floor(call, "fail-under"), RecallSamePoint: floor(call, "fail-under-same-point")}
	if input.Grades.Empty() {
		if gate != (replay.Gate{}) {
			return errors.New("--fail-under: the input has no grade record")
		}
		input.Audit.Finish()
		return write(call, format, input.Audit, func() ([]byte, error) { return page.Audit(input.Audit, input.Overrides) })
	}
	if call.Flags.IsSet("by") {
		return cli.Misuse("--by is for thread records; a report on grades always has a table by rule")
	}
	result, err := input.Grades.Replay(replay.Options{Baseline: call.Flags.String("baseline"), Kinds: input.Kinds, Threads: input.Audit})
	if err != nil {
		return cli.Misuse("--baseline: %w", err)
	}
	if asker != nil {
		result.DraftRules(call.Ctx, asker)
		call.Say("%s", asker.Summary())
	}
	err = write(call, format, result, func() ([]byte, error) { return page.Replay(result, input.Overrides) })
	if err != nil && !errors.Is(err, stream.ErrClosed) {
		return err
	}
	return result.Check(gate)
}

func readFormat(call *cli.Call) (string, error) {
	format, err := call.Choice("format", "text", "markdown", "json", "html")
	switch {
	case err != nil || !call.Flags.IsSet("jq"):
		return format, err
	case call.Flags.IsSet("format") && format != "json":
		return "", cli.Misuse("--jq needs --format json")
	}
	return "json", nil
}

func write(call *cli.Call, format string, result interface{ Document() document.Document }, html func() ([]byte, error)) error {
	switch format {
	case "json":
		return call.Write(result)
	case "markdown":
		return call.Out.WriteText(result.Document().Markdown())
	case "html":
		content, err := html()
		if err != nil {
			return err
		}
		return call.Out.WriteText(content)
	}
	return call.Out.WriteText(result.Document().Text())
}
