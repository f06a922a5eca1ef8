package run

import (
	"fmt"
	"sync"

	"dokimi/internal/record"
)

// budget stops a run's calls once they have cost enough. It is safe for concurrent use.
type budget struct {
	// limit is nil for none.
	limit *float64

	mu    sync.Mutex
	spent float64
	// silent names a reviewer that does not say what it costs, and so could spend any amount.
	silent string
}

func (b *budget) charge(answer record.Answer) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if answer.CostUSD != nil {
		b.spent += *answer.CostUSD
	} else if answer.Failed() == "" {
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
		return b.silent + " does not say what it costs, so --max-cost cannot hold; for Claude Code, add --output-format json"
	}
	return ""
}
