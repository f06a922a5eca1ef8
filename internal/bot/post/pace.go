package post

import (
	"context"
	"errors"
	"fmt"
	"time"

	"dokimi/internal/github/api"
)

const (
	maxTries = 5
	// maxWait is the longest that a limit is waited out.
	maxWait = 20 * time.Minute
)

// Poster writes to GitHub at the pace that GitHub asks for.
type Poster struct {
	Client *api.Client
	// Pace is the least time between writes, and the first wait after a
	// failure. Backoff is the first wait after a limit that names no time.
	Pace, Backoff time.Duration
	// Settle is how long a write that failed with no clear answer may take to show.
	Settle time.Duration
	// Waiting is told of each wait after a failure.
	Waiting func(time.Duration, error)

	lastWrite time.Time
}

// paced makes a write, once enough time has passed since the end of the last.
func (p *Poster) paced(ctx context.Context, write func() error) error {
	if err := sleep(ctx, time.Until(p.lastWrite.Add(p.Pace))); err != nil {
		return err
	}
	defer func() { p.lastWrite = time.Now() }()
	return write()
}

// retry repeats a request that met a limit or got no clear answer. It tells the
// request how its previous try failed.
func (p *Poster) retry(ctx context.Context, request func(previous error) error) error {
	var err error
	for try := 0; ; try++ {
		err = request(err)
		failure, known := errors.AsType[*api.Error](err)
		if !known || failure.Kind == api.Refused || failure.Kind == api.Forbidden || ctx.Err() != nil {
			return err
		}
		wait := p.Pace << try
		if failure.Wait != nil {
			wait = *failure.Wait
		} else if failure.Kind == api.Limited {
			wait = p.Backoff << try
		}
		if try+1 == maxTries || wait > maxWait {
			return fmt.Errorf("%w; gave up, and the same plan can be run again later", err)
		}
		p.Waiting(wait, err)
		if err := sleep(ctx, wait); err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
	return ctx.Err()
}
