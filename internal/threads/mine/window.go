package mine

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"dokimi/internal/forge"
)

// Window chooses pull requests by the time of their merge.
type Window struct {
	// Since and Until are both included. A zero time is no bound.
	Since, Until time.Time
	// Last, if above 0, keeps only that many of the latest that have a thread which counts.
	Last int
}

// Holds reports whether a time is within the bounds.
func (w Window) Holds(at time.Time) bool {
	return !at.Before(w.Since) && (w.Until.IsZero() || !at.After(w.Until))
}

// ParseWindow reads --since, --until and --last. An empty time is no bound.
func ParseWindow(since, until string, last int) (window Window, err error) {
	window.Last = last
	if window.Since, err = parseTime(since, false); err != nil {
		return window, fmt.Errorf("--since %w", err)
	}
	if window.Until, err = parseTime(until, true); err != nil {
		return window, fmt.Errorf("--until %w", err)
	}
	if until != "" && window.Until.Before(window.Since) {
		return window, errors.New("--until is before --since")
	}
	return window, nil
}

// parseTime reads a time, or a day in UTC. A day stands for its start, or with atEnd for its end.
func parseTime(spelled string, atEnd bool) (time.Time, error) {
	if day, err := time.Parse(time.DateOnly, spelled); err == nil && atEnd {
		return day.Add(24*time.Hour - time.Second), nil
	} else if err == nil {
		return day, nil
	}
	at, err := time.Parse(time.RFC3339, spelled)
	if err != nil && spelled != "" {
		return at, fmt.Errorf("must be a date such as 2025-01-31 or 2025-01-31T12:00:00Z, not %q", spelled)
	}
	return at, nil
}

// Select returns the pull requests in a window, in the recording's order, and
// counts those that have no time of merge.
func (r Rules) Select(recorded []*forge.Entry, window Window) (chosen []*forge.Entry, undated int, err error) {
	if window == (Window{}) {
		return recorded, 0, nil
	}
	for _, entry := range recorded {
		switch at := entry.MergedAt; {
		case at.IsZero():
			undated++
		case window.Holds(at):
			chosen = append(chosen, entry)
		}
	}
	if undated > 0 && undated == len(recorded) {
		return nil, undated, errors.New(`no pull request of the recording has "mergedAt"; record with dokimi-record`)
	}
	if window.Last > 0 {
		chosen, err = r.latest(chosen, window.Last)
	}
	return chosen, undated, err
}

func (r Rules) latest(entries []*forge.Entry, count int) ([]*forge.Entry, error) {
	newestFirst := slices.Clone(entries)
	slices.SortStableFunc(newestFirst, func(a, b *forge.Entry) int { return b.MergedAt.Compare(a.MergedAt) })
	kept := map[*forge.Entry]bool{}
	for _, entry := range newestFirst {
		if len(kept) == count {
			break
		}
		pr, err := entry.Load()
		if err != nil {
			return nil, err
		}
		if counts, err := r.Counts(pr); err != nil {
			return nil, err
		} else if counts {
			kept[entry] = true
		}
	}
	return slices.DeleteFunc(entries, func(entry *forge.Entry) bool { return !kept[entry] }), nil
}
