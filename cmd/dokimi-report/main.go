// Command dokimi-report summarises threads or grades.
package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/cli/verdicts"
	"dokimi/internal/report/audit"
	"dokimi/internal/report/document"
	"dokimi/internal/report/page"
	"dokimi/internal/report/replay"
	"dokimi/internal/stream"
	"dokimi/internal/threads"
)

func main() { cli.Main(command()) }

func command() cli.Command {
	return cli.Command{
		Name: "dokimi-report", Summary: "sum up threads or grades", Arguments: "[RECORDS...]",
		Description: "On thread records: counts by outcome, or a page for checking each verdict. On grade\n" +
			"records: what each arm caught and cost, and what none caught. Given both, it\n" +
			"also counts the addressed comments that are in no task. On the records of\n" +
			"dokimi-draft: what each rule is worth.\n" +
			"Here --where chooses the input records, and --jq reshapes the json format.",
		Example: "dokimi-grade answers.ndjson | dokimi-report --format html > report.html",
		Flags: []urfave.Flag{
			&urfave.StringFlag{Name: "format", Value: "text", Usage: "`text`, markdown, json or html"},
			&urfave.StringSliceFlag{Name: "kind", Usage: "count only the comments of these `KINDS`, with commas between"},
			&urfave.StringFlag{Name: "by", Usage: "give the share addressed by `FIELD`: reviewer, rule, severity, folder or kind"},
			verdicts.OverridesFlag(),
			&urfave.StringFlag{Name: "labels", Usage: "compare the verdicts with the labels in `FILE`, each with url or id, and addressed"},
			&urfave.StringFlag{Name: "baseline", Usage: "compare the others with `NAME`, of an arm or a reviewer", DefaultText: "the first"},
			&urfave.StringFlag{Name: "save", Usage: "also write report.md and report.html, or audit.html, into the folder `DIR`"},
			floorFlag("fail-under", "recall_addressed"),
			floorFlag("fail-under-same-point", "recall_same_point"),
		},
		Run: runReport,
	}
}

func floorFlag(name, metric string) urfave.Flag {
	return &urfave.Float64Flag{
		Name: name,
		Usage: "exit 1 if the run is broken, or the " + metric +
			" of an arm other than the baseline is under `RATIO`",
		DefaultText: "none",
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
	format, err := readFormat(call)
	if err != nil {
		return err
	}
	options := audit.Options{KeepThreads: format == "html" || call.Flags.IsSet("save")}
	if call.Flags.IsSet("by") {
		options.By, err = call.Choice("by", audit.ByReviewer, audit.ByRule, audit.BySeverity, audit.ByFolder, audit.ByKind)
	}
	if name := call.Flags.String("labels"); name != "" && err == nil {
		options.Labels, err = threads.ReadLabels(call.Objects(name))
	}
	if err != nil {
		return err
	}
	in, err := readRecords(call, options)
	if err != nil {
		return err
	}
	gate := replay.Gate{RecallAddressed: floor(call, "fail-under"), RecallSamePoint: floor(call, "fail-under-same-point")}
	worth := replay.WorthOf(in.Rules, in.Coverage)
	switch {
	case !in.Grades.Empty():
		return reportReplay(call, in, worth, format, gate)
	case gate != replay.Gate{}:
		return errors.New("--fail-under: the input has no grade record")
	case in.Coverage != nil || len(in.Rules) > 0:
		return publish(call, format, worth, func() ([]byte, error) { return page.Document(worth.Document()) }, "report.md", "report.html")
	}
	in.Audit.Finish()
	html := func() ([]byte, error) { return page.Audit(in.Audit, in.Overrides, overridesFolder(call)) }
	return publish(call, format, in.Audit, html, "audit.html")
}

func reportReplay(call *cli.Call, in *records, worth replay.Worth, format string, gate replay.Gate) error {
	if call.Flags.IsSet("by") {
		return cli.Misuse("--by is for thread records")
	}
	result, err := in.Grades.Replay(replay.Options{
		Baseline: call.Flags.String("baseline"), Kinds: in.Kinds, Threads: *in.Audit, Overrides: in.Overrides, Worth: worth,
	})
	if err != nil {
		return cli.Misuse("--baseline: %w", err)
	}
	verdicts.WarnOfIdle(call, in.Overrides)
	html := func() ([]byte, error) { return page.Replay(result, in.Audit, in.Overrides, overridesFolder(call)) }
	if err := publish(call, format, result, html, "report.md", "report.html"); err != nil && !errors.Is(err, stream.ErrClosed) {
		return err
	}
	return result.Check(gate)
}

// report is what can be shown in every format.
type report interface{ Document() document.Document }

// publish prints a report, and saves it under some names if there is a folder for that.
func publish(call *cli.Call, format string, result report, html func() ([]byte, error), names ...string) error {
	render := func(format string) ([]byte, error) {
		switch format {
		case "html", ".html":
			return html()
		case "markdown", ".md":
			return result.Document().Markdown(), nil
		}
		return result.Document().Text(), nil
	}
	if dir := call.Flags.String("save"); dir != "" {
		for _, name := range names {
			content, err := render(filepath.Ext(name))
			if err != nil {
				return err
			}
			if err := cmp.Or(os.MkdirAll(dir, 0o777), os.WriteFile(filepath.Join(dir, name), content, 0o666)); err != nil {
				return err
			}
		}
	}
	if format == "json" {
		return call.Write(result)
	}
	content, err := render(format)
	if err != nil {
		return err
	}
	return call.Out.WriteText(content)
}

// overridesFolder is where a page tells people to put what they save: the last folder that is named, if any.
func overridesFolder(call *cli.Call) string {
	for _, path := range slices.Backward(call.Flags.StringSlice("overrides")) {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return path
		}
	}
	return ""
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
