package plan

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"dokimi/internal/bot/push"
	"dokimi/internal/findings"
	"dokimi/internal/git"
	"dokimi/internal/gittest"
	"dokimi/internal/judge"
	"dokimi/internal/marker"
	"dokimi/internal/record"
)

// stage is a pull request that adds lines 1 to 80 of a.go, and some heads that follow its first.
type stage struct {
	*testing.T
	ref   record.PRRef
	repo  *git.Repo
	heads map[string]git.ID
}

const flawed, mended = "file = open(path, mode)\n", "file = read(name)\n"

func newStage(t *testing.T) stage {
	t.Helper()
	t.Parallel()
	first := gittest.Numbered(1, 12) + flawed + gittest.Numbered(14, 80)
	old := gittest.Numbered(1, 40)
	p := gittest.New(t, gittest.Files{"old.go": old, "still.go": "stay()\n"}).OpenPR(gittest.Files{"a.go": first})
	s := stage{T: t, ref: p.Ref, heads: map[string]git.ID{"first": git.ID(p.Head())}}
	with := func(pairs ...string) gittest.Files {
		return gittest.Files{"a.go": strings.NewReplacer(pairs...).Replace(first)}
	}
	for name, files := range map[string]gittest.Files{
		"other file": {"b.go": "more()\n"},
		"old code":   {"old.go": strings.Replace(old, "step(20)", "other()", 1)},
		"far":        with("step(70)", "other()"),
		"near":       with("step(14)", "guard()"),
		"mended":     with(flawed, mended),
		"split":      with(flawed, "one()\ntwo()\nthree()\n", "step(40)", "other()"),
		"indented":   with(flawed, "\t"+flawed),
		"old ending": {"old.go": strings.NewReplacer("step(5)", "five(\r)", "step(20)", "other()").Replace(old)},
		"deleted":    with(flawed, ""),
		"moved":      with(flawed, "", "step(60)\n", "step(60)\n"+flawed),
		"shifted":    with("step(2)\n", "step(2)\none()\ntwo()\n"),
		"typed":      with(flawed, "file: TextIO = open(path, mode)\n"),
		"widened":    with(flawed, "file = open(root + path, mode)\n"),
		"silenced":   with(flawed, "file = open(path, mode)  # noqa: SIM115\n"),
		"disabled":   with("step(2)\n", "step(2)\n/* eslint-disable */\n"),
		"renamed":    {"a.go": gittest.Gone, "c.go": first},
	} {
		p.Git("switch", "--detach", string(s.heads["first"]))
		s.heads[name] = git.ID(p.Commit(files))
	}
	p.Git("switch", "--detach", string(s.heads["mended"]))
	s.heads["reverted"] = git.ID(p.Commit(with()))
	s.repo = p.Open()
	return s
}

// posted is a comment of ours on the first head, with what has become of it.
type posted struct {
	record.Finding
	name string
	// replies are "fixed", "closed" or "back" for ours, and else the author's words.
	replies    []string
	resolvedBy record.Optional
	change     func(*record.Thread)
	// judged and status are what the judge said of its fix.
	judged *record.Judgement
	status string
}

func (s stage) thread(number int, c posted) record.Thread {
	mark := marker.Marker{
		Key: marker.CommentKey(c.name, string(s.heads["first"]), c.Finding), Rule: c.Rule, Name: c.name,
		Message: marker.Digest(c.Message), Code: marker.Digest(flawed), Severity: cmp.Or(c.Severity, record.Minor),
	}
	thread := record.Thread{Mined: record.Mined{
		ID: fmt.Sprint("t", number), NodeID: record.Optional(fmt.Sprint("t", number)),
		PR: s.ref, Path: c.File, Line: c.Line,
		Commit: record.Optional(s.heads["first"]), Reviewer: "acme",
		Bot: true, Resolved: new(c.resolvedBy != ""), ResolvedBy: c.resolvedBy,
		Comment: mark.Append(writer{}.body(c.Finding, c.name, func(string) string { return "suggestion" })),
	}}
	thread.Anchor = &record.Anchor{Method: record.ByCommit, File: c.File, Line: int(c.Line)}
	ours := map[string]marker.Marker{
		"fixed":  {Fixed: true, Seen: marker.SeenOnLines},
		"closed": {Fixed: true, Closed: true, Seen: marker.SeenOnLines}, "back": {Back: true},
	}
	for _, said := range c.replies {
		reply := record.Reply{Author: "author", Body: said}
		if mark, isOurs := ours[said]; isOurs {
			reply = record.Reply{Author: "acme", Bot: true, Body: mark.Append(said)}
		}
		thread.Replies = append(thread.Replies, reply)
	}
	if c.change != nil {
		c.change(&thread)
	}
	return thread
}

// scene is one push, and what its plan must be.
type scene struct {
	name string
	// head follows the first, unless before names another.
	before, head string
	comments     []posted
	found        []record.Finding
	tool         string
	run          record.RunState
	watched      bool
	summary      string
	options      func(*Options)
	// want has each action, each dropped finding's reason, and the number that stands for a gate.
	want string
}

func asLinter(o *Options) { o.Exhaustive = true }

func both(first, second func(*Options)) func(*Options) {
	return func(o *Options) {
		first(o)
		second(o)
	}
}

func judgeSays(answer string) func(*Options) {
	return func(o *Options) {
		o.Judge = judge.New(judge.Config{Command: "echo '" + answer + "'", Timeout: time.Minute, Jobs: 1, MaxCalls: 99})
	}
}

func (s stage) plan(c scene) Plan {
	s.Helper()
	options := Options{Distance: 10, Resolve: true, Reply: true, MaxResolves: 10, MaxComments: 100, MaxRepinned: 10}
	if c.options != nil {
		c.options(&options)
	}
	pushed := push.Push{Before: s.heads[cmp.Or(c.before, "first")], After: s.heads[cmp.Or(c.head, "far")], Window: 3}
	var threads []record.Thread
	for i, comment := range c.comments {
		threads = append(threads, s.thread(i+1, comment))
	}
	for i, result := range pushed.Examine(s.repo, threads) {
		threads[i].Pushed = result.Pushed
		if comment := c.comments[i]; comment.judged != nil {
			threads[i].Push.Judge, threads[i].Push.Status = comment.judged, cmp.Or(comment.status, record.StillPresent)
			threads[i].Push.FixSeen = comment.status == record.StatusFixed
		}
	}
	pull := &record.PR{PRRef: s.ref}
	pull.Push = &record.Push{Before: record.Optional(pushed.Before), After: string(pushed.After)}
	if c.summary != "" {
		pull.Summaries = []record.Summary{{Key: "old", Body: c.summary}}
	}
	report := findings.Report{Run: record.Run{State: cmp.Or(c.run, record.RunWhole)}}
	for _, f := range c.found {
		report.Findings = append(report.Findings, findings.Finding{Finding: f, Tool: c.tool})
	}
	read, err := ReadPush(s.repo, pull, threads)
	if err != nil {
		s.Fatal(err)
	}
	plan, err := Make(s.Context(), read, ToolRun{Report: report, Caps: findings.Reader{}.Caps(report), Watched: c.watched}, options)
	if err != nil {
		s.Fatal(err)
	}
	return plan
}

func describe(plan Plan) string {
	var parts []string
	for _, a := range plan.Actions {
		switch mark, body, _ := marker.Parse(a.Body); a.Action {
		case record.ActionComment:
			parts = append(parts, fmt.Sprint("comment ", a.Line))
		case record.ActionSummary:
			places := []string{"summary"}
			for _, listed := range rowsIn(body) {
				places = append(places, listed.Place())
			}
			parts = append(parts, strings.Join(places, " "))
		default:
			parts = append(parts, strings.TrimSpace(fmt.Sprint(a.Action, " ", a.Thread, " ", mark.Seen)))
		}
	}
	for _, d := range plan.Duplicates {
		parts = append(parts, strings.TrimSpace(d.Reason+" "+d.Of.ID))
	}
	return strings.Join(append(parts, fmt.Sprint(plan.Closing.Standing)), ", ")
}

func (s stage) play(scenes []scene) {
	s.Helper()
	for _, c := range scenes {
		if got := describe(s.plan(c)); got != c.want {
			s.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func says(line int, message string) record.Finding {
	return record.Finding{File: "a.go", Line: record.Line(line), Severity: record.Minor, Message: message}
}

func ruled(rule string, f record.Finding) record.Finding {
	f.Rule = rule
	return f
}

func rated(severity string, f record.Finding) record.Finding {
	f.Severity = severity
	return f
}

func all(found ...record.Finding) []record.Finding { return found }

func opened(found ...record.Finding) []posted {
	comments := make([]posted, len(found))
	for i, f := range found {
		comments[i].Finding = f
	}
	return comments
}

func closed(f record.Finding, by record.Optional, replies ...string) []posted {
	return []posted{{Finding: f, resolvedBy: by, replies: replies}}
}
