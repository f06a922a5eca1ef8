package main

import (
	"errors"

	"dokimi/internal/cli"
	"dokimi/internal/git"
	"dokimi/internal/record"
	"dokimi/internal/stream"
	"dokimi/internal/threads"
)

// input is one pull request, and the records of other types that came with it.
type input struct {
	pr      *record.PR
	threads []record.Thread
	foreign []any
}

func readInput(call *cli.Call) (in input, err error) {
	for group, err := range call.Groups() {
		if err == nil {
			err = in.add(group)
		}
		if err != nil {
			return in, err
		}
	}
	if in.pr == nil {
		return in, errors.New("the input has no pr record: an earlier stage failed, or the recording holds no pull request")
	}
	if len(in.threads) < in.pr.Threads {
		call.Warn("only %d of the %d threads are in the stream; a finding that repeats another is posted again",
			len(in.threads), in.pr.Threads)
	}
	return in, nil
}

func (in *input) add(group stream.Group) (err error) {
	in.foreign = append(in.foreign, group.Foreign()...)
	if err := group.Require("push", "dokimi-addressed --push"); err != nil || group.Key == (record.PRKey{}) {
		return err
	}
	last := group.Objects[len(group.Objects)-1]
	if in.pr != nil {
		return last.Errorf("findings belong to one pull request, but there are %s and %s", in.pr.Key(), group.Key)
	}
	if in.threads, err = threads.Decode(group); err != nil {
		return err
	}
	in.pr, err = group.PR()
	switch {
	case err != nil:
		return err
	case in.pr == nil:
		return last.Errorf("the records of %s end without a pr record, so the stream was cut short or filtered",
			group.Key)
	case in.pr.Push == nil || git.ParseID(in.pr.Push.After) == "":
		return last.Errorf(`field "push.after" is missing or no SHA; pass the records through dokimi-addressed --push first`)
	}
	return nil
}
