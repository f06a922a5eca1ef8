package push_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"dokimi/internal/bot/push"
	"dokimi/internal/git"
	"dokimi/internal/gittest"
	"dokimi/internal/judge"
	"dokimi/internal/marker"
	"dokimi/internal/record"
)

const suggestion = "```suggestion\nread(name)\n```"

// describe shows what a push did to a comment, with "asks" if a judge is to be asked.
func describe(result push.Result) string {
	p := result.Push
	words := []string{string(p.Bucket), p.Status, fmt.Sprint(p.Line)}
	for _, flag := range []struct {
		name  string
		holds bool
	}{
		{"unchanged", p.Unchanged}, {"deleted", p.Deleted}, {"undone", p.Undone}, {"newer", p.Newer},
		{"asks", len(push.Questions([]push.Result{result})) > 0},
	} {
		if flag.holds {
			words = append(words, flag.name)
		}
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

func TestWhatAPushDidToAComment(t *testing.T) {
	first := gittest.Numbered(1, 12) + "open(path)\n" + gittest.Numbered(14, 80)
	with := func(pairs ...string) gittest.Files {
		return gittest.Files{"a.go": strings.NewReplacer(pairs...).Replace(first)}
	}
	fix, far := with("open(path)", "read(name)"), with("step(70)", "other()")
	const candidate, present = "fix_candidate still_present ", "still_present still_present 13 unchanged undone"
	for name, c := range map[string]struct {
		comment string
		// The last of the commits is the push.
		commits []gittest.Files
		change  func(*push.Push, *record.Thread)
		want    string
	}{
		"another file": {
			"Hm.", []gittest.Files{{"b.go": "x\n"}}, nil, "missing_file missing_file 13 unchanged undone",
		},
		"far off": {"Hm.", []gittest.Files{far}, nil, present},
		"at the window": {
			"Hm.", []gittest.Files{with("step(16)", "other()")}, nil, candidate + "13 unchanged asks",
		},
		"past the window": {"Hm.", []gittest.Files{with("step(17)", "other()")}, nil, present},
		"a quoted word": {
			"Call `close`.", []gittest.Files{with("step(38)", "close()")}, nil, candidate + "13 unchanged asks",
		},
		"that word, far off": {"Call `close`.", []gittest.Files{with("step(39)", "close()")}, nil, present},
		"another word":       {"Call `close`.", []gittest.Files{with("step(38)", "other()")}, nil, present},
		"changed and back":   {"Hm.", []gittest.Files{with("open(path)", "open(path, 1)"), with()}, nil, present},
		"changed and back, with a near": {
			"Hm.", []gittest.Files{with("open(path)", "open(path) // hm"), with("step(14)", "other()")}, nil, candidate + "13 unchanged undone asks",
		},
		"a name, far off": {
			"Call `close_all`.", []gittest.Files{with("step(70)", "close_all()")}, nil, candidate + "13 unchanged asks",
		},
		"its line": {"Hm.", []gittest.Files{fix}, nil, candidate + "13 asks"},
		"deleted":  {"Hm.", []gittest.Files{with("open(path)\n", "")}, nil, candidate + "13 deleted asks"},
		"shifted": {
			"Hm.", []gittest.Files{with("step(1)\n", "")}, nil, "still_present still_present 12 unchanged undone",
		},
		"its suggestion": {suggestion, []gittest.Files{fix}, nil, "fix_candidate fixed 13"},
		"its diff": {
			"```diff\n-open(path)\n+read(name)\n```", []gittest.Files{fix}, nil, "fix_candidate fixed 13",
		},
		"one of its diffs": {
			"```diff\n-open(path)\n+read(name)\n```\n```diff\n+guard()\n```",
			[]gittest.Files{fix}, nil, candidate + "13 asks",
		},
		"in an earlier push": {"Hm.", []gittest.Files{fix, {"b.go": "x\n"}}, nil, candidate + "13 asks"},
		"near, and earlier": {
			"Hm.", []gittest.Files{with("step(14)", "other()"), {"b.go": "x\n"}},
			nil, "missing_file missing_file 13 unchanged",
		},
		"undone, with a near": {
			suggestion, []gittest.Files{fix, with("step(14)", "other()")}, nil, candidate + "13 unchanged undone asks",
		},
		"back, with a remark": {
			suggestion, []gittest.Files{fix, with("(path)", "(path) // hm")}, nil, candidate + "13 undone asks",
		},
		"only a remark": {
			suggestion, []gittest.Files{with("(path)", "(path) // hm")}, nil, candidate + "13 asks",
		},
		"no judge": {
			"Hm.", []gittest.Files{fix}, func(p *push.Push, _ *record.Thread) { p.Judged = false }, candidate + "13",
		},
		"another tool's": {
			"Hm.", []gittest.Files{fix}, func(p *push.Push, _ *record.Thread) { p.Name = "lint" }, candidate + "13",
		},
		"this tool's": {
			marker.Marker{Name: "lint"}.Append("Hm."), []gittest.Files{fix},
			func(p *push.Push, _ *record.Thread) { p.Name = "lint" }, candidate + "13 asks",
		},
		"replies are missing": {
			suggestion, []gittest.Files{fix},
			func(_ *push.Push, t *record.Thread) { t.Incomplete = true }, candidate + "13",
		},
		"resolved": {
			"Hm.", []gittest.Files{fix}, func(_ *push.Push, t *record.Thread) { t.Resolved, t.ResolvedBy = new(true), "owner" }, "resolved 13",
		},
		"resolved by the author": {
			"Hm.", []gittest.Files{fix}, func(_ *push.Push, t *record.Thread) { t.Resolved, t.ResolvedBy = new(true), "author" }, "resolved 13 asks",
		},
		"no head before": {
			suggestion, []gittest.Files{fix},
			func(p *push.Push, _ *record.Thread) { p.Before = "" }, "still_present still_present 13",
		},
		"no anchor": {
			"Hm.", []gittest.Files{fix}, func(_ *push.Push, t *record.Thread) { t.Anchor = nil },
			"missing_file missing_file 13 unchanged",
		},
		"on this head": {"Hm.", []gittest.Files{far}, func(p *push.Push, t *record.Thread) {
			t.Commit = record.Optional(p.After)
		}, present},
		"newer": {"Hm.", []gittest.Files{far, fix}, func(p *push.Push, t *record.Thread) {
			p.Before, p.After, t.Commit = git.ID(t.Commit), p.Before, record.Optional(p.After)
		}, "still_present still_present 13 newer"},
		"pushed back": {"Hm.", []gittest.Files{far, fix}, func(p *push.Push, t *record.Thread) {
			p.Before, p.After, t.Commit = p.After, p.Before, record.Optional(p.After)
		}, candidate + "13 asks"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := gittest.New(t, gittest.Files{"README": "shop\n"}).OpenPR(with())
			p.Comment("a.go", "open(path)", c.comment)
			pushed := push.Push{Window: 3, Judged: true, After: git.ID(p.Head())}
			for _, files := range c.commits {
				pushed.Before, pushed.After = pushed.After, git.ID(p.Commit(files))
			}
			threads := p.Anchored()
			if c.change != nil {
				c.change(&pushed, &threads[0])
			}
			results := pushed.Examine(p.Open(), threads)
			if got := describe(results[0]); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if name == "its line" {
				checkAnswers(t, results)
			}
		})
	}
}

func checkAnswers(t *testing.T, results []push.Result) {
	t.Helper()
	for want, answers := range map[string][]judge.Answer[judge.YesNo]{
		"fixed":                {{Value: judge.YesNo{Yes: true}}},
		"still_present":        {{}},
		"still_presentno luck": {{Value: judge.YesNo{Yes: true}, Err: errors.New("no luck")}},
	} {
		if got := push.WithAnswers(results, answers)[0].Push; got.Status+got.Judge.Error != want {
			t.Errorf("%+v gives %+v", answers, got)
		}
	}
	if got := push.WithAnswers(results, nil)[0].Push; got.Judge != nil {
		t.Errorf("no answer gives %+v", got)
	}
}
