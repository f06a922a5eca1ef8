package evidence_test

import (
	"strings"
	"testing"

	"dokimi/internal/gittest"
	"dokimi/internal/history"
	"dokimi/internal/threads/verdict/evidence"
)

func contextOf(t *testing.T, p *gittest.PR) evidence.Context {
	t.Helper()
	p.Squash()
	threads := p.Anchored()
	pr, err := history.LoadThreads(p.Open(), threads)
	if err != nil {
		t.Fatal(err)
	}
	context, err := evidence.Gather(pr, threads, 5)[0].Context()
	if err != nil {
		t.Fatal(err)
	}
	return context
}

func TestContextShowsTheNearestPartOfALargeChange(t *testing.T) {
	p := gittest.New(t, nil).OpenPR(gittest.Files{"a.py": gittest.Numbered(1, 2000)})
	p.Comment("a.py", "step(1000)", "Why?")
	for range 27 {
		p.Commit(nil)
	}
	p.Commit(gittest.Files{"a.py": strings.ReplaceAll(gittest.Numbered(1, 2000), "step", "leap")})
	c := contextOf(t, p)
	if !strings.Contains(c.Diff, "step(1000)") || !strings.Contains(c.Diff, "leap(1000)") || len(c.Diff) > 9000 {
		t.Errorf("the diff is\n%s", c.Diff)
	}
	if last := strings.Join(c.Commits[25:], " "); !strings.HasSuffix(last, "near the comment] (2 more commits not shown)") {
		t.Errorf("the commits end in %q", last)
	}
}

func TestContextShowsAFileThatAReplyNames(t *testing.T) {
	p := gittest.New(t, nil).OpenPR(gittest.Files{"a.py": gittest.Numbered(1, 20)})
	p.Comment("a.py", "step(10)", "Why?", "See notes.md now.")
	p.Commit(gittest.Files{"docs/notes.md": "Rounding comes last.\n", "other.py": "pass\n"})
	if c := contextOf(t, p); len(c.Related) != 1 || c.Related[0].Added != "Rounding comes last.\n" {
		t.Errorf("the changes elsewhere are %+v", c.Related)
	}
}
