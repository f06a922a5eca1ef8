package forge

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Kind is the cause of a failure.
type Kind int

// The kinds of failure.
const (
	// Refused requests would fail again, and so would Forbidden ones, for their token.
	Refused Kind = iota
	Forbidden
	// Limited requests met a rate limit.
	Limited
	// Unsure requests ended with no clear answer, and may have been carried out.
	Unsure
	// Unanswered requests are unsure too, and may even be running still.
	Unanswered
)

// Error is a failed request.
type Error struct {
	Kind    Kind
	Message string
	// Status is the answer's, if there was one.
	Status int
	// Wait is how long the server asked to be left alone, if it said.
	Wait *time.Duration
	// BlamesOne says that comments were refused for one of them, and BlamesSize for their number.
	BlamesOne, BlamesSize bool
}

func (e *Error) Error() string { return e.Message }

// Failure returns what is known of any error.
func Failure(err error) Error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return *failure
	}
	return Error{Kind: Refused}
}

// Retrier repeats requests that met a limit or got no clear answer.
type Retrier struct {
	// Pause is the first wait after a failure, and Backoff the first after a limit that names no time. Both double.
	Pause, Backoff time.Duration
	// Patience is the longest wait.
	Patience time.Duration
	// Waiting is told of each wait.
	Waiting func(time.Duration, error)
}

// Retry makes a request up to five times, and tells it how its previous try failed.
func (r Retrier) Retry(ctx context.Context, request func(previous error) error) error {
	const maxTries = 5
	var err error
	pause, backoff := r.Pause, r.Backoff
	for tries := 1; ; tries++ {
		err = request(err)
		var wait time.Duration
		switch failure := Failure(err); {
		case failure.Kind == Refused, failure.Kind == Forbidden:
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case failure.Wait != nil:
			wait = *failure.Wait
		case failure.Kind == Limited:
			wait, backoff = backoff, 2*backoff
		default:
			wait, pause = pause, 2*pause
		}
		if tries == maxTries || wait > r.Patience {
			return fmt.Errorf("%w; gave up, and the same command can be run again later", err)
		}
		r.Waiting(wait, err)
		if err := Sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// Sleep waits for some time, or for an interrupt.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
	return ctx.Err()
}
