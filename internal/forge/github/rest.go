package github

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/forge"
	"dokimi/internal/record"
)

// restPullRequest reads one object of the pulls endpoint.
func restPullRequest(n node) pull {
	pr := forge.PullRequest{NodeID: n.text("node_id"), PRRef: record.PRRef{
		Title:    n.text("title"),
		URL:      n.text("html_url"),
		Author:   n.account("user").Login,
		State:    state(n.text("state"), n.get("merged_at")),
		BaseRef:  n.child("base").text("ref"),
		Base:     n.child("base").text("sha"),
		Head:     n.child("head").text("sha"),
		MergedAt: record.Optional(n.get("merged_at").Str),
	}}
	n.require("the pull request", "user", "merged_at")
	if !pr.Unmerged() { // until then it names a test merge
		n.require("the pull request", "merge_commit_sha")
		pr.Merge = n.text("merge_commit_sha")
	}
	return pull{PullRequest: pr}
}

func readRESTComment(n node) forge.Comment {
	return forge.Comment{
		Author:    n.account("user"),
		Body:      string(n.text("body")),
		URL:       n.text("html_url"),
		CreatedAt: n.text("created_at", "submitted_at"),
		Pending:   n.text("state") == "PENDING",
	}
}

func readRESTReview(n node) forge.Review {
	return forge.Review{Comment: readRESTComment(n), State: n.text("state"), Commit: n.text("commit_id")}
}

// restThreads groups comments by in_reply_to_id. It also counts the threads
// whose first comment is absent: their first reply must not pass for a request.
func restThreads(comments []node) (threads []thread, headless int) {
	id := func(n node) int64 { return n.get("id").Int() }
	// Ids rise with time, whatever order the pages were asked in.
	slices.SortStableFunc(comments, func(a, b node) int { return cmp.Compare(id(a), id(b)) })
	comments = slices.CompactFunc(comments, func(a, b node) bool { return id(a) != 0 && id(a) == id(b) })
	threadOf := map[int64]int{}
	for _, comment := range comments {
		comment.require("a comment", "id", "user", "body", "created_at")
		parent := comment.get("in_reply_to_id").Int()
		at, known := threadOf[parent]
		if parent == 0 || !known {
			at = len(threads)
			threads = append(threads, thread{Thread: restThread(comment)})
		}
		if parent != 0 && !known {
			threadOf[parent] = at
			threads[at].Comments = []forge.Comment{{}}
			threads[at].extent.sawMore = true
			headless++
		}
		threadOf[id(comment)] = at
		threads[at].Comments = append(threads[at].Comments, readRESTComment(comment))
	}
	return threads, headless
}

func restThread(n node) forge.Thread {
	n.require("a comment", "path", "original_commit_id")
	thread := forge.Thread{
		Path:        string(n.text("path")),
		Side:        string(cmp.Or(n.text("side"), record.SideRight)),
		Line:        n.line("original_line"),
		StartLine:   n.line("original_start_line"),
		CurrentLine: n.line("line"),
		Commit:      n.text("original_commit_id"),
		Hunk:        n.text("diff_hunk"),
		OnFile:      strings.EqualFold(string(n.text("subject_type")), "file"),
	}
	// REST shows that a comment is outdated by giving it no current place.
	place := n.get("line")
	if thread.Line == 0 || !place.Exists() {
		place = n.get("position")
	}
	if place.Exists() || n.has("line") {
		thread.Outdated = new(place.Type == gjson.Null && !thread.OnFile)
	}
	return thread
}
