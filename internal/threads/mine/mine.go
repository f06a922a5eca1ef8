// Package mine turns recorded pull requests into records, and applies the rules
// that say which threads are a reviewer's.
package mine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/forge"
	"dokimi/internal/forge/forges"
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

	// account reads a login as the pull request's forge spells it.
	account func(login string, bot bool) forge.Account
}

// Me is the Rules.From that stands for the bot that has the recording's token.
const Me = "@me"

// on returns the rules as they apply to one pull request.
func (r Rules) on(pr forge.PullRequest) (Rules, error) {
	kind, err := forges.Named(pr.Forge)
	r.account = kind.Account
	if r.From != Me {
		return r, err
	}
	if pr.Viewer.Login == "" {
		return r, errors.New("the recording does not say whose token made it; name the bot's account with --from")
	}
	r.From = string(pr.Viewer.Login) + forge.BotSuffix
	return r, err
}

// Counts reports whether a pull request has a thread that the rules keep.
func (r Rules) Counts(pr forge.PullRequest) (bool, error) {
	r, err := r.on(pr)
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(pr.Threads, func(thread forge.Thread) bool { return r.skip(pr.PRRef, thread) == "" }), nil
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
func (r Rules) Mine(pr forge.PullRequest) (Result, error) {
	r, err := r.on(pr)
	if err != nil {
		return Result{}, err
	}
	result := Result{PR: record.PR{
		Type: record.TypePR, PRRef: pr.PRRef, NodeID: pr.NodeID,
		Threads: len(pr.Threads), Incomplete: pr.Incomplete, Problems: pr.Problems, From: r.From,
	}}
	for _, comment := range pr.Notes {
		if mark, body, _ := marker.Parse(comment.Body); mark.Summary && (r.From == "" || r.isFrom(comment)) {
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
			State: review.State, Commit: review.Commit, Reviewer: review.Author.Login, Bot: r.isBot(review.Comment),
			Comment: review.Body, CreatedAt: review.CreatedAt, Skip: r.refuse(pr.PRRef, review.Comment),
		})
	}
	return result, nil
}

func (r Rules) thread(pr record.PRRef, thread forge.Thread) record.Mined {
	mined := record.Mined{
		Type: record.TypeThread, NodeID: thread.ID, PR: pr,
		Path: thread.Path, Line: thread.Line, StartLine: thread.StartLine, CurrentLine: thread.CurrentLine,
		Side: thread.Side, Commit: thread.Commit, Moved: thread.Moved, Hunk: thread.Hunk,
		Outdated: thread.Outdated, Resolved: thread.Resolved, ResolvedBy: thread.ResolvedBy,
		Replies: []record.Reply{}, Incomplete: thread.Incomplete, Skip: r.skip(pr, thread),
	}
	if len(thread.Comments) == 0 {
		return mined
	}
	first := thread.Comments[0]
	mined.URL, mined.Comment, mined.CreatedAt = first.URL, first.Body, first.CreatedAt
	mined.Reviewer, mined.Bot = first.Author.Login, r.isBot(first)
	mined.Borrowed = mined.Bot && !r.isBotAccount(first.Author)
	for _, reply := range thread.Comments[1:] {
		if reply.Pending {
			continue // nobody else has seen it
		}
		mined.Replies = append(mined.Replies, record.Reply{
			Author: reply.Author.Login, Bot: r.isBot(reply), Body: reply.Body, CreatedAt: reply.CreatedAt,
		})
		if mined.Reply == "" && isByAuthor(pr, reply) {
			mined.Reply = record.Optional(reply.Body)
		}
	}
	return mined
}

func (r Rules) skip(pr record.PRRef, thread forge.Thread) record.Optional {
	if thread.Headless() {
		return record.SkipNoComments
	}
	switch refusal := r.refuse(pr, thread.Comments[0]); {
	case refusal != "":
		return refusal
	case thread.Path == "":
		return record.SkipNoPath
	case thread.OnFile, thread.Line == 0 && len(diff.ParseHunk(string(thread.Hunk)).Rows) == 0:
		return record.SkipNoLine
	}
	return ""
}

// refuse says why a comment is not one of the wanted reviewers', or "".
func (r Rules) refuse(pr record.PRRef, comment forge.Comment) record.Optional {
	switch bot := r.isBot(comment); {
	case comment.Pending:
		return record.SkipPending
	case r.From != "" && !r.isFrom(comment):
		return record.SkipNotFrom
	case r.From != "": // a bot also reviews the pull requests that it opens
		return ""
	case isByAuthor(pr, comment):
		return record.SkipByAuthor
	case bot && r.Reviewers == Humans:
		return record.SkipBot
	case !bot && r.Reviewers == Bots:
		return record.SkipHuman
	}
	return ""
}

// isOurs reports whether dokimi-post wrote a comment, with whatever token.
func isOurs(comment forge.Comment) bool {
	_, _, marked := marker.Parse(comment.Body)
	return marked
}

func isByAuthor(pr record.PRRef, comment forge.Comment) bool {
	return record.SameLogin(comment.Author.Login, pr.Author) && !isOurs(comment)
}

func (r Rules) isBot(comment forge.Comment) bool {
	return r.isBotAccount(comment.Author) || isOurs(comment)
}

func (r Rules) isBotAccount(who forge.Account) bool {
	return who.Bot || slices.ContainsFunc(r.Bots, func(login string) bool {
		return record.SameLogin(who.Login, r.account(login, true).Login)
	})
}

// isFrom matches "acme[bot]" to what a bot wrote as acme, and "acme" to all that acme wrote.
func (r Rules) isFrom(comment forge.Comment) bool {
	wanted := r.account(r.From, false)
	return record.SameLogin(comment.Author.Login, wanted.Login) && (r.isBot(comment) || !wanted.Bot)
}
