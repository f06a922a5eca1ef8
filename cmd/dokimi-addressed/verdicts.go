package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/cli/verdicts"
	"dokimi/internal/git"
	"dokimi/internal/judge"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/stream"
	"dokimi/internal/threads/verdict"
)

func runVerdicts(call *cli.Call, asker *judge.Judge) error {
	options, err := readOptions(call, asker)
	if err != nil {
		return err
	}
	return cli.WithRepo(call, func(repo *git.Repo) error {
		out := newOutput(call)
		type item = examined[verdict.Provisional]
		err := judge.Each(call.Ctx, asker,
			examineAll(call, func(threads []record.Thread) verdict.Provisional {
				return verdict.Examine(repo, threads, options)
			}),
			func(e item) []judge.Question[verdict.Ruling] { return e.found.Questions },
			func(e item, answers []judge.Answer[verdict.Ruling]) error {
				decided := e.found.Finish(answers)
				for _, thread := range decided {
					if thread.Skip == "" {
						out.results[string(thread.Outcome)]++
					}
				}
				if err := setVerdicts(e.Group, e.threads, decided); err != nil {
					return err
				}
				return out.write(e.Group)
			})
		if err == nil {
			verdicts.WarnOfUnused(call, options.Overrides)
			out.summarise(asker, text.Count(out.results.Total(), "thread")+": "+out.results.String())
		}
		if err == nil && asker != nil && asker.DryRun {
			err = call.Write(record.Estimate{Type: record.TypeEstimate, JudgeCalls: asker.Calls()})
		}
		return err
	})
}

func readOptions(call *cli.Call, asker *judge.Judge) (options verdict.Options, err error) {
	options = verdict.Options{
		Window: call.Flags.Int("window"), Judged: asker != nil, ProposeKinds: call.Flags.Bool("propose-kinds"),
	}
	if options.ProposeKinds && asker == nil {
		return options, cli.Misuse("--propose-kinds needs a judge: give --judge-cmd or --judge-url")
	}
	if options.Rule, err = call.Choice("rule", verdict.RuleEvidence, verdict.RuleWindow); err != nil {
		return options, err
	}
	if options.Model, err = verdicts.ReadModel(call); err != nil {
		return options, err
	}
	options.Overrides, err = verdicts.ReadOverrides(call)
	return options, err
}

// setVerdicts writes a thread's kind and skip only where they have changed, since a script may own them.
func setVerdicts(group stream.Group, before, after []record.Thread) error {
	type kindAndSkip struct {
		record.Kinded
		Skip record.Optional `json:"skip"`
	}
	updates := make([]any, len(after))
	for i, thread := range after {
		updates[i] = thread.Verdict
		if thread.Kinded != before[i].Kinded || thread.Skip != before[i].Skip {
			updates[i] = struct {
				record.Verdict
				kindAndSkip
			}{thread.Verdict, kindAndSkip{thread.Kinded, thread.Skip}}
		}
	}
	return stream.Update(group, record.TypeThread, updates...)
}
