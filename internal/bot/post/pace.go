package post

import (
	"context"
	"time"

	"dokimi/internal/forge"
)

// Poster writes to a forge at the pace that the forge asks for.
type Poster struct {
	Client  forge.Client
	Dialect forge.Dialect
	// Retrier's Pause is also the least time between writes.
	forge.Retrier
	// Settle is how long a write that failed with no clear answer may take to show.
	Settle time.Duration

	lastWrite time.Time
}

// paced makes a write, once enough time has passed since the end of the last.
func (p *Poster) paced(ctx context.Context, write func() error) error {
	if err := forge.Sleep(ctx, time.Until(p.lastWrite.Add(p.Pause))); err != nil {
		return err
	}
	defer func() { p.lastWrite = time.Now() }()
	return write()
}

// repeatable makes a write that does no harm if it lands twice.
func (p *Poster) repeatable(ctx context.Context, write func() error) error {
	return p.Retry(ctx, func(error) error { return p.paced(ctx, write) })
}
