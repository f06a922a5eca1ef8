package github

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"dokimi/internal/forge"
)

const recordAgain = "record it again with dokimi-record, or the query of dokimi-mine --print-pr-query"

// load joins the pieces of an entry, and notes what they lack.
func (s *Saved) load(e *forge.Entry) (forge.PullRequest, error) {
	var (
		pr      pull
		failure string // GitHub's error about the latest piece that had one
		isWhole bool   // some piece came with no error, and needs no other page
		counted extent // the comments, which only REST counts
	)
	pr.Repo, pr.Number = e.Key.Repo, e.Key.Number
	byKind := map[kind][]node{}
	for _, piece := range s.piecesOf[e] {
		data, err := s.spool.At(piece.Span)
		if err != nil {
			return forge.PullRequest{}, err
		}
		n := newNode(gjson.ParseBytes(data), pr.note)
		byKind[piece.kind], failure = append(byKind[piece.kind], n), cmp.Or(piece.failure, failure)
		switch piece.kind {
		case graphQLPull:
			part := graphQLPullRequest(n)
			pr.join(part)
			isWhole = isWhole || piece.failure == "" && part.threadCount.total > 0 && !part.threadCount.lacks(len(part.threads))
		case restPull:
			pr.join(restPullRequest(n))
			counted.total = n.number("review_comments")
		case restReview:
			pr.Reviews = union(pr.Reviews, []forge.Review{readRESTReview(n)}, reviewIdentity, nil)
		}
	}
	threads, headless := restThreads(byKind[restComment])
	pr.join(pull{threads: threads})
	if headless > 0 {
		pr.noteIncomplete("%d threads lack their first comment; record every page of pulls/comments", headless)
	}
	if failure != "" && !isWhole {
		pr.noteIncomplete("GitHub's answer has an error: %s; %s", failure, recordAgain)
	}
	pr.finishThreads(counted)
	if len(byKind[restPull]) == 0 {
		pr.checkFields(byKind[graphQLPull])
	}
	return pr.PullRequest, nil
}

func (p *pull) finishThreads(counted extent) {
	if p.threadCount.lacks(len(p.threads)) {
		p.noteIncomplete("%s; add a recording made with the query of dokimi-mine --print-pr-query and gh api --paginate",
			p.threadCount.describe(len(p.threads), "threads"))
	}
	comments := 0
	for i, thread := range p.threads {
		comments += len(thread.Comments)
		thread.Incomplete = thread.extent.lacks(len(thread.Comments))
		p.Threads = append(p.Threads, thread.Thread)
		switch {
		case !thread.Incomplete:
		case len(thread.Comments) == 0:
			p.noteIncomplete("thread %d has no comments; %s", i+1, recordAgain)
		case !thread.Headless():
			p.noteIncomplete("thread %d: %s; add a REST recording of pulls/%d/comments",
				i+1, thread.extent.describe(len(thread.Comments), "comments"), p.Number)
		}
	}
	if counted.lacks(comments) {
		p.noteIncomplete("%s; record every page of pulls/comments", counted.describe(comments, "comments"))
	}
}

// checkFields notes the fields of the pull request itself that none of its GraphQL pieces has.
func (p *pull) checkFields(pieces []node) {
	if len(pieces) == 0 {
		p.note("its comments are recorded but the pull request is not; also name a recording of pulls?state=all")
		return
	}
	for _, name := range []string{"author", "baseRefOid", "mergeCommit"} {
		isNeeded := name != "mergeCommit" || !p.Unmerged()
		if isNeeded && !slices.ContainsFunc(pieces, func(n node) bool { return n.has(name) }) {
			p.note(lacksField("the pull request", name))
		}
	}
	if !slices.ContainsFunc(pieces, func(n node) bool { return n.get("reviewThreads").Type != gjson.Null }) {
		p.noteIncomplete("its reviewThreads is null; %s", recordAgain)
	}
}
