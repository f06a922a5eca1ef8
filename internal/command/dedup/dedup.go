// Package dedup is the command line of dokimi-dedup.
package dedup

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/bot/marker"
	"dokimi/internal/bot/plan"
	"dokimi/internal/cli"
	"dokimi/internal/cli/clone"
	"dokimi/internal/cli/judging"
	"dokimi/internal/findings"
	"dokimi/internal/git"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/threads"
)

// Command is dokimi-dedup.
func Command() cli.Command {
	return cli.Command{
		Name: "dokimi-dedup", Summary: "plan which findings to post and which threads to resolve", Arguments: "--findings FILE [RECORDS...]",
		Description: "Reads one pull request's records, after dokimi-addressed --push, and a review's\n" +
			"findings. Writes an action record for each thing to do, and a duplicate record for\n" +
			"each finding that it drops. It changes nothing.",
		Example: "dokimi-mine --from 'acme[bot]' pr.json | dokimi-anchor | dokimi-addressed --push A..B |\n" +
			"    dokimi-dedup --findings findings.sarif | dokimi-post",
		Flags: append([]urfave.Flag{
			clone.Flag(),
			&urfave.StringFlag{Name: "findings", Usage: "the review's findings in `FILE`: SARIF, rdjsonl, JSON, NDJSON or a fenced json block"},
			&urfave.BoolFlag{Name: "auto-resolve-threads", Value: true, Usage: "resolve fixed comments; =false turns it off"},
			&urfave.BoolFlag{Name: "post-fixed-reply", Value: true, Usage: "reply to fixed comments; =false turns it off"},
			cli.CountFlag("max-resolves", 10, 0, "resolve at most `N` threads a push"),
			cli.CountFlag("distance", 10, 0, "a finding may have moved `N` lines from its comment"),
		}, judging.Flags()...),
		Run: runDedup,
	}
}

func runDedup(call *cli.Call) error {
	name, err := call.Required("findings")
	if err != nil {
		return err
	}
	if name == "-" && slices.Contains(call.Inputs(), "-") {
		return cli.Misuse("the records and --findings cannot both come from standard input")
	}
	options := plan.Options{
		Resolve: call.Flags.Bool("auto-resolve-threads"), Reply: call.Flags.Bool("post-fixed-reply"),
		MaxResolves: call.Flags.Int("max-resolves"), Distance: call.Flags.Int("distance"),
	}
	if options.Judge, err = judging.New(call); err != nil {
		return err
	}
	repo, err := clone.Open(call)
	if err != nil {
		return err
	}
	found, err := readFindings(call, name, repo)
	if err != nil {
		return err
	}
	pr, threads, err := readPushedPR(call)
	if err != nil {
		return err
	}
	made, err := plan.Make(call.Ctx, repo, pr, threads, found, options)
	if err != nil {
		return fmt.Errorf("%s: %w", pr.Key(), err)
	}
	warnOfDoubts(call, pr, threads, found)
	if options.Judge != nil {
		call.Say("%s", options.Judge.Summary())
	}
	return writePlan(call, made)
}

// warnOfDoubts names the slips that would make the bot noisy without failing it.
func warnOfDoubts(call *cli.Call, pr *record.PR, threads []record.Thread, found []record.Finding) {
	if pr.Incomplete {
		call.Warn("the recording of %s is incomplete, so no comment is replied to or resolved", pr.Key())
	}
	overlooked := text.Tally{}
	for _, thread := range threads {
		if _, _, marked := marker.Parse(thread.Comment); thread.Skip != "" && (marked || thread.Bot && pr.From == "") {
			overlooked["by "+string(thread.Reviewer)]++
		}
	}
	if len(overlooked) > 0 {
		call.Warn("threads that may be this bot's are skipped (%s), so their findings are posted again; name it with dokimi-mine --from", overlooked)
	}
	lacking := text.Tally{}
	for _, finding := range found {
		for field, absent := range map[string]bool{"file": finding.File == "", "line": finding.Line == 0, "message": finding.Message == ""} {
			if absent {
				lacking[`without "`+field+`"`]++
			}
		}
	}
	if len(lacking) > 0 {
		call.Warn("some findings lack a field: %s", lacking)
	}
}

func readFindings(call *cli.Call, name string, repo *git.Repo) ([]record.Finding, error) {
	content, err := call.ReadText(name)
	if err != nil || len(bytes.TrimSpace(content)) == 0 {
		return nil, err
	}
	var reader findings.Reader
	for _, dir := range slices.Backward(repo.Dirs()) {
		if root, err := filepath.Abs(dir); err == nil {
			reader.Roots = append(reader.Roots, root)
		}
	}
	found, err := reader.Read(string(content))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return found, nil
}

// readPushedPR reads the one pull request of the input, and passes on the
// records of other types.
func readPushedPR(call *cli.Call) (pr *record.PR, all []record.Thread, err error) {
	for group, err := range call.Groups() {
		if err == nil {
			err = errors.Join(call.Write(group.Foreign()...), group.Require("push", "dokimi-addressed --push"))
		}
		if err != nil {
			return nil, nil, err
		}
		if group.Key == (record.PRKey{}) {
			continue
		}
		last := group.Objects[len(group.Objects)-1]
		if pr != nil {
			return nil, nil, last.Errorf("findings belong to one pull request, but there are %s and %s", pr.Key(), group.Key)
		}
		if all, err = threads.Decode(group); err != nil {
			return nil, nil, err
		}
		pr, err = group.PR()
		switch {
		case err != nil:
			return nil, nil, err
		case pr == nil:
			return nil, nil, last.Errorf("the records of %s end without a pr record, so the stream was cut short or filtered", group.Key)
		case pr.Push == nil || git.ParseID(pr.Push.After) == "":
			return nil, nil, last.Errorf(`field "push.after" is missing or no SHA; pass the records through dokimi-addressed --push first`)
		case len(all) < pr.Threads:
			call.Warn("only %d of the %d threads are in the stream; a finding that repeats another is posted again", len(all), pr.Threads)
		}
	}
	if pr == nil {
		return nil, nil, errors.New("the input has no pr record: an earlier stage failed, or the recording holds no pull request")
	}
	return pr, all, nil
}

func writePlan(call *cli.Call, made plan.Plan) error {
	for _, url := range made.WithoutID {
		call.Warn("cannot reply to or resolve %s: the recording has no thread ids; record with dokimi-mine --print-pr-query", url)
	}
	var records []any
	actions, repinned := text.Tally{}, 0
	for _, action := range made.Actions {
		records = append(records, action)
		actions[action.Action]++
		if _, _, moved := marker.ParseRepin(action.Body); moved {
			repinned++
		}
	}
	for _, duplicate := range made.Duplicates {
		records = append(records, duplicate)
	}
	for _, unplaced := range made.Unplaced {
		records = append(records, unplaced)
		call.Warn("the diff has no line for a comment on %s: %s", unplaced.Finding.File, text.OneLine(unplaced.Finding.Message, 200))
	}
	if err := call.Write(records...); err != nil {
		return err
	}
	call.Say("%s (%d outside the diff), %s, %s (%d left for a later push); %s dropped",
		text.Count(actions[record.ActionComment], "comment"), repinned, text.Count(actions[record.ActionReply], "reply"),
		text.Count(actions[record.ActionResolve], "resolve"), made.Waiting, text.Count(len(made.Duplicates), "duplicate"))
	return nil
}
