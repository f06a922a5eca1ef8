// Package post carries out a plan on GitHub. Each write is known by the marker
// in its body and preceded by a read, so that nothing is posted twice.
package post

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/bot/marker"
	"dokimi/internal/git"
	"dokimi/internal/github/api"
	"dokimi/internal/record"
)

var errDraft = errors.New("the token's account has a pending review on the pull request, " +
	"which would block or swallow this; submit or delete that review")

// job is an action with its marker, and in the end its result.
type job struct {
	action record.Action
	mark   marker.Marker
	result record.Result
}

func newJob(action record.Action) *job {
	mark, body, marked := marker.Parse(action.Body)
	if !marked || mark.Key == "" { // a script made the plan
		mark.Key = marker.ActionKey(action, body)
	}
	action.Body = body
	return &job{action: action, mark: mark}
}

func (j *job) finish(err error) {
	j.result = (record.Result{Status: record.ResultDone})
	if err == nil {
		return
	}
	j.result = record.Result{Status: record.ResultFailed, Error: err.Error()}
	if api.KindOf(err) == api.Forbidden {
		j.result.Error += "; the token needs pull-requests: write"
		if j.action.Action == record.ActionResolve {
			j.result.Error += " and contents: write"
		}
	}
}

// Post carries out actions, and returns their results in the same order.
func (p *Poster) Post(ctx context.Context, actions []record.Action) []record.Result {
	results := make([]record.Result, len(actions))
	for first, action := range actions {
		if results[first].Status != "" {
			continue
		}
		var (
			own    []record.Action
			places []int
		)
		for i, other := range actions {
			if other.PR == action.PR {
				own, places = append(own, other), append(places, i)
			}
		}
		for i, result := range p.postTo(ctx, own) {
			results[places[i]] = result
		}
	}
	return results
}

// postTo is Post for the actions of one pull request and head.
func (p *Poster) postTo(ctx context.Context, actions []record.Action) []record.Result {
	d := delivery{Poster: p, target: actions[0].PR}
	var jobs []*job
	byKind := map[string][]*job{}
	d.refresh(ctx)
	for _, action := range actions {
		j := newJob(action)
		isTwin := func(other *job) bool { return other.mark.Key == j.mark.Key && other.action.Thread == j.action.Thread }
		jobs = append(jobs, j)
		switch {
		case d.stopped != nil:
			j.finish(d.stopped)
		case d.isDone(j), slices.ContainsFunc(byKind[action.Action], isTwin):
			j.result.Status = record.ResultAlready
		case action.Action != record.ActionComment && d.thread(j) == nil:
			j.finish(fmt.Errorf("%s has no thread %s", d.target.Key(), action.Thread))
		case action.Action != record.ActionResolve && d.pr.HasDraft:
			j.finish(errDraft)
		default:
			byKind[action.Action] = append(byKind[action.Action], j)
		}
	}
	d.comment(ctx, byKind[record.ActionComment])
	// Resolving goes first, so that a reply's marker can say what came of it.
	for _, j := range byKind[record.ActionResolve] {
		j.finish(d.write(ctx, []*job{j}, func([]*job) error { return d.resolve(ctx, j) }))
	}
	for _, j := range byKind[record.ActionReply] {
		j.finish(d.write(ctx, []*job{j}, func([]*job) error {
			j.mark.Closed = j.mark.Fixed && d.thread(j).Resolved
			return d.Client.Reply(ctx, j.action.Thread, j.mark.Append(j.action.Body))
		}))
	}
	results := make([]record.Result, len(jobs))
	for i, j := range jobs {
		results[i] = j.result
	}
	return results
}

// delivery is the work on one pull request.
type delivery struct {
	*Poster
	target record.Target
	pr     *api.PullRequest
	// stopped is why no more may be written.
	stopped error
}

// refresh reads the pull request, or stops the delivery: without that, no write is safe.
func (d *delivery) refresh(ctx context.Context) {
	d.stopped = d.retry(ctx, func(bool) error {
		pr, err := d.Client.Read(ctx, d.target)
		if err == nil {
			d.pr = pr
		}
		return err
	})
	if d.stopped == nil && !strings.EqualFold(d.pr.Head, d.target.Head) {
		d.stopped = fmt.Errorf("the plan is for the head %s, but the pull request is at %s; the run for that push plans afresh",
			git.ID(d.target.Head).Short(), git.ID(d.pr.Head).Short())
	}
}

func (d *delivery) thread(j *job) *api.Thread {
	if i := slices.IndexFunc(d.pr.Threads, func(t *api.Thread) bool { return t.ID == j.action.Thread }); i >= 0 {
		return d.pr.Threads[i]
	}
	return nil
}

func (d *delivery) isDone(j *job) bool {
	hasKey := func(body string) bool {
		mark, _, _ := marker.Parse(body)
		return mark.Key == j.mark.Key
	}
	switch thread := d.thread(j); {
	case j.action.Action == record.ActionComment:
		return slices.ContainsFunc(d.pr.Threads, func(t *api.Thread) bool { return len(t.Bodies) > 0 && hasKey(t.Bodies[0]) })
	case thread == nil:
		return false
	case j.action.Action == record.ActionResolve:
		// An open thread that we once closed was reopened by a person.
		return thread.Resolved || slices.ContainsFunc(thread.Bodies, func(body string) bool {
			mark, _, _ := marker.Parse(body)
			return mark.Closed
		})
	default:
		return slices.ContainsFunc(thread.Bodies, hasKey)
	}
}

// write sends some jobs. Before each retry it reads what got through.
func (d *delivery) write(ctx context.Context, jobs []*job, send func([]*job) error) error {
	err := d.retry(ctx, func(again bool) error {
		if again && d.stopped == nil {
			d.refresh(ctx)
			jobs = slices.DeleteFunc(slices.Clone(jobs), d.isDone)
		}
		switch {
		case len(jobs) == 0:
			return nil
		case d.stopped != nil:
			return errors.New(d.stopped.Error()) // bare, so that it is not retried
		case jobs[0].action.Thread != "" && d.thread(jobs[0]) == nil:
			return errors.New("the thread was deleted")
		}
		return d.paced(ctx, func() error { return send(jobs) })
	})
	if api.KindOf(err) == api.Limited { // to go on could get the account blocked
		d.stopped = err
	}
	return err
}

func (d *delivery) resolve(ctx context.Context, j *job) error {
	err := d.Client.Resolve(ctx, j.action.Thread)
	d.thread(j).Resolved = err == nil
	return err
}

// comment posts jobs as one review. One bad comment fails a whole review, and
// GitHub does not say which, so a refused review is split.
func (d *delivery) comment(ctx context.Context, jobs []*job) {
	if len(jobs) == 0 {
		return
	}
	err := d.write(ctx, jobs, func(left []*job) error { return d.Client.AddReview(ctx, d.pr.ID, d.target.Head, drafts(left)) })
	if d.stopped == nil {
		d.refresh(ctx)
	}
	var left []*job
	for _, j := range jobs {
		if d.isDone(j) {
			j.finish(nil)
		} else {
			left = append(left, j)
		}
	}
	if err != nil && api.KindOf(err) == api.Refused && d.stopped == nil && !d.pr.HasDraft && len(jobs) > 1 {
		d.comment(ctx, left[:len(left)/2])
		d.comment(ctx, left[len(left)/2:])
		return
	}
	for _, j := range left {
		j.finish(cmp.Or(err, d.stopped, errors.New("not posted: GitHub accepted the review but does not show this comment")))
	}
}

func drafts(jobs []*job) []api.Draft {
	all := make([]api.Draft, len(jobs))
	for i, j := range jobs {
		all[i] = api.Draft{Path: j.action.Path, Line: j.action.Line, Side: cmp.Or(j.action.Side, record.SideRight), Body: j.mark.Append(j.action.Body)}
		if j.action.StartLine > 0 && j.action.StartLine < j.action.Line {
			all[i].StartLine, all[i].StartSide = j.action.StartLine, all[i].Side
		}
	}
	return all
}
