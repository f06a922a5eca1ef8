package test

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"dokimi/internal/gittest"
)

// standIn plays GitHub for the project acme/shop: for one pull request that takes writes, and any number of merged ones.
type standIn struct {
	t  *testing.T
	pr *gittest.PR
	// merged are PullRequest objects, as in a recording made with gh.
	merged []object
	// viewer is the token's account, if that is not the bot acme.
	viewer string

	mu                        sync.Mutex
	threads                   []*standInThread
	notes                     []object
	reviews, writes, requests int
	// draft is the text of the account's pending review, if it has one.
	draft string
	// largest is the most comments that a review may have, if there is a limit.
	largest int
	// faults spoil the next requests of each kind: read, review, reply, resolve, reopen, edit, delete, discard, note or list.
	faults map[string][]fault
}

type standInThread struct {
	path, commit         string
	start, line          int
	authors, bodies      []string
	resolvedBy           string
	resolves, reopenings int
	deleted              bool
}

// fault answers a request in its own way, and may have it carried out.
type fault func(w http.ResponseWriter, r *http.Request, carryOut func() object)

func answer(status int, body string, headers ...string) fault {
	return func(w http.ResponseWriter, _ *http.Request, _ func() object) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// lateAnswer carries a request out, and answers only after the client gave up.
func lateAnswer(_ http.ResponseWriter, r *http.Request, carryOut func() object) {
	carryOut()
	<-r.Context().Done()
}

func badGatewayAfterwards(w http.ResponseWriter, _ *http.Request, carryOut func() object) {
	carryOut()
	w.WriteHeader(http.StatusBadGateway)
}

// serve starts the server, and returns the variables that lead to it.
func (g *standIn) serve() []string {
	g.faults = map[string][]fault{}
	server := httptest.NewServer(g)
	g.t.Cleanup(server.Close)
	return []string{"GITHUB_GRAPHQL_URL=" + server.URL, "GH_TOKEN=" + token, "DOKIMI_RECORD_CACHE=" + g.t.TempDir()}
}

func (g *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	query, variables := gjson.GetBytes(body, "query").Str, gjson.GetBytes(body, "variables")
	values, _ := variables.Value().(object)
	validate(g.t, query, values)
	if r.Header.Get("Authorization") != "Bearer "+token {
		g.t.Error("a request came without the token")
	}
	kind, handle := "read", g.read
	switch {
	case strings.Contains(query, "addPullRequestReviewThreadReply("):
		kind, handle = "reply", g.reply
	case strings.Contains(query, "addPullRequestReview("):
		kind, handle = "review", g.review
	case strings.Contains(query, "deletePullRequestReview("):
		kind, handle = "discard", g.deleteDraft
	case strings.Contains(query, "updatePullRequestReviewComment("):
		kind, handle = "edit", g.edit
	case strings.Contains(query, "deletePullRequestReviewComment("), strings.Contains(query, "deleteIssueComment("):
		kind, handle = "delete", g.remove
	case strings.Contains(query, "pullRequests("):
		kind, handle = "list", g.list
	case strings.Contains(query, "associatedPullRequests("):
		kind, handle = "list", g.brought
	case strings.Contains(query, "unresolveReviewThread("):
		kind, handle = "reopen", g.reopen
	case strings.Contains(query, "resolveReviewThread("):
		kind, handle = "resolve", g.resolve
	case strings.Contains(query, "addComment("), strings.Contains(query, "updateIssueComment("):
		kind, handle = "note", g.note
	}
	carryOut := func() object {
		g.mu.Lock()
		defer g.mu.Unlock()
		return handle(variables)
	}
	g.mu.Lock()
	g.requests++
	if strings.HasPrefix(query, "mutation") {
		g.writes++
	}
	var spoil fault
	if queue := g.faults[kind]; len(queue) > 0 {
		spoil, g.faults[kind] = queue[0], queue[1:]
	}
	g.mu.Unlock()
	if spoil != nil {
		spoil(w, r, carryOut)
	} else {
		fmt.Fprint(w, toJSON(g.t, carryOut()))
	}
}

func (g *standIn) pullRequest(connect func([]object) object) object {
	threads := []object{}
	for i, t := range g.threads {
		if t.deleted {
			continue
		}
		threads = append(threads, object{
			"id": fmt.Sprint("T", i), "path": t.path, "originalLine": t.line,
			"originalStartLine": t.start, "isOutdated": false,
			"originalCommit": object{"oid": t.commit}, "isResolved": t.resolvedBy != "",
			"resolvedBy": object{"login": t.resolvedBy},
			"comments":   connect(t.comments(i)),
		})
	}
	pr := object{
		"id": "PR", "url": "https://github.com/acme/shop/pull/1", "number": 1, "state": "OPEN", "author": object{"login": "author"},
		"mergeCommit": nil, "baseRefName": "main",
		"baseRefOid": g.pr.Ref.Base, "headRefOid": g.pr.Head(),
		"reviewThreads": object{"nodes": threads}, "comments": object{"nodes": g.notes},
	}
	if ref := g.pr.Ref; ref.Merge != "" {
		pr["state"], pr["headRefOid"], pr["mergeCommit"] = "MERGED", ref.Head, object{"oid": ref.Merge}
		pr["mergedAt"] = g.pr.Now.Format(time.RFC3339)
	}
	return pr
}

func (t *standInThread) comments(place int) []object {
	var comments []object
	for i, body := range t.bodies {
		author := object{"login": t.authors[i], "__typename": "User"}
		if t.authors[i] == "acme" {
			author["__typename"] = "Bot"
		}
		comments = append(comments, object{
			"id": fmt.Sprint("C", place, "-", i), "author": author, "body": body, "createdAt": "2024-01-01T00:00:00Z", "state": "SUBMITTED",
		})
	}
	return comments
}

func (t *standInThread) say(author, body string) {
	t.authors, t.bodies = append(t.authors, author), append(t.bodies, body)
}

func (g *standIn) thread(id gjson.Result) *standInThread {
	if i, err := strconv.Atoi(strings.TrimPrefix(id.Str, "T")); err == nil {
		return g.threads[i]
	}
	return nil
}

var hunkHeader = regexp.MustCompile(`(?m)^@@ \S+ \+(\d+),?(\d*)`)

// inDiff asks git, and not the code under test, whether lines lie in one hunk.
func (g *standIn) inDiff(path string, start, line int) bool {
	for diff := range strings.SplitSeq(g.pr.Git("diff", "-M", "main...HEAD"), "diff --git ") {
		for _, match := range hunkHeader.FindAllStringSubmatch(diff, -1) {
			first, _ := strconv.Atoi(match[1])
			count, _ := strconv.Atoi(match[2])
			if strings.Contains(diff, "+++ b/"+path+"\n") && first <= start && line < first+max(count, 1) {
				return true
			}
		}
	}
	return false
}

func (g *standIn) review(variables gjson.Result) object {
	if g.draft != "" {
		return object{"errors": []object{{"type": "UNPROCESSABLE", "message": "User can only have one pending review"}}}
	}
	if g.largest > 0 && len(variables.Get("input.threads").Array()) > g.largest {
		return object{"errors": []object{{"type": "UNPROCESSABLE", "message": "was submitted too quickly"}}}
	}
	var added []*standInThread
	for _, draft := range variables.Get("input.threads").Array() {
		t := &standInThread{
			path: draft.Get("path").Str, start: int(draft.Get("startLine").Int()), line: int(draft.Get("line").Int()),
			commit: variables.Get("input.commitOID").Str,
		}
		if t.start >= t.line || !g.inDiff(t.path, cmp.Or(t.start, t.line), t.line) || len(draft.Get("body").Str) > 65536 {
			return object{"errors": []object{{"type": "UNPROCESSABLE", "message": "Line could not be resolved"}}}
		}
		t.say(g.login(), draft.Get("body").Str)
		added = append(added, t)
	}
	g.threads, g.reviews = append(g.threads, added...), g.reviews+1
	return object{"data": object{"addPullRequestReview": object{"pullRequestReview": object{"id": "R"}}}}
}

func (g *standIn) reply(variables gjson.Result) object {
	g.thread(variables.Get("input.pullRequestReviewThreadId")).say(g.login(), variables.Get("input.body").Str)
	return object{
		"data": object{"addPullRequestReviewThreadReply": object{"comment": object{"id": "C", "state": "SUBMITTED"}}},
	}
}

func (g *standIn) resolve(variables gjson.Result) object {
	thread := g.thread(variables.Get("input.threadId"))
	thread.resolvedBy, thread.resolves = cmp.Or(g.viewer, "acme[bot]"), thread.resolves+1
	return object{"data": object{"resolveReviewThread": object{"thread": object{"isResolved": true}}}}
}

func (g *standIn) note(variables gjson.Result) object {
	input := variables.Get("input")
	body := input.Get("body").Str
	if len(body) > 65536 {
		return object{"errors": []object{{"type": "UNPROCESSABLE", "message": "Body is too long"}}}
	}
	if i, err := strconv.Atoi(strings.TrimPrefix(input.Get("id").Str, "N")); err == nil {
		g.notes[i]["body"] = body
	} else {
		author := object{"login": cmp.Or(g.viewer, "acme[bot]")}
		g.notes = append(g.notes, object{
			"id": fmt.Sprint("N", len(g.notes)), "body": body, "author": author,
		})
	}
	return object{"data": object{}}
}

func (g *standIn) reopen(variables gjson.Result) object {
	thread := g.thread(variables.Get("input.threadId"))
	thread.resolvedBy, thread.reopenings = "", thread.reopenings+1
	return object{"data": object{"unresolveReviewThread": object{"thread": object{"isResolved": false}}}}
}

func (g *standIn) deleteDraft(gjson.Result) object {
	g.draft = ""
	return object{"data": object{}}
}

func (g *standIn) login() string { return cmp.Or(g.viewer, "acme") }

// comment finds a comment of a thread by its id.
func (g *standIn) comment(id gjson.Result) (thread *standInThread, place int) {
	var i int
	if _, err := fmt.Sscanf(id.Str, "C%d-%d", &i, &place); err != nil {
		return nil, 0
	}
	return g.threads[i], place
}

func (g *standIn) edit(variables gjson.Result) object {
	thread, place := g.comment(variables.Get("input.pullRequestReviewCommentId"))
	thread.bodies[place] = variables.Get("input.body").Str
	return object{"data": object{}}
}

func (g *standIn) remove(variables gjson.Result) object {
	id := variables.Get("input.id")
	switch thread, place := g.comment(id); {
	case thread == nil:
		g.notes = slices.DeleteFunc(g.notes, func(note object) bool { return note["id"] == id.Str })
	case place == 0:
		thread.deleted = true
	case place < len(thread.bodies):
		thread.authors, thread.bodies = slices.Delete(thread.authors, place, place+1), slices.Delete(thread.bodies, place, place+1)
	}
	return object{"data": object{}}
}
