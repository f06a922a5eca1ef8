package mine

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"dokimi/internal/github/saved"
)

// Window chooses pull requests by the time of their merge.
type Window struct {
	// Since and Until are both included. A zero time is no bound.
	Since, Until time.Time
	// Last, if above 0, keeps only that many of the latest that have a thread which counts.
	Last int
}

// ParseTime reads a time, or a day in UTC. A day stands for its start, or with atEnd for its end.
func ParseTime(spelled string, atEnd bool) (time.Time, error) {
	if day, err := time.Parse(time.DateOnly, spelled); err == nil && atEnd {
		return day.Add(24*time.Hour - time.Second), nil
	} else if err == nil {
		return day, nil
	}
	at, err := time.Parse(time.RFC3339, spelled)
	if err != nil {
		return at, fmt.Errorf("must be a date such as 2025-01-31 or 2025-01-31T12:00:00Z, not %q", spelled)
	}
	return at, nil
}

// Select returns the pull requests in a window, in the recording's order, and
// counts those that have no time of merge.
func (r Rules) Select(recorded *saved.Recording, window Window) (chosen []*saved.Entry, undated int, err error) {
	if window == (Window{}) {
		return recorded.Entries(), 0, nil
	}
	for _, entry := range recorded.Entries() {
		switch at := entry.MergedAt; {
		case at.IsZero():
			undated++
		case !at.Before(window.Since) && (window.Until.IsZero() || !at.After(window.Until)):
			chosen = append(chosen, entry)
		}
	}
	if undated > 0 && undated == len(recorded.Entries()) {
		return nil, undated, errors.New(`no pull request of the recording has "mergedAt"; record with the query of dokimi-mine --print-query`)
	}
	if window.Last > 0 {
		chosen, err = r.latest(recorded, chosen, window.Last)
	}
	return chosen, undated, err
}

func (r Rules) latest(recorded *saved.Recording, entries []*saved.Entry, count int) ([]*saved.Entry, error) {
	newestFirst := slices.Clone(entries)
	slices.SortStableFunc(newestFirst, func(a, b *saved.Entry) int { return b.MergedAt.Compare(a.MergedAt) })
	kept := map[*saved.Entry]bool{}
	for _, entry := range newestFirst {
		if len(kept) == count {
			break
		}
		pr, err := recorded.PullRequest(entry)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(pr.Threads, func(thread saved.Thread) bool { return r.skip(pr.PRRef, thread) == "" }) {
			kept[entry] = true
		}
	}
	return slices.DeleteFunc(entries, func(entry *saved.Entry) bool { return !kept[entry] }), nil
}
