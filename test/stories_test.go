package test

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"dokimi/internal/gittest"
	"dokimi/internal/record"
)

// host is a forge as the people on it use it. It shares no code with the client under test.
type host interface {
	// open publishes main, and the branch that is checked out as pull request 1. Env holds the
	// bot's token, and PROJECT if that is not acme/shop.
	open(pr *gittest.PR) (server string, env []string)
	// push force-pushes main and the branch.
	push()
	// shown lists the bot's findings, oldest first.
	shown() []shownComment
	// dismiss has the author answer one of them, and resolve it.
	dismiss(place int, words string)
	// merge follows a merge into main in the clone.
	merge()
}

// shownComment is a finding as a person sees it, at the place where it was posted.
type shownComment struct {
	path   string
	line   int
	body   string
	closed bool
}

// story is a pull request on some forge, whose linter reports each line that calls bad.
type story struct {
	shell
	*gittest.PR
	host          host
	files, before string
	// options name the forge.
	options string
	// suggestion, if set, comes with each finding, and the linter is then a model, whose silence shows nothing.
	suggestion *string
	// onWrite, if set, is called once the server has answered a write.
	onWrite atomic.Pointer[func()]
	writes  atomic.Int32
}

// stories are the one contract of all forges. Each starts with findings on the lines 13 and 43 of a.go.
var stories = map[string]func(*story){
	"a first push and a rerun": func(s *story) {
		s.review("a.go:13 a.go:43")
		s.reviewAgain()
	},
	"a fix and its revert": func(s *story) {
		s.review("a.go:13 a.go:43")
		s.Replace("a.go", "bad(path)", "good(path)")
		s.review("a.go:13x a.go:43")
		s.reviewAgain()
		s.Git("revert", "--no-edit", "HEAD")
		s.review("a.go:13 a.go:43")
		s.reviewAgain()
		s.Replace("a.go", "bad(path)", "better(path)")
		s.review("a.go:13x a.go:43")
	},
	"a force-push onto a newer base": func(s *story) {
		s.review("a.go:13 a.go:43")
		s.OnMain(func() { s.Replace("a.go", "step(1)\n", "first()\nsecond()\nstep(1)\n") })
		s.Git("rebase", "main")
		s.Replace("a.go", "bad(table)", "good(table)", "--amend")
		s.review("a.go:13 a.go:43x")
		s.reviewAgain()
	},
	"an applied suggestion": func(s *story) {
		s.suggestion = new("good(path)")
		s.review("a.go:13 a.go:43")
		s.Replace("a.go", "bad(path)", "good(path)")
		s.Replace("a.go", "bad(table)", "other(table)")
		s.review("a.go:13x a.go:43")
	},
	"a rename": func(s *story) {
		s.review("a.go:13 a.go:43")
		s.Commit(gittest.Files{"a.go": gittest.Gone, "c.go": s.Read("a.go")})
		s.review("a.go:13 a.go:43")
		s.Replace("c.go", "bad(path)", "good(path)")
		s.review("a.go:13x a.go:43")
	},
	"a dismissal": func(s *story) {
		s.review("a.go:13 a.go:43")
		s.host.dismiss(0, "By design.")
		s.Replace("a.go", "step(100)", "other()")
		s.review("a.go:13x a.go:43")
		s.reviewAgain()
	},
	"two findings on one line": func(s *story) {
		s.Replace("a.go", "bad(path)", "bad(path) + bad(mode)")
		s.review("a.go:13 a.go:13 a.go:43")
		s.Replace("a.go", "bad(path)", "good(path)")
		s.review("a.go:13x a.go:13 a.go:43")
		s.reviewAgain()
		s.Replace("a.go", "bad(mode)", "good(mode)")
		s.review("a.go:13x a.go:13x a.go:43")
	},
	"a hundred findings and a kill in mid-post": func(s *story) {
		want := s.flood(98)
		s.plan()
		s.killAtFirstWrite()
		if posted := len(s.host.shown()); posted == 0 || posted == 100 {
			s.Fatalf("%d comments at the kill", posted)
		}
		s.review(want)
		s.reviewAgain()
	},
	"two runs at once": func(s *story) {
		s.plan()
		s.run(s.post() + " & first=$!; " + s.post() + "; wait $first")
		s.expect("a.go:13 a.go:43")
	},
	"a merge, its recording and the verdicts": func(s *story) {
		s.review("a.go:13 a.go:43")
		s.Replace("a.go", "bad(path)", "good(path)")
		s.review("a.go:13x a.go:43")
		s.Merge()
		s.host.merge()
		for _, chosen := range []string{"--last 1 --reviewers bots", "--commit " + s.Head()} {
			verdicts := s.run("dokimi-record " + chosen + s.options + " | dokimi-mine --strict --reviewers bots | dokimi-anchor | dokimi-addressed")
			if got := gjson.Get(verdicts, `..#(type=="thread")#.[anchor.line,addressed]`).Raw; got != "[[13,true],[43,false]]" {
				s.Errorf("%s: the verdicts are %s\n%s", chosen, got, verdicts)
			}
		}
	},
}

// tellStories runs the contract against one forge.
func tellStories(t *testing.T, forge string, newHost func(*testing.T) host) {
	t.Helper()
	for name, tell := range stories {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tell(newStory(t, forge, newHost(t)))
		})
	}
}

func newStory(t *testing.T, forge string, h host) *story {
	t.Helper()
	r := gittest.New(t, gittest.Files{"a.go": gittest.Numbered(1, 120)})
	changed := strings.NewReplacer("step(13)", "bad(path)", "step(43)", "bad(table)").Replace(r.Read("a.go"))
	s := &story{PR: r.OpenPR(gittest.Files{"a.go": changed}), host: h, files: t.TempDir()}
	server, env := h.open(s.PR)
	env = append([]string{"PROJECT=acme/shop", "FILES=" + s.files, "DOKIMI_RECORD_CACHE=" + t.TempDir()}, env...)
	s.shell = shell{TB: t, dir: r.Dir, env: env}
	s.options = ` --forge ` + forge + ` --forge-url ` + s.watch(server) + ` --project "$PROJECT" --pace 1ms --timeout 5m`
	return s
}

// watch returns a way to a server on which writes are counted.
func (s *story) watch(server string) string {
	target, _ := url.Parse(server)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		answer := httptest.NewRecorder()
		proxy.ServeHTTP(answer, r)
		if r.Method != http.MethodGet && !bytes.HasPrefix(body, []byte(`{"query":"query`)) {
			s.writes.Add(1)
			if hook := s.onWrite.Swap(nil); hook != nil {
				(*hook)()
			}
		}
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes())
	}))
	s.Cleanup(front.Close)
	return front.URL
}

var badCall = regexp.MustCompile(`bad\((\w+)\)`)

func (s *story) lint() string {
	findings := []record.Finding{}
	for name := range strings.FieldsSeq(s.Git("ls-files")) {
		for i, line := range strings.Split(s.Read(name), "\n") {
			for _, call := range badCall.FindAllStringSubmatch(line, -1) {
				findings = append(findings, record.Finding{
					File: name, Line: record.Line(i + 1), Rule: "B-" + call[1], Message: "`" + call[1] + "` is not checked",
					Suggestion: s.suggestion,
				})
			}
		}
	}
	return toJSON(s, findings)
}

// plan pushes, and plans what to post.
func (s *story) plan() {
	s.Helper()
	s.host.push()
	gittest.Write(s, filepath.Join(s.files, "findings"), s.lint())
	s.run(`dokimi-record --pr 1` + s.options + ` | dokimi-mine --strict --from @me | dokimi-anchor | dokimi-addressed --push ` + s.before +
		`..HEAD | dokimi-dedup --name lint --max-comments 200 --findings "$FILES/findings" >"$FILES/plan" ` +
		fmt.Sprint("--exhaustive=", s.suggestion == nil))
	s.before = s.Head()
}

func (s *story) post() string { return `dokimi-post --settle 1s "$FILES/plan"` + s.options }

// review is the bot's run on a push.
func (s *story) review(want string) {
	s.Helper()
	s.plan()
	s.run(s.post())
	s.expect(want)
}

// reviewAgain posts the last plan again, and then runs the bot on the same head. Neither may write.
func (s *story) reviewAgain() {
	s.Helper()
	before := s.writes.Load()
	s.run(s.post())
	s.plan()
	if plan := s.run(s.post()); s.writes.Load() != before {
		s.Fatalf("a rerun writes; its plan is\n%.2000s", plan)
	}
}

// expect describes each finding as its place, with an x if it is closed.
func (s *story) expect(want string) {
	s.Helper()
	var got []string
	for _, comment := range s.host.shown() {
		place := fmt.Sprint(comment.path, ":", comment.line)
		if comment.closed {
			place += "x"
		}
		got = append(got, place)
	}
	if wanted := strings.Fields(want); !slices.Equal(got, wanted) {
		s.Fatalf("the comments are %q, want %q; the plan was\n%.3000s", got, want, s.run(`cat "$FILES/plan"`))
	}
}

// flood commits so many more findings, and returns what is then to be shown.
func (s *story) flood(count int) string {
	code, want := "", "a.go:13 a.go:43"
	for line := 1; line <= count; line++ {
		code, want = code+fmt.Sprintf("bad(v%d)\n", line), want+fmt.Sprint(" new.go:", line)
	}
	s.Commit(gittest.Files{"new.go": code})
	return want
}

// killAtFirstWrite posts, and is killed after the server has acted and before it has answered.
func (s *story) killAtFirstWrite() {
	s.Helper()
	started := make(chan *exec.Cmd, 1)
	s.onWrite.Store(new(func() { _ = (<-started).Process.Kill() }))
	posting := s.command("exec " + s.post())
	if err := posting.Start(); err != nil {
		s.Fatal(err)
	}
	started <- posting
	if posting.Wait() == nil {
		s.Fatal("the post was not killed")
	}
}
