package gitlab

import (
	"context"
	"errors"
	"net/url"

	"dokimi/internal/forge"
)

// write is the only way by which a text reaches GitLab.
func (c *client) write(ctx context.Context, method, path, body string, at *position) error {
	_, err := c.Send(ctx, method, path, struct {
		Body     string    `json:"body"`
		Position *position `json:"position,omitempty"`
	}{disarm(body), at})
	return err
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
	_, err := c.Send(ctx, "PUT", c.threadPath(t, thread), map[string]bool{"resolved": on})
	return err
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
		return c.AddNote(ctx, t, body)
	}
	return nil
}

func (c *client) Delete(ctx context.Context, t forge.Target, thread, comment string) error {
	_, err := c.Send(ctx, "DELETE", c.threadPath(t, thread)+"/notes/"+url.PathEscape(comment), nil)
	return err
}

// Discard has no caller, since no draft gets in the way here and Read reports none.
func (c *client) Discard(context.Context, forge.Target, string) error { return errors.ErrUnsupported }
