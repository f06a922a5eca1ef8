// Package report is the command line of dokimi-report.
package report

import (
	"errors"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/record"
	"dokimi/internal/report"
	"dokimi/internal/stream"
	"dokimi/internal/threads/labels"
)

// Command is dokimi-report.
func Command() cli.Command {
	return cli.Command{
		Name: "dokimi-report", Summary: "sum up threads or grades", Arguments: "[RECORDS...]",
		Description: "On thread records: counts by outcome, or a page for auditing each verdict. On grade\n" +
			"records: recall_addressed for each arm, against a baseline and against chance.\n" +
			"Here --where chooses the input records, and --jq reshapes the json format.",
		Example: "dokimi-grade answers.ndjson | dokimi-report --format html > report.html",
		Flags: []urfave.Flag{
			&urfave.StringFlag{Name: "format", Value: "text", Usage: "`text`, markdown, json or html"},
			&urfave.StringFlag{Name: "labels", Usage: "compare the verdicts with the labels in `FILE`, each with url or id, and addressed"},
			&urfave.StringFlag{Name: "baseline", Usage: "compare the other arms with `ARM`", DefaultText: "the first"},
			&urfave.Float64Flag{Name: "fail-under", Usage: "exit 1 if the recall_addressed of an arm other than the baseline is under `RATIO`", DefaultText: "none"},
		},
		Run: runReport,
	}
}

// reporter is an audit or a replay.
type reporter interface {
	Document() report.Document
	HTML() ([]byte, error)
}

func runReport(call *cli.Call) error {
	format, err := call.Choice("format", "text", "markdown", "json", "html")
	floor := call.Flags.Float64("fail-under")
	switch {
	case err != nil:
		return err
	case !(floor >= 0 && floor <= 1):
		return cli.Misuse("--fail-under must be a ratio from 0 to 1, not %v", floor)
	case call.Flags.IsSet("jq") && !call.Flags.IsSet("format"):
		format = "json"
	case call.Flags.IsSet("jq") && format != "json":
		return cli.Misuse("--jq needs --format json")
	}
	var truth labels.Labels
	if name := call.Flags.String("labels"); name != "" {
		if truth, err = labels.Read(call.Objects(name)); err != nil {
			return err
		}
	}
	audit, grades := report.NewAudit(truth, format == "html"), &report.Grades{}
	if err := gather(call, audit, grades); err != nil {
		return err
	}
	if grades.Empty() {
		if call.Flags.IsSet("fail-under") {
			return errors.New("--fail-under: the input has no grade record")
		}
		return printReport(call, format, audit)
	}
	replay, err := grades.Replay(call.Flags.String("baseline"))
	if err != nil {
		return cli.Misuse("--baseline: %w", err)
	}
	if audit.Threads > 0 {
		call.Warn("the input has both grades and threads; this report is of the grades")
	}
	if err := printReport(call, format, replay); err != nil && !errors.Is(err, stream.ErrClosed) || !call.Flags.IsSet("fail-under") {
		return err
	}
	return replay.Below(floor)
}

func gather(call *cli.Call, audit *report.Audit, grades *report.Grades) error {
	where := call.Out.Where
	call.Out.Where = nil
	for object, err := range call.Objects(call.Inputs()...) {
		wanted := true
		if err == nil && where != nil {
			if wanted, err = where.Holds(call.Ctx, object.JSON); err != nil {
				err = object.Errorf("--where: %w", err)
			}
		}
		if err == nil && wanted {
			err = gatherOne(object, audit, grades)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func gatherOne(object stream.Object, audit *report.Audit, grades *report.Grades) error {
	switch object.Type() {
	case record.TypeThread:
		var thread record.Thread
		if err := object.Decode(&thread); err != nil {
			return err
		}
		audit.Add(thread)
	case record.TypeGrade:
		var grade record.Grade
		if err := object.Decode(&grade); err != nil {
			return err
		}
		if err := grades.Add(grade); err != nil {
			return object.Errorf("%w", err)
		}
	case record.TypeCheck:
		var check record.Check
		if err := object.Decode(&check); err != nil {
			return err
		} else if !check.OK {
			grades.NotRun = append(grades.NotRun, check.Task)
		}
	case record.TypeEstimate:
		return object.Errorf("a dry run has no answers to report on")
	case record.TypeAnswer:
		return object.Errorf("this answer is not graded; pass it through dokimi-grade first")
	}
	return nil
}

func printReport(call *cli.Call, format string, r reporter) error {
	switch format {
	case "json":
		return call.Write(r)
	case "markdown":
		return call.Out.WriteText(r.Document().Markdown())
	case "html":
		page, err := r.HTML()
		if err != nil {
			return err
		}
		return call.Out.WriteText(page)
	}
	return call.Out.WriteText(r.Document().Text())
}
