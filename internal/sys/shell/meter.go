package shell

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"dokimi/internal/prose/text"
)

// mostAlike is how many calls in a row may fail the same way before no more are made.
const mostAlike = 5

// Meter stops the calls of reviewers or a judge once they have cost enough, or keep failing alike.
// It is safe for concurrent use.
type Meter struct {
	// Limit is in dollars, or nil for none.
	Limit *float64
	// Ledger, if set, is a file with a cost on each line, by which several processes share the limit.
	Ledger string

	mu      sync.Mutex
	spent   float64
	streaks map[string]streak
	// outage is why the calls have stopped for good.
	outage error
}

type streak struct {
	failure string
	length  int
}

// Charge counts what a call cost.
func (m *Meter) Charge(dollars float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.spent += dollars
	if m.Ledger == "" {
		return
	}
	file, err := os.OpenFile(m.Ledger, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err == nil {
		_, err = fmt.Fprintln(file, dollars)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		m.outage = fmt.Errorf("noting what was spent: %w", err)
	}
}

// varying matches the ids, times and counts by which two failures of one cause differ.
var varying = regexp.MustCompile(`[\w-]*\d[\w-]*`)

// Note takes how a call ended: with a failure, or with "" if it was answered.
// It returns how many of that caller's calls in a row have now failed so, and whether they are too many.
func (m *Meter) Note(caller, failure string) (inARow int, isOutage bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if failure == "" {
		delete(m.streaks, caller)
		return 0, false
	}
	if m.streaks == nil {
		m.streaks = map[string]streak{}
	}
	current := m.streaks[caller]
	if cause := varying.ReplaceAllString(failure, "#"); cause != current.failure {
		current = streak{failure: cause}
	}
	current.length++
	m.streaks[caller] = current
	if current.length >= mostAlike && m.outage == nil {
		m.outage = fmt.Errorf("%s failed the same way %d times in a row (%s)", caller, mostAlike, text.OneLine(failure, 300))
	}
	return current.length, current.length >= mostAlike
}

// Outage says why the calls have stopped although money is left, or is nil.
func (m *Meter) Outage() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.outage
}

// Refusal says why no more calls may start, or is nil.
func (m *Meter) Refusal() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.outage != nil || m.Limit == nil {
		return m.outage
	}
	const rounding = 1e-9
	spent, err := m.total()
	if err == nil && spent >= *m.Limit-rounding {
		return fmt.Errorf("this run has spent $%.2f, and --max-cost is $%.2f", spent, *m.Limit)
	}
	return err
}

func (m *Meter) total() (float64, error) {
	if m.Ledger == "" {
		return m.spent, nil
	}
	costs, err := os.ReadFile(m.Ledger)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	total := 0.0
	for cost := range strings.FieldsSeq(string(costs)) {
		dollars, err := strconv.ParseFloat(cost, 64)
		if err != nil {
			return 0, fmt.Errorf("%s: %q is no cost", m.Ledger, text.OneLine(cost, 40))
		}
		total += dollars
	}
	return total, nil
}
