package post

import (
	"context"
	"slices"

	"dokimi/internal/forge"
	"dokimi/internal/marker"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// setResolved resolves or reopens. After one refusal for want of permission it asks no more.
func (d *delivery) setResolved(ctx context.Context, j *job) error {
	resolves := j.action.Action == record.ActionResolve
	if d.mayNotResolve != nil {
		return d.mayNotResolve
	}
	err := d.write(ctx, []*job{j}, func([]*job) error { return d.Client.SetResolved(ctx, d.target, j.action.Thread, resolves) })
	if thread := d.thread(j); err == nil && thread != nil {
		thread.Resolved = &resolves
	} else if forge.Failure(err).Kind == forge.Forbidden {
		d.mayNotResolve = err
	}
	return err
}

// remark changes the marker of a thread's first comment, if that is ours.
func (d *delivery) remark(ctx context.Context, j *job, change func(*marker.Marker)) error {
	thread := d.thread(j)
	if thread == nil || thread.Headless() || d.stopped != nil {
		return nil
	}
	first := &thread.Comments[0]
	was, body, marked := marker.Parse(first.Body)
	mark := was
	if change(&mark); !marked || !d.isOwn(*first) || mark == was {
		return nil
	}
	body = mark.Append(body)
	err := d.repeatable(ctx, func() error { return d.Client.Edit(ctx, d.target, j.action.Thread, first.ID, body) })
	if err == nil {
		first.Body = body
	}
	return err
}

// resolve first marks the thread as fixed if the account may be a person's. A run that
// was cut off would else leave what looks like that person's dismissal.
func (d *delivery) resolve(ctx context.Context, j *job) error {
	if !d.pr.Viewer.Bot && d.mayNotResolve == nil {
		if err := d.remark(ctx, j, func(m *marker.Marker) { m.Fixed = true }); err != nil {
			return err
		}
	}
	return d.setResolved(ctx, j)
}

// reopen leaves no mark of a resolve, and no moment at which the thread looks like a person's doing.
func (d *delivery) reopen(ctx context.Context, j *job) error {
	if err := d.remark(ctx, j, func(m *marker.Marker) { m.Closed, m.Fixed = false, m.Fixed || m.Closed }); err != nil {
		return err
	}
	if err := d.setResolved(ctx, j); err != nil {
		return err
	}
	return d.remark(ctx, j, func(m *marker.Marker) { m.Fixed = false })
}

func (d *delivery) reply(ctx context.Context, j *job) error {
	if d.clearPending(ctx); d.blocked != nil {
		return d.blocked
	}
	err := d.write(ctx, []*job{j}, func([]*job) error {
		j.mark.Closed = j.mark.Fixed && d.thread(j).IsResolved()
		return d.Client.Reply(ctx, d.target, j.action.Thread, j.mark.Append(j.action.Body))
	})
	d.saysClosed[j.action.Thread] = err == nil && j.mark.Closed
	return err
}

// summary returns the note that a job is to replace, which has no ID if there is none.
func (d *delivery) summary(j *job) forge.Comment {
	for _, note := range d.pr.Notes {
		if mark := markOf(note); d.isOwn(note) && mark.Summary && mark.Name == j.mark.Name {
			return note
		}
	}
	return forge.Comment{}
}

// summarise writes the summary comment. That counts on the whole plan, so it is told of the actions that failed.
func (d *delivery) summarise(ctx context.Context, j *job, failed text.Tally) error {
	if len(failed) > 0 {
		j.action.Body += "\n\n**The count above is off**, since these actions failed: " + failed.String() + "."
		j.mark.Key = marker.SummaryKey(j.mark.Name, j.action.Body)
	}
	if d.isDone(j) {
		return nil
	}
	body := j.mark.Append(j.action.Body)
	return d.write(ctx, []*job{j}, func([]*job) error {
		if earlier := d.summary(j); earlier.ID != "" {
			return d.Client.Edit(ctx, d.target, "", earlier.ID, body)
		}
		return d.Client.AddNote(ctx, d.target, body)
	})
}

// removeTwins deletes what a run at the same time has made us say twice. The run that
// writes last sees both copies, and every run keeps the same one: the first.
func (d *delivery) removeTwins(ctx context.Context, byKind map[string][]*job) {
	said := slices.Concat(byKind[record.ActionComment], byKind[record.ActionReply], byKind[record.ActionSummary])
	if d.stopped != nil || !slices.ContainsFunc(said, func(j *job) bool { return j.result.Status == record.ResultDone }) {
		return
	}
	if d.refresh(ctx); d.stopped != nil {
		return
	}
	seen := map[string]bool{}
	remove := func(thread record.Optional, comment forge.Comment, key string, mayGo bool) {
		if markOf(comment).Key == "" || !d.isOwn(comment) {
			return
		}
		if seen[key] && mayGo {
			// The other run may have been quicker, and at worst a repeat stays.
			_ = d.repeatable(ctx, func() error { return d.Client.Delete(ctx, d.target, string(thread), comment.ID) })
		}
		seen[key] = true
	}
	for _, thread := range d.pr.Threads {
		for i, comment := range thread.Comments {
			if i > 0 {
				remove(thread.ID, comment, markOf(comment).Key, true)
				continue
			}
			// Two findings on one line can have one key, and differ in their suggestions.
			isUntouched := len(thread.Comments) == 1 && !thread.IsResolved()
			remove(thread.ID, comment, comment.Body, isUntouched)
		}
	}
	for _, note := range d.pr.Notes {
		remove("", note, "summary of "+markOf(note).Name, markOf(note).Summary)
	}
}
