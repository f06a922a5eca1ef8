package run

import (
	"fmt"
	"strings"
	"sync"

	"dokimi/internal/record"
	"dokimi/internal/sys/shell"
)

// budget stops a run's calls once they have cost enough. It is safe for concurrent use.
type budget struct {
	// limit is nil for none.
	limit *float64

	mu             sync.Mutex
	spent, dearest float64
	// silent names a reviewer that does not say what it costs, and so could spend any amount.
	silent string
}

// charge takes a call that does not say its cost, such as one that timed out, for as dear as
// the dearest that did. Only one that ended with an error of its own is free.
func (b *budget) charge(answer record.Answer) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case answer.CostUSD != nil:
		b.spent, b.dearest = b.spent+*answer.CostUSD, max(b.dearest, *answer.CostUSD)
	case answer.Error != "" && !strings.HasPrefix(answer.Error, shell.TimedOut):
	case answer.Failed() != "" && b.dearest > 0:
		b.spent += b.dearest
	default:
		b.silent = answer.Reviewer
	}
}

// exhausted says why no more calls may start, or is empty.
func (b *budget) exhausted() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	const rounding = 1e-9
	switch {
	case b.limit == nil:
	case b.spent >= *b.limit-rounding:
		return fmt.Sprintf("this run has spent $%.2f, and --max-cost is $%.2f", b.spent, *b.limit)
	case b.silent != "":
		return b.silent +
			" does not say what it costs, so --max-cost cannot hold; for Claude Code, add --output-format json"
	}
	return ""
}
