package github

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/forge"
	"dokimi/internal/record"
)

// The lists of a pull request, each of which is paged on its own.
const (
	paging     = `pageInfo { hasNextPage endCursor } `
	said       = `id url body createdAt author { login __typename } `
	replies    = `{ ` + paging + `nodes { ` + said + `state diffHunk originalCommit { oid } } }`
	replyList  = `comments(first: 100, after: $after) ` + replies
	noteList   = `comments(first: 100, after: $after) { ` + paging + `nodes { ` + said + `} }`
	reviewList = `reviews(first: 100, after: $after) { ` + paging + `nodes { ` + said + `state commit { oid } } }`
	threadList = `reviewThreads(first: 100, after: $after) { ` + paging + `nodes {
  id path line originalLine originalStartLine diffSide subjectType isOutdated isResolved resolvedBy { login }
  comments(first: 100) ` + replies + `
} }`
	pullFields = `... on PullRequest {
  id number title url state mergedAt author { login __typename } baseRefName baseRefOid headRefOid mergeCommit { oid }
  pending: reviews(states: [PENDING], first: 1) { nodes { id body comments(first: 100) { nodes { body } } } }
  ` + threadList + " " + reviewList + " " + noteList + `
}`
	pullByID     = `query($id: ID!, $after: String) { viewer { login } node(id: $id) { ` + pullFields + ` } }`
	pullByNumber = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
  viewer { login }
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { ` + pullFields + ` } }
}`
	// Resolving a thread does not move updatedAt, so the list says how the threads stand.
	mergedList = `query($owner: String!, $name: String!, $after: String) { repository(owner: $owner, name: $name) {
  pullRequests(states: MERGED, first: 50, after: $after, orderBy: {field: UPDATED_AT, direction: DESC}) { ` + paging + `nodes {
    number mergedAt updatedAt totalCommentsCount reviewThreads(first: 100) { totalCount nodes { isResolved } }
  } }
} }`
	broughtList = `query($owner: String!, $name: String!, $commit: GitObjectID!) { repository(owner: $owner, name: $name) {
  object(oid: $commit) { ... on Commit { associatedPullRequests(first: 100) { nodes { number state repository { nameWithOwner } } } } }
} }`
)

type lookup struct {
	ID     string `json:"id,omitempty"`
	Owner  string `json:"owner,omitempty"`
	Name   string `json:"name,omitempty"`
	Number int    `json:"number,omitempty"`
	Commit string `json:"commit,omitempty"`
	After  string `json:"after,omitempty"`
}

func inProject(project string) lookup {
	owner, name, _ := strings.Cut(project, "/")
	return lookup{Owner: owner, Name: name}
}

// query reads until the lists at some paths have come whole: one that GitHub failed to load must not pass for empty.
func (c client) query(ctx context.Context, query string, variables lookup, lists ...string) (data gjson.Result, err error) {
	err = c.Retry(ctx, func(error) error {
		if data, err = c.do(ctx, query, variables); err != nil {
			return err
		}
		for _, path := range lists {
			if !isWhole(data.Get(path)) {
				return c.Errorf(forge.Unsure, "the answer lacks some of %s, so what is there cannot be known", path)
			}
		}
		return nil
	})
	return data, err
}

func isWhole(list gjson.Result) bool {
	isHole := func(node gjson.Result) bool {
		isThread := node.Get("isResolved").Exists()
		return !node.IsObject() || isThread && !isWhole(node.Get("comments"))
	}
	nodes := list.Get("nodes")
	isCut := list.Get("pageInfo.hasNextPage").Bool() && nextPage(list) == ""
	return nodes.IsArray() && !slices.ContainsFunc(nodes.Array(), isHole) && !isCut
}

func nextPage(list gjson.Result) string {
	if !list.Get("pageInfo.hasNextPage").Bool() {
		return ""
	}
	return list.Get("pageInfo.endCursor").Str
}

// all returns the nodes of one of an object's lists, from the page that it has to the last.
func (c client) all(ctx context.Context, owner node, ownerType, selection string) ([]node, error) {
	name, _, _ := strings.Cut(selection, "(")
	query := `query($id: ID!, $after: String) { node(id: $id) { ... on ` + ownerType + ` { ` + selection + ` } } }`
	var nodes []node
	for list := owner.get(name); ; {
		for _, item := range list.Get("nodes").Array() {
			nodes = append(nodes, looseNode(item))
		}
		if nextPage(list) == "" {
			return nodes, nil
		}
		data, err := c.query(ctx, query, lookup{ID: owner.get("id").Str, After: nextPage(list)}, "node."+name)
		if err != nil {
			return nil, err
		}
		list = data.Get("node." + name)
	}
}

func (c client) Read(ctx context.Context, t forge.Target) (forge.PullRequest, error) {
	query, path, variables := pullByID, "node", lookup{ID: string(t.NodeID)}
	if t.NodeID == "" {
		query, path, variables = pullByNumber, "repository.pullRequest", inProject(string(t.Repo))
		variables.Number = t.Number
	}
	data, err := c.query(ctx, query, variables, path+".reviewThreads", path+".reviews", path+".comments")
	if err != nil {
		return forge.PullRequest{}, err
	}
	n := looseNode(data.Get(path))
	pr := forge.PullRequest{PRRef: graphQLRef(n), NodeID: n.text("id"), Pending: pendingIn(n.get("pending").Get("nodes.0"))}
	pr.Repo, pr.Number = cmp.Or(keyFromURL(string(pr.URL)).Repo, t.Repo), n.number("number")
	pr.Viewer = parseAccount(data.Get("viewer.login").Str, false)
	if pr.Threads, err = c.threads(ctx, n); err != nil {
		return pr, err
	}
	reviews, err := c.all(ctx, n, "PullRequest", reviewList)
	if err != nil {
		return pr, err
	}
	notes, err := c.all(ctx, n, "PullRequest", noteList)
	pr.Reviews, pr.Notes = each(reviews, graphQLReview), each(notes, graphQLComment)
	return pr, err
}

func (c client) threads(ctx context.Context, pull node) ([]forge.Thread, error) {
	nodes, err := c.all(ctx, pull, "PullRequest", threadList)
	var threads []forge.Thread
	for _, n := range nodes {
		thread := graphQLThread(n).Thread
		if nextPage(n.get("comments")) != "" {
			comments, err := c.all(ctx, n, "PullRequestReviewThread", replyList)
			if err != nil {
				return nil, err
			}
			thread.Comments = each(comments, graphQLComment)
		}
		threads = append(threads, thread)
	}
	return threads, err
}

func pendingIn(review gjson.Result) *forge.Pending {
	if !review.Exists() {
		return nil
	}
	pending := &forge.Pending{ID: review.Get("id").Str}
	for _, body := range append(review.Get("comments.nodes.#.body").Array(), review.Get("body")) {
		if body.Str != "" {
			pending.Bodies = append(pending.Bodies, body.Str)
		}
	}
	return pending
}

func (c client) Merged(ctx context.Context) iter.Seq2[forge.Listed, error] {
	const path = "repository.pullRequests"
	return func(yield func(forge.Listed, error) bool) {
		for variables := inProject(c.Project); ; {
			data, err := c.query(ctx, mergedList, variables, path)
			if err != nil {
				yield(forge.Listed{}, err)
				return
			}
			for _, pull := range data.Get(path + ".nodes").Array() {
				if !yield(listed(pull), nil) {
					return
				}
			}
			if variables.After = nextPage(data.Get(path)); variables.After == "" {
				return
			}
		}
	}
}

func listed(pull gjson.Result) forge.Listed {
	total, states := pull.Get("reviewThreads.totalCount"), pull.Get("reviewThreads.nodes.#.isResolved")
	return forge.Listed{
		Number: int(pull.Get("number").Int()), MergedAt: pull.Get("mergedAt").Time(), UpdatedAt: pull.Get("updatedAt").Time(),
		Stamp:      fmt.Sprint(pull.Get("updatedAt"), pull.Get("totalCommentsCount"), states),
		Blind:      int(total.Int()) > len(states.Array()),
		Threadless: total.Raw == "0",
	}
}

func (c client) Brought(ctx context.Context, commit string) (numbers []int, err error) {
	variables := inProject(c.Project)
	variables.Commit = commit
	data, err := c.query(ctx, broughtList, variables)
	for _, pull := range data.Get("repository.object.associatedPullRequests.nodes").Array() {
		isHere := strings.EqualFold(pull.Get("repository.nameWithOwner").Str, c.Project)
		if isHere && pull.Get("state").Str == record.StateMerged {
			numbers = append(numbers, int(pull.Get("number").Int()))
		}
	}
	return numbers, err
}
