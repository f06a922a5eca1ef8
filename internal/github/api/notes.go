package api

import (
	"context"

	"github.com/tidwall/gjson"
)

const (
	readNotes = `query($id: ID!, $after: String) {
  node(id: $id) { ... on PullRequest {
    comments(first: 100, after: $after) { pageInfo { hasNextPage endCursor } nodes { id body viewerDidAuthor } }
  } }
}`
	addNote  = `mutation($input: AddCommentInput!) { addComment(input: $input) { commentEdge { node { id } } } }`
	editNote = `mutation($input: UpdateIssueCommentInput!) { updateIssueComment(input: $input) { issueComment { id } } }`
)

// Note is a comment on a pull request as a whole.
type Note struct{ ID, Body string }

// Notes returns those that the token's account wrote.
func (c *Client) Notes(ctx context.Context, pullRequestID string) ([]Note, error) {
	var notes []Note
	for variables := (lookup{ID: pullRequestID}); ; {
		data, err := c.do(ctx, readNotes, variables)
		if err == nil {
			err = c.requireList(data.Get("node"), "comments")
		}
		if err != nil {
			return nil, err
		}
		for _, node := range data.Get("node.comments.nodes").Array() {
			if node.Get("viewerDidAuthor").Type != gjson.False {
				notes = append(notes, Note{node.Get("id").Str, node.Get("body").Str})
			}
		}
		variables.After = nextPage(data.Get("node.comments"))
		if variables.After == "" {
			return notes, nil
		}
	}
}

// AddNote comments on a pull request.
func (c *Client) AddNote(ctx context.Context, pullRequestID, body string) error {
	_, err := c.mutate(ctx, addNote, struct {
		Subject string `json:"subjectId"`
		Body    string `json:"body"`
	}{pullRequestID, body})
	return err
}

// EditNote replaces a note's text.
func (c *Client) EditNote(ctx context.Context, noteID, body string) error {
	_, err := c.mutate(ctx, editNote, struct {
		ID   string `json:"id"`
		Body string `json:"body"`
	}{noteID, body})
	return err
}
