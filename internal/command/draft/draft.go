// Package draft is the command line of dokimi-draft.
package draft

import (
	"cmp"
	"fmt"
	"os"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/cli/clone"
	"dokimi/internal/cli/judging"
	"dokimi/internal/judge"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/draft"
	"dokimi/internal/sys/disk"
)

// Command is dokimi-draft.
func Command() cli.Command {
	return cli.Command{
		Name: "dokimi-draft", Summary: "draft guidance from review comments", Arguments: "--judge-cmd CMD [RECORDS...]",
		Description: "Has a judge draft rules from the addressed comments of verdicts, or from those that grades\n" +
			"show to be missed. Writes a rule record for each, with the comments that support it. Your\n" +
			"own guidance is only read.",
		Example: "dokimi-draft verdicts.ndjson --judge-cmd 'claude -p --bare --tools \"\"' --out draft",
		Flags: append([]urfave.Flag{
			clone.Flag(),
			&urfave.StringFlag{Name: "out", Usage: "write the guidance with the new rules into `DIR`, for the arm guidance:dir:DIR"},
			&urfave.StringFlag{Name: "diff", Usage: "write the new rules as a patch to `FILE`"},
			&urfave.StringFlag{Name: "current", Usage: "take the current guidance from `DIR`", DefaultText: "the clone's HEAD"},
			&urfave.StringFlag{Name: "into", Usage: "add the rules to the guidance file `PATH`", DefaultText: "AGENTS.md, or a lone CLAUDE.md"},
			cli.CountFlag("max-bytes", 3000, 0, "add at most `N` bytes"),
			&urfave.StringFlag{Name: "hold-out", Value: "0", Usage: "leave the latest `N` pull requests, or N%, to test the draft on"},
			&urfave.StringFlag{Name: "missed-by", Usage: "of grades, take what `ARM` missed", DefaultText: "every arm"},
			&urfave.BoolFlag{Name: "dry-run", Usage: "only count the judge's calls"},
		}, judging.Flags()...),
		Run: runDraft,
	}
}

func runDraft(call *cli.Call) error {
	asker, err := judging.New(call)
	isDry := call.Flags.Bool("dry-run") || call.Flags.Bool("judge-dry-run")
	if err != nil {
		return err
	} else if asker == nil && !isDry {
		return cli.Misuse("drafting rules needs a judge: give --judge-cmd or --judge-url")
	}
	current, err := readCurrent(call)
	if err != nil {
		return err
	}
	history, estimate, err := readHistory(call)
	if err != nil {
		return err
	}
	material, sources, err := chooseMaterial(call, history)
	if err != nil {
		return err
	}
	material.Guidance = current.files.Text(current.target)
	call.Say("drafting from %s of %s, beside %d declined",
		text.Count(len(material.Addressed), "comment"),
		text.Count(len(sources), "pull request"), len(material.Declined))
	current.sources = append(current.sources, sources...)
	if isDry {
		return cmp.Or(writeStandIn(call, current), count(call, material, estimate))
	}
	return write(call, asker, material, current)
}

// writeStandIn lets the later stages of a dry run count their calls under the draft's arm. It replaces nothing.
func writeStandIn(call *cli.Call, current current) error {
	dir := call.Flags.String("out")
	if _, err := os.Lstat(dir); dir == "" || err == nil || !call.Flags.Bool("judge-dry-run") {
		return nil
	}
	content := draft.StandIn(current.files[current.target])
	return draft.WriteFolder(dir, current.files.With(current.target, content), current.sources)
}

func count(call *cli.Call, material draft.Material, estimate record.Estimate) error {
	calls := draft.MostCalls(len(material.Addressed))
	call.Say("judge: at most %s to make, with about %d KB of comments",
		text.Count(calls, "call"), material.Bytes()/1000+1)
	estimate.JudgeCalls += calls
	return call.Write(estimate)
}

func write(call *cli.Call, asker *judge.Judge, material draft.Material, current current) error {
	rules, err := draft.Rules(call.Ctx, asker, material)
	call.Say("%s", asker.Summary())
	if err != nil {
		return fmt.Errorf("%w; nothing is written, and a rerun asks only what was not answered", err)
	}
	before := current.files[current.target]
	after := draft.Append(before, rules, call.Flags.Int("max-bytes"))
	if dir := call.Flags.String("out"); dir != "" {
		err = draft.WriteFolder(dir, current.files.With(current.target, after), current.sources)
	}
	if name := call.Flags.String("diff"); name != "" && err == nil {
		err = disk.WriteFile(name, []byte(current.patch(after)))
	}
	if err != nil {
		return err
	}
	added := 0
	for _, rule := range rules {
		if rule.InDraft {
			added++
		}
		if err := call.Write(rule); err != nil {
			return err
		}
	}
	call.Say("%s; %d of them, or %d bytes, are added to the draft of %s",
		text.Count(len(rules), "rule"), added, len(after)-len(before), current.target)
	return nil
}
