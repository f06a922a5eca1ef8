// Package mine turns recorded pull requests into records, and applies the rules
// that say which threads are a reviewer's.
package mine

import (
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/diff/unified"
	"dokimi/internal/github"
	"dokimi/internal/github/saved"
	"dokimi/internal/marker"
	"dokimi/internal/record"
)

// Whose threads count.
const (
	Humans = "humans"
	Bots   = "bots"
	All    = "all"
)

// Rules say whose threads to keep.
type Rules struct {
	// Reviewers is Humans, Bots or All.
	Reviewers string
	// Bots are the logins of bots that look like users.
	Bots []string
	// From, if set, keeps only this account's threads, in place of Reviewers.
	From string
}

// Result is the records of one pull request, in the order of the stream.
type Result struct {
	Threads []record.Mined
	Reviews []record.Review
	PR      record.PR
}

// Records returns the result for a writer.
func (r Result) Records() []any {
	records := make([]any, 0, len(r.Threads)+len(r.Reviews)+1)
	for _, thread := range r.Threads {
		records = append(records, thread)
	}
	for _, review := range r.Reviews {
		records = append(records, review)
	}
	return append(records, r.PR)
}

// Mine returns the records of a pull request.
func (r Rules) Mine(pr saved.PullRequest) Result {
	result := Result{PR: record.PR{
		Type: record.TypePR, PRRef: pr.PRRef, NodeID: pr.NodeID,
		Threads: len(pr.Threads), Incomplete: pr.Incomplete, Problems: pr.Problems, From: r.From,
	}}
	for _, comment := range pr.Comments {
		if mark, body, _ := marker.Parse(comment.Body); mark.Summary && (r.From == "" || r.isFrom(comment.Author)) {
			result.PR.Summaries = append(result.PR.Summaries, record.Summary{
				Name: mark.Name, Key: mark.Key, Body: body,
			})
		}
	}
	for i, thread := range pr.Threads {
		mined := r.thread(pr.PRRef, thread)
		mined.ID = fmt.Sprintf("pr%d-t%d", pr.Number, i+1)
		result.Threads = append(result.Threads, mined)
	}
	for i, review := range pr.Reviews {
		if strings.TrimSpace(review.Body) == "" {
			continue
		}
		result.Reviews = append(result.Reviews, record.Review{
			Type: record.TypeReview, ID: fmt.Sprintf("pr%d-r%d", pr.Number, i+1), URL: review.URL, PR: pr.PRRef,
			State: review.State, Commit: review.Commit, Reviewer: review.Author.Login, Bot: r.isBot(review.Author),
			Comment: review.Body, CreatedAt: review.CreatedAt, Skip: r.refuse(pr.PRRef, review.Comment),
		})
	}
	return result
}

func (r Rules) thread(pr record.PRRef, thread saved.Thread) record.Mined {
	mined := record.Mined{
		Type: record.TypeThread, NodeID: thread.NodeID, PR: pr,
		Path: thread.Path, Line: thread.Line, StartLine: thread.StartLine, CurrentLine: thread.CurrentLine,
		Side: thread.Side, Commit: thread.Commit, Hunk: thread.Hunk,
		Outdated: thread.Outdated, Resolved: thread.Resolved, ResolvedBy: thread.ResolvedBy,
		Replies: []record.Reply{}, Incomplete: thread.Incomplete(), Skip: r.skip(pr, thread),
	}
	if len(thread.Comments) == 0 {
		return mined
	}
	first := thread.Comments[0]
	mined.URL, mined.Comment, mined.CreatedAt = first.URL, first.Body, first.CreatedAt
	mined.Reviewer, mined.Bot = first.Author.Login, r.isBot(first.Author)
	for _, reply := range thread.Comments[1:] {
		if reply.Pending {
			continue // nobody else has seen it
		}
		mined.Replies = append(mined.Replies, record.Reply{
			Author: reply.Author.Login, Bot: r.isBot(reply.Author), Body: reply.Body, CreatedAt: reply.CreatedAt,
		})
		if mined.Reply == "" && record.SameLogin(reply.Author.Login, pr.Author) {
			mined.Reply = record.Optional(reply.Body)
		}
	}
	return mined
}

func (r Rules) skip(pr record.PRRef, thread saved.Thread) record.Optional {
	if thread.Headless() {
		return record.SkipNoComments
	}
	switch refusal := r.refuse(pr, thread.Comments[0]); {
	case refusal != "":
		return refusal
	case thread.Path == "":
		return record.SkipNoPath
	case thread.OnFile, thread.Line == 0 && len(unified.ParseHunk(string(thread.Hunk)).Rows) == 0:
		return record.SkipNoLine
	}
	return ""
}

// refuse says why a comment is not one of the wanted reviewers', or "".
func (r Rules) refuse(pr record.PRRef, comment saved.Comment) record.Optional {
	switch bot := r.isBot(comment.Author); {
	case comment.Pending:
		return record.SkipPending
	case r.From != "" && !r.isFrom(comment.Author):
		return record.SkipNotFrom
	case r.From != "": // a bot also reviews the pull requests that it opens
		return ""
	case record.SameLogin(comment.Author.Login, pr.Author):
		return record.SkipByAuthor
	case bot && r.Reviewers == Humans:
		return record.SkipBot
	case !bot && r.Reviewers == Bots:
		return record.SkipHuman
	}
	return ""
}

func (r Rules) isBot(who github.Account) bool {
	return who.Bot || slices.ContainsFunc(r.Bots, func(login string) bool {
		return record.SameLogin(who.Login, github.ParseAccount(login, true).Login)
	})
}

// isFrom matches "acme[bot]" to the bot acme only, and "acme" to either kind.
func (r Rules) isFrom(who github.Account) bool {
	wanted := github.ParseAccount(r.From, false)
	return record.SameLogin(who.Login, wanted.Login) && (r.isBot(who) || !wanted.Bot)
}
