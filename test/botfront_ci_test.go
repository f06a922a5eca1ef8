package test

import (
	"encoding/base64"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"dokimi/internal/gittest"
	"dokimi/internal/record"
)

// gitToken is the token as git sends it.
var gitToken = base64.StdEncoding.EncodeToString([]byte("x-access-token:" + token))

// gitServer serves one repository as acme/shop, to those who have the token.
type gitServer struct {
	dir      string
	refuses  atomic.Bool
	sent     atomic.Int64
	requests atomic.Int64
}

func (s *gitServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.requests.Add(1)
	given := r.Header.Values("Authorization")
	if s.refuses.Load() || len(given) != 1 || !strings.HasSuffix(given[0], " "+gitToken) {
		http.Error(w, "refused", http.StatusUnauthorized)
		return
	}
	program, _ := exec.LookPath("git")
	backend := cgi.Handler{
		Path: program, Args: []string{"http-backend"}, Root: "/acme/shop", Stderr: io.Discard,
		Env: []string{"GIT_PROJECT_ROOT=" + s.dir, "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_NOSYSTEM=1"},
	}
	r.TransferEncoding = nil // package cgi refuses a chunked body, which git reads to its end
	backend.ServeHTTP(countingWriter{w, &s.sent}, r)
}

type countingWriter struct {
	http.ResponseWriter
	count *atomic.Int64
}

func (w countingWriter) Write(data []byte) (int, error) {
	w.count.Add(int64(len(data)))
	return w.ResponseWriter.Write(data)
}

// trialMerge makes the commit that GitHub has a pull request's workflows check out.
func trialMerge(r *gittest.Repo, base, head string) string {
	merge := r.Git("commit-tree", r.Git("merge-tree", "--write-tree", base, head), "-p", base, "-p", head, "-m", "Merge")
	r.Git("update-ref", "refs/pull/1/merge", merge)
	return merge
}

// checkOut does what actions/checkout does with persist-credentials: false.
func checkOut(t testing.TB, origin, url, commit string) string {
	t.Helper()
	s := shell{TB: t, dir: t.TempDir(), env: []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "ORIGIN=" + origin}}
	s.run(`git init -q --template= && git remote add origin ` + url + `/acme/shop
		git fetch -q --depth 1 "file://$ORIGIN" ` + commit + `:refs/remotes/pull/1/merge && git checkout -q ` + commit)
	return s.dir
}

// pullRequestEvent is that of pull request 1, from a branch of some project.
func pullRequestEvent(project, base, before, head string) object {
	return object{"action": "synchronize", "number": 1, "before": before, "pull_request": object{
		"number": 1,
		"head":   object{"sha": head, "ref": "pr1", "repo": object{"full_name": project}},
		"base":   object{"sha": base, "ref": "main"},
	}}
}

func mergeGroupEvent(base string) object {
	return object{"merge_group": object{"base_sha": base, "head_ref": "refs/heads/gh-readonly-queue/main/pr-1-" + base}}
}

// workflowRun is a job of GitHub Actions. The bot's repository is the server's, and its shell is in the job's checkout.
type workflowRun struct {
	*bot
	origin *gitServer
	url    string
}

const (
	lintOptions = ` --pace 1ms --name lint --exhaustive --only added --findings "$FILES/findings"`
	lintGate    = "dokimi-bot" + lintOptions + " --fail-on major"
)

var leak = record.Finding{File: "a.go", Line: 13, Severity: "major", Message: "The file is never closed."}

// newWorkflowRun has a tool with a finding on an added line, and one on an old line.
func newWorkflowRun(t *testing.T) *workflowRun {
	t.Helper()
	w := &workflowRun{bot: newBot(t)}
	w.origin = &gitServer{dir: w.Dir}
	server := httptest.NewServer(w.origin)
	t.Cleanup(server.Close)
	w.url = server.URL
	w.env = append(w.env, "GITHUB_ACTIONS=true", "GITHUB_REPOSITORY=acme/shop", "GITHUB_SERVER_URL="+w.url,
		"GITHUB_ACTOR=author", "GIT_CONFIG_GLOBAL="+os.DevNull, "GITHUB_EVENT_PATH="+filepath.Join(w.files, "event"),
		"GITHUB_OUTPUT="+filepath.Join(w.files, "outputs"), "GITHUB_STEP_SUMMARY="+filepath.Join(w.files, "summary"),
		"DOKIMI_BASE_CACHE="+t.TempDir())
	w.finds(leak, record.Finding{File: "b.go", Line: 5, Severity: "major", Message: "An old warning."})
	return w
}

func (w *workflowRun) finds(findings ...record.Finding) {
	gittest.Write(w, filepath.Join(w.files, "findings"), toJSON(w, append([]record.Finding{}, findings...)))
}

// start gives the job its event, and a new checkout of a commit.
func (w *workflowRun) start(name, ref, commit string, event object) {
	event["repository"] = object{"default_branch": "main"}
	gittest.Write(w, filepath.Join(w.files, "event"), toJSON(w, event))
	w.env = append(w.env, "GITHUB_EVENT_NAME="+name, "GITHUB_REF="+ref)
	w.dir = checkOut(w, w.Dir, w.url, commit)
}

func (w *workflowRun) main() string { return w.Git("rev-parse", "main") }

// onPullRequest starts the job for the head, as pushed to a project.
func (w *workflowRun) onPullRequest(project string) {
	event := pullRequestEvent(project, w.main(), w.before, w.Head())
	w.start("pull_request", "refs/pull/1/merge", trialMerge(w.Repo, w.main(), w.Head()), event)
	w.before = w.Head()
}

func (w *workflowRun) onPush(ref, before string) {
	w.start("push", ref, w.Head(), object{"before": before})
}

// cannotRead has the forge refuse the token.
func (w *workflowRun) cannotRead() {
	const refusal = `{"errors": [{"type": "FORBIDDEN", "message": "Resource not accessible by integration"}]}`
	w.github.faults["read"] = []fault{answer(http.StatusOK, refusal)}
}
