package post

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/forge"
	"dokimi/internal/git"
	"dokimi/internal/marker"
	"dokimi/internal/record"
)

// delivery is the work on one pull request.
type delivery struct {
	*Poster
	target record.Target
	pr     forge.PullRequest
	// batch is the most comments that the next review has.
	batch       int
	hasReviewed bool
	// mayNotResolve is the forge's refusal to let this token resolve or reopen.
	mayNotResolve error
	// saysClosed holds the threads that got a reply whose marker says that we resolved them.
	saysClosed map[string]bool
	// blocked is why no comment or reply may be written.
	blocked error
	// stopped is why no more may be written.
	stopped error
}

// refresh reads the pull request, or stops the delivery: without that, no write is safe.
func (d *delivery) refresh(ctx context.Context) {
	pr, err := d.Client.Read(ctx, d.target)
	if d.stopped = err; err == nil {
		d.pr, d.target.NodeID = pr, pr.NodeID
	}
	if d.stopped == nil && !strings.EqualFold(string(d.pr.Head), d.target.Head) {
		d.stopped = fmt.Errorf("the plan is for the head %s, but the pull request is at %s; the run for that push plans afresh",
			git.ID(d.target.Head).Short(), git.ID(d.pr.Head).Short())
	}
}

func (d *delivery) thread(j *job) *forge.Thread {
	if i := slices.IndexFunc(d.pr.Threads, func(t forge.Thread) bool { return string(t.ID) == j.action.Thread }); i >= 0 {
		return &d.pr.Threads[i]
	}
	return nil
}

// markOf is the marker of a comment that everybody can see.
func markOf(comment forge.Comment) marker.Marker {
	if comment.Pending {
		return marker.Marker{}
	}
	mark, _, _ := marker.Parse(comment.Body)
	return mark
}

func (d *delivery) isDone(j *job) bool {
	hasKey := func(comment forge.Comment) bool { return markOf(comment).Key == j.mark.Key }
	switch thread := d.thread(j); {
	case j.action.Action == record.ActionComment:
		return slices.ContainsFunc(d.pr.Threads, func(t forge.Thread) bool { return hasKey(firstOf(&t)) })
	case j.action.Action == record.ActionSummary:
		return hasKey(d.summary(j))
	case thread == nil:
		return false
	case j.action.Action == record.ActionResolve:
		// An open thread of which our last word is that we closed it was reopened by a person.
		return thread.IsResolved() || lastWord(thread).Closed || markOf(firstOf(thread)).Closed
	case j.action.Action == record.ActionReopen:
		opener := firstOf(thread).Author.Login
		isByOther := opener != "" && thread.ResolvedBy != "" && !forge.SameAccount(thread.ResolvedBy, opener)
		return !thread.IsResolved() || isByOther
	default:
		return slices.ContainsFunc(thread.Comments, hasKey)
	}
}

// firstOf is empty if a thread's first comment is gone.
func firstOf(thread *forge.Thread) forge.Comment {
	if thread.Headless() {
		return forge.Comment{}
	}
	return thread.Comments[0]
}

// lastWord is the marker of our last reply on whether a thread is fixed.
func lastWord(thread *forge.Thread) marker.Marker {
	for _, comment := range slices.Backward(thread.Comments) {
		if mark := markOf(comment); mark.Fixed || mark.Back {
			return mark
		}
	}
	return marker.Marker{}
}

// isOwn reports whether the token's account may have written a comment.
func (d *delivery) isOwn(comment forge.Comment) bool {
	return d.pr.Viewer.Login == "" || record.SameLogin(comment.Author.Login, d.pr.Viewer.Login)
}

// write sends some jobs. Before each retry it reads what got through.
func (d *delivery) write(ctx context.Context, jobs []*job, send func([]*job) error) error {
	err := d.Retry(ctx, func(previous error) error {
		if previous != nil && d.stopped == nil {
			jobs = d.stillToSend(ctx, jobs, previous)
		}
		switch {
		case len(jobs) == 0:
			return nil
		case forge.Failure(d.stopped).Kind == forge.Forbidden:
			return d.stopped
		case d.stopped != nil:
			return errors.New(d.stopped.Error()) // which is not retried
		case jobs[0].action.Thread != "" && d.thread(jobs[0]) == nil:
			return errors.New("the thread was deleted")
		}
		return d.paced(ctx, func() error { return send(jobs) })
	})
	if forge.Failure(err).Kind == forge.Limited { // to go on could get the account blocked
		d.stopped = err
	}
	return err
}

// stillToSend returns the jobs that a failed write did not carry out. A write
// can show some seconds after its failure, so it is waited for. If the forge never
// answered, it may come later still, and the delivery stops.
func (d *delivery) stillToSend(ctx context.Context, jobs []*job, failure error) []*job {
	const looks = 5
	mayLand := forge.Failure(failure).Kind != forge.Limited && jobs[0].action.Body != ""
	for look := 0; ; look++ {
		d.refresh(ctx)
		jobs = slices.DeleteFunc(slices.Clone(jobs), d.isDone)
		if len(jobs) == 0 || d.stopped != nil || !mayLand {
			return jobs
		}
		if look == looks {
			break
		}
		d.stopped = forge.Sleep(ctx, d.Settle/looks)
	}
	if forge.Failure(failure).Kind == forge.Unanswered {
		d.stopped = fmt.Errorf("%w; whether that was posted cannot be known, so nothing more is sent; the next run sees it", failure)
	}
	return jobs
}
