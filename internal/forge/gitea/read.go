package gitea

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"dokimi/internal/forge"
	"dokimi/internal/record"
)

type client struct {
	*forge.HTTP

	mu     sync.Mutex // guards what follows
	viewer *forge.Account
	// threads are those that were read last, by their id. A write acts on them.
	threads map[string]*thread
	// lacks holds the calls that the server has turned out not to have.
	lacks map[string]bool
}

type user struct{ Login string }

func (u user) account() forge.Account { return parseAccount(u.Login, false) }

type pull struct {
	Number       int
	Title, State string
	URL          string `json:"html_url"`
	User         user
	Base, Head   struct{ Ref, SHA string }
	Merged       bool
	MergeBase    string    `json:"merge_base"`
	Merge        string    `json:"merge_commit_sha"`
	MergedAt     time.Time `json:"merged_at"`
	UpdatedAt    time.Time `json:"updated_at"`
	Comments     int
	Reviews      int `json:"review_comments"`
}

// comment is a review, a comment of one, or a note.
type comment struct {
	ID        int64
	User      user
	Body      string
	URL       string    `json:"html_url"`
	CreatedAt time.Time `json:"created_at"`

	Path     string
	NewLine  int    `json:"position"`
	OldLine  int    `json:"original_position"`
	Hunk     string `json:"diff_hunk"`
	Resolver user
	review   *review
}

type review struct {
	comment
	State       string
	Commit      string    `json:"commit_id"`
	Comments    int       `json:"comments_count"`
	SubmittedAt time.Time `json:"submitted_at"`
}

func (c comment) neutral() forge.Comment {
	return forge.Comment{
		ID: fmt.Sprint(c.ID), Author: c.User.account(), Body: c.Body, URL: record.Optional(c.URL), CreatedAt: inUTC(c.CreatedAt),
	}
}

func inUTC(at time.Time) record.Optional { return record.Optional(at.UTC().Format(time.RFC3339)) }

// in returns a path below a project.
func in[S ~string](project S, format string, args ...any) string {
	owner, name, _ := strings.Cut(string(project), "/")
	return "/repos/" + url.PathEscape(owner) + "/" + url.PathEscape(name) + fmt.Sprintf(format, args...)
}

// paged yields a list whose path ends in ? or &. A short page need not be the last.
func paged[T any](ctx context.Context, c *client, path string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for page, seen := 1, 0; ; page++ {
			var items []T
			response, err := c.Get(ctx, fmt.Sprintf("%slimit=50&page=%d", path, page), &items)
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
			seen += len(items)
			if total, err := strconv.Atoi(response.Header("X-Total-Count")); len(items) == 0 || err == nil && seen >= total {
				return
			}
		}
	}
}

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
	ref.Merge, ref.MergedAt = record.Optional(p.Merge), inUTC(p.MergedAt)
	var heads []struct{ Object struct{ SHA record.Optional } }
	_, err = c.Get(ctx, in(t.Repo, "/git/refs/pull/%d/head", t.Number), &heads)
	if len(heads) > 0 {
		ref.Head = heads[0].Object.SHA
	} else if forge.Failure(err).Status == forge.StatusNotFound {
		return ref, nil
	}
	return ref, err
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
		c.viewer = new(parseAccount(cmp.Or(viewer.Login, c.Site.Account), false))
	}
	return *c.viewer, nil
}

var reviewStates = map[string]record.Optional{"APPROVED": "APPROVED", "COMMENT": "COMMENTED", "REQUEST_CHANGES": "CHANGES_REQUESTED"}

// readReviews adds the reviews to a pull request, and returns their comments, oldest first.
func (c *client) readReviews(ctx context.Context, t forge.Target, pr *forge.PullRequest) (all []comment, err error) {
	for r, err := range paged[review](ctx, c, in(t.Repo, "/pulls/%d/reviews?", t.Number)) {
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
		for p, err := range paged[pull](ctx, c, in(c.Project, "/pulls?state=closed&sort=recentupdate&")) {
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
