package github

import (
	"slices"

	"github.com/tidwall/gjson"

	"dokimi/internal/forge"
)

// load joins the pieces of an entry.
func (s *Saved) load(e *entry) (forge.PullRequest, error) {
	var a assembly
	a.pr.Repo, a.pr.Number = e.Key.Repo, e.Key.Number
	for _, piece := range e.pieces {
		data, err := s.spool.At(piece.Span)
		if err != nil {
			return forge.PullRequest{}, err
		}
		a.add(piece, newNode(gjson.ParseBytes(data), a.pr.note))
	}
	return a.finish(), nil
}

// assembly is a pull request while its pieces are read.
type assembly struct {
	pr           pull
	graphQL      []node
	restComments []node
	hasRESTPull  bool
	threadCount  extent
	commentCount extent // known only from REST
	// failure is GitHub's error about the latest piece that had one.
	failure string
	// whole says that some piece came with no error and needs no other page.
	whole bool
}

func (a *assembly) add(piece spooled, n node) {
	if piece.failure != "" {
		a.failure = piece.failure
	}
	switch piece.kind {
	case graphQLPull:
		pr, threadCount := graphQLPullRequest(n)
		a.pr.join(pr)
		a.threadCount = a.threadCount.join(threadCount)
		a.whole = a.whole || piece.failure == "" && threadCount.total > 0 && !threadCount.lacks(len(pr.threads))
		a.graphQL = append(a.graphQL, n)
	case restPull:
		a.pr.join(restPullRequest(n))
		a.commentCount.total = n.number("review_comments")
		a.hasRESTPull = true
	case restPullComment:
		a.restComments = append(a.restComments, n)
	case restPullReview:
		a.pr.Reviews = union(a.pr.Reviews, []forge.Review{restReview(n)}, reviewIdentity, nil)
	}
}

func (a *assembly) finish() forge.PullRequest {
	pr := &a.pr
	threads, headless := restThreads(a.restComments)
	pr.join(pull{threads: threads})
	if headless > 0 {
		pr.noteIncomplete("%d threads lack their first comment; record every page of pulls/comments", headless)
	}
	if a.failure != "" && !a.whole {
		pr.noteIncomplete("GitHub's answer has an error: %s; record it again with the query of dokimi-mine --print-pr-query", a.failure)
	}
	if a.threadCount.lacks(len(pr.threads)) {
		pr.noteIncomplete("%s; add a recording made with the query of dokimi-mine --print-pr-query and gh api --paginate",
			a.threadCount.describe(len(pr.threads), "threads"))
	}
	comments := 0
	for i, thread := range pr.threads {
		comments += len(thread.Comments)
		thread.Incomplete = thread.extent.lacks(len(thread.Comments))
		pr.Threads = append(pr.Threads, thread.Thread)
		switch {
		case !thread.Incomplete:
		case len(thread.Comments) == 0:
			pr.noteIncomplete("thread %d has no comments; record it again with the query of dokimi-mine --print-pr-query", i+1)
		case !thread.Headless():
			pr.noteIncomplete("thread %d: %s; add a REST recording of pulls/%d/comments",
				i+1, thread.extent.describe(len(thread.Comments), "comments"), pr.Number)
		}
	}
	if a.commentCount.lacks(comments) {
		pr.noteIncomplete("%s; record every page of pulls/comments", a.commentCount.describe(comments, "comments"))
	}
	a.checkFields()
	return a.pr.PullRequest
}

// checkFields notes the fields of the pull request itself that no piece has.
func (a *assembly) checkFields() {
	switch {
	case a.hasRESTPull:
		return
	case len(a.graphQL) == 0:
		a.pr.note("its comments are recorded but the pull request is not; also name a recording of pulls?state=all")
		return
	}
	needed := []string{"author", "baseRefOid"}
	if !a.pr.Unmerged() {
		needed = append(needed, "mergeCommit")
	}
	for _, name := range needed {
		if !slices.ContainsFunc(a.graphQL, func(n node) bool { return n.has(name) }) {
			a.pr.note(lacksField("the pull request", name))
		}
	}
	if !slices.ContainsFunc(a.graphQL, func(n node) bool { return n.get("reviewThreads").Type != gjson.Null }) {
		a.pr.noteIncomplete("its reviewThreads is null; record it again with the query of dokimi-mine --print-pr-query")
	}
}
