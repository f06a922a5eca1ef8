package dedup

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"dokimi/internal/cli"
	"dokimi/internal/findings"
	"dokimi/internal/git"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/stream"
	"dokimi/internal/threads"
)

// readReport reads the files of findings as one run of a tool.
func readReport(call *cli.Call, repo *git.Repo) (findings.Report, error) {
	reader := findings.Reader{ErrorFormats: call.Flags.StringSlice("errorformat")}
	for _, dir := range slices.Backward(repo.Dirs()) {
		if root, err := filepath.Abs(dir); err == nil {
			reader.Roots = append(reader.Roots, root)
		}
	}
	report := findings.Report{Run: record.WholeRun}
	for _, name := range call.Flags.StringSlice("findings") {
		content, err := call.ReadText(name, findings.MaxSize)
		if err != nil {
			return report, err
		}
		if len(bytes.TrimSpace(content)) == 0 {
			report.Run = report.Run.And(record.Run{
				State: record.RunEmpty, Reason: "a file of findings is empty, as after a crash",
			})
			continue
		}
		part, err := reader.Read(string(content))
		if errors.Is(err, findings.ErrNone) {
			return report, fmt.Errorf("%s: %w\nit starts: %s",
				name, err, text.OneLine(text.Cut(string(content), 400), 120))
		} else if err != nil {
			return report, fmt.Errorf("%s: %w", name, err)
		}
		report.Add(part)
	}
	return report, nil
}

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
