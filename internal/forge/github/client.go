package github

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/forge"
)

type client struct{ *forge.HTTP }

// do sends a request once. Users' text travels only in the variables.
func (c client) do(ctx context.Context, query string, variables any) (gjson.Result, error) {
	if c.Token == "" {
		return gjson.Result{}, c.Errorf(forge.Forbidden, "no token: set GH_TOKEN, or GH_ENTERPRISE_TOKEN for an Enterprise Server")
	}
	response, err := c.Send(ctx, "POST", "", struct {
		Query     string `json:"query"`
		Variables any    `json:"variables"`
	}{query, variables})
	answer := response.JSON()
	failure, failed := errors.AsType[*forge.Error](err)
	switch first := answer.Get("errors.0"); {
	case failed:
	case err != nil:
		return answer, err
	case bytes.HasPrefix(response.Body, []byte("[")):
		failure = c.Errorf(forge.Refused, "the reply is a JSON array, which no GraphQL server sends; check the address %s", c.API)
	case first.Exists():
		failure = c.Errorf(forge.Refused, "%s", cmp.Or(first.Get("message").Str, first.String()))
		failure.Wait = response.Wait()
	case !answer.Get("data").IsObject():
		failure = c.Errorf(forge.Unsure, "no usable answer from %s", c.API)
	default:
		return answer.Get("data"), nil
	}
	return gjson.Result{}, reworded(failure, answer.Get("errors"))
}

// reworded reads what GitHub says only in words, whatever the status.
func reworded(failure *forge.Error, errs gjson.Result) *forge.Error {
	// An error's path and line are those of our query, and say nothing of a comment.
	said := strings.ToLower(failure.Message + errs.Get("#.[message,type,code]").Raw)
	says := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(said) }
	failure.BlamesSize = says(`submitted too quickly`)
	failure.BlamesOne = says(`\b(?:line|path|diff|hunk|position|body)\b`)
	switch {
	case failure.Kind == forge.Limited:
	case failure.BlamesSize, says(`"rate_limit|rate limit|"abuse"|abuse detection`):
		failure.Kind = forge.Limited
	case says(`"forbidden"|not accessible|insufficient_scopes`):
		failure.Kind = forge.Forbidden
	case says(`something went wrong`):
		failure.Kind = forge.Unsure
	case says(`could not resolve to a repository`):
		failure.Message += " Check --project, and that the token may see it"
	}
	return failure
}

// mutate calls the mutation of some name, and returns the fields of its result.
func (c client) mutate(ctx context.Context, name, fields string, input mutationInput) (gjson.Result, error) {
	inputType := strings.ToUpper(name[:1]) + name[1:] + "Input!"
	mutation := "mutation($input: " + inputType + ") { " + name + "(input: $input) { " + fields + " } }"
	data, err := c.do(ctx, mutation, struct {
		Input mutationInput `json:"input"`
	}{input})
	return data.Get(name), err
}

// change is mutate for a result that says nothing.
func (c client) change(ctx context.Context, name string, input mutationInput) error {
	_, err := c.mutate(ctx, name, "clientMutationId", input)
	return err
}

// mutationInput has the fields of all our mutations.
type mutationInput struct {
	ID          string  `json:"id,omitempty"`
	PullRequest string  `json:"pullRequestId,omitempty"`
	Subject     string  `json:"subjectId,omitempty"`
	Review      string  `json:"pullRequestReviewId,omitempty"`
	Thread      string  `json:"threadId,omitempty"`
	RepliedTo   string  `json:"pullRequestReviewThreadId,omitempty"`
	Comment     string  `json:"pullRequestReviewCommentId,omitempty"`
	Commit      string  `json:"commitOID,omitempty"`
	Event       string  `json:"event,omitempty"`
	Threads     []draft `json:"threads,omitempty"`
	Body        string  `json:"body,omitempty"`
}

type draft struct {
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Side      string `json:"side"`
	StartLine int    `json:"startLine,omitempty"`
	StartSide string `json:"startSide,omitempty"`
	Body      string `json:"body"`
}

// Comment submits one review. GitHub may accept it and still drop a comment.
func (c client) Comment(ctx context.Context, t forge.Target, drafts []forge.Draft) error {
	input := mutationInput{PullRequest: string(t.NodeID), Commit: t.Head, Event: "COMMENT"}
	for _, d := range drafts {
		thread := draft{Path: d.Path, Line: d.Line, Side: d.Side, StartLine: d.StartLine, Body: d.Body}
		if d.StartLine > 0 {
			thread.StartSide = d.Side
		}
		input.Threads = append(input.Threads, thread)
	}
	return c.change(ctx, "addPullRequestReview", input)
}

func (c client) Reply(ctx context.Context, _ forge.Target, thread, body string) error {
	result, err := c.mutate(ctx, "addPullRequestReviewThreadReply", "comment { state }", mutationInput{RepliedTo: thread, Body: body})
	if err == nil && result.Get("comment.state").Str != "SUBMITTED" {
		return c.Errorf(forge.Refused, "the reply was accepted but is not shown")
	}
	return err
}

func (c client) SetResolved(ctx context.Context, _ forge.Target, thread string, on bool) error {
	name := "unresolveReviewThread"
	if on {
		name = "resolveReviewThread"
	}
	result, err := c.mutate(ctx, name, "thread { isResolved }", mutationInput{Thread: thread})
	if now := result.Get("thread.isResolved"); err == nil && (!now.IsBool() || now.Bool() != on) {
		return c.Errorf(forge.Refused, "the request was accepted but left the thread as it was")
	}
	return err
}

func (c client) AddNote(ctx context.Context, t forge.Target, body string) error {
	return c.change(ctx, "addComment", mutationInput{Subject: string(t.NodeID), Body: body})
}

func (c client) Edit(ctx context.Context, _ forge.Target, thread, comment, body string) error {
	if thread == "" {
		return c.change(ctx, "updateIssueComment", mutationInput{ID: comment, Body: body})
	}
	return c.change(ctx, "updatePullRequestReviewComment", mutationInput{Comment: comment, Body: body})
}

func (c client) Delete(ctx context.Context, _ forge.Target, thread, comment string) error {
	if thread == "" {
		return c.change(ctx, "deleteIssueComment", mutationInput{ID: comment})
	}
	return c.change(ctx, "deletePullRequestReviewComment", mutationInput{ID: comment})
}

func (c client) Discard(ctx context.Context, _ forge.Target, review string) error {
	return c.change(ctx, "deletePullRequestReview", mutationInput{Review: review})
}
