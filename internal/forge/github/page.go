package github

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/record"
)

// kind is the shape of a piece of a pull request.
type kind uint8

const (
	graphQLPull kind = iota
	restPull
	restPullComment
	restPullReview
)

// piece is one object that says something about one pull request.
type piece struct {
	kind kind
	key  record.PRKey
	json string
	// path is the piece's place in its page, as a GraphQL error would give it.
	path     string
	mergedAt string
}

// page is what one outermost object of a recording holds.
type page struct {
	pieces []piece
	// listing is set if the page is part of a list of pull requests.
	listing *listing
	// threadless counts objects that look like pull requests but lack reviewThreads.
	threadless int
}

type listing struct {
	more  bool
	total int
}

// collect finds the pieces in any JSON.
func (p *page) collect(value gjson.Result, path string, repo record.Optional) {
	if value.IsArray() {
		value.ForEach(func(index, item gjson.Result) bool {
			p.collect(item, path+strconv.Itoa(int(index.Num))+"/", repo)
			return true
		})
		return
	}
	n := newNode(value, func(string) {})
	repo = cmp.Or(n.text("nameWithOwner"), n.child("repository").text("nameWithOwner"), repo)
	if found, ok := classify(n); ok {
		found.json, found.path = value.Raw, path
		found.mergedAt = cmp.Or(n.get("mergedAt").Str, n.get("merged_at").Str)
		found.key.Repo = cmp.Or(found.key.Repo, record.Optional(strings.Clone(string(repo))))
		p.pieces = append(p.pieces, found)
		return
	}
	if n.has("number") && (n.has("baseRefOid") || n.has("mergedAt") || n.has("title")) {
		p.threadless++
	}
	before := len(p.pieces)
	for _, m := range n.members {
		if m.value.Type == gjson.JSON {
			p.collect(m.value, path+m.name+"/", repo)
		}
	}
	more := n.child("pageInfo").flag("hasNextPage")
	if more != nil && (len(p.pieces) > before || n.get("nodes").Get("#").Int() == 0) {
		p.listing = &listing{*more, max(n.number("totalCount"), n.number("issueCount"))}
	}
}

func classify(n node) (piece, bool) {
	switch {
	case n.has("reviewThreads"):
		url := cmp.Or(string(n.text("url")), n.get("reviewThreads").Get("nodes.0.comments.nodes.0.url").Str)
		key := keyFromURL(url)
		key.Number = n.number("number")
		return piece{kind: graphQLPull, key: key}, true
	case n.has("number") && n.child("base").has("sha"):
		key := keyFromURL(string(cmp.Or(n.text("html_url"), n.text("url"))))
		key.Number = n.number("number")
		return piece{kind: restPull, key: key}, true
	case n.has("diff_hunk"), n.has("original_commit_id"), n.has("pull_request_url") && n.has("path"):
		return piece{kind: restPullComment, key: restParent(n)}, true
	case n.has("pull_request_url") && n.has("state"):
		return piece{kind: restPullReview, key: restParent(n)}, true
	}
	return piece{}, false
}

func restParent(n node) record.PRKey {
	return keyFromURL(string(cmp.Or(n.text("pull_request_url"), n.text("html_url"))))
}

// apiError is an error that GitHub put in a response.
type apiError struct{ message, path string }

func apiErrors(response gjson.Result) []apiError {
	var found []apiError
	for _, e := range response.Get("errors").Array() {
		failure := apiError{message: cmp.Or(e.Get("message").Str, e.String()), path: "data/"}
		for _, step := range e.Get("path").Array() {
			failure.path += step.String() + "/"
		}
		found = append(found, failure)
	}
	if message := response.Get("message"); message.Type == gjson.String && !response.Get("type").Exists() {
		found = append(found, apiError{message: message.Str})
	}
	return found
}

// concerns reports whether the error is within the piece, or above it.
func (e apiError) concerns(p piece) bool {
	return strings.HasPrefix(e.path, p.path) || strings.HasPrefix(p.path, e.path)
}
