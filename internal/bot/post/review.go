package post

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"

	"dokimi/internal/forge"
	"dokimi/internal/marker"
	"dokimi/internal/record"
)

var errTooMany = errors.New("the forge does not take so many comments in one review")

// comment posts jobs, in reviews of a size that the forge takes.
func (d *delivery) comment(ctx context.Context, jobs []*job) {
	for len(jobs) > 0 {
		size := min(len(jobs), d.batch)
		d.commentTogether(ctx, jobs[:size])
		jobs = jobs[size:]
	}
}

// commentTogether posts jobs as one review. One bad comment fails a whole review, and
// the forge does not say which, so a refused review is split.
func (d *delivery) commentTogether(ctx context.Context, jobs []*job) {
	left, err := d.review(ctx, jobs)
	if err != nil && d.isInTheWay() { // it was begun after our last look
		left, err = d.review(ctx, left)
	}
	isRefused := err != nil && forge.Failure(err).Kind == forge.Refused
	split := isRefused && len(left) > 1 && d.stopped == nil && d.blocked == nil
	if errors.Is(err, errTooMany) {
		d.batch = (len(jobs) + 1) / 2
	} else if split && !forge.Failure(err).BlamesOne {
		left = d.probe(ctx, left, err)
		split = d.stopped == nil
	}
	if split {
		d.comment(ctx, left[:len(left)/2])
		d.comment(ctx, left[len(left)/2:])
		return
	}
	notShown := errors.New("not posted: the forge accepted the review but does not show this comment")
	for _, j := range left {
		j.finish(cmp.Or(err, d.stopped, notShown))
	}
	if forge.Failure(err).Kind == forge.Forbidden {
		d.stopped = err
	}
}

// review sends jobs together, and returns those that the forge does not show afterwards.
func (d *delivery) review(ctx context.Context, jobs []*job) (left []*job, err error) {
	if len(jobs) == 0 || d.blocked != nil {
		return jobs, d.blocked
	}
	// A second review straight after the first has been refused.
	const pacesBetweenReviews = 3
	isBatched := d.Dialect.Batch > 1
	if isBatched && d.hasReviewed && d.stopped == nil {
		d.stopped = forge.Sleep(ctx, pacesBetweenReviews*d.Pause)
	}
	d.hasReviewed = true
	if d.clearPending(ctx); d.blocked != nil {
		return jobs, d.blocked
	}
	strikes := 0
	err = d.write(ctx, jobs, func(unsent []*job) error {
		if strikes >= 2 && len(unsent) > 1 {
			return errTooMany
		}
		err := d.Client.Comment(ctx, d.target, drafts(unsent))
		failure := forge.Failure(err)
		// A review that is too large may also meet a limit that names no time, or get no clear answer.
		if failure.Wait == nil && (failure.Kind == forge.Unsure || failure.Kind == forge.Limited) {
			strikes++
		}
		if failure.BlamesSize && len(unsent) > 1 {
			return errTooMany
		}
		return err
	})
	if err == nil && !isBatched { // the answer was about this very comment
		jobs[0].finish(nil)
		return nil, nil
	}
	if d.stopped == nil {
		d.refresh(ctx)
	}
	for _, j := range jobs {
		if d.isDone(j) {
			j.finish(nil)
		} else {
			left = append(left, j)
		}
	}
	return left, err
}

// probe sends the first and the last job alone. If both meet the refusal, it is
// the pull request's, as when that is locked, and nothing more is written. It
// returns the jobs that are not posted.
func (d *delivery) probe(ctx context.Context, jobs []*job, refusal error) []*job {
	for _, i := range []int{0, len(jobs) - 1} {
		left, err := d.review(ctx, jobs[i:i+1])
		if len(left) == 0 {
			return slices.Delete(slices.Clone(jobs), i, i+1)
		}
		if err == nil || err.Error() != refusal.Error() {
			return jobs
		}
	}
	d.stopped = refusal
	return jobs
}

func drafts(jobs []*job) []forge.Draft {
	all := make([]forge.Draft, len(jobs))
	for i, j := range jobs {
		all[i] = forge.Draft{
			Path: j.action.Path, Line: j.action.Line,
			Side: cmp.Or(j.action.Side, record.SideRight), Body: j.mark.Append(j.action.Body),
		}
		if j.action.StartLine > 0 && j.action.StartLine < j.action.Line {
			all[i].StartLine = j.action.StartLine
		}
	}
	return all
}

// clearPending waits for the account's pending review to go, since that would block a review and swallow
// a reply. Another workflow may be writing it. It is deleted only if it stands still, and holds nothing but our comments.
func (d *delivery) clearPending(ctx context.Context) {
	const looks = 6
	isUnmarked := func(body string) bool { return markOf(forge.Comment{Body: body}) == marker.Marker{} }
	for look := 0; look < looks && d.isInTheWay(); look++ {
		review := d.pr.Pending
		if d.stopped = forge.Sleep(ctx, d.Settle); d.stopped == nil {
			d.refresh(ctx)
		}
		isOurs := len(review.Bodies) > 0 && !slices.ContainsFunc(review.Bodies, isUnmarked)
		isLeftBehind := isOurs && d.isInTheWay() && reflect.DeepEqual(review, d.pr.Pending)
		if isLeftBehind && d.repeatable(ctx, func() error { return d.Client.Discard(ctx, d.target, review.ID) }) == nil {
			d.pr.Pending = nil
		}
	}
	if d.isInTheWay() {
		d.blocked = errDraft
	}
}

func (d *delivery) isInTheWay() bool {
	return d.pr.Pending != nil && d.stopped == nil && d.blocked == nil
}
