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
			report.Run = report.Run.And(record.Run{State: record.RunEmpty, Reason: "a file of findings is empty, as after a crash"})
			continue
		}
		part, err := reader.Read(string(content))
		if errors.Is(err, findings.ErrNone) {
			return report, fmt.Errorf("%s: %w\nit starts: %s", name, err, text.OneLine(text.Cut(string(content), 400), 120))
		} else if err != nil {
			return report, fmt.Errorf("%s: %w", name, err)
		}
		report.Add(part)
	}
	return report, nil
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
