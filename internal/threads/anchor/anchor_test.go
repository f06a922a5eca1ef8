package anchor_test

import (
	"strings"
	"testing"

	"dokimi/internal/git"
	"dokimi/internal/gittest"
	"dokimi/internal/guidance"
	"dokimi/internal/record"
	"dokimi/internal/threads/anchor"
)

const file = "shop.py"

// newPR adds the line "added()" as line 21 of a file on main.
func newPR(t *testing.T) *gittest.PR {
	t.Helper()
	r := gittest.New(t, gittest.Files{file: gittest.Numbered(1, 60), "other.py": "pass\n"})
	return r.OpenPR(gittest.Files{file: gittest.Numbered(1, 20) + "added()\n" + gittest.Numbered(21, 60)})
}

func TestAnchor(t *testing.T) {
	removal := "@@ -30,3 +31,2 @@\n step(30)\n-step(31)"
	for name, c := range map[string]struct {
		alter func(*gittest.PR, *record.Thread)
		want  record.Anchor
	}{
		"as recorded":     {func(*gittest.PR, *record.Thread) {}, record.Anchor{Line: 21}},
		"the line is off": {func(_ *gittest.PR, t *record.Thread) { t.Line = 17 }, record.Anchor{Line: 21}},
		"only a hunk":     {func(_ *gittest.PR, t *record.Thread) { t.Line = 0 }, record.Anchor{Line: 21}},
		"only a line":     {func(_ *gittest.PR, t *record.Thread) { t.Hunk = "" }, record.Anchor{Line: 21}},
		"only a header": {
			func(_ *gittest.PR, t *record.Thread) { t.Hunk = "@@ -0,0 +1 @@" }, record.Anchor{Line: 21},
		},
		"a range, shifted": {func(_ *gittest.PR, t *record.Thread) { t.StartLine, t.Line = 15, 17 }, record.Anchor{
			StartLine: 19, Line: 21,
		}},
		"a hunk with CRLF": {func(_ *gittest.PR, t *record.Thread) {
			t.Line, t.Hunk = 3, record.Optional(strings.ReplaceAll(string(t.Hunk), "\n", "\r\n"))
		}, record.Anchor{Line: 21}},
		"control characters that gh rewrote": {func(p *gittest.PR, t *record.Thread) {
			t.Commit = record.Optional(p.Replace(file, "added()", "added(\"\x1b[0m\")"))
			t.Line, t.Hunk = 2, "@@ -1 +1 @@\n+added(\"^[[0m\")"
		}, record.Anchor{Line: 21}},
		"a name that the file got later": {func(p *gittest.PR, t *record.Thread) {
			t.Path = "store.py"
			p.Commit(gittest.Files{file: gittest.Gone, "store.py": p.Read(file)})
		}, record.Anchor{Line: 21}},
		"a removed line": {func(p *gittest.PR, t *record.Thread) {
			t.Commit = record.Optional(p.Replace(file, "step(31)\n", ""))
			t.Side, t.Line, t.Hunk = record.SideLeft, 31, record.Optional(removal)
		}, record.Anchor{Line: 32, Removed: true}},
		"a removed line, with no hunk": {func(p *gittest.PR, t *record.Thread) {
			t.Commit = record.Optional(p.Replace(file, "step(31)\n", ""))
			t.Side, t.Line, t.Hunk = record.SideLeft, 31, ""
		}, record.Anchor{Line: 32, Removed: true}},
		"the commit is gone": {func(p *gittest.PR, t *record.Thread) {
			p.Replace(file, "step(1)\n", "", "--amend")
			p.Lose(string(t.Commit))
		}, record.Anchor{Method: record.ByHunk, Line: 20}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPR(t)
			c.alter(p, p.Comment(file, "added()", "Why?"))
			p.Squash()
			c.want.File = file
			if c.want.Method == "" {
				c.want.Method = record.ByCommit
			}
			got := p.Anchored()[0]
			if got.Anchor == nil || *got.Anchor != c.want || (got.Task == nil) != (c.want.Method == record.ByHunk) {
				t.Errorf("anchor %+v, task %+v, left out for %q; want %+v", got.Anchor, got.Task, got.LeftOut, c.want)
			}
		})
	}
}

func TestBase(t *testing.T) {
	rebase := func(p *gittest.PR) { p.Land(func() { p.Git("cherry-pick", "main..pr1", "--no-merges") }) }
	fastForward := func(p *gittest.PR) {
		p.Git("merge", "main")
		p.Land(func() { p.Git("merge", "--ff-only", "pr1") })
	}
	landings := map[string]func(*gittest.PR){
		"squash": (*gittest.PR).Squash, "merge": (*gittest.PR).Merge, "rebase": rebase, "fast-forward": fastForward,
	}
	recordings := map[string]func(*gittest.PR){
		"complete":     func(*gittest.PR) {},
		"no head":      func(p *gittest.PR) { p.Ref.Head = "" },
		"null merge":   func(p *gittest.PR) { p.Ref.Merge = "" },
		"merge absent": func(p *gittest.PR) { p.Ref.Merge = record.Optional(strings.Repeat("1", 40)) },
	}
	for landing, land := range landings {
		for _, mergesMain := range []bool{false, true} {
			t.Run(landing, func(t *testing.T) {
				t.Parallel()
				p := newPR(t)
				want := string(p.Ref.Base)
				if mergesMain {
					p.OnMain(func() { want = p.Commit(gittest.Files{"a.py": "a\n"}) })
					p.Git("merge", "main")
					if landing == "fast-forward" { // only the recorded base can tell
						p.Ref.Base = record.Optional(want)
					}
				}
				p.Replace(file, "step(50)", "more()")
				p.Comment(file, "added()", "Why?")
				p.Replace(file, "added()", "changed()")
				p.OnMain(func() { p.Commit(gittest.Files{"b.py": "b\n"}) })
				land(p)
				p.Commit(gittest.Files{"c.py": "c\n"})
				ref := p.Ref
				for recording, alter := range recordings {
					p.Ref = ref
					alter(p)
					if got := p.Anchored()[0]; got.Task == nil || got.Task.Base != want {
						t.Errorf("%s, merges main %t: task %+v, left out for %q; want the base %s",
							recording, mergesMain, got.Task, got.LeftOut, want)
					}
				}
			})
		}
	}
}

func TestThreadsAreCarriedToTheReviewedRevision(t *testing.T) {
	p := newPR(t)
	p.Comment(file, "step(10)", "carried")
	p.Comment(file, "added()", "its line changes")
	p.OnMain(func() { p.Replace(file, "step(1)\n", "first()\nstep(1)\n") })
	p.Replace(file, "added()", "changed()")
	p.Comment(file, "step(40)", "a change comes near")
	p.Git("rebase", "main")
	reviewed := p.Replace(file, "step(43)", "near()")
	p.Comment(file, "step(50)", "on the revision")
	p.Comment(file, "step(55)", "on the revision, and the later of a tie")
	p.Commit(gittest.Files{file: gittest.Gone})
	p.Squash()

	want := []struct {
		line    int
		leftOut record.Optional
	}{{11, ""}, {0, record.LeftLineChanged}, {0, record.LeftChangedNearby}, {52, ""}, {57, ""}}
	for i, got := range p.Anchored() {
		if got.LeftOut != want[i].leftOut || got.Task != nil && (got.Task.Line != want[i].line || got.Task.Reviewed != reviewed) {
			t.Errorf("%s: task %+v, left out for %q; want %+v", got.Comment, got.Task, got.LeftOut, want[i])
		}
	}
	threads := p.Threads()
	for i, got := range anchor.Anchor(p.Open(), threads, anchor.Options{PerRevision: true, Scope: guidance.Scope{}.OrDefault()}) {
		if id := "review_replay_pr1_" + string(threads[i].Commit[:8]); got.Task == nil || got.Task.ID != id {
			t.Errorf("per revision, %s: task %+v, want %s", threads[i].Comment, got.Task, id)
		}
	}
}

func TestLeftOut(t *testing.T) {
	for want, alter := range map[record.Optional]func(*gittest.PR, *record.Thread){
		record.LeftNotMerged:     func(p *gittest.PR, _ *record.Thread) { p.Ref.State = record.StateClosed },
		record.LeftSkipped:       func(_ *gittest.PR, t *record.Thread) { t.Skip = record.SkipBot },
		record.LeftCommitMissing: func(_ *gittest.PR, t *record.Thread) { t.Commit = "--output=/tmp/x" },
		record.LeftFileMissing:   func(_ *gittest.PR, t *record.Thread) { t.Path, t.Hunk = "../outside", "" },
		record.LeftLineNotFound:  func(_ *gittest.PR, t *record.Thread) { t.Line, t.Hunk = 900, "" },
		record.LeftBlobMissing:   func(p *gittest.PR, t *record.Thread) { p.Lose(string(t.Commit) + ":" + file) },
		record.LeftGuidance: func(_ *gittest.PR, t *record.Thread) {
			t.Path, t.Line, t.Hunk = "docs/AGENTS.md", 1, ""
		},
		record.LeftNotText: func(_ *gittest.PR, t *record.Thread) { t.Path, t.Hunk = "logo.png", "" },
	} {
		t.Run(string(want), func(t *testing.T) {
			t.Parallel()
			p := newPR(t)
			p.Commit(gittest.Files{"docs/AGENTS.md": "Be kind.\n", "logo.png": "\x00PNG"})
			thread := p.Comment(file, "added()", "Why?")
			p.Squash()
			alter(p, thread)
			if got := p.Anchored()[0]; got.Task != nil || got.LeftOut != want {
				t.Errorf("task %+v, left out for %q", got.Task, got.LeftOut)
			}
		})
	}
}

func TestFileOverTheLimitCostsOnlyItsThreads(t *testing.T) {
	p := newPR(t)
	p.Commit(gittest.Files{"big.txt": strings.Repeat("0123456\n", git.MaxBlobSize/8+1)})
	big := p.Comment(file, "added()", "Why?")
	big.Path, big.Hunk = "big.txt", ""
	p.Comment(file, "added()", "Why?")
	p.Merge()
	if got := p.Anchored(); got[0].LeftOut != record.LeftTooLarge || got[1].Task == nil {
		t.Errorf("left out for %q and %q", got[0].LeftOut, got[1].LeftOut)
	}
}

func TestNameThatIsNoUTF8CostsOnlyItsThreads(t *testing.T) {
	p := newPR(t)
	p.Comment(file, "added()", "Why?")
	// By the index, since some file systems refuse such a name.
	p.Git("update-index", "--add", "--cacheinfo", "100644,"+p.Git("rev-parse", "HEAD:"+file)+",caf\xe9.py")
	p.Git("commit", "--message", "Copy")
	odd := p.Comment(file, "added()", "Why?")
	odd.Path = "caf\ufffd.py"
	if got := p.Anchored(); got[0].Anchor == nil || got[1].Anchor != nil || got[1].LeftOut != record.LeftNotText {
		t.Errorf("anchors %+v and %+v, left out for %q", got[0].Anchor, got[1].Anchor, got[1].LeftOut)
	}
}

func TestStackedPullRequestStartsWhereItsParentEnded(t *testing.T) {
	squash := (*gittest.PR).Squash
	for name, c := range map[string]struct {
		land      func(*gittest.PR)
		commented string
		isStacked bool
	}{
		"squashed": {squash, file, true},
		"merged":   {(*gittest.PR).Merge, file, true},
		"rebased":  {func(p *gittest.PR) { p.Land(func() { p.Git("cherry-pick", "main..pr1") }) }, file, true},
		"changed in review, then squashed": {func(p *gittest.PR) {
			p.Replace("base.py", "step(105)", "better()")
			p.Squash()
		}, file, true},
		"the review is of the parent's file": {squash, "base.py", false},
		"the parent never lands": {
			func(p *gittest.PR) { p.Git("switch", "main"); p.Commit(gittest.Files{"c.py": "c\n"}) }, file, false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			parent := newPR(t)
			want := parent.Commit(gittest.Files{"base.py": gittest.Numbered(101, 110)})
			child := parent.OpenPR(nil)
			child.Git("reset", "--hard", want)
			child.Replace(file, "step(50)", "childs_work()")
			child.Comment(c.commented, "step(1", "Why?")
			child.Git("switch", "pr1")
			c.land(parent)
			if !c.isStacked {
				want = string(child.Ref.Base)
			}
			child.Ref.Base = record.Optional(child.Head()) // GitHub moves it to the base branch
			child.Git("switch", "pr2")
			child.Git("merge", "--strategy-option=theirs", "main")
			child.Squash()
			if got := child.Anchored()[0]; got.Task == nil || got.Task.Base != want {
				t.Errorf("task %+v, left out for %q; want the base %s", got.Task, got.LeftOut, want)
			}
		})
	}
}
