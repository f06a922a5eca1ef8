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
  reviews(states: [PENDING], first: 10) { nodes { state } }
  reviewThreads(first: 100, after: $after) {
    pageInfo { hasNextPage endCursor }
    nodes { id isResolved comments(first: 100) { pageInfo { hasNextPage endCursor } nodes { body state } } }
  }
}`
	pullByID     = `query($id: ID!, $after: String) { node(id: $id) { ...pull } }` + "\n" + pullFields
	pullByNumber = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { ...pull } }
}` + "\n" + pullFields
	moreComments = `query($id: ID!, $after: String) {
  node(id: $id) { ... on PullRequestReviewThread {
    comments(first: 100, after: $after) { pageInfo { hasNextPage endCursor } nodes { body state } }
  } }
}`
	addReview = `mutation($input: AddPullRequestReviewInput!) { addPullRequestReview(input: $input) { pullRequestReview { id } } }`
	addReply  = `mutation($input: AddPullRequestReviewThreadReplyInput!) { addPullRequestReviewThreadReply(input: $input) { comment { id state } } }`
	resolve   = `mutation($input: ResolveReviewThreadInput!) { resolveReviewThread(input: $input) { thread { id isResolved } } }`
)

const pending = "PENDING"

// PullRequest is what GitHub holds now.
type PullRequest struct {
	ID, Head string
	// HasDraft says that the token's account has a pending review.
	HasDraft bool
	Threads  []*Thread
	// Notes are read only on demand.
	Notes []Note
}

// Thread is a review thread, with the bodies that others can see.
type Thread struct {
	ID       string
	Resolved bool
	Bodies   []string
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
		query, path, variables = pullByNumber, "repository.pullRequest", lookup{Owner: owner, Name: name, Number: target.Number}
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
		pr.HasDraft = page.Get(`reviews.nodes.#(state=="` + pending + `")`).Exists()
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
	thread := &Thread{ID: node.Get("id").Str, Resolved: node.Get("isResolved").Bool()}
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

// Draft is a comment that opens a thread.
type Draft struct {
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Side      string `json:"side"`
	StartLine int    `json:"startLine,omitempty"`
	StartSide string `json:"startSide,omitempty"`
	Body      string `json:"body"`
}

// AddReview submits comments as one review of a commit. GitHub may accept it
// and still drop a comment, so read the pull request afterwards.
func (c *Client) AddReview(ctx context.Context, pullRequestID, commit string, drafts []Draft) error {
	_, err := c.mutate(ctx, addReview, struct {
		PullRequest string  `json:"pullRequestId"`
		Commit      string  `json:"commitOID"`
		Event       string  `json:"event"`
		Threads     []Draft `json:"threads"`
	}{pullRequestID, commit, "COMMENT", drafts})
	return err
}

// Reply adds a comment to a thread.
func (c *Client) Reply(ctx context.Context, threadID, body string) error {
	data, err := c.mutate(ctx, addReply, struct {
		Thread string `json:"pullRequestReviewThreadId"`
		Body   string `json:"body"`
	}{threadID, body})
	comment := data.Get("addPullRequestReviewThreadReply.comment")
	shown := comment.IsObject() && comment.Get("state").Str != pending
	if err == nil && !shown {
		return c.failure(Refused, "GitHub accepted the reply but does not show it")
	}
	return err
}

// Resolve resolves a thread.
func (c *Client) Resolve(ctx context.Context, threadID string) error {
	data, err := c.mutate(ctx, resolve, struct {
		Thread string `json:"threadId"`
	}{threadID})
	if err == nil && !data.Get("resolveReviewThread.thread.isResolved").Bool() {
		return c.failure(Refused, "GitHub accepted the request but left the thread open")
	}
	return err
}

func (c *Client) mutate(ctx context.Context, mutation string, input any) (gjson.Result, error) {
	return c.do(ctx, mutation, struct {
		Input any `json:"input"`
	}{input})
}
