// Command dokimi-draft drafts guidance from review comments.
package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/cli/judging"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/draft"
	"dokimi/internal/sys/disk"
)

func main() { cli.Main(command()) }

func command() cli.Command {
	return cli.Command{
		Name: "dokimi-draft", Summary: "draft rules from review comments, and count what each rule covers",
		Arguments: "--judge-cmd CMD [VERDICTS...] [GRADES...]",
		Description: "Has a judge draft rules from the addressed comments, or from those that grades show to be\n" +
			"missed. Writes a record for each rule, yours and the drafted, and one of how many held-out\n" +
			"comments they cover. Your own guidance is only read, and a draft that you have edited is kept.",
		Example: "dokimi-draft verdicts.ndjson --hold-out 25% --judge-cmd \"$judge\" --out draft | dokimi-report",
		Flags: append([]urfave.Flag{
			cli.RepoFlag(),
			&urfave.StringFlag{Name: "out", Usage: "write the guidance with the new rules into `DIR`, for the arm guidance:dir:DIR"},
			&urfave.StringFlag{Name: "diff", Usage: "write the new rules as a patch to `FILE`"},
			&urfave.StringFlag{Name: "current", Usage: "take the current guidance from `DIR`", DefaultText: "the clone's HEAD"},
			&urfave.StringFlag{Name: "into", Usage: "add the rules to the guidance file `PATH`", DefaultText: "AGENTS.md, or a lone CLAUDE.md"},
			cli.CountFlag("max-bytes", 3000, 0, "add at most `N` bytes"),
			&urfave.StringFlag{Name: "hold-out", Value: "0", Usage: "measure the rules on the latest `N` pull requests, or N%; with 100%, draft none"},
			&urfave.BoolFlag{Name: "always-replay", Usage: "have the draft replayed even if it covers too little for a gain to show"},
			&urfave.StringFlag{Name: "missed-by", Usage: "of grades, take what `ARM` missed", DefaultText: "every arm"},
			&urfave.BoolFlag{Name: "dry-run", Usage: "only count the judge's calls"},
		}, judging.Flags()...),
		Run: runDraft,
	}
}

// job is one run of the command.
type job struct {
	*cli.Call
	drafter draft.Drafter
	draft   draft.Draft
	// target is the file that gets the rules, and out the draft's folder.
	target, out string
	// holdsOut says that some pull requests are left to measure the rules on.
	holdsOut bool
}

func runDraft(call *cli.Call) error {
	asker, err := judging.New(call)
	isDry := call.Flags.Bool("dry-run") || call.Flags.Bool("judge-dry-run")
	if err != nil {
		return err
	} else if asker == nil && !isDry {
		return cli.Misuse("drafting rules needs a judge: give --judge-cmd or --judge-url")
	}
	j := job{Call: call, out: call.Flags.String("out"), drafter: draft.Drafter{Judge: asker}}
	j.drafter.Dropped = func(rule, reason string) { call.Say("dropped %q: %s", rule, reason) }
	if err := j.readGuidance(); err != nil {
		return err
	}
	estimate, err := j.readComments()
	if err != nil {
		return err
	}
	if isDry {
		return j.count(estimate)
	}
	defer func() { call.Say("%s", asker.Summary()) }()
	if !j.draft.IsEdited {
		if err := j.makeDraft(); err != nil {
			return err
		}
	}
	return j.measure()
}

// count also writes a stand-in, so that the later stages can count their calls under the draft's arm. It replaces nothing.
func (j *job) count(estimate record.Estimate) error {
	calls := j.drafter.MostCalls()
	j.Say("judge: at most %s to make", text.Count(calls, "call"))
	estimate.JudgeCalls += calls
	if _, err := os.Lstat(j.out); err != nil && j.out != "" && j.Flags.Bool("judge-dry-run") {
		j.draft.Rules = []record.Rule{{Rule: "A dry run has drafted nothing.", From: record.FromDraft}}
		j.draft.Add(j.target, math.MaxInt)
		if err := j.draft.Write(j.out); err != nil {
			return err
		}
	}
	return j.Write(estimate)
}

func (j *job) makeDraft() (err error) {
	if j.draft.Rules, err = j.drafter.Rules(j.Ctx); err != nil {
		return fmt.Errorf("nothing is written, since %w", err)
	}
	j.draft.Add(j.target, j.Flags.Int("max-bytes"))
	if j.out == "" {
		return nil
	}
	return j.draft.Write(j.out)
}

// measure writes the patch, the rules, and what they cover of the later comments.
func (j *job) measure() error {
	rules, candidates := j.draft.InForce(j.drafter.Today)
	coverage, err := j.drafter.Cover(j.Ctx, rules)
	if err != nil {
		return err
	}
	patch := j.draft.Patch(j.drafter.Current)
	if name := j.Flags.String("diff"); name != "" {
		err = disk.WriteFile(name, []byte(patch))
	}
	added := 0
	for _, rule := range slices.Concat(rules, candidates) {
		err = cmp.Or(err, j.Write(rule))
		if rule.InDraft {
			added++
		}
	}
	j.Say("the draft adds %s, beside %s; the rules cover %d of %s", text.Count(added, "rule"),
		text.Count(len(candidates), "candidate"), coverage.Covered, text.Count(coverage.Comments, "later comment"))
	coverage.Replay = patch != "" && (!coverage.IsTooSmall() || j.Flags.Bool("always-replay"))
	if err != nil || !j.holdsOut {
		return err
	}
	return j.Write(coverage)
}
