// Package post carries out a plan on a forge. Each write is known by the marker
// in its body and preceded by a read, so that nothing is posted twice.
package post

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"dokimi/internal/forge"
	"dokimi/internal/marker"
	"dokimi/internal/prose/text"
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
	mark.Summary = action.Action == record.ActionSummary
	action.Body = body
	return &job{action: action, mark: mark}
}

func (j *job) finish(err error) {
	j.result = record.Result{Status: record.ResultDone}
	if err == nil {
		return
	}
	j.result = record.Result{Status: record.ResultFailed, Error: err.Error(), Forbidden: forge.Failure(err).Kind == forge.Forbidden}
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
	d := delivery{Poster: p, target: actions[0].PR, batch: p.Dialect.Batch, saysClosed: map[string]bool{}}
	var jobs []*job
	byKind := map[string][]*job{}
	d.refresh(ctx)
	for _, action := range actions {
		j := newJob(action)
		isTwin := func(other *job) bool { return other.action == j.action }
		jobs = append(jobs, j)
		switch {
		case d.stopped != nil:
			j.finish(d.stopped)
		case d.isDone(j), slices.ContainsFunc(byKind[action.Action], isTwin):
			j.result.Status = record.ResultAlready
		case action.IsOnThread() && d.thread(j) == nil:
			j.finish(fmt.Errorf("%s has no thread %s", d.target.Key(), action.Thread))
		default:
			byKind[action.Action] = append(byKind[action.Action], j)
		}
	}
	d.carryOut(ctx, byKind)
	results := make([]record.Result, len(jobs))
	for i, j := range jobs {
		results[i] = j.explained(p.Dialect)
	}
	return results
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
	for _, j := range byKind[record.ActionResolve] {
		if j.result.Status == record.ResultDone && !d.saysClosed[j.action.Thread] {
			j.finish(d.markClosed(ctx, j))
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
