package post

import (
	"strings"
	"testing"

	"dokimi/internal/forge"
	"dokimi/internal/forge/github"
	"dokimi/internal/marker"
	"dokimi/internal/record"
)

func saying(bodies ...string) (thread forge.Thread) {
	for _, body := range bodies {
		thread.Comments = append(thread.Comments, forge.Comment{Author: forge.Account{Login: "acme"}, Body: body})
	}
	return thread
}

func resolvedBy(login record.Optional) forge.Thread {
	thread := saying("Words.")
	thread.Resolved, thread.ResolvedBy = new(true), login
	return thread
}

func TestWhatCountsAsDone(t *testing.T) {
	mark := func(m marker.Marker) string { return m.Append("Words.") }
	ours, others := mark(marker.Marker{Key: "k"}), mark(marker.Marker{Key: "other"})
	closed, back := mark(marker.Marker{Fixed: true, Closed: true}), mark(marker.Marker{Back: true})
	for name, c := range map[string]struct {
		action string
		thread forge.Thread
		want   bool
	}{
		"a comment that is there":       {record.ActionComment, saying(ours), true},
		"another comment":               {record.ActionComment, saying(others), false},
		"its key, in a reply":           {record.ActionComment, saying(others, ours), false},
		"a reply that is there":         {record.ActionReply, saying(others, ours), true},
		"a reply that is not":           {record.ActionReply, saying(others), false},
		"an open thread":                {record.ActionResolve, forge.Thread{}, false},
		"a resolved one":                {record.ActionResolve, resolvedBy(""), true},
		"one that a person reopened":    {record.ActionResolve, saying(ours, closed, "No."), true},
		"one that we reopened":          {record.ActionResolve, saying(ours, closed, back), false},
		"one reopened with replies off": {record.ActionResolve, saying(mark(marker.Marker{Closed: true})), true},
		"open already":                  {record.ActionReopen, forge.Thread{}, true},
		"our own resolve": {
			record.ActionReopen, resolvedBy("acme[bot]"), false,
		},
		"nobody's resolve": {record.ActionReopen, resolvedBy(""), false},
		"a person's resolve": {
			record.ActionReopen, resolvedBy("owner"), true,
		},
	} {
		c.thread.ID = "T"
		d := delivery{pr: forge.PullRequest{Threads: []forge.Thread{c.thread}}}
		if got := d.isDone(newJob(record.Action{Action: c.action, Thread: "T", Body: ours})); got != c.want {
			t.Errorf("%s: done is %t", name, got)
		}
	}
}

func TestARefusalNamesThePermission(t *testing.T) {
	for body, want := range map[string]string{"Words.": "pull-requests: write", "": "pull-requests: write and contents: write"} {
		j := newJob(record.Action{Body: body})
		j.finish(&forge.Error{Kind: forge.Forbidden})
		result := j.explained(github.Forge.Dialect)
		if !result.Forbidden || result.Status != record.ResultFailed || !strings.HasSuffix(result.Error, want) {
			t.Errorf("the result is %+v", result)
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
