package test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"dokimi/internal/gittest"
)

const giteaPassword = "not-a-secret-1"

// giteaServer is a real Gitea on loopback, with the accounts author and acme.
type giteaServer struct {
	url      string
	tokens   map[string]string
	projects atomic.Int32
}

const giteaConfig = `RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = %s
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
`

func startGitea(t *testing.T) *giteaServer {
	t.Helper()
	program, err := exec.LookPath("gitea")
	if err != nil {
		t.Skip("put gitea on the PATH to run the stories against a real server")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	g := &giteaServer{url: "http://" + free.Addr().String(), tokens: map[string]string{}}
	home, err := os.MkdirTemp("", "dokimi-gitea-") // t.TempDir is closed to other users
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	config := filepath.Join(home, "app.ini")
	gittest.Write(t, config, fmt.Sprintf(giteaConfig, free.Addr().(*net.TCPAddr).Port, g.url))
	start := []string{program, "--work-path", home, "--config", config}
	if os.Geteuid() == 0 { // as which Gitea does not run
		must(t, exec.Command("chown", "-R", "nobody", home).Run())
		start = append([]string{"setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"}, start...)
	}
	gitea := func(args string) *exec.Cmd {
		cmd := exec.Command(start[0], slices.Concat(start[1:], strings.Fields(args))...)
		cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
		return cmd
	}
	for _, args := range []string{"migrate", "admin user create --admin --must-change-password=false --username author --email author@example.invalid --password " + giteaPassword} {
		if out, err := gitea(args).CombinedOutput(); err != nil {
			t.Fatalf("gitea %s: %v\n%s", args, err, out)
		}
	}
	must(t, free.Close())
	server := gitea("web")
	must(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	eventually(t, "Gitea starts", func() bool { return g.call("", "GET", "/version", nil).Get("version").Exists() })
	g.call("author", "POST", "/admin/users", object{
		"username": "acme", "email": "acme@example.invalid", "password": giteaPassword, "must_change_password": false,
	})
	for _, login := range []string{"author", "acme"} {
		scopes := []string{"write:repository", "write:issue", "read:user"}
		g.tokens[login] = g.call(login, "POST", "/users/"+login+"/tokens", object{"name": "test", "scopes": scopes}).Get("sha1").Str
	}
	return g
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits for what Gitea does in the background.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !holds(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

// call returns the API's answer to an account, or nothing.
func (g *giteaServer) call(login, method, path string, value any) gjson.Result {
	body, _ := json.Marshal(value)
	request, _ := http.NewRequest(method, g.url+"/api/v1"+path, bytes.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	if login != "" {
		request.SetBasicAuth(login, giteaPassword)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return gjson.Result{}
	}
	defer response.Body.Close()
	body, _ = io.ReadAll(response.Body)
	return gjson.ParseBytes(body)
}

// giteaProject is a repository with one pull request.
type giteaProject struct {
	*giteaServer
	t    *testing.T
	pr   *gittest.PR
	name string
}

func (g *giteaServer) project(t *testing.T) host {
	return &giteaProject{giteaServer: g, t: t, name: fmt.Sprint("shop", g.projects.Add(1))}
}

func (p *giteaProject) api(method, path string, value any) gjson.Result {
	return p.call("author", method, "/repos/author/"+p.name+path, value)
}

func (p *giteaProject) send(refspecs ...string) {
	remote := strings.Replace(p.url, "//", "//author:"+p.tokens["author"]+"@", 1) + "/author/" + p.name
	p.pr.Git(append([]string{"push", "--force", remote}, refspecs...)...)
}

func (p *giteaProject) open(pr *gittest.PR) (server string, env []string) {
	p.pr = pr
	p.call("author", "POST", "/user/repos", object{"name": p.name, "private": true, "default_branch": "main"})
	p.api("PUT", "/collaborators/acme", object{"permission": "write"})
	p.send("main", "HEAD:refs/heads/topic")
	eventually(p.t, "the pull request opens", func() bool {
		return p.api("POST", "/pulls", object{"title": "Open a file", "base": "main", "head": "topic"}).Get("number").Exists()
	})
	return p.url, []string{"GITEA_TOKEN=" + p.tokens["acme"], "PROJECT=author/" + p.name}
}

func (p *giteaProject) push() {
	p.send("main", "HEAD:refs/heads/topic")
	head := p.pr.Head()
	eventually(p.t, "the push shows", func() bool { return p.api("GET", "/git/refs/pull/1/head", nil).Get("0.object.sha").Str == head })
}

// findings are the comments that open with the bot's words on some code.
func (p *giteaProject) findings() (all []gjson.Result) {
	for _, review := range p.api("GET", "/pulls/1/reviews", nil).Get(`#(state!="PENDING")#.id`).Array() {
		comments := p.api("GET", "/pulls/1/reviews/"+review.Raw+"/comments", nil)
		all = append(all, comments.Get(`#(body%"*is not checked*")#`).Array()...)
	}
	slices.SortFunc(all, func(a, b gjson.Result) int { return cmp.Compare(a.Get("id").Int(), b.Get("id").Int()) })
	return all
}

func (p *giteaProject) shown() (all []shownComment) {
	for _, c := range p.findings() {
		body := c.Get("body").Str
		closed := c.Get("resolver").IsObject() || strings.Contains(body, "✓ Resolved")
		all = append(all, shownComment{c.Get("path").Str, int(c.Get("position").Int()), body, closed})
	}
	return all
}

// dismiss fills in the web forms, since the API of Gitea 1.25 can neither reply nor resolve.
func (p *giteaProject) dismiss(place int, words string) {
	jar, _ := cookiejar.New(nil)
	browser := http.Client{Jar: jar}
	submit := func(path string, form url.Values) {
		site, _ := url.Parse(p.url)
		for _, cookie := range jar.Cookies(site) {
			if cookie.Name == "_csrf" {
				form.Set("_csrf", cookie.Value)
			}
		}
		response, err := browser.PostForm(p.url+path, form)
		must(p.t, err)
		if response.Body.Close(); response.StatusCode != http.StatusOK {
			p.t.Fatalf("%s: %s", path, response.Status)
		}
	}
	c, project := p.findings()[place], "/author/"+p.name
	submit("/user/login", url.Values{"user_name": {"author"}, "password": {giteaPassword}})
	submit(project+"/pulls/1/files/reviews/comments", url.Values{
		"origin": {"timeline"}, "side": {"proposed"}, "single_review": {"true"}, "content": {words},
		"path": {c.Get("path").Str}, "line": {c.Get("position").Raw}, "reply": {c.Get("pull_request_review_id").Raw},
	})
	submit(project+"/issues/resolve_conversation", url.Values{"origin": {"timeline"}, "action": {"Resolve"}, "comment_id": {c.Get("id").Raw}})
}

// merge has the server merge, takes its commit, and goes on using the branch.
func (p *giteaProject) merge() {
	eventually(p.t, "the pull request is merged", func() bool {
		p.api("POST", "/pulls/1/merge", object{"Do": "merge"})
		return p.api("GET", "/pulls/1", nil).Get("merged").Bool()
	})
	p.pr.Git("fetch", strings.Replace(p.url, "//", "//author:"+p.tokens["author"]+"@", 1)+"/author/"+p.name, "main")
	p.pr.Git("reset", "--hard", "FETCH_HEAD")
	p.pr.Replace("a.go", "bad(table)", "good(table)")
	p.send("HEAD:refs/heads/topic")
	p.pr.Git("reset", "--hard", "FETCH_HEAD")
}

func TestStoriesOnGitea(t *testing.T) {
	t.Parallel()
	server := startGitea(t)
	tellStories(t, "gitea", server.project)
	t.Run("a wrong token, project or address", func(t *testing.T) {
		s := newStory(t, "gitea", server.project(t))
		recordIt := "dokimi-record --pr 1" + s.options
		for line, want := range map[string]string{
			"GITEA_TOKEN=wrong " + recordIt:                "does not take the token in GITEA_TOKEN",
			"GITEA_TOKEN= " + recordIt:                     "GITEA_TOKEN",
			recordIt + " --project author/typo":            "the project author/typo",
			recordIt + " --forge-url " + server.url + "/x": "the address " + server.url + "/x",
		} {
			if _, stderr, err := s.try(line); err == nil || !strings.Contains(stderr, want) {
				t.Errorf("%s gives %v: %s", line, err, stderr)
			}
		}
	})
}
