package test

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"dokimi/internal/gittest"
)

// giteaProject is a repository with one pull request.
type giteaProject struct {
	*giteaServer
	t    *testing.T
	pr   *gittest.PR
	name string
}

func (g *giteaServer) project(t *testing.T) *giteaProject {
	return &giteaProject{giteaServer: g, t: t, name: fmt.Sprint("shop", g.projects.Add(1))}
}

func (p *giteaProject) api(method, path string, value any) gjson.Result {
	return p.call("author", method, "/repos/author/"+p.name+path, value)
}

func (p *giteaProject) remote() string {
	return strings.Replace(p.url, "//", "//author:"+p.tokens["author"]+"@", 1) + "/author/" + p.name
}

func (p *giteaProject) send(refspecs ...string) {
	p.pr.Git(append([]string{"push", "--force", p.remote()}, refspecs...)...)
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

// browse fills in a web form as some account. The API of Gitea 1.25 can neither reply nor resolve.
func (p *giteaProject) browse(login, path string, form url.Values) {
	jar, _ := cookiejar.New(nil)
	site, _ := url.Parse(p.url)
	submit := func(path string, form url.Values) {
		for _, cookie := range jar.Cookies(site) {
			if cookie.Name == "_csrf" {
				form.Set("_csrf", cookie.Value)
			}
		}
		response, err := (&http.Client{Jar: jar}).PostForm(p.url+path, form)
		if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusOK {
			p.t.Errorf("%s: %v %v", path, err, response)
		}
	}
	submit("/user/login", url.Values{"user_name": {login}, "password": {giteaPassword}})
	form.Set("origin", "timeline")
	submit("/author/"+p.name+path, form)
}

func (p *giteaProject) reply(login string, to gjson.Result, words string) {
	p.browse(login, "/pulls/1/files/reviews/comments", url.Values{
		"side": {"proposed"}, "single_review": {"true"}, "content": {words},
		"path": {to.Get("path").Str}, "line": {to.Get("position").Raw}, "reply": {to.Get("pull_request_review_id").Raw},
	})
}

func (p *giteaProject) mark(login, comment, action string) {
	p.browse(login, "/issues/resolve_conversation", url.Values{"action": {action}, "comment_id": {comment}})
}

func (p *giteaProject) dismiss(place int, words string) {
	comment := p.findings()[place]
	p.reply("author", comment, words)
	p.mark("author", comment.Get("id").Raw, "Resolve")
}

// newerGitea adds the calls of Gitea 1.27 to the server, by way of its web forms.
type newerGitea struct{ *giteaProject }

func (p newerGitea) open(pr *gittest.PR) (server string, env []string) {
	server, env = p.giteaProject.open(pr)
	target, _ := url.Parse(server)
	routes := http.NewServeMux()
	routes.Handle("/", httputil.NewSingleHostReverseProxy(target))
	pulls := "POST /api/v1/repos/author/" + p.name + "/pulls/"
	for call, action := range map[string]string{"resolve": "Resolve", "unresolve": "UnResolve"} {
		routes.HandleFunc(pulls+"comments/{id}/"+call, func(w http.ResponseWriter, r *http.Request) {
			p.mark("acme", r.PathValue("id"), action)
			w.WriteHeader(http.StatusNoContent)
		})
	}
	routes.HandleFunc(pulls+"1/comments/{id}/replies", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		all := p.findings()
		to := slices.IndexFunc(all, func(c gjson.Result) bool { return c.Get("id").Raw == r.PathValue("id") })
		p.reply("acme", all[to], gjson.GetBytes(body, "body").Str)
		w.WriteHeader(http.StatusCreated)
	})
	shim := httptest.NewServer(routes)
	p.t.Cleanup(shim.Close)
	return shim.URL, env
}

// merge has the server merge, takes its commit, and goes on using the branch.
func (p *giteaProject) merge() {
	eventually(p.t, "the pull request is merged", func() bool {
		p.api("POST", "/pulls/1/merge", object{"Do": "merge"})
		return p.api("GET", "/pulls/1", nil).Get("merged").Bool()
	})
	p.pr.Git("fetch", p.remote(), "main")
	p.pr.Git("reset", "--hard", "FETCH_HEAD")
	p.pr.Replace("a.go", "bad(table)", "good(table)")
	p.send("HEAD:refs/heads/topic")
	p.pr.Git("reset", "--hard", "FETCH_HEAD")
}

func TestStoriesOnGitea(t *testing.T) {
	t.Parallel()
	server := startGitea(t)
	tellStories(t, "gitea", func(t *testing.T) host { return server.project(t) })
	for name, wantEdited := range map[string]int{"a fix and its revert": 0, "two findings on one line": 2} {
		t.Run(name+", where the server can resolve", func(t *testing.T) {
			t.Parallel()
			p := newerGitea{server.project(t)}
			stories[name](newStory(t, "gitea", p))
			if edited := strings.Count(fmt.Sprint(p.shown()), "dokimi:thread"); edited != wantEdited {
				t.Errorf("%d comments are edited, want %d", edited, wantEdited)
			}
		})
	}
	t.Run("the head before a push", func(t *testing.T) {
		t.Parallel()
		p := server.project(t)
		s := newStory(t, "gitea", p)
		for _, options := range [][]string{nil, nil, {"--amend"}} {
			want := s.Head()
			s.Commit(gittest.Files{"b.go": want}, options...)
			s.Commit(gittest.Files{"c.go": want})
			s.host.push()
			eventually(t, "the timeline has the push", func() bool {
				return strings.Contains(p.api("GET", "/issues/1/timeline", nil).Raw, s.Head())
			})
			if got := gjson.Get(s.run("dokimi-record --pr 1"+s.options), "before").Str; got != want {
				t.Errorf("the head before is %q, want %s", got, want)
			}
		}
	})
	t.Run("a wrong token, project or address", func(t *testing.T) {
		s := newStory(t, "gitea", server.project(t))
		recordIt := "dokimi-record --pr 1" + s.options
		for line, want := range map[string]string{
			"GITEA_TOKEN=wrong " + recordIt:                                                "does not take the token in GITEA_TOKEN",
			"GITEA_TOKEN= " + recordIt:                                                     "GITEA_TOKEN may see it; that is not set",
			"GITLAB_TOKEN=x " + recordIt + " --forge gitlab":                               "not how GitLab answers",
			recordIt + " --forge-url " + strings.Replace(server.url, "http:", "https:", 1): "HTTPS client; check the address",
			recordIt + " --project author/typo":                                            "the project author/typo",
			recordIt + " --forge-url " + server.url + "/x":                                 "the address " + server.url + "/x",
		} {
			if _, stderr, err := s.try(line); err == nil || !strings.Contains(stderr, want) {
				t.Errorf("%s gives %v: %s", line, err, stderr)
			}
		}
	})
}
