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

	"dokimi/internal/git"
	"dokimi/internal/github"
	"dokimi/internal/marker"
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
		mark.Key = marker.NewKey(action.PR.Head, action.Thread, action.Path, action.Line, body)
	}
	action.Body = body
	return &job{action: action, mark: mark}
}

func (j *job) finish(err error) {
	if j.result = (record.Result{Status: record.ResultDone}); err == nil {
		return
	}
	j.result = record.Result{Status: record.ResultFailed, Error: err.Error()}
	if github.KindOf(err) == github.Forbidden {
		j.result.Error += "; the token needs pull-requests: write"
		if j.action.Action == record.ActionResolve {
			j.result.Error += " and contents: write"
		}
	}
}

// Post carries out the actions of one pull request and head, and returns their
// results in the same order.
func (p *Poster) Post(ctx context.Context, actions []record.Action) []record.Result {
	s := session{Poster: p, target: actions[0].PR}
	var jobs []*job
	byKind := map[string][]*job{}
	s.refresh(ctx)
	for _, action := range actions {
		j := newJob(action)
		isTwin := func(other *job) bool { return other.mark.Key == j.mark.Key && other.action.Thread == j.action.Thread }
		switch jobs = append(jobs, j); {
		case s.stopped != nil:
			j.finish(s.stopped)
		case s.isDone(j), slices.ContainsFunc(byKind[action.Action], isTwin):
			j.result.Status = record.ResultAlready
		case action.Action != record.ActionComment && s.thread(j) == nil:
			j.finish(fmt.Errorf("%s has no thread %s", s.target.Key(), action.Thread))
		case action.Action != record.ActionResolve && s.pr.HasDraft:
			j.finish(errDraft)
		default:
			byKind[action.Action] = append(byKind[action.Action], j)
		}
	}
	s.comment(ctx, byKind[record.ActionComment])
	// Resolving goes first, so that a reply's marker can say what came of it.
	for _, j := range byKind[record.ActionResolve] {
		j.finish(s.write(ctx, []*job{j}, func([]*job) error { return s.resolve(ctx, j) }))
	}
	for _, j := range byKind[record.ActionReply] {
		j.finish(s.write(ctx, []*job{j}, func([]*job) error {
			j.mark.Closed = j.mark.Fixed && s.thread(j).Resolved
			return s.Client.Reply(ctx, j.action.Thread, j.mark.Append(j.action.Body))
		}))
	}
	results := make([]record.Result, len(jobs))
	for i, j := range jobs {
		results[i] = j.result
	}
	return results
}

// session is the work on one pull request.
type session struct {
	*Poster
	target record.Target
	pr     *github.PullRequest
	// stopped is why no more may be written.
	stopped error
}

// refresh reads the pull request, or stops the session: without that, no write is safe.
func (s *session) refresh(ctx context.Context) {
	s.stopped = s.retry(ctx, func(bool) error {
		pr, err := s.Client.Read(ctx, s.target)
		if err == nil {
			s.pr = pr
		}
		return err
	})
	if s.stopped == nil && !strings.EqualFold(s.pr.Head, s.target.Head) {
		s.stopped = fmt.Errorf("the plan is for the head %s, but the pull request is at %s; the run for that push plans afresh",
			git.ID(s.target.Head).Short(), git.ID(s.pr.Head).Short())
	}
}

func (s *session) thread(j *job) *github.Thread {
	if i := slices.IndexFunc(s.pr.Threads, func(t *github.Thread) bool { return t.ID == j.action.Thread }); i >= 0 {
		return s.pr.Threads[i]
	}
	return nil
}

func (s *session) isDone(j *job) bool {
	hasKey := func(body string) bool {
		mark, _, _ := marker.Parse(body)
		return mark.Key == j.mark.Key
	}
	switch thread := s.thread(j); {
	case j.action.Action == record.ActionComment:
		return slices.ContainsFunc(s.pr.Threads, func(t *github.Thread) bool { return len(t.Bodies) > 0 && hasKey(t.Bodies[0]) })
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
func (s *session) write(ctx context.Context, jobs []*job, send func([]*job) error) error {
	err := s.retry(ctx, func(again bool) error {
		if again && s.stopped == nil {
			s.refresh(ctx)
			jobs = slices.DeleteFunc(slices.Clone(jobs), s.isDone)
		}
		switch {
		case len(jobs) == 0:
			return nil
		case s.stopped != nil:
			return errors.New(s.stopped.Error()) // bare, so that it is not retried
		case jobs[0].action.Thread != "" && s.thread(jobs[0]) == nil:
			return errors.New("the thread was deleted")
		}
		return s.paced(ctx, func() error { return send(jobs) })
	})
	if github.KindOf(err) == github.Limited { // to go on could get the account blocked
		s.stopped = err
	}
	return err
}

func (s *session) resolve(ctx context.Context, j *job) error {
	err := s.Client.Resolve(ctx, j.action.Thread)
	s.thread(j).Resolved = err == nil
	return err
}

// comment posts jobs as one review. One bad comment fails a whole review, and
// GitHub does not say which, so a refused review is split.
func (s *session) comment(ctx context.Context, jobs []*job) {
	if len(jobs) == 0 {
		return
	}
	err := s.write(ctx, jobs, func(left []*job) error { return s.Client.AddReview(ctx, s.pr.ID, s.target.Head, drafts(left)) })
	if s.stopped == nil {
		s.refresh(ctx)
	}
	var left []*job
	for _, j := range jobs {
		if s.isDone(j) {
			j.finish(nil)
		} else {
			left = append(left, j)
		}
	}
	if err != nil && github.KindOf(err) == github.Refused && s.stopped == nil && !s.pr.HasDraft && len(jobs) > 1 {
		s.comment(ctx, left[:len(left)/2])
		s.comment(ctx, left[len(left)/2:])
		return
	}
	for _, j := range left {
		j.finish(cmp.Or(err, s.stopped, errors.New("not posted: GitHub accepted the review but does not show this comment")))
	}
}

func drafts(jobs []*job) []github.Draft {
	all := make([]github.Draft, len(jobs))
	for i, j := range jobs {
		all[i] = github.Draft{Path: j.action.Path, Line: j.action.Line, Side: cmp.Or(j.action.Side, record.SideRight), Body: j.mark.Append(j.action.Body)}
		if j.action.StartLine > 0 && j.action.StartLine < j.action.Line {
			all[i].StartLine, all[i].StartSide = j.action.StartLine, all[i].Side
		}
	}
	return all
}
