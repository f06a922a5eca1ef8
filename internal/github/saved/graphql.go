package saved

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/record"
)

// graphQLPullRequest reads one PullRequest object.
func graphQLPullRequest(n node) (pr PullRequest, threadCount extent) {
	pr.PRRef = record.PRRef{
		Title:    n.text("title"),
		URL:      n.text("url"),
		Author:   n.account("author").Login,
		State:    state(n.text("state"), n.get("mergedAt")),
		BaseRef:  n.text("baseRefName"),
		Base:     n.text("baseRefOid"),
		Head:     n.text("headRefOid"),
		Merge:    n.commit("mergeCommit"),
		MergedAt: record.Optional(n.get("mergedAt").Str),
	}
	pr.NodeID = n.text("id")
	threads, threadCount := n.list("reviewThreads")
	for _, thread := range threads {
		pr.Threads = append(pr.Threads, graphQLThread(thread))
	}
	reviews, _ := n.list("reviews")
	for _, review := range reviews {
		pr.Reviews = append(pr.Reviews, Review{graphQLComment(review), review.text("state"), review.commit("commit")})
	}
	if n.get("comments").Type == gjson.JSON { // some exports hold only their number
		comments, _ := n.list("comments")
		for _, comment := range comments {
			pr.Comments = append(pr.Comments, graphQLComment(comment))
		}
	}
	return pr, threadCount
}

// state joins the two ways in which a recording says whether a PR was merged.
func state(recorded record.Optional, mergedAt gjson.Result) record.Optional {
	switch {
	case mergedAt.Type == gjson.String && !strings.EqualFold(string(recorded), record.StateOpen):
		return record.StateMerged
	case recorded != "":
		return record.Optional(strings.ToUpper(string(recorded)))
	case mergedAt.Exists():
		return record.StateUnmerged
	}
	return ""
}

func graphQLThread(n node) Thread {
	comments, size := n.list("comments")
	first := node{note: n.note}
	if len(comments) > 0 {
		first = comments[0]
	}
	// Both a thread and its first comment have most of these fields.
	either := func(name string) node {
		if n.get(name).Type == gjson.Null && first.has(name) {
			return first
		}
		return n
	}
	line := func(name string) record.Line { return either(name).line(name) }
	thread := Thread{
		NodeID:      n.text("id"),
		Path:        string(either("path").text("path")),
		Side:        string(cmp.Or(n.text("diffSide"), record.SideRight)),
		Line:        line("originalLine"),
		StartLine:   line("originalStartLine"),
		CurrentLine: line("line"),
		Commit:      either("originalCommit").commit("originalCommit"),
		Hunk:        either("diffHunk").text("diffHunk"),
		OnFile:      either("subjectType").text("subjectType") == "FILE",
		Outdated:    cmp.Or(n.flag("isOutdated"), first.flag("outdated")),
		Resolved:    n.flag("isResolved"),
		ResolvedBy:  n.account("resolvedBy").Login,
		extent:      size,
	}
	n.require("a thread", "comments")
	if n.get("comments").Type == gjson.Null {
		thread.extent.sawMore = true
	}
	either("path").require("a thread", "path")
	if len(comments) > 0 {
		either("originalCommit").require("a thread", "originalCommit")
	}
	if thread.Hunk == "" {
		either("originalLine").require("a thread", "originalLine")
	}
	for _, comment := range comments {
		comment.require("a comment", "author", "body", "createdAt")
		thread.Comments = append(thread.Comments, graphQLComment(comment))
	}
	return thread
}

func graphQLComment(n node) Comment {
	return Comment{
		Author:    n.account("author"),
		Body:      string(n.text("body")),
		URL:       n.text("url"),
		CreatedAt: cmp.Or(n.text("createdAt"), n.text("submittedAt")),
		Pending:   n.text("state") == "PENDING",
	}
}
