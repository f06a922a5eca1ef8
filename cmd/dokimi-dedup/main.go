// Command dokimi-dedup plans which findings to post and which threads to resolve.
package main

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/bot/plan"
	"dokimi/internal/cli"
	"dokimi/internal/cli/judging"
	"dokimi/internal/git"
	"dokimi/internal/record"
)

func main() {
	debug.SetGCPercent(400) // the findings are needed until the end, so an early collection frees little
	cli.Main(command())
}

func command() cli.Command {
	return cli.Command{
		Name: "dokimi-dedup", Summary: "plan which findings to post and which threads to resolve",
		Arguments: "--run CMD [RECORDS...]",
		Description: "Reads one pull request's records, after dokimi-addressed --push, and a review's\n" +
			"findings. Writes an action record for each thing to do, and a duplicate or unplaced\n" +
			"record for each finding that gets no comment, and last a plan record. It changes nothing.",
		Example: "dokimi-mine --from 'acme[bot]' pr.json | dokimi-anchor | dokimi-addressed --push A..B |\n" +
			"    dokimi-dedup --run 'ruff check' --name ruff --exhaustive --only new | dokimi-post",
		Flags: append([]urfave.Flag{
			cli.RepoFlag(),
			&urfave.StringFlag{Name: "run", Usage: "run the tool as `CMD`, without the forge's tokens, and read its output and exit status"},
			cli.DurationFlag("run-timeout", 30*time.Minute, "end the tool after `TIME`"),
			&urfave.StringSliceFlag{Name: "findings", Usage: "in place of --run, read the tool's output from `FILE`; may be repeated"},
			&urfave.StringFlag{Name: "format", Usage: "read the output as the format `NAME`, or with the jq program in a file NAME.jq", DefaultText: "told from the output"},
			&urfave.StringSliceFlag{Name: "errorformat", Usage: "read the findings as text by Vim's `PATTERN`, such as '%f:%l: %m'; may be repeated"},
			&urfave.StringFlag{Name: "name", Usage: "sign the comments as `TOOL`, and leave those of other tools alone"},
			&urfave.BoolFlag{Name: "exhaustive", Usage: "the findings are all that the tool sees, so one that is gone is resolved; needs --name"},
			&urfave.StringFlag{Name: "only", Usage: "count only the findings in `SCOPE`: new (the base lacks them; needs --run), added (on added lines), diff or files", DefaultText: "all"},
			&urfave.StringFlag{Name: "min-severity", Usage: "count only the findings of `SEVERITY` or worse: nit, minor, major or blocker", DefaultText: "all"},
			&urfave.StringFlag{Name: "fail-on", Usage: "write the plan, then exit 1 if a finding of `SEVERITY` or worse stands, or the run is not whole", DefaultText: "never"},
			cli.CountFlag("max-comments", 100, 0, "keep at most `N` comments open; the rest go into the summary"),
			cli.Tuning(cli.CountFlag("max-repinned", 10, 0, "of those, at most `N` about lines outside the diff")),
			&urfave.BoolFlag{Name: "summary", Usage: "keep a summary comment even when every finding has a comment of its own"},
			&urfave.StringFlag{Name: "same-line", Hidden: true, Value: "alike", Usage: "two remarks on one line are the same if they are `alike`, or always"},
			&urfave.BoolFlag{Name: "auto-resolve-threads", Hidden: true, Value: true, Usage: "resolve fixed comments; =false turns it off"},
			&urfave.BoolFlag{Name: "post-fixed-reply", Hidden: true, Value: true, Usage: "reply to fixed comments; =false turns it off"},
			cli.Tuning(cli.CountFlag("max-resolves", 10, 0, "resolve at most `N` threads a push")),
			cli.Tuning(cli.CountFlag("distance", 10, 0, "a finding may have moved `N` lines from its comment")),
		}, judging.Flags()...),
		Run: runDedup,
	}
}

func runDedup(call *cli.Call) error {
	options, err := readOptions(call)
	if err != nil {
		return err
	}
	repo, err := cli.OpenRepo(call)
	if err != nil {
		return err
	}
	source, err := openSource(call, repo)
	if err != nil {
		return err
	}
	in, err := readInput(call)
	if err != nil {
		return err
	}
	push, err := plan.ReadPush(repo, in.pr, in.threads)
	if err != nil {
		return err
	}
	run, err := source.read(push, git.ParseID(in.pr.Push.After))
	if err != nil {
		return err
	}
	options.RunOnBase, options.StoredBase = source.runOnBase, source.StoredBase
	made, err := plan.Make(call.Ctx, push, run, options)
	if err != nil {
		return fmt.Errorf("%s: %w", in.pr.Key(), err)
	}
	made.Closing.Warnings = append(made.Closing.Warnings, accountWarnings(in.pr, in.threads)...)
	warnOfFindings(call, run.Report)
	if options.Judge != nil {
		call.Say("%s", options.Judge.Summary())
	}
	if err := writePlan(call, in.foreign, made); err != nil {
		return err
	}
	return gateError(made.Closing)
}

func readOptions(call *cli.Call) (options plan.Options, err error) {
	flags := call.Flags
	choice := func(flag string, allowed ...string) string {
		if !flags.IsSet(flag) {
			return ""
		}
		chosen, failure := call.Choice(flag, allowed...)
		err = cmp.Or(err, failure)
		return chosen
	}
	severity := func(flag string) string {
		if parsed, known := record.ParseSeverity(flags.String(flag)); known {
			return parsed
		}
		return choice(flag, record.Severities...)
	}
	options = plan.Options{
		Name: flags.String("name"), Exhaustive: flags.Bool("exhaustive"),
		Only:        choice("only", plan.OnlyNew, plan.OnlyAdded, plan.OnlyDiff, plan.OnlyFiles),
		MinSeverity: severity("min-severity"), FailOn: severity("fail-on"),
		Distance: flags.Int("distance"), AlwaysSameLine: choice("same-line", "alike", "always") == "always",
		Resolve: flags.Bool("auto-resolve-threads"), Reply: flags.Bool("post-fixed-reply"), Summary: flags.Bool("summary"),
		MaxResolves: flags.Int("max-resolves"), MaxComments: flags.Int("max-comments"), MaxRepinned: flags.Int("max-repinned"),
	}
	files := flags.StringSlice("findings")
	switch {
	case flags.String("run") != "" && len(files) > 0:
		return options, cli.Misuse("give --run or --findings, not both")
	case strings.TrimSpace(flags.String("run")) == "" && len(files) == 0, slices.Contains(files, ""):
		return options, cli.Misuse("--run or --findings is required")
	case options.Only == plan.OnlyNew && len(files) > 0:
		return options, cli.Misuse("--only new runs the tool on the base too, and so needs --run in place of --findings")
	case slices.Contains(files, "-") && slices.Contains(call.Inputs(), "-"):
		return options, cli.Misuse("the records and --findings cannot both come from standard input")
	case options.Exhaustive && options.Name == "":
		return options, cli.Misuse("--exhaustive needs --name, or it would resolve the comments of every tool that posts as this account")
	case err != nil:
		return options, err
	}
	options.Judge, err = judging.New(call)
	return options, err
}
