package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/bot/workflow"
	"dokimi/internal/cli"
	"dokimi/internal/forge"
	"dokimi/internal/git"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// run has each stage end before the next starts, so that a failure is told once and no tool runs in vain.
func (b *bot) run() error {
	records, err := b.threads()
	if err == nil && b.hasThreads() {
		records, err = b.followPush(records)
	}
	if err != nil {
		return err
	}
	// Under --fail-on there is a plan and a failure. After an error there is no plan.
	plan, failure := b.plan(records)
	switch {
	case len(plan) == 0:
	case b.prints():
		err = b.print(plan)
	default:
		err = b.call.Pipe(bytes.NewReader(plan), b.call.Out.Out, b.post())
	}
	if failure != nil && len(plan) > 0 && len(b.merged) > 0 && b.only() == "" {
		b.warn("without --only, this run answers for all the code, and knows only what was dismissed in the " +
			"pull requests that this push merged; with --only new it answers for the push")
	}
	return cmp.Or(err, failure)
}

// followPush fetches what the clone lacks, and sees what the push did to each thread.
func (b *bot) followPush(records []byte) ([]byte, error) {
	records, err := b.through(records, b.anchor())
	if err != nil {
		return nil, err
	}
	if head := git.ID(b.Head); !b.repo.HasCommit(head) {
		return nil, fmt.Errorf("the checkout is a trial merge without its head %s, which %s does not give; let the token read "+
			"the repository's contents, or check out the history too, as with fetch-depth: 0", head.Short(), b.origin.Name)
	}
	return b.through(records, b.addressed())
}

// through passes records through a step. After a failure it returns what the step wrote.
func (b *bot) through(records []byte, step cli.Step) ([]byte, error) {
	var out bytes.Buffer
	err := b.call.Pipe(bytes.NewReader(records), &out, step)
	return out.Bytes(), err
}

// threads returns the bot's threads, and then a pr record.
func (b *bot) threads() ([]byte, error) {
	madeUp := []byte(b.madeUp() + "\n")
	if !b.hasThreads() {
		return madeUp, nil
	}
	recording, err := b.through(nil, b.record())
	if err != nil {
		return madeUp, b.doWithoutThreads(recording, err)
	}
	records, err := b.through(recording, b.mine())
	if b.Number == 0 {
		return append(records, madeUp...), err
	}
	// Where the CI does not know the head before the push, the forge may.
	if head := git.ID(gjson.GetBytes(recording, "head").Str); b.call.Flags.IsSet("pr") && string(head) != b.Head {
		b.warn(fmt.Sprintf("the pull request is at %s, and this run is about %s", head.Short(), git.ID(b.Head).Short()))
	}
	b.Before = cmp.Or(b.Before, gjson.GetBytes(recording, "before").Str)
	return records, err
}

// doWithoutThreads returns nil if the run can go on. Nothing is posted then, and every finding counts.
func (b *bot) doWithoutThreads(recording []byte, failure error) error {
	var end forge.End
	isForbidden := lastRecord(recording, &end) == nil && end.Forbidden
	switch {
	case !errors.As(failure, new(cli.StageError)), b.Base == "":
		return failure
	case !b.CanPost:
		b.call.Warn("the pull request cannot be read, so no dismissal is known")
	case isForbidden && len(b.Instead) > 0:
		b.CanPost = false
		b.warn("the token cannot read the pull request, so nothing is posted; comments need " + b.toWrite)
	default:
		return failure
	}
	return nil
}

// warn is for what would be missed in a log.
func (b *bot) warn(warning string) {
	if slices.Contains(b.post().Args, "--workflow") {
		_ = b.call.Print(workflow.Warning("dokimi", warning)) // a later write reports a closed output
	} else {
		b.call.Warn("%s", warning)
	}
}

// plan hands the records over in a file, which leaves standard input to the findings.
func (b *bot) plan(records []byte) ([]byte, error) {
	file, err := os.CreateTemp("", "dokimi-bot-")
	if err != nil {
		return nil, err
	}
	b.call.OnExit(func() error { return os.Remove(file.Name()) })
	_, err = file.Write(records)
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	var plan, said bytes.Buffer
	step := b.dedup(file.Name())
	if b.prints() { // of a failed gate it would list the findings again, and speak of threads
		step.Stderr = &said
	}
	err = b.call.Pipe(b.call.Stdin, &plan, step)
	if err != nil && plan.Len() == 0 && said.Len() > 0 {
		return nil, errors.New(strings.TrimSpace(said.String()))
	}
	return plan.Bytes(), err
}

// print lists the findings as a compiler would.
func (b *bot) print(records []byte) error {
	var plan record.Plan
	if err := lastRecord(records, &plan); err != nil {
		return fmt.Errorf("the plan does not end in a plan record: %w", err)
	}
	for _, warning := range plan.Warnings {
		b.call.Warn("%s", warning)
	}
	var lines strings.Builder
	for _, f := range plan.Worst {
		line := f.Place() + ": " + f.Message
		if f.Rule != "" {
			line += " (" + f.Rule + ")"
		}
		lines.WriteString(text.ForLog(text.OneLine(line, 2000)) + "\n")
	}
	err := b.call.Print(lines.String())
	if more := plan.Standing - len(plan.Worst); more > 0 {
		b.call.Say("and %d more", more)
	}
	if plan.GateFailure != "" {
		return errors.New("--fail-on: " + plan.GateFailure)
	}
	return err
}

func lastRecord(records []byte, value any) error {
	records = bytes.TrimSpace(records)
	return json.Unmarshal(records[bytes.LastIndexByte(records, '\n')+1:], value)
}
