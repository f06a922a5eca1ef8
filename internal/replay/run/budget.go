package run

import (
	"errors"
	"regexp"
	"sync"

	"dokimi/internal/record"
	"dokimi/internal/sys/shell"
)

// budget puts a price on each of a run's calls, and stops them by its meter. It is safe for concurrent use.
type budget struct {
	*shell.Meter

	mu      sync.Mutex
	dearest float64
	// silent names a reviewer that does not say what it costs, and so could spend any amount.
	silent string
	// failing has, for each reviewer, the folders of its latest failed answers.
	failing map[string][]string
}

// ownError matches the failure of a reviewer that ended by itself. A shell reports a signal as 128 or more.
var ownError = regexp.MustCompile(`^(?:exit status (?:\d\d?|1[01]\d|12[0-7]|255)\b|` + shell.ErrNotFound.Error() + `)`)

// charge takes a call that was cut off before it said its cost, by a time-out, a flood or a signal, for as
// dear as the dearest that did. Only one that ended with an error of its own is free.
func (b *budget) charge(answer record.Answer) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case answer.CostUSD != nil:
		b.dearest = max(b.dearest, *answer.CostUSD)
		b.Charge(*answer.CostUSD)
	case ownError.MatchString(answer.Error):
	case answer.Failed() != "" && b.dearest > 0:
		b.Charge(b.dearest)
	default:
		b.silent = answer.Reviewer
	}
}

// lostToOutage notes how a call ended. If its reviewer keeps failing alike, it returns the folders of those failures.
func (b *budget) lostToOutage(answer record.Answer, folder string) []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	inARow, isOutage := b.Note(answer.Reviewer, answer.Failed())
	folders := append(b.failing[answer.Reviewer], folder)
	folders = folders[len(folders)-inARow:]
	b.failing[answer.Reviewer] = folders
	if !isOutage {
		return nil
	}
	return folders
}

// refusal says why no more calls may start, or is nil.
func (b *budget) refusal() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.Refusal(); err != nil || b.Limit == nil || b.silent == "" {
		return err
	}
	return errors.New(b.silent + " does not say what it costs, so --max-cost cannot hold; for Claude Code, add --output-format json")
}
