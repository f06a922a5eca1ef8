package github

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// kind is the shape of a piece, which is an object that says something about one pull request.
type kind uint8

const (
	noPiece kind = iota
	graphQLPull
	restPull
	restComment
	restReview
)

func kindOf(n node) kind {
	switch {
	case n.has("reviewThreads"):
		return graphQLPull
	case n.has("number") && n.child("base").has("sha"):
		return restPull
	case n.has("diff_hunk"), n.has("original_commit_id"), n.has("pull_request_url") && n.has("path"):
		return restComment
	case n.has("pull_request_url") && n.has("state"):
		return restReview
	}
	return noPiece
}

// page is one outermost object of a recording, while it is added to the index.
type page struct {
	*Saved
	stream.Object
	failures []apiError
	pieces   int
	// hasThreadless says that some object looks like a pull request, but lacks reviewThreads.
	hasThreadless bool
}

// apiError is an error that GitHub put in a response, with the path of what it is about.
type apiError struct {
	message, path string
	isOfAPiece    bool
}

func apiErrors(response gjson.Result) (found []apiError) {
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

// collect adds the pieces in any JSON.
func (p *page) collect(value gjson.Result, path string, repo record.Optional) (err error) {
	n, before := looseNode(value), p.pieces
	repo = cmp.Or(n.text("nameWithOwner"), n.child("repository").text("nameWithOwner"), repo)
	if kindOf(n) != noPiece {
		return p.addPiece(n, value.Raw, path, repo)
	}
	if n.has("number") && slices.ContainsFunc([]string{"baseRefOid", "mergedAt", "title"}, n.has) {
		p.hasThreadless = true
	}
	value.ForEach(func(step, inner gjson.Result) bool {
		if inner.Type == gjson.JSON {
			err = p.collect(inner, path+step.String()+"/", repo)
		}
		return err == nil
	})
	more := n.child("pageInfo").flag("hasNextPage")
	if more != nil && (p.pieces > before || n.get("nodes").Get("#").Int() == 0) {
		p.lastPages[p.lastListed] = lastPage{p.At, *more, max(n.number("totalCount"), n.number("issueCount"))}
	}
	return err
}

func (p *page) addPiece(n node, raw, path string, repo record.Optional) (err error) {
	added, numberField := piece{kind: kindOf(n)}, "pull_request_url"
	url := n.text("pull_request_url", "html_url", "url")
	key := keyFromURL(cmp.Or(string(url), n.get("reviewThreads").Get("nodes.0.comments.nodes.0.url").Str))
	key.Repo = cmp.Or(key.Repo, record.Optional(strings.Clone(string(repo))))
	if added.kind == graphQLPull || added.kind == restPull {
		key.Number, numberField = n.number("number"), "number"
	}
	if key.Number <= 0 {
		return p.Errorf("%s", lacksField("a pull request or comment", numberField))
	}
	for i, failure := range p.failures {
		if strings.HasPrefix(failure.path, path) || strings.HasPrefix(path, failure.path) { // within the piece, or above it
			added.failure, p.failures[i].isOfAPiece = cmp.Or(added.failure, strings.Clone(failure.message)), true
		}
	}
	added.Span, err = p.spool.Add(raw)
	e := p.entry(key)
	p.piecesOf[e] = append(p.piecesOf[e], added)
	if at, unmerged := time.Parse(time.RFC3339, string(n.text("mergedAt", "merged_at"))); unmerged == nil {
		e.MergedAt = at
	}
	p.pieces++
	p.lastListed = e.Key.Repo
	p.sawComments = p.sawComments || added.kind == graphQLPull || added.kind == restComment || n.has("review_comments")
	return err
}
