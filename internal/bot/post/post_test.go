package post

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"dokimi/internal/github/api"
	"dokimi/internal/marker"
	"dokimi/internal/record"
)

func TestWhatCountsAsDone(t *testing.T) {
	mark := func(m marker.Marker) string { return m.Append("Words.") }
	ours, others := mark(marker.Marker{Key: "k"}), mark(marker.Marker{Key: "other"})
	closed, back := mark(marker.Marker{Fixed: true, Closed: true}), mark(marker.Marker{Back: true})
	for name, c := range map[string]struct {
		action string
		thread api.Thread
		want   bool
	}{
		"a comment that is there":    {record.ActionComment, api.Thread{Bodies: []string{ours}}, true},
		"another comment":            {record.ActionComment, api.Thread{Bodies: []string{others}}, false},
		"its key, in a reply":        {record.ActionComment, api.Thread{Bodies: []string{others, ours}}, false},
		"a reply that is there":      {record.ActionReply, api.Thread{Bodies: []string{others, ours}}, true},
		"a reply that is not":        {record.ActionReply, api.Thread{Bodies: []string{others}}, false},
		"an open thread":             {record.ActionResolve, api.Thread{}, false},
		"a resolved one":             {record.ActionResolve, api.Thread{Resolved: true}, true},
		"one that a person reopened": {record.ActionResolve, api.Thread{Bodies: []string{closed, "No."}}, true},
		"one that we reopened":       {record.ActionResolve, api.Thread{Bodies: []string{closed, back}}, false},
		"open already":               {record.ActionReopen, api.Thread{}, true},
		"our own resolve": {
			record.ActionReopen, api.Thread{Resolved: true, Opener: "acme", ResolvedBy: "acme[bot]"}, false,
		},
		"nobody's resolve": {record.ActionReopen, api.Thread{Resolved: true, Opener: "acme"}, false},
		"a person's resolve": {
			record.ActionReopen, api.Thread{Resolved: true, Opener: "acme", ResolvedBy: "owner"}, true,
		},
	} {
		c.thread.ID = "T"
		d := delivery{pr: &api.PullRequest{Threads: []*api.Thread{&c.thread}}}
		if got := d.isDone(newJob(record.Action{Action: c.action, Thread: "T", Body: ours})); got != c.want {
			t.Errorf("%s: done is %t", name, got)
		}
	}
}

func TestWhatIsTriedAgain(t *testing.T) {
	failing := func(kind api.Kind) error { return &api.Error{Kind: kind, Message: "no"} }
	waiting := func(wait time.Duration) error { return &api.Error{Kind: api.Limited, Message: "no", Wait: &wait} }
	const gaveUp = "no; gave up, and the same plan can be run again later"
	for _, c := range []struct {
		failure error
		times   int
		want    string
	}{
		{failing(api.Refused), 9, "no"},
		{failing(api.Forbidden), 9, "no"},
		{errors.New("no"), 9, "no"},
		{failing(api.Unsure), 2, "1µs 2µs <nil>"},
		{failing(api.Unanswered), 9, "1µs 2µs 4µs 8µs " + gaveUp},
		{failing(api.Limited), 2, "1ms 2ms <nil>"},
		{waiting(3 * time.Millisecond), 1, "3ms <nil>"},
		{waiting(time.Hour), 1, gaveUp},
	} {
		var got []string
		p := Poster{Pace: time.Microsecond, Backoff: time.Millisecond, Waiting: func(wait time.Duration, _ error) {
			got = append(got, wait.String())
		}}
		err := p.retry(t.Context(), func(previous error) error {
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

func TestARefusalNamesThePermission(t *testing.T) {
	for body, want := range map[string]string{"Words.": "pull-requests: write", "": "pull-requests: write and contents: write"} {
		j := newJob(record.Action{Body: body})
		j.finish(&api.Error{Kind: api.Forbidden})
		if !j.result.Forbidden || j.result.Status != record.ResultFailed || !strings.HasSuffix(j.result.Error, want) {
			t.Errorf("the result is %+v", j.result)
		}
	}
}

func TestOnlyARangeHasAStart(t *testing.T) {
	for start, want := range map[int]int{0: 0, 4: 4, 5: 0, 6: 0} {
		if got := drafts([]*job{newJob(record.Action{StartLine: start, Line: 5})})[0]; got.StartLine != want || got.Side != record.SideRight {
			t.Errorf("a start at %d gives %+v", start, got)
		}
	}
}
