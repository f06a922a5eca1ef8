package gitea

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/forge"
	"dokimi/internal/record"
)

func (c *client) Read(ctx context.Context, t forge.Target) (pr forge.PullRequest, err error) {
	if pr.PRRef, err = c.readRef(ctx, t); err != nil {
		return pr, err
	}
	if pr.Viewer, err = c.account(ctx); err != nil {
		return pr, err
	}
	comments, err := c.readReviews(ctx, t, &pr)
	if err != nil {
		return pr, err
	}
	if pr.Before, err = c.readBefore(ctx, t, pr.PRRef); err != nil {
		return pr, err
	}
	var notes []comment
	if _, err := c.Get(ctx, in(t.Repo, "/issues/%d/comments", t.Number), &notes); err != nil {
		return pr, err
	}
	for _, note := range notes {
		pr.Notes = append(pr.Notes, note.neutral())
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.threads = map[string]*thread{}
	for _, thread := range threadsOf(comments) {
		c.threads[fmt.Sprint(thread.first.ID)] = thread
		pr.Threads = append(pr.Threads, thread.neutral())
	}
	return pr, nil
}

func (c *client) readRef(ctx context.Context, t forge.Target) (record.PRRef, error) {
	var p pull
	_, err := c.Get(ctx, in(t.Repo, "/pulls/%d", t.Number), &p)
	if err == nil && p.Number != t.Number {
		err = c.Errorf(forge.Refused, "%s does not answer with %s; check --forge and --forge-url", c.API, t.Key())
	}
	ref := record.PRRef{
		Repo: t.Repo, Number: p.Number, Title: record.Optional(p.Title), URL: record.Optional(p.URL),
		Author: p.User.account().Login, State: record.Optional(strings.ToUpper(p.State)),
		BaseRef: record.Optional(p.Base.Ref), Base: record.Optional(p.Base.SHA), Head: record.Optional(p.Head.SHA),
	}
	if err != nil || !p.Merged {
		return ref, err
	}
	// Base and head go on following their branches after the merge.
	ref.State, ref.Base = record.StateMerged, record.Optional(p.MergeBase)
	ref.Merge, ref.MergedAt = record.Optional(p.Merge), forge.Timestamp(p.MergedAt)
	var heads []struct{ Object struct{ SHA record.Optional } }
	_, err = c.Get(ctx, in(t.Repo, "/git/refs/pull/%d/head", t.Number), &heads)
	if len(heads) > 0 {
		ref.Head = heads[0].Object.SHA
	} else if forge.Failure(err).Status == forge.StatusNotFound {
		return ref, nil
	}
	return ref, err
}

// readBefore finds the head before the last push, which neither Woodpecker nor Gitea's Actions before 1.27 tell.
func (c *client) readBefore(ctx context.Context, t forge.Target, ref record.PRRef) (before record.Optional, err error) {
	if ref.State != record.StateOpen {
		return "", nil
	}
	var events []struct{ Type, Body string }
	_, err = c.Get(ctx, in(t.Repo, "/issues/%d/timeline", t.Number), &events)
	for _, event := range events {
		heads := gjson.Get(event.Body, "commit_ids").Array()
		if event.Type != "pull_push" || len(heads) == 0 {
			continue
		}
		// A force-push lists the old head and the new. Any other lists its commits, oldest first.
		if !gjson.Get(event.Body, "is_force_push").Bool() {
			heads = heads[len(heads)-1:]
		}
		for _, head := range heads {
			if head.Str != string(ref.Head) {
				before = record.Optional(head.Str)
			}
		}
	}
	return before, err
}

// account asks once whose the token is. One without the scope read:user cannot say.
func (c *client) account(ctx context.Context) (forge.Account, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.viewer == nil {
		var viewer user
		if _, err := c.Get(ctx, "/user", &viewer); err != nil && forge.Failure(err).Kind != forge.Forbidden {
			return forge.Account{}, err
		}
		c.viewer = new(parseAccount(cmp.Or(viewer.Login, c.Account), false))
	}
	return *c.viewer, nil
}

var reviewStates = map[string]record.Optional{"APPROVED": "APPROVED", "COMMENT": "COMMENTED", "REQUEST_CHANGES": "CHANGES_REQUESTED"}

// readReviews adds the reviews to a pull request, and returns their comments, oldest first.
func (c *client) readReviews(ctx context.Context, t forge.Target, pr *forge.PullRequest) (all []comment, err error) {
	for r, err := range forge.Pages[review](ctx, c.HTTP, in(t.Repo, "/pulls/%d/reviews?limit=50", t.Number), isLastPage) {
		var comments []comment
		if err == nil && r.Comments > 0 {
			_, err = c.Get(ctx, in(t.Repo, "/pulls/%d/reviews/%d/comments", t.Number, r.ID), &comments)
		}
		isGone := forge.Failure(err).Status == forge.StatusNotFound && r.State == "PENDING"
		if err != nil && !isGone {
			return nil, err
		}
		if state := reviewStates[r.State]; state != "" {
			r.CreatedAt = r.SubmittedAt
			pr.Reviews = append(pr.Reviews, forge.Review{Comment: r.neutral(), State: state, Commit: record.Optional(r.Commit)})
			for _, inline := range comments {
				inline.review = &r
				all = append(all, inline)
			}
		}
		// A new review would publish our pending one, which is harmless if that is empty. An admin is shown others' too.
		isOwn := pr.Viewer.Login == "" || record.SameLogin(r.User.account().Login, pr.Viewer.Login)
		if r.State == "PENDING" && isOwn && len(comments) > 0 {
			pr.Pending = &forge.Pending{ID: fmt.Sprint(r.ID)}
			for _, inline := range comments {
				pr.Pending.Bodies = append(pr.Pending.Bodies, inline.Body)
			}
		}
	}
	slices.SortFunc(all, func(a, b comment) int { return cmp.Compare(a.ID, b.ID) })
	return all, nil
}

func (c *client) Merged(ctx context.Context) iter.Seq2[forge.Listed, error] {
	return func(yield func(forge.Listed, error) bool) {
		for p, err := range forge.Pages[pull](ctx, c.HTTP, in(c.Project, "/pulls?state=closed&sort=recentupdate&limit=50"), isLastPage) {
			listed := forge.Listed{
				Number: p.Number, MergedAt: p.MergedAt, UpdatedAt: p.UpdatedAt,
				Stamp: fmt.Sprint(p.UpdatedAt.Unix(), p.Comments, p.Reviews), Blind: true,
			}
			if (err != nil || p.Merged) && !yield(listed, err) {
				return
			}
		}
	}
}

func (c *client) Brought(ctx context.Context, commit string) ([]int, error) {
	var p pull
	_, err := c.Get(ctx, in(c.Project, "/commits/%s/pull", url.PathEscape(commit)), &p)
	if forge.Failure(err).Status == forge.StatusNotFound { // so there is none, or no such project
		_, err = c.Get(ctx, in(c.Project, ""), new(struct{}))
	}
	if err != nil || !p.Merged {
		return nil, err
	}
	return []int{p.Number}, nil
}
