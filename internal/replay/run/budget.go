package run

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"dokimi/internal/record"
	"dokimi/internal/sys/shell"
)

// This file puts a price on each call, and stops the calls by the meter.

// ownError matches the failure of a reviewer that ended by itself. A shell reports a signal as 128 or more.
var ownError = regexp.MustCompile(`^(?:exit status (?:\d\d?|1[01]\d|12[0-7]|255)\b|` + shell.ErrNotFound.Error() + `)`)

// charge takes a call that was cut off before it said its cost, by a time-out, a flood or a signal, for as
// dear as the dearest that did. Only one that ended with an error of its own is free.
func (r *Runner) charge(answer record.Answer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case answer.CostUSD != nil:
		r.dearest = max(r.dearest, *answer.CostUSD)
		r.Meter.Charge(*answer.CostUSD)
	case ownError.MatchString(answer.Error):
	case answer.Failed() != "" && r.dearest > 0:
		r.Meter.Charge(r.dearest)
	default:
		r.silent = answer.Reviewer
	}
}

// noteOutage notes how a call ended. If its reviewer keeps failing alike, those failures are set aside,
// so that they do not stand as answers, and the same command makes the calls again.
func (r *Runner) noteOutage(answer record.Answer, folder string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failing == nil {
		r.failing = map[string][]string{}
	}
	inARow, isOutage := r.Meter.Note(answer.Reviewer, answer.Failed())
	folders := slices.Concat(r.failing[answer.Reviewer], []string{folder})
	r.failing[answer.Reviewer] = folders[len(folders)-inARow:]
	if !isOutage {
		return nil
	}
	var errs []error
	for _, folder := range r.failing[answer.Reviewer] {
		if err := os.Rename(filepath.Join(folder, answerFile), filepath.Join(folder, outageFile)); !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// refusal says why no more calls may start, or is nil.
func (r *Runner) refusal() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.Meter.Refusal(); err != nil || r.Meter.Limit == nil || r.silent == "" {
		return err
	}
	return errors.New(r.silent + " does not say what it costs, so --max-cost cannot hold; for Claude Code, add --output-format json")
}
