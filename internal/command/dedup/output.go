package dedup

import (
	"dokimi/internal/bot/marker"
	"dokimi/internal/bot/plan"
	"dokimi/internal/cli"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// warnOfThreads names the mistakes that would make the bot noisy without failing it.
func warnOfThreads(call *cli.Call, pr *record.PR, threads []record.Thread) {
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
}

func warnOfFindings(call *cli.Call, review plan.Review, made plan.Plan) {
	if review.Silent && call.Flags.Bool("exhaustive") {
		call.Warn("a file of findings is empty, as after a crash, so nothing is resolved; a clean run in SARIF or JSON is not empty")
	} else if review.Silent {
		call.Warn("a file of findings is empty, and is taken for no findings; did the tool run?")
	}
	lacking := text.Tally{}
	for _, finding := range review.Findings {
		if finding.File == "" {
			lacking[`without "file"`]++
		}
		if finding.Line == 0 {
			lacking[`without "line"`]++
		}
		if finding.Message == "" {
			lacking[`without "message"`]++
		}
	}
	if len(lacking) > 0 {
		call.Warn("some findings lack a field: %s", lacking)
	}
	if unknown := made.UnknownFiles; len(unknown) > 0 {
		call.Warn("the findings name %s that the head lacks or has more than once, such as %s; run the tool from the repository's root",
			text.Count(len(unknown), "file"), unknown[0])
	}
}

func writePlan(call *cli.Call, made plan.Plan) error {
	for _, url := range made.WithoutID {
		call.Warn("cannot reply to or resolve %s: the recording has no thread ids; record with dokimi-mine --print-pr-query", url)
	}
	var records []any
	actions := text.Tally{}
	for _, action := range made.Actions {
		records = append(records, action)
		actions[action.Action]++
	}
	for _, duplicate := range made.Duplicates {
		records = append(records, duplicate)
	}
	for _, unplaced := range made.Unplaced {
		records = append(records, unplaced)
	}
	if err := call.Write(records...); err != nil {
		return err
	}
	call.Say("%s (%d outside the diff), %s, %s (%d left for a later push); %s dropped",
		text.Count(actions[record.ActionComment], "comment"), made.Repinned, text.Count(actions[record.ActionReply], "reply"),
		text.Count(actions[record.ActionResolve], "resolve"), made.Waiting, text.Count(len(made.Duplicates), "duplicate"))
	if len(made.Unplaced)+made.Uncounted > 0 {
		call.Say("%s only in the summary comment; %d not counted, as old or under --only and --min-severity",
			text.Count(len(made.Unplaced), "finding"), made.Uncounted)
	}
	return nil
}
