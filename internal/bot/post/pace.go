package post

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"

	"dokimi/internal/github/api"
)

const (
	maxTries = 5
	// maxWait is the longest that one request is waited for.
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
	var last error
	afterFailure, afterLimit := doubling(p.Pace), doubling(p.Backoff)
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		last = request(last)
		switch failure, _ := errors.AsType[*api.Error](last); {
		case !isTransient(last):
			return struct{}{}, backoff.Permanent(last)
		case failure.Wait != nil:
			return struct{}{}, &backoff.RetryAfterError{Duration: *failure.Wait}
		case failure.Kind == api.Limited:
			return struct{}{}, &backoff.RetryAfterError{Duration: afterLimit.NextBackOff()}
		}
		return struct{}{}, last
	}, backoff.WithBackOff(afterFailure), backoff.WithMaxTries(maxTries), backoff.WithMaxElapsedTime(maxWait),
		backoff.WithNotify(func(_ error, wait time.Duration) { p.Waiting(wait, last) }))
	switch {
	case ctx.Err() != nil && err != nil:
		return ctx.Err()
	case !isTransient(last):
		return last
	}
	return fmt.Errorf("%w; gave up, and the same plan can be run again later", last)
}

func isTransient(err error) bool {
	failure, known := errors.AsType[*api.Error](err)
	return known && failure.Kind != api.Refused && failure.Kind != api.Forbidden
}

func doubling(first time.Duration) *backoff.ExponentialBackOff {
	return &backoff.ExponentialBackOff{InitialInterval: first, Multiplier: 2, MaxInterval: maxWait}
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
	return ctx.Err()
}
