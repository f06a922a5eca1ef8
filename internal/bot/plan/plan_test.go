package plan

import (
	"fmt"
	"strings"
	"testing"

	"dokimi/internal/marker"
	"dokimi/internal/record"
)

const (
	leakWords     = "The file handle is never closed, so it leaks on every call."
	leakReworded  = "This leaks the file handle on each call since it is never closed."
	otherWords    = "Validate the permissions before trusting this input."
	resolvedWords = "reply t1 lines, resolve t1, 0"
)

var (
	seenFixed  = posted{Finding: leak, judged: &record.Judgement{Reason: "it is closed"}, status: record.StatusFixed}
	leak       = says(13, leakWords)
	suggestive = record.Finding{File: "a.go", Line: 13, Message: leakWords, Suggestion: new(mended)}
)

func TestWhatIsResolved(t *testing.T) {
	with := func(change func(*record.Thread)) []posted { return []posted{{Finding: suggestive, change: change}} }
	answered := func(replies ...string) []posted { return []posted{{Finding: suggestive, replies: replies}} }
	named := func(o *Options) { o.Name = "lint" }
	newStage(t).play([]scene{
		{name: "a suggestion applied", head: "mended", comments: opened(suggestive), want: resolvedWords},
		{name: "a model's silence", head: "mended", comments: opened(leak), want: "1"},
		{name: "a linter's silence", head: "mended", comments: opened(leak), options: asLinter, want: resolvedWords},
		{name: "the same lines", comments: opened(leak), options: asLinter, want: "reply t1 elsewhere, resolve t1, 0"},
		{name: "a change beside", head: "near", comments: opened(leak), options: asLinter, want: "reply t1 elsewhere, resolve t1, 0"},
		{name: "the same file", head: "other file", comments: opened(leak), options: asLinter, want: "0"},
		{name: "a fix in another file", head: "other file", comments: opened(leak), options: asLinter, watched: true, want: "reply t1 elsewhere, resolve t1, 0"},
		{name: "a flaky tool", head: "first", comments: opened(leak), options: asLinter, watched: true, want: "0"},
		{name: "a model that we ran", head: "other file", comments: opened(leak), watched: true, want: "1"},
		{name: "a partial run", head: "mended", comments: opened(suggestive), run: record.RunPartial, want: "summary, 0"},
		{name: "an empty run", comments: opened(leak), run: record.RunEmpty, options: asLinter, want: "1"},
		{name: "said again", head: "mended", comments: opened(suggestive), found: all(leak), want: "same_line t1, 1"},
		{name: "an objection", head: "mended", comments: answered("fixed", "It is not."), want: "0"},
		{name: "reopened by a person", head: "mended", comments: answered("closed"), want: "0"},
		{name: "only the resolve is due", head: "mended", comments: answered("fixed"), want: "resolve t1, 0"},
		{name: "replies are missing", head: "mended", options: asLinter, comments: with(func(t *record.Thread) { t.Incomplete = true }), want: "0"},
		{name: "no id", head: "mended", comments: with(func(t *record.Thread) { t.NodeID = "" }), want: "0"},
		{name: "somebody else's", head: "mended", comments: with(func(t *record.Thread) { t.Skip = record.SkipNotFrom }), want: "0"},
		{
			name: "a path that may be its file", head: "mended", comments: opened(suggestive),
			found: all(record.Finding{File: "vendor/x/a.go", Line: 13, Message: leakWords}),
			want:  "summary vendor/x/a.go:13, 1",
		},
		{
			name: "a path that is not", head: "mended", comments: opened(suggestive),
			found: all(record.Finding{File: "z.go", Line: 13, Message: leakWords}),
			want:  "reply t1 lines, resolve t1, summary z.go:13, 1",
		},
		{name: "no reply", head: "mended", comments: opened(suggestive), options: func(o *Options) { o.Reply = false }, want: "resolve t1, 0"},
		{name: "no resolve", head: "mended", comments: opened(suggestive), options: func(o *Options) { o.Resolve = false }, want: "reply t1 lines, 0"},
		{
			name: "room for one", head: "mended", comments: opened(suggestive, suggestive),
			options: func(o *Options) { o.MaxResolves = 1 },
			want:    "reply t1 lines, resolve t1, reply t2 lines, 0",
		},
		{
			name: "a resolve makes room", head: "mended", comments: opened(suggestive), found: all(says(40, otherWords)),
			options: func(o *Options) { o.MaxComments = 1 }, want: "comment 40, reply t1 lines, resolve t1, 1",
		},
		{name: "the judge sees a fix nearby", head: "near", comments: []posted{seenFixed}, want: "reply t1 nearby, resolve t1, 0"},
		{name: "our name", head: "mended", comments: []posted{{Finding: suggestive, name: "lint"}}, options: named, want: resolvedWords},
		{name: "another name", comments: []posted{{Finding: leak, name: "other"}}, found: all(leak), options: named, want: "comment 13, 1"},
		{name: "from before the name", head: "mended", comments: opened(suggestive), options: named, want: "0"},
		{name: "and said again", comments: opened(leak), found: all(leak), options: named, want: "same_line t1, 1"},
		{name: "a dead judge", head: "mended", comments: opened(suggestive), found: all(says(14, otherWords)), options: judgeSays("?"), want: "comment 14, 1"},
	})
}

func TestAResolveSaysWhy(t *testing.T) {
	s := newStage(t)
	for want, comment := range map[string]posted{
		"its suggestion was applied": {Finding: suggestive}, "the judge sees the fix: it is closed": seenFixed,
	} {
		if got := s.plan(scene{head: "mended", comments: []posted{comment}}).Actions[0].Reason; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAReplyClaimsWhatIsKnown(t *testing.T) {
	s := newStage(t)
	for want, c := range map[string]scene{
		"This looks fixed":           {head: "mended", comments: opened(suggestive)},
		"This was silenced":          {head: "silenced", comments: opened(leak), options: asLinter},
		"This was silenced in":       {head: "disabled", comments: opened(leak), options: asLinter},
		"This is no longer reported": {head: "mended", comments: opened(leak), options: asLinter},
	} {
		if got := s.plan(c).Actions[0].Body; !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	comments := append(closed(suggestive, "acme", "closed"), opened(says(40, otherWords))...)
	if left := s.plan(scene{head: "mended", comments: comments}).Closing.LeftOpen; len(left) != 1 || left[0].Line != 40 {
		t.Errorf("left open: %+v", left)
	}
}

func TestWhatIsReopened(t *testing.T) {
	const reopened = "reply t1, reopen t1, 1"
	newStage(t).play([]scene{
		{name: "the fix stands", head: "mended", comments: closed(suggestive, "acme", "closed"), want: "0"},
		{name: "a revert", before: "mended", head: "reverted", comments: closed(suggestive, "acme", "closed"), want: reopened},
		{name: "a revert, with replies off", before: "mended", head: "reverted", comments: closed(suggestive, "acme"), want: "reopen t1, 1"},
		{name: "said again", head: "mended", comments: closed(leak, "acme", "closed"), found: all(leak), want: "reply t1, reopen t1, same_line t1, 1"},
		{name: "a person's resolve", before: "mended", head: "reverted", comments: closed(suggestive, "owner", "fixed"), want: "0"},
		{name: "and said again", comments: closed(leak, "owner", "Fixed."), found: all(leak), want: "comment 13, 1"},
		{name: "never resolved", before: "mended", head: "reverted", comments: closed(suggestive, "", "fixed"), want: "reply t1, 1"},
		{name: "taken back already", before: "mended", head: "reverted", comments: closed(suggestive, "", "fixed", "back"), want: "1"},
	})
}

func TestWhatALimitMayHide(t *testing.T) {
	const resolved = "reply t1 elsewhere, resolve t1, 0"
	unchecked := ruled("errcheck", says(13, "Not checked"))
	old := func(count int, message string) []record.Finding {
		var found []record.Finding
		for i := range count {
			found = append(found, record.Finding{File: "old.go", Line: record.Line(i + 1), Rule: "errcheck", Message: strings.ReplaceAll(message, "N", fmt.Sprint(i))})
		}
		return found
	}
	same := func(count int) []record.Finding {
		found := old(count, "")
		for i := range found {
			found[i].Message = unchecked.Message
		}
		return found
	}
	scenes := []scene{
		{name: "two of its text", tool: "golangci-lint", found: same(2), want: resolved},
		{name: "three of its text", tool: "golangci-lint", found: same(3), want: "1"},
		{name: "a raised limit", tool: "golangci-lint", found: same(7), want: "1"},
		{name: "three, and changed lines", head: "mended", tool: "golangci-lint", found: same(3), want: "1"},
		{name: "seven, and changed lines", head: "mended", tool: "golangci-lint", found: same(7), want: resolvedWords},
		{name: "three, and deleted lines", head: "deleted", tool: "golangci-lint", found: same(3), want: resolvedWords},
		{name: "three of another text", tool: "golangci-lint", found: old(3, "other"), want: resolved},
		{name: "49 of its rule", tool: "golangci-lint", found: old(49, "call N"), want: resolved},
		{name: "50 of its rule", tool: "golangci-lint", found: old(50, "call N"), want: "1"},
		{name: "another tool, and changed lines", head: "mended", found: same(3), want: resolvedWords},
		{name: "a tool with no limit", tool: "ruff", found: same(3), want: resolved},
		{name: "one on its line", tool: "golangci-lint", found: all(ruled("gosec", says(13, "Tainted"))), want: "comment 13, 2"},
	}
	for i := range scenes {
		scenes[i].comments, scenes[i].options = opened(unchecked), func(o *Options) {
			o.Exhaustive, o.Only = true, OnlyAdded
		}
	}
	newStage(t).play(scenes)
}

func TestWhatIsDropped(t *testing.T) {
	complexity := func(n string) record.Finding { return says(13, "The function is too complex ("+n+" > 10)") }
	sameLine := func(o *Options) { o.AlwaysSameLine = true }
	yes, no := judgeSays(`{"duplicate": true}`), judgeSays(`{"duplicate": false}`)
	ranged := record.Finding{File: "a.go", Line: 12, EndLine: 14, Message: leakWords}
	onLines := func(first, last record.Line) []posted {
		return []posted{{Finding: says(int(last), leakWords), change: func(t *record.Thread) { t.StartLine = first }}}
	}
	suggests := func(code string) record.Finding { return record.Finding{File: "a.go", Line: 13, Suggestion: &code} }
	newStage(t).play([]scene{
		{name: "word for word", comments: opened(leak), found: all(leak), want: "same_line t1, 1"},
		{name: "shifted", head: "shifted", comments: opened(leak), found: all(says(15, leakWords)), want: "same_line t1, 1"},
		{name: "within a range", comments: opened(leak), found: all(ranged), want: "same_line t1, 1"},
		{name: "moved with its code", head: "moved", comments: opened(leak), found: all(says(60, leakWords)), want: "similar_text t1, 1"},
		{name: "on what replaced its code", head: "split", comments: opened(leak), found: all(says(15, leakWords)), options: asLinter, want: "similar_text t1, 1"},
		{name: "on other new code", head: "split", comments: opened(leak), found: all(says(42, leakWords)), options: asLinter, want: "comment 42, reply t1 lines, resolve t1, 1"},
		{name: "off by one", comments: opened(leak), found: all(says(14, leakWords)), want: "similar_text t1, 1"},
		{name: "off by one, on new code", head: "near", comments: opened(leak), found: all(says(14, leakWords)), want: "comment 14, 2"},
		{name: "off by one, with no distance", comments: opened(leak), found: all(says(14, leakWords)), options: func(o *Options) { o.Distance = 0 }, want: "comment 14, 2"},
		{name: "off by two", comments: opened(leak), found: all(says(15, leakWords)), want: "comment 15, 2"},
		{name: "a linter's next line", head: "other file", comments: opened(leak), found: all(says(14, leakWords)), options: asLinter, want: "comment 14, 1"},
		{name: "there and beside", comments: opened(leak), found: all(says(14, leakWords), leak), want: "comment 14, same_line t1, 2"},
		{name: "another measure", comments: opened(complexity("12")), found: all(complexity("13")), want: "same_line t1, 1"},
		{name: "reworded", comments: opened(leak), found: all(says(13, leakReworded)), want: "summary a.go:13, same_line t1, 1"},
		{name: "reworded, at the distance", comments: opened(leak), found: all(says(23, leakReworded)), options: yes, want: "judge t1, 1"},
		{name: "reworded, past it", comments: opened(leak), found: all(says(24, leakReworded)), options: yes, want: "comment 24, 2"},
		{name: "reworded, beside the same words", comments: opened(leak), found: all(leak, says(13, leakReworded)), want: "summary a.go:13, same_line t1, same_line t1, 2"},
		{name: "another point", comments: opened(leak), found: all(says(13, otherWords)), want: "comment 13, 2"},
		{name: "a line is enough", comments: opened(leak), found: all(says(13, otherWords)), options: sameLine, want: "same_line t1, 1"},
		{name: "but not the next", comments: opened(leak), found: all(says(14, otherWords)), options: sameLine, want: "comment 14, 2"},
		{name: "nor a deleted one", head: "deleted", comments: opened(leak), found: all(says(13, otherWords)), options: sameLine, want: "comment 13, 2"},
		{name: "nor under two rules", comments: opened(ruled("a", leak)), found: all(ruled("b", says(13, otherWords))), options: sameLine, want: "comment 13, 2"},
		{name: "a line is enough in one review", found: all(leak, says(13, otherWords), says(14, "Slow.")), options: sameLine, want: "comment 13, comment 14, same_line, 2"},
		{name: "a model's new name for a rule", comments: opened(ruled("leak", leak)), found: all(ruled("close", leak)), want: "same_line t1, 1"},
		{name: "two numbered rules", comments: opened(ruled("E1", leak)), found: all(ruled("E2", leak)), want: "comment 13, 2"},
		{name: "two rules with few words", comments: opened(ruled("a", says(13, "Bad"))), found: all(ruled("b", says(13, "Bad"))), want: "comment 13, 2"},
		{name: "two advisories", found: all(says(13, "CVE-2031-1111 in this package"), says(13, "CVE-2032-2468 in this package")), options: yes, want: "comment 13, comment 13, 2"},
		{name: "twice in a review", found: all(leak, leak), want: "comment 13, same_line, 1"},
		{name: "twice, reworded", found: all(leak, says(13, leakReworded)), want: "comment 13, summary a.go:13, same_line, 2"},
		{name: "twice, under two rules", found: all(ruled("A1", leak), ruled("B2", says(13, leakReworded))), want: "comment 13, comment 13, 2"},
		{name: "twice, by a linter", found: all(leak, says(13, leakReworded)), options: asLinter, want: "comment 13, comment 13, 2"},
		{name: "of two places", found: all(leak, says(15, leakWords)), want: "comment 13, comment 15, 2"},
		{name: "twice, says the judge", found: all(leak, says(23, otherWords), says(40, "Slow.")), options: yes, want: "comment 13, comment 40, judge, 2"},
		{name: "the judge says no", comments: opened(leak), found: all(says(13, leakReworded)), options: no, want: "comment 13, 2"},
		{name: "the judge is not asked", comments: opened(leak), found: all(leak), options: no, want: "same_line t1, 1"},
		{name: "the likeliest is first", comments: opened(says(14, otherWords), leak), found: all(says(14, leakReworded)), options: yes, want: "judge t2, 2"},
		{
			name:     "the judge names the second",
			comments: opened(says(14, otherWords), leak), found: all(says(14, leakReworded)),
			options: judgeSays(`{"duplicate": true, "of": 2}`), want: "judge t1, 2",
		},
		{name: "or the first", comments: opened(leak), found: all(says(13, leakReworded)), options: judgeSays(`{"duplicate": true, "of": 1}`), want: "judge t1, 1"},
		{name: "a linter's new words", head: "other file", comments: opened(leak), found: all(says(13, leakReworded)), options: asLinter, want: "summary a.go:13, same_line t1, 1"},
		{name: "on another line", head: "other file", comments: opened(leak), found: all(says(14, leakReworded)), options: both(asLinter, yes), want: "comment 14, 1"},
		{name: "reworded, and moved with its code", head: "moved", comments: opened(leak), found: all(says(60, leakReworded)), options: yes, want: "judge t1, 1"},
		{name: "of two places, whatever a judge says", found: all(leak, says(15, leakWords)), options: yes, want: "comment 13, comment 15, 2"},
		{name: "or none that is there", comments: opened(leak), found: all(says(13, leakReworded)), options: judgeSays(`{"duplicate": true, "of": 2}`), want: "comment 13, 2"},
		{name: "in the comment's range", comments: onLines(11, 13), found: all(says(11, leakWords)), options: asLinter, want: "same_line t1, 1"},
		{name: "above that range", head: "other file", comments: onLines(11, 13), found: all(says(10, leakWords)), options: asLinter, want: "comment 10, 1"},
		{name: "a line is enough, with a judge", comments: opened(leak), found: all(says(13, otherWords)), options: both(sameLine, no), want: "same_line t1, 1"},
		{name: "the nearer of two alike", comments: opened(says(25, leakWords), says(20, leakWords)), found: all(says(15, leakWords)), options: yes, want: "judge t2, 2"},
		{name: "reworded, with another name", comments: opened(says(13, "`reader` leaks.")), found: all(says(13, "`writer` is left open.")), options: yes, want: "judge t1, 1"},
		{name: "two bare suggestions", found: all(suggests("one()\n"), suggests("two(a, b)\n")), options: asLinter, want: "comment 13, comment 13, 2"},
		{name: "one bare suggestion, twice", found: all(suggests("one()\n"), suggests("one()\n")), options: asLinter, want: "comment 13, same_line, 1"},
		{name: "an open one before a closed", comments: append(closed(leak, "owner"), opened(leak)...), found: all(leak), want: "same_line t2, 1"},
	})
}

func TestWhatADismissalCovers(t *testing.T) {
	dismissed := closed(leak, "owner")
	newStage(t).play([]scene{
		{name: "the same", comments: dismissed, found: all(leak), want: "dismissed t1, 0"},
		{name: "reworded", comments: dismissed, found: all(says(13, leakReworded)), want: "summary a.go:13, dismissed t1, 1"},
		{name: "a lesser one", comments: dismissed, found: all(rated("nit", leak)), want: "dismissed t1, 0"},
		{name: "a worse one", comments: dismissed, found: all(rated("major", leak)), want: "comment 13, 1"},
		{name: "a worse one, reworded", comments: dismissed, found: all(rated("major", says(13, leakReworded))), want: "comment 13, 1"},
		{name: "moved", head: "moved", comments: dismissed, found: all(says(60, leakWords)), want: "dismissed t1, 0"},
		{name: "given a type", head: "typed", comments: dismissed, found: all(leak), want: "dismissed t1, 0"},
		{name: "given more to do", head: "widened", comments: dismissed, found: all(leak), want: "comment 13, 1"},
		{name: "changed lines", head: "mended", comments: dismissed, found: all(leak), want: "comment 13, 1"},
		{name: "new code beside", head: "near", comments: dismissed, found: all(says(14, leakReworded)), options: judgeSays(`{"duplicate": true}`), want: "comment 14, 1"},
		{name: "old code beside", comments: dismissed, found: all(says(14, leakReworded)), options: judgeSays(`{"duplicate": true}`), want: "dismissed t1, 0"},
		{name: "another name", comments: closed(says(13, "`reader` leaks."), "owner"), found: all(says(13, "`writer` is left open.")), options: judgeSays(`{"duplicate": true}`), want: "comment 13, 1"},
		{name: "by the author", comments: closed(leak, "author"), found: all(leak), want: "dismissed t1, 1"},
		{name: "a refusal of our word", comments: closed(leak, "owner", "fixed", "Won't fix."), found: all(leak), want: "dismissed t1, 0"},
	})
}

func TestWhatCounts(t *testing.T) {
	only := func(scope string) func(*Options) {
		return func(o *Options) { o.Only, o.Exhaustive, o.MaxComments = scope, true, 0 }
	}
	at := func(file string, line record.Line) record.Finding {
		return record.Finding{File: file, Line: line, Message: fmt.Sprint("Flaw ", line)}
	}
	found := all(at("old.go", 20), at("old.go", 22), at("old.go", 35), at("still.go", 1))
	newStage(t).play([]scene{
		{name: "added", head: "old code", found: found, options: only(OnlyAdded), want: "summary old.go:20, 1"},
		{name: "diff", head: "old code", found: found, options: only(OnlyDiff), want: "summary old.go:20 old.go:22, 2"},
		{name: "files", head: "old code", found: found, options: only(OnlyFiles), want: "summary old.go:20 old.go:22 old.go:35, 3"},
		{name: "after a carriage return", head: "old ending", tool: "ruff", found: all(at("old.go", 21)), options: only(OnlyAdded), want: "summary old.go:20, 1"},
		{name: "a whole file", head: "old code", found: all(at("old.go", 0), at("still.go", 0)), options: only(OnlyAdded), want: "summary old.go, 1"},
		{name: "the whole change", found: all(at("", 0)), options: only(OnlyAdded), want: "summary " + record.Place("", 0) + ", 1"},
	})
}

func rowAt(place, code string) string {
	return "- `" + place + "` Leaks. <sub>major</sub> <!-- " + marker.Digest(code) + " -->\n"
}

func TestWhatStands(t *testing.T) {
	noRoom := func(o *Options) { o.MaxComments = 0 }
	onlyAdded := func(o *Options) { o.Only = OnlyAdded }
	listed := rowAt("a.go:13", flawed)
	var manyOfARule []record.Finding
	for i := range 50 {
		manyOfARule = append(manyOfARule, record.Finding{File: "old.go", Line: 1, Rule: "errcheck", Message: fmt.Sprint("call ", i)})
	}
	newStage(t).play([]scene{
		{name: "forgotten", comments: opened(leak), want: "1"},
		{name: "forgotten, and indented", head: "indented", comments: opened(leak), want: "1"},
		{name: "forgotten, and moved", head: "moved", comments: opened(leak), want: "1"},
		{name: "said again as a nit", comments: opened(rated("blocker", leak)), found: all(rated("nit", leak)), want: "same_line t1, 2"},
		{name: "said again as worse", comments: opened(leak), found: all(rated("blocker", leak)), want: "same_line t1, 1"},
		{name: "under the least severity", found: all(leak, rated("major", says(30, otherWords))), options: func(o *Options) { o.MinSeverity = "major" }, want: "comment 30, 1"},
		{name: "no room", found: all(leak), options: noRoom, want: "summary a.go:13, 1"},
		{name: "no room beside an open one", comments: opened(leak), found: all(says(40, otherWords)), options: func(o *Options) { o.MaxComments = 1 }, want: "summary a.go:40, 2"},
		{name: "room beside a dismissed one", comments: closed(leak, "owner"), found: all(says(40, otherWords)), options: func(o *Options) { o.MaxComments = 1 }, want: "comment 40, 1"},
		{name: "said again as a nit, and reworded", comments: opened(rated("blocker", leak)), found: all(rated("nit", leak), rated("blocker", says(13, leakReworded))), want: "summary a.go:13, same_line t1, same_line t1, 2"},
		{name: "listed, and a linter may have met its limit", summary: listed, found: manyOfARule, tool: "golangci-lint", options: both(asLinter, onlyAdded), want: "summary a.go:13, 1"},
		{name: "two are listed", summary: listed + rowAt("a.go:14", "step(14)\n"), want: "summary a.go:13 a.go:14, 2"},
		{name: "changed, and said at the distance", head: "mended", run: record.RunPartial, summary: listed, found: all(rated("major", says(23, "Leaks."))), want: "comment 23, summary, 1"},
		{name: "changed, and said above it", head: "mended", run: record.RunPartial, summary: listed, found: all(rated("major", says(2, "Leaks."))), want: "comment 2, summary a.go:13, 2"},
		{name: "listed", summary: listed, want: "summary a.go:13, 1"},
		{name: "listed, and shifted", head: "shifted", summary: listed, want: "summary a.go:15, 1"},
		{name: "listed, and further down", summary: rowAt("a.go:40", flawed), want: "summary a.go:13, 1"},
		{name: "listed, and renamed", head: "renamed", summary: listed, want: "summary c.go:13, 1"},
		{name: "listed, and changed", head: "mended", summary: listed, want: "summary, 0"},
		{name: "changed in a partial run", head: "mended", run: record.RunPartial, summary: listed, want: "summary a.go:13, 1"},
		{name: "listed, and a linter is silent", summary: listed, options: asLinter, want: "summary, 0"},
		{name: "listed, and posted now", summary: listed, found: all(rated("major", says(13, "Leaks."))), want: "comment 13, summary, 1"},
		{name: "listed, and a lesser one posted", summary: listed, found: all(says(13, "Leaks.")), want: "comment 13, summary a.go:13, 2"},
		{name: "listed, and said of another line", summary: listed, found: all(rated("major", says(15, "Leaks."))), want: "comment 15, summary a.go:13, 2"},
		{name: "listed, and another point", summary: listed, found: all(rated("major", says(13, otherWords))), want: "comment 13, summary a.go:13, 2"},
		{name: "listed on no file", summary: rowAt("absent.go:1", ""), want: "summary absent.go:1, 1"},
	})
}

func TestASummaryIsReadBack(t *testing.T) {
	s := newStage(t)
	for _, c := range []struct {
		finding    record.Finding
		head, want string
	}{
		{leak, "shifted", "summary a.go:15, 1"},
		{leak, "mended", "summary, 0"},
		{says(0, leakWords), "other file", "summary a.go, 1"},
		{says(0, leakWords), "mended", "summary a.go, 1"},
	} {
		first := s.plan(scene{found: all(rated("major", c.finding)), head: "first", options: func(o *Options) { o.MaxComments = 0 }})
		next := s.plan(scene{head: c.head, summary: first.Actions[0].Body})
		if got := describe(next); got != c.want {
			t.Errorf("%s at %s: got %q, want %q", c.finding.Place(), c.head, got, c.want)
		}
		for _, standing := range next.Closing.Worst {
			if standing.Severity != record.Major {
				t.Errorf("it is read back as %+v", standing)
			}
		}
	}
}
