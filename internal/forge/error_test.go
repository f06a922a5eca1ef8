package forge

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestWhatIsTriedAgain(t *testing.T) {
	failing := func(kind Kind) error { return &Error{Kind: kind, Message: "no"} }
	waiting := func(wait time.Duration) error { return &Error{Kind: Limited, Message: "no", Wait: &wait} }
	const gaveUp = "no; gave up, and the same command can be run again later"
	for _, c := range []struct {
		failure error
		times   int
		want    string
	}{
		{failing(Refused), 9, "no"},
		{failing(Forbidden), 9, "no"},
		{errors.New("no"), 9, "no"},
		{failing(Unsure), 2, "1µs 2µs <nil>"},
		{failing(Unanswered), 9, "1µs 2µs 4µs 8µs " + gaveUp},
		{failing(Limited), 2, "1ms 2ms <nil>"},
		{waiting(3 * time.Millisecond), 1, "3ms <nil>"},
		{waiting(time.Hour), 1, gaveUp},
	} {
		var got []string
		p := Retrier{Patience: time.Minute, Pause: time.Microsecond, Backoff: time.Millisecond, Waiting: func(wait time.Duration, _ error) {
			got = append(got, wait.String())
		}}
		err := p.Retry(t.Context(), func(previous error) error {
			if (previous == nil) != (len(got) == 0) {
				t.Errorf("after %d waits the request is told of %v", len(got), previous)
			}
			if len(got) < c.times {
				return c.failure
			}
			return nil
		})
		if got := strings.Join(append(got, fmt.Sprint(err)), " "); got != c.want {
			t.Errorf("%+v gives %q, want %q", c.failure, got, c.want)
		}
	}
}
