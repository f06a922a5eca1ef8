package gitlab

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"dokimi/internal/forge"
)

// write is the only way by which a text reaches GitLab.
func (c *client) write(ctx context.Context, method, path, body string, at *position) error {
	return c.Write(ctx, method, path, struct {
		Body     string    `json:"body"`
		Position *position `json:"position,omitempty"`
	}{disarm(body), at})
}

func (c *client) threadPath(t forge.Target, thread string) string {
	if thread == "" {
		return c.path(t)
	}
	return c.path(t) + "/discussions/" + url.PathEscape(thread)
}

// Comment makes no draft notes: to publish those would publish all of the account's, and drop a bad one in silence.
func (c *client) Comment(ctx context.Context, t forge.Target, drafts []forge.Draft) error {
	at, err := c.locate(ctx, t, drafts[0])
	if err != nil {
		return err
	}
	return c.write(ctx, "POST", c.path(t)+"/discussions", drafts[0].Body, at)
}

func (c *client) Reply(ctx context.Context, t forge.Target, thread, body string) error {
	return c.write(ctx, "POST", c.threadPath(t, thread)+"/notes", body, nil)
}

func (c *client) SetResolved(ctx context.Context, t forge.Target, thread string, on bool) error {
	return c.Write(ctx, "PUT", c.threadPath(t, thread), map[string]bool{"resolved": on})
}

func (c *client) AddNote(ctx context.Context, t forge.Target, body string) error {
	return c.write(ctx, "POST", c.path(t)+"/notes", body, nil)
}

// Edit is refused a note of an earlier token's. A summary is then posted anew. A thread's comment is edited
// only for its marker, and to fail for that would keep a finding that is back from being reopened.
func (c *client) Edit(ctx context.Context, t forge.Target, thread, comment, body string) error {
	body = relabelled.ReplaceAllString(body, "$1:$2") // as it was before Read
	err := c.write(ctx, "PUT", c.threadPath(t, thread)+"/notes/"+url.PathEscape(comment), body, nil)
	switch {
	case forge.Failure(err).Status != forge.StatusForbidden:
		return err
	case thread == "":
		return c.supersede(ctx, t, comment, body)
	}
	return nil
}

// supersede posts a note in place of one that we may not edit, and folds that one away:
// a reply makes it a thread, which can be resolved.
func (c *client) supersede(ctx context.Context, t forge.Target, old, body string) error {
	if err := c.AddNote(ctx, t, body); err != nil {
		return err
	}
	discussions, _ := list[discussion](ctx, c, c.path(t)+"/discussions") // at worst the old note stays in view
	for _, d := range discussions {
		isUnanswered := len(d.Notes) == 1 && fmt.Sprint(d.Notes[0].ID) == old
		if isUnanswered && c.Reply(ctx, t, string(d.ID), "This summary is out of date. A newer one follows.") == nil {
			return c.Retry(ctx, func(error) error { return c.SetResolved(ctx, t, string(d.ID), true) })
		}
	}
	return nil
}

func (c *client) Delete(ctx context.Context, t forge.Target, thread, comment string) error {
	return c.Write(ctx, "DELETE", c.threadPath(t, thread)+"/notes/"+url.PathEscape(comment), nil)
}

// Discard has no caller, since no draft gets in the way here and Read reports none.
func (c *client) Discard(context.Context, forge.Target, string) error { return errors.ErrUnsupported }
