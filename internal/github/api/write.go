package api

import (
	"context"

	"github.com/tidwall/gjson"
)

const (
	addReview    = `mutation($input: AddPullRequestReviewInput!) { addPullRequestReview(input: $input) { pullRequestReview { id } } }`
	addReply     = `mutation($input: AddPullRequestReviewThreadReplyInput!) { addPullRequestReviewThreadReply(input: $input) { comment { id state } } }`
	resolve      = `mutation($input: ResolveReviewThreadInput!) { resolveReviewThread(input: $input) { thread { id isResolved } } }`
	reopen       = `mutation($input: UnresolveReviewThreadInput!) { unresolveReviewThread(input: $input) { thread { id isResolved } } }`
	deleteReview = `mutation($input: DeletePullRequestReviewInput!) { deletePullRequestReview(input: $input) { clientMutationId } }`
)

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

type threadInput struct {
	Thread string `json:"threadId"`
}

// Resolve resolves a thread.
func (c *Client) Resolve(ctx context.Context, threadID string) error {
	data, err := c.mutate(ctx, resolve, threadInput{threadID})
	if err == nil && !data.Get("resolveReviewThread.thread.isResolved").Bool() {
		return c.failure(Refused, "GitHub accepted the request but left the thread open")
	}
	return err
}

// Reopen undoes Resolve.
func (c *Client) Reopen(ctx context.Context, threadID string) error {
	data, err := c.mutate(ctx, reopen, threadInput{threadID})
	if err == nil && data.Get("unresolveReviewThread.thread.isResolved").Type != gjson.False {
		return c.failure(Refused, "GitHub accepted the request but left the thread resolved")
	}
	return err
}

// DeletePending deletes a pending review.
func (c *Client) DeletePending(ctx context.Context, reviewID string) error {
	_, err := c.mutate(ctx, deleteReview, struct {
		Review string `json:"pullRequestReviewId"`
	}{reviewID})
	return err
}

func (c *Client) mutate(ctx context.Context, mutation string, input any) (gjson.Result, error) {
	return c.do(ctx, mutation, struct {
		Input any `json:"input"`
	}{input})
}
