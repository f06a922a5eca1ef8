package github

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/forge"
	"dokimi/internal/record"
)

// graphQLPullRequest reads one PullRequest object.
func graphQLPullRequest(n node) (pr pull) {
	pr.PRRef, pr.NodeID = graphQLRef(n), n.text("id")
	threads, threadCount := n.list("reviewThreads")
	reviews, _ := n.list("reviews")
	pr.threads, pr.threadCount, pr.Reviews = each(threads, graphQLThread), threadCount, each(reviews, graphQLReview)
	if n.get("comments").Type == gjson.JSON { // some exports hold only their number
		notes, _ := n.list("comments")
		pr.Notes = each(notes, graphQLComment)
	}
	return pr
}

func each[T any](nodes []node, read func(node) T) (all []T) {
	for _, n := range nodes {
		all = append(all, read(n))
	}
	return all
}

func graphQLRef(n node) record.PRRef {
	return record.PRRef{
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
}

func graphQLReview(n node) forge.Review {
	return forge.Review{Comment: graphQLComment(n), State: n.text("state"), Commit: n.commit("commit")}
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

func graphQLThread(n node) thread {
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
	thread := thread{extent: size, Thread: forge.Thread{
		ID:          n.text("id"),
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
	}}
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

func graphQLComment(n node) forge.Comment {
	return forge.Comment{
		ID:        n.get("id").Str,
		Author:    n.account("author"),
		Body:      string(n.text("body")),
		URL:       n.text("url"),
		CreatedAt: n.text("createdAt", "submittedAt"),
		Pending:   n.text("state") == "PENDING",
	}
}
