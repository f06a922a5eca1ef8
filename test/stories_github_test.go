package test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"dokimi/internal/gittest"
	"dokimi/internal/record"
)

func TestStoriesOnGitHub(t *testing.T) {
	t.Parallel()
	tellStories(t, "github", func(t *testing.T) host { return &standIn{t: t} })
}

func (g *standIn) open(pr *gittest.PR) (server string, env []string) {
	g.pr = pr
	env = g.serve()
	return strings.TrimPrefix(env[0], "GITHUB_GRAPHQL_URL="), env
}

// The stand-in looks at the clone itself.
func (g *standIn) push()  { g.pr.Ref.Base = record.Optional(g.pr.Git("rev-parse", "main")) }
func (g *standIn) merge() {}

func (g *standIn) shown() (all []shownComment) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, t := range g.threads {
		if !t.deleted {
			all = append(all, shownComment{t.path, t.line, t.bodies[0], t.resolvedBy != ""})
		}
	}
	return all
}

func (g *standIn) dismiss(place int, words string) {
	g.threads[place].say("author", words)
	g.threads[place].resolvedBy = "author"
}

func TestAPersonsTokenMakesOnlyOurCommentsTheBots(t *testing.T) {
	t.Parallel()
	g := &standIn{t: t, viewer: "alice"}
	s := newStory(t, "github", g)
	own := &standInThread{path: "a.go", line: 13, commit: s.Head()}
	own.say("alice", "`path` is not checked")
	g.threads = append(g.threads, own)
	s.review("a.go:13 a.go:13 a.go:43")
	const bots = ` | dokimi-mine --where '.type == "thread"' --jq .skip`
	if got := s.run("dokimi-record --pr 1" + s.options + bots); strings.Count(got, "bot") != 2 || !strings.HasPrefix(got, "null") {
		t.Errorf("a replay would skip %q", got)
	}
	g.threads[2].resolvedBy = "alice" // by hand, which is a dismissal
	s.Replace("a.go", "bad(path)", "good(path)")
	s.review("a.go:13 a.go:13x a.go:43x")
	s.reviewAgain()
}

func TestAResolveThatWasCutOffIsNoDismissal(t *testing.T) {
	t.Parallel()
	g := &standIn{t: t, viewer: "alice"}
	s := newStory(t, "github", g)
	s.review("a.go:13 a.go:43")
	s.Replace("a.go", "bad(path)", "good(path)")
	s.plan()
	g.faults["resolve"] = []fault{func(w http.ResponseWriter, _ *http.Request, carryOut func() object) {
		g.faults["reply"], g.faults["edit"] = []fault{answer(400, "")}, []fault{answer(400, "")}
		fmt.Fprint(w, toJSON(t, carryOut()))
	}}
	_, _, _ = s.try(s.post())
	s.expect("a.go:13x a.go:43")
	s.Git("revert", "--no-edit", "HEAD")
	s.review("a.go:13 a.go:43")
}

func TestAnotherWorkflowsPendingReviewIsWaitedFor(t *testing.T) {
	t.Parallel()
	g := &standIn{t: t, draft: "Another workflow is writing this."}
	s := newStory(t, "github", g)
	s.plan()
	post := s.post() + " --settle 1ms"
	if _, stderr, err := s.try(post); err == nil || !strings.Contains(stderr, "pending review") || g.writes != 0 {
		t.Fatalf("%d writes, and %v: %s", g.writes, err, stderr)
	}
	g.faults["read"] = []fault{nil, nil, func(w http.ResponseWriter, _ *http.Request, carryOut func() object) {
		g.draft = ""
		fmt.Fprint(w, toJSON(t, carryOut()))
	}}
	s.run(post)
	s.expect("a.go:13 a.go:43")
}

// The second run starts and ends between the first one's read and its write.
func TestWhatTwoRunsSayTwiceIsRemoved(t *testing.T) {
	t.Parallel()
	g := &standIn{t: t}
	s := newStory(t, "github", g)
	overtaken := []fault{func(w http.ResponseWriter, _ *http.Request, carryOut func() object) {
		if _, stderr, err := s.try(s.post()); err != nil {
			t.Errorf("%v: %s", err, stderr)
		}
		fmt.Fprint(w, toJSON(t, carryOut()))
	}}
	g.faults["review"] = overtaken
	s.review("a.go:13 a.go:43")
	g.faults["reply"] = overtaken
	s.Replace("a.go", "bad(path)", "good(path)")
	s.review("a.go:13x a.go:43")
	if len(g.threads) != 4 || len(g.threads[0].bodies) != 2 {
		t.Errorf("%d threads were made, and the first says %q", len(g.threads), g.threads[0].bodies)
	}
}

func TestASilentReopeningStandsWithRepliesOff(t *testing.T) {
	b := newBot(t)
	b.dedup = " --post-fixed-reply=false"
	b.push("a.go:13", suggesting(13, "open(safe)"))
	b.Replace("a.go", "open(path)", "open(safe)")
	b.push("a.go:13x")
	b.github.threads[0].resolvedBy = ""
	b.Replace("b.go", "step(1)\n", "")
	b.push("a.go:13x")
}
