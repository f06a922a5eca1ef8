package gitea

import (
	"context"
	"slices"
	"time"

	"dokimi/internal/forge"
	"dokimi/internal/marker"
	"dokimi/internal/record"
)

type text struct {
	Body string `json:"body"`
}

type draft struct {
	text
	Path    string `json:"path"`
	NewLine int    `json:"new_position,omitempty"`
	OldLine int    `json:"old_position,omitempty"`
}

func (c *client) Comment(ctx context.Context, t forge.Target, drafts []forge.Draft) error {
	var comments []draft
	for _, d := range drafts {
		placed := draft{text: text{d.Body}, Path: d.Path, NewLine: d.Line}
		if d.Side == record.SideLeft {
			placed.NewLine, placed.OldLine = 0, d.Line
		}
		comments = append(comments, placed)
	}
	return c.Write(ctx, "POST", in(t.Repo, "/pulls/%d/reviews", t.Number), struct {
		Event    string  `json:"event"`
		Commit   string  `json:"commit_id"`
		Comments []draft `json:"comments"`
	}{"COMMENT", t.Head, comments})
}

// Reply makes a real one from Gitea 1.27 on.
func (c *client) Reply(ctx context.Context, t forge.Target, id, body string) error {
	thread := c.threads[id]
	path := in(t.Repo, "/pulls/%d/comments/%s/replies", t.Number, id)
	if made, err := c.try(ctx, thread, "reply", path, text{replyPrefix + body}); made {
		return err
	}
	reply := innerReply{Body: body, At: forge.Timestamp(time.Now())}
	if last := len(thread.replies) - 1; last >= 0 {
		reply.After = thread.replies[last].ID
	}
	updated := thread.inner
	updated.Replies = append(slices.Clone(updated.Replies), reply)
	return c.rewrite(ctx, t, id, updated, thread.first.Body)
}

// SetResolved is real from Gitea 1.26 on. A thread is reopened in the way that it was resolved.
func (c *client) SetResolved(ctx context.Context, t forge.Target, id string, on bool) error {
	thread := c.threads[id]
	if on {
		if made, err := c.try(ctx, thread, "resolve", in(t.Repo, "/pulls/comments/%s/resolve", id), nil); made {
			return err
		}
	} else if thread.resolver.Login != "" {
		if err := c.Write(ctx, "POST", in(t.Repo, "/pulls/comments/%s/unresolve", id), nil); err != nil || !thread.inner.Resolved {
			return err
		}
	}
	updated := thread.inner
	updated.Resolved = on
	return c.rewrite(ctx, t, id, updated, thread.first.Body)
}

// try makes a call that not every server or account has, unless it would touch another finding too.
func (c *client) try(ctx context.Context, thread *thread, call, path string, value any) (made bool, err error) {
	if thread.isShared || c.lacks[call] {
		return false, nil
	}
	err = c.Write(ctx, "POST", path, value)
	failure := forge.Failure(err)
	isMissing := failure.Status == forge.StatusNotAllowed || failure.Status == forge.StatusNotFound
	c.lacks[call] = isMissing || failure.Kind == forge.Forbidden
	return !c.lacks[call], err
}

// rewrite replaces a thread's first comment. Gitea lets a writer edit anybody's, so it must be ours.
func (c *client) rewrite(ctx context.Context, t forge.Target, id string, updated inner, body string) error {
	thread := c.threads[id]
	_, _, isOurs := marker.Parse(thread.first.Body)
	if viewer := c.viewer.Login; !isOurs || viewer != "" && !record.SameLogin(viewer, thread.first.User.account().Login) {
		return c.Errorf(forge.Refused, "this server cannot reply to or resolve the thread %s, and its comment is not ours to edit", id)
	}
	err := c.Write(ctx, "PATCH", in(t.Repo, "/issues/comments/%s", id), text{updated.wrap(body)})
	if err == nil {
		thread.inner, thread.first.Body = updated, body
	}
	return err
}

func (c *client) AddNote(ctx context.Context, t forge.Target, body string) error {
	return c.Write(ctx, "POST", in(t.Repo, "/issues/%d/comments", t.Number), text{body})
}

func (c *client) Edit(ctx context.Context, t forge.Target, thread, comment, body string) error {
	if thread == comment {
		return c.rewrite(ctx, t, thread, c.threads[thread].inner, body)
	}
	return c.Write(ctx, "PATCH", in(t.Repo, "/issues/comments/%s", comment), text{body})
}

func (c *client) Delete(ctx context.Context, t forge.Target, _, comment string) error {
	if comment == "" { // a reply within our own comment
		return nil
	}
	return c.Write(ctx, "DELETE", in(t.Repo, "/issues/comments/%s", comment), nil)
}

func (c *client) Discard(ctx context.Context, t forge.Target, review string) error {
	return c.Write(ctx, "DELETE", in(t.Repo, "/pulls/%d/reviews/%s", t.Number, review), nil)
}
