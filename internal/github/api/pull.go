package api

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/record"
)

const (
	pullFields = `fragment pull on PullRequest {
  id
  headRefOid
  reviews(states: [PENDING], first: 10) { nodes { ...draft } }
  reviewThreads(first: 100, after: $after) {
    pageInfo { hasNextPage endCursor }
    nodes {
      id isResolved resolvedBy { login }
      comments(first: 100) { pageInfo { hasNextPage endCursor } nodes { body state author { login } } }
    }
  }
}
fragment draft on PullRequestReview { id state body author { __typename } comments(first: 100) { nodes { body } } }`
	pullByID     = `query($id: ID!, $after: String) { node(id: $id) { ...pull } }` + "\n" + pullFields
	pullByNumber = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { ...pull } }
}` + "\n" + pullFields
	moreComments = `query($id: ID!, $after: String) {
  node(id: $id) { ... on PullRequestReviewThread {
    comments(first: 100, after: $after) { pageInfo { hasNextPage endCursor } nodes { body state } }
  } }
}`
)

const pending = "PENDING"

// PullRequest is what GitHub holds now.
type PullRequest struct {
	ID, Head string
	// Pending is the review that the token's account has begun and not submitted, if there is one.
	Pending *PendingReview
	Threads []*Thread
	// Notes are read only on demand.
	Notes []Note
}

// PendingReview is a review that only its author can see.
type PendingReview struct {
	ID string
	// ByPerson says that the account is one that somebody can log in to.
	ByPerson bool
	// Bodies are its own text, if it has one, and its comments.
	Bodies []string
}

func pendingIn(reviews gjson.Result) *PendingReview {
	node := reviews.Get(`#(state=="` + pending + `")`)
	if !node.Exists() {
		return nil
	}
	review := &PendingReview{ID: node.Get("id").Str, ByPerson: node.Get("author.__typename").Str == "User"}
	for _, body := range append(node.Get("comments.nodes.#.body").Array(), node.Get("body")) {
		if body.Str != "" {
			review.Bodies = append(review.Bodies, body.Str)
		}
	}
	return review
}

// Thread is a review thread, with the bodies that others can see.
type Thread struct {
	ID       string
	Resolved bool
	// Opener and ResolvedBy are logins, and empty where GitHub names nobody.
	Opener, ResolvedBy record.Optional
	Bodies             []string
}

type lookup struct {
	ID     string `json:"id,omitempty"`
	Owner  string `json:"owner,omitempty"`
	Name   string `json:"name,omitempty"`
	Number int    `json:"number,omitempty"`
	After  string `json:"after,omitempty"`
}

// Read returns a pull request with all its threads and all their comments.
func (c *Client) Read(ctx context.Context, target record.Target) (*PullRequest, error) {
	query, path, variables := pullByID, "node", lookup{ID: string(target.NodeID)}
	if target.NodeID == "" {
		owner, name, _ := strings.Cut(string(target.Repo), "/")
		query, path = pullByNumber, "repository.pullRequest"
		variables = lookup{Owner: owner, Name: name, Number: target.Number}
	}
	var pr PullRequest
	for {
		data, err := c.do(ctx, query, variables)
		if err != nil {
			return nil, err
		}
		page := data.Get(path)
		pr.ID, pr.Head = page.Get("id").Str, page.Get("headRefOid").Str
		if pr.ID == "" {
			return nil, fmt.Errorf("GitHub does not show %s to this token", target.Key())
		}
		if err := c.requireList(page, "reviewThreads"); err != nil {
			return nil, err
		}
		pr.Pending = pendingIn(page.Get("reviews.nodes"))
		for _, node := range page.Get("reviewThreads.nodes").Array() {
			thread, err := c.readThread(ctx, node)
			if err != nil {
				return nil, err
			}
			pr.Threads = append(pr.Threads, thread)
		}
		variables.After = nextPage(page.Get("reviewThreads"))
		if variables.After == "" {
			return &pr, nil
		}
	}
}

func (c *Client) readThread(ctx context.Context, node gjson.Result) (*Thread, error) {
	thread := &Thread{
		ID: node.Get("id").Str, Resolved: node.Get("isResolved").Bool(),
		Opener:     record.Optional(node.Get("comments.nodes.0.author.login").Str),
		ResolvedBy: record.Optional(node.Get("resolvedBy.login").Str),
	}
	for {
		if err := c.requireList(node, "comments"); err != nil {
			return nil, err
		}
		for _, comment := range node.Get("comments.nodes").Array() {
			if comment.Get("state").Str != pending {
				thread.Bodies = append(thread.Bodies, comment.Get("body").Str)
			}
		}
		after := nextPage(node.Get("comments"))
		if after == "" {
			return thread, nil
		}
		data, err := c.do(ctx, moreComments, lookup{ID: thread.ID, After: after})
		if err != nil {
			return nil, err
		}
		node = data.Get("node")
	}
}

// requireList keeps a list that GitHub failed to load from passing for an empty one.
func (c *Client) requireList(owner gjson.Result, name string) error {
	nodes := owner.Get(name + ".nodes")
	hasHole := slices.ContainsFunc(nodes.Array(), func(node gjson.Result) bool { return !node.IsObject() })
	isCut := owner.Get(name+".pageInfo.hasNextPage").Bool() && nextPage(owner.Get(name)) == ""
	if !nodes.IsArray() || hasHole || isCut {
		return c.failure(Unsure, "GitHub's answer lacks some of the "+name+", so what is posted already cannot be known")
	}
	return nil
}

func nextPage(connection gjson.Result) string {
	if !connection.Get("pageInfo.hasNextPage").Bool() {
		return ""
	}
	return connection.Get("pageInfo.endCursor").Str
}
