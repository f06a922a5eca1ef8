// Package post carries out a plan on a forge. Each write is known by the marker
// in its body and preceded by a read, so that nothing is posted twice.
package post

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"dokimi/internal/forge"
	"dokimi/internal/marker"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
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
	mark.Summary = action.Action == record.ActionSummary
	action.Body = body
	return &job{action: action, mark: mark}
}

func (j *job) finish(err error) {
	j.result = record.Result{Status: record.ResultDone}
	if err != nil {
		j.result = record.Result{Status: record.ResultFailed, Error: err.Error(), Forbidden: forge.Failure(err).Kind == forge.Forbidden}
	}
}

// explained is the result, with the permission that it failed for.
func (j *job) explained(dialect forge.Dialect) record.Result {
	result, needed := j.result, dialect.ToWrite
	if j.action.Body == "" {
		needed = dialect.ToResolve
	}
	if result.Forbidden {
		result.Error += "; the token needs " + needed
	}
	return result
}

// Post carries out actions, and returns their results in the same order.
func (p *Poster) Post(ctx context.Context, actions []record.Action) (results []record.Result) {
	var jobs []*job
	waiting := map[record.Target][]*job{}
	for _, action := range actions {
		j := newJob(action)
		jobs, waiting[action.PR] = append(jobs, j), append(waiting[action.PR], j)
	}
	for _, j := range jobs {
		if j.result.Status == "" {
			p.deliver(ctx, waiting[j.action.PR])
		}
		results = append(results, j.explained(p.Dialect))
	}
	return results
}

// deliver finishes the jobs of one pull request and head.
func (p *Poster) deliver(ctx context.Context, jobs []*job) {
	d := delivery{Poster: p, target: jobs[0].action.PR, batch: p.Dialect.Batch, saysClosed: map[string]bool{}}
	d.refresh(ctx)
	byKind := map[string][]*job{}
	for _, j := range jobs {
		kind := j.action.Action
		isTwin := func(other *job) bool { return other.action == j.action }
		switch {
		case d.stopped != nil:
			j.finish(d.stopped)
		case d.isDone(j), slices.ContainsFunc(byKind[kind], isTwin):
			j.result.Status = record.ResultAlready
		case j.action.IsOnThread() && d.thread(j) == nil:
			j.finish(fmt.Errorf("%s has no thread %s", d.target.Key(), j.action.Thread))
		default:
			byKind[kind] = append(byKind[kind], j)
		}
	}
	d.carryOut(ctx, byKind)
}

// carryOut writes in an order that is safe to be cut off in.
func (d *delivery) carryOut(ctx context.Context, byKind map[string][]*job) {
	d.comment(ctx, byKind[record.ActionComment])
	// A resolve goes before its reply, whose marker says what came of it. A reopening goes
	// after its reply, without which it would look like a person's.
	for _, j := range byKind[record.ActionResolve] {
		j.finish(d.resolve(ctx, j))
	}
	for _, j := range byKind[record.ActionReply] {
		j.finish(d.reply(ctx, j))
	}
	// Where no reply says that we resolved a thread, its first comment does. That tells a person's reopening.
	for _, j := range byKind[record.ActionResolve] {
		if j.result.Status == record.ResultDone && !d.saysClosed[j.action.Thread] {
			j.finish(d.remark(ctx, j, func(m *marker.Marker) { m.Closed = true }))
		}
	}
	for _, j := range byKind[record.ActionReopen] {
		j.finish(d.reopen(ctx, j))
	}
	failed := text.Tally{}
	inOrder := slices.Concat(byKind[record.ActionComment], byKind[record.ActionResolve], byKind[record.ActionReopen])
	for _, j := range inOrder {
		if j.result.Status == record.ResultFailed {
			failed[j.action.Action]++
		}
	}
	for _, j := range byKind[record.ActionSummary] {
		j.finish(d.summarise(ctx, j, failed))
	}
	d.removeTwins(ctx, byKind)
}
