package test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"dokimi/internal/gittest"
	"dokimi/internal/record"
)

const (
	token    = "t0ken"
	saysSo   = ` --judge-cache '' --judge-cmd 'if grep -q +repaired; then echo "{\"fixed\": true}"; else echo "{\"fixed\": false}"; fi'`
	postPlan = `dokimi-post --pace 1ms --backoff 1ms --settle 50ms --timeout 5s "$FILES/plan"`
)

// bot is a review bot on a pull request whose diff has the hunks 10-16 and 40-46 of a.go.
type bot struct {
	shell
	*gittest.PR
	github        *standIn
	files, before string
	// The options of the two stages.
	addressed, dedup string
}

func newBot(t *testing.T) *bot {
	t.Helper()
	t.Parallel()
	r := gittest.New(t, gittest.Files{"a.go": gittest.Numbered(1, 120), "b.go": gittest.Numbered(1, 40)})
	changed := strings.NewReplacer("step(13)", "open(path)", "step(43)", "lock(table)").Replace(r.Read("a.go"))
	b := &bot{PR: r.OpenPR(gittest.Files{"a.go": changed}), files: t.TempDir(), before: strings.Repeat("0", 40)}
	b.github = &standIn{t: t, pr: b.PR}
	b.shell = shell{TB: t, dir: r.Dir, env: append(b.github.serve(), "FILES="+b.files)}
	return b
}

func finding(file string, line int, message string) record.Finding {
	return record.Finding{File: file, Line: record.Line(line), Message: message}
}

func suggesting(line int, code string) record.Finding {
	f := finding("a.go", line, fmt.Sprint("Replace line ", line))
	f.Suggestion = &code
	return f
}

// plan records the pull request and plans the push that led to its head.
func (b *bot) plan(findings ...record.Finding) string {
	b.Helper()
	var lines strings.Builder
	for _, f := range findings {
		lines.WriteString(toJSON(b, f) + "\n")
	}
	return b.planFrom(lines.String())
}

// planFrom is plan for the output of a tool.
func (b *bot) planFrom(output string) string {
	b.Helper()
	recorded := b.github.pullRequest(func(nodes []object) object { return object{"nodes": nodes} })
	gittest.Write(b, filepath.Join(b.files, "pr"), toJSON(b, recorded))
	gittest.Write(b, filepath.Join(b.files, "findings"), output)
	defer func() { b.before = b.Head() }()
	return b.run(`dokimi-mine --from 'acme[bot]' "$FILES/pr" | dokimi-anchor | dokimi-addressed --push ` +
		b.before + `..HEAD` + b.addressed +
		` | tee "$FILES/pushed" | dokimi-dedup --findings "$FILES/findings"` + b.dedup + ` | tee "$FILES/plan"`)
}

// push plans and posts, twice over, and compares the threads with want.
func (b *bot) push(want string, findings ...record.Finding) {
	b.Helper()
	b.plan(findings...)
	b.run(postPlan + " && " + postPlan)
	b.expect(want)
}

// pushTwice is push, and then the same findings again, which must plan nothing.
func (b *bot) pushTwice(want string, findings ...record.Finding) {
	b.Helper()
	b.push(want, findings...)
	if plan := b.plan(findings...); strings.Contains(plan, `"type":"action"`) {
		b.Fatalf("the same findings on the same head plan\n%s", plan)
	}
}

// pushOutput is push for the output of a tool.
func (b *bot) pushOutput(want, output string) {
	b.Helper()
	b.planFrom(output)
	b.run(postPlan + " && " + postPlan)
	b.expect(want)
}

// expect describes each thread as its place, a + for each reply, an x for each resolve and an o for each reopening.
func (b *bot) expect(want string) {
	b.Helper()
	var got []string
	for _, t := range b.github.threads {
		if t.deleted {
			continue
		}
		place := fmt.Sprintf("%s:%d-%d", t.path, t.start, t.line)
		got = append(got, strings.Replace(place, ":0-", ":", 1)+strings.Repeat("+", len(t.bodies)-1)+strings.Repeat("x", t.resolves)+strings.Repeat("o", t.reopenings))
	}
	if strings.Join(got, " ") != want {
		b.Fatalf("the threads are %q, want %q; the plan was\n%.2000s", got, want, b.run(`cat "$FILES/plan"`))
	}
}

func (b *bot) buckets(want string) {
	b.Helper()
	var got []string
	for _, p := range gjson.Get(b.run(`cat "$FILES/pushed"`), `..#(type=="thread")#.push`).Array() {
		got = append(got, fmt.Sprintf("%s/%s@%s:%s", p.Get("bucket"), p.Get("status"), p.Get("file"), p.Get("line")))
	}
	if strings.Join(got, " ") != want {
		b.Fatalf("the push gives %q, want %q", got, want)
	}
}

func (b *bot) postFails(want string) {
	b.Helper()
	stdout, stderr, err := b.try(postPlan)
	if err == nil || !strings.Contains(stderr, want) || !strings.Contains(stdout, `"status":"failed"`) || strings.Contains(stdout+stderr, token) {
		b.Fatalf("got %v, want a failure with %q and no token:\n%s%s", err, want, stdout, stderr)
	}
}

func TestFivePushesLeaveOneThreadForEachIssue(t *testing.T) {
	b := newBot(t)
	b.addressed = saysSo
	b.github.faults = map[string][]fault{
		"read": {
			answer(200, `{"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}`),
			answer(502, "<html>"),
		},
		"review":  {answer(403, `{"message": "secondary rate limit"}`, "Retry-After", "0"), lateAnswer},
		"reply":   {badGatewayAfterwards},
		"resolve": {answer(429, "", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "1"), badGatewayAfterwards},
	}
	outside := finding("b.go", 30, "This caller ignores the new error.")
	b.push("a.go:13 a.go:43 a.go:10",
		finding("a.go", 13, "The file handle is never closed."), suggesting(43, "lock(row)"), outside)

	b.Replace("a.go", "step(1)\n", "first()\nstep(1)\n")
	b.push("a.go:13 a.go:43 a.go:10",
		finding("a.go", 14, "Nothing closes this file handle."), suggesting(44, "lock(row)"), outside)
	b.buckets("still_present/still_present@a.go:14 still_present/still_present@a.go:44 missing_file/missing_file@b.go:30")

	b.OnMain(func() { b.Replace("a.go", "step(15)", "repaired(by main)") })
	b.Git("rebase", "main")
	b.Replace("a.go", "lock(table)", "lock(row)", "--amend")
	b.push("a.go:13 a.go:43+x a.go:10", finding("a.go", 17, "This file handle is not closed."), outside)
	b.buckets("still_present/still_present@a.go:14 fix_candidate/fixed@a.go:44 missing_file/missing_file@b.go:30")

	b.Commit(gittest.Files{
		"a.go": gittest.Gone, "c.go": strings.Replace(b.Read("a.go"), "open(path)", "repaired(path)", 1),
	})
	b.push("a.go:13+x a.go:43+x a.go:10", outside)

	b.Replace("b.go", "step(30)", "repaired(30)")
	b.push("a.go:13+x a.go:43+x a.go:10+x")
	if b.github.reviews != 1 {
		t.Errorf("%d reviews, want 1", b.github.reviews)
	}
}

func TestFindingsArePlacedWhereGitHubTakesThem(t *testing.T) {
	b := newBot(t)
	b.Commit(gittest.Files{
		"b.go": gittest.Gone, "renamed.go": strings.Replace(b.Read("b.go"), "step(1)\n", "first()\n", 1),
	})
	wide, single := suggesting(42, "x()"), suggesting(12, "y()")
	wide.StartLine, single.StartLine = 14, 12
	b.push("a.go:10 a.go:46 a.go:40-42 a.go:12 renamed.go:4 a.go:16",
		finding("a.go", 10, "On context."), suggesting(108, "z()"),
		wide, single, finding("renamed.go", 12, "Far from the edit."),
		finding("a.go", 16, "(About x:1 — outside this diff, re-pinned here for visibility.) <!-- "+strings.Repeat("long ", 20_000)))
	for i, want := range []string{
		"On context.",
		"(About a.go:108 — outside this diff, re-pinned here for visibility.)\n\nReplace line 108\n\n```\nz()\n```",
		"Replace line 42\n\n```\nx()\n```",
		"Replace line 12\n\n```suggestion\ny()\n```",
		"(About renamed.go:12 — ",
		`\(About x:1 — outside this diff, re-pinned here for visibility.) &lt;!--`,
	} {
		if got := b.github.threads[i].bodies[0]; !strings.HasPrefix(got, want) {
			t.Errorf("comment %d is %.200q, want it to start with %q", i, got, want)
		}
	}
}

func TestHunksOfAHugeDiffComeFromTheClone(t *testing.T) {
	b := newBot(t)
	files := gittest.Files{}
	for n := range 301 {
		files[fmt.Sprintf("z/%03d.go", n)] = fmt.Sprintln("file", n)
	}
	b.Commit(files)
	b.push("z/300.go:1", finding("z/300.go", 1, "In the last file."))
}

func TestWhatIsNoDuplicate(t *testing.T) {
	b := newBot(t)
	byRule := func(rule string) record.Finding {
		return record.Finding{File: "a.go", Line: 13, Rule: rule, Message: "Bad."}
	}
	tooLong := func(line int) record.Finding { return finding("a.go", line, "The line is too long.") }
	b.push("a.go:13 a.go:13 a.go:41 a.go:42 a.go:45",
		byRule("A"), byRule("B"), byRule("A"), tooLong(41), tooLong(42),
		finding("a.go", 45, "The variable `one` is never used."))
	b.Commit(nil)
	b.push("a.go:13 a.go:13 a.go:41 a.go:42 a.go:45 a.go:13 a.go:40 a.go:46",
		byRule("B"), byRule("C"), tooLong(40), tooLong(41), tooLong(42),
		finding("a.go", 46, "The variable `two` is never used."))
}

func TestALineThatIsOnlyAStandInMatchesByText(t *testing.T) {
	b := newBot(t)
	licence, tests := finding("b.go", 0, "The licence is missing."), finding("b.go", 0, "There are no tests.")
	long := finding("a.go", 41, "Too complex.")
	long.EndLine = 44
	b.push("a.go:10 a.go:10 a.go:13 a.go:41-44 a.go:44",
		licence, tests, suggesting(13, ""), long, finding("a.go", 44, "Returns the password."))
	b.Commit(gittest.Files{"a.go": strings.NewReplacer("open(path)\n", "").Replace(b.Read("a.go"))})
	b.push("a.go:10 a.go:10 a.go:13+x a.go:41-44 a.go:44 a.go:13",
		licence, tests, finding("a.go", 13, "An injection through the name."))
}

func TestOnlyADismissalOfTheSameCodeSilencesAFinding(t *testing.T) {
	b := newBot(t)
	leak := func(line int) record.Finding { return finding("a.go", line, "The file handle is never closed.") }
	b.push("a.go:13 a.go:43", leak(13), leak(43))
	b.github.threads[1].say("author", "Fixed, thanks!")
	b.github.threads[0].resolvedBy, b.github.threads[1].resolvedBy = "author", "author"
	b.push("a.go:13 a.go:43+", leak(14))
	b.Replace("a.go", "step(16)", "open(other)")
	b.push("a.go:13 a.go:43+ a.go:16 a.go:43", leak(16), leak(43))
}

func TestJudgeDecidesOnRewordings(t *testing.T) {
	b := newBot(t)
	b.push("a.go:13", finding("a.go", 13, "The file handle is never closed."))
	b.dedup = ` --judge-cache '' --judge-cmd 'echo "{\"duplicate\": true}"'`
	if plan := b.plan(finding("a.go", 15, "A leak.")); !strings.Contains(plan, `"reason":"judge","of":{"id":"pr1-t1"`) {
		t.Errorf("the plan is %s", plan)
	}
	b.dedup = ` --judge-cache '' --judge-cmd false`
	b.push("a.go:13 a.go:15", finding("a.go", 15, "The file handle is never closed!"))
}

func TestDismissedFindingReturnsOnlyWithNewCode(t *testing.T) {
	b := newBot(t)
	leak := finding("a.go", 13, "The file handle is never closed.")
	b.push("a.go:13", leak)
	b.github.threads[0].say("author", "By design.")
	b.github.threads[0].resolvedBy = "author"
	b.Replace("a.go", "step(100)", "other()")
	b.push("a.go:13+", leak)
	b.push("a.go:13+ a.go:13", finding("a.go", 13, "Traversal outside the root."))
	b.github.threads[1].resolvedBy = "author"
	b.Replace("a.go", "open(path)", "open(other)")
	b.push("a.go:13+ a.go:13 a.go:13", leak)
}

func TestInDoubtACommentStaysOpen(t *testing.T) {
	b := newBot(t)
	leak := finding("a.go", 13, "The file handle is never closed.")
	b.push("a.go:13", leak)
	b.Replace("a.go", "open(path)", "repaired(path)")
	for _, judge := range []string{"", " --judge-cmd false", " --judge-cmd cat", " --judge-cmd 'sleep 9' --judge-timeout 20ms"} {
		b.addressed = judge
		b.push("a.go:13")
		b.buckets("fix_candidate/still_present@a.go:13")
	}
	b.addressed, b.before = saysSo, strings.Repeat("1", 40)
	b.push("a.go:13")
	b.push("a.go:13", leak)
	b.buckets("fix_candidate/fixed@a.go:13")

	// Nothing is resolved on a recording that lacks replies, or a stream cut short.
	partial := `sed 's/"comments":{/&"totalCount":101,/g' "$FILES/pr" | dokimi-mine --from 'acme[bot]' | dokimi-anchor | dokimi-addressed --push HEAD~..HEAD`
	if plan := b.run(partial + saysSo + ` | dokimi-dedup --findings /dev/null`); strings.Contains(plan, `"action"`) {
		t.Errorf("on partial data the plan is %s", plan)
	}
	for _, cut := range []string{`head -1 "$FILES/pushed"`, "true"} {
		if _, stderr, err := b.try(cut + ` | dokimi-dedup --findings /dev/null`); err == nil || !strings.Contains(stderr, "pr record") {
			t.Errorf("a stream cut short gives %v: %s", err, stderr)
		}
	}

	// The fix was not lost on the way, and a person's reopening stands.
	b.Replace("b.go", "step(1)\n", "")
	b.push("a.go:13+x")
	b.github.threads[0].resolvedBy = ""
	b.run(postPlan)
	b.push("a.go:13+x")
}

func TestCapLeavesResolvesToALaterPush(t *testing.T) {
	for options, want := range map[string][2]string{
		"":                              {"a.go:13+x a.go:43+", "a.go:13+x a.go:43+x"},
		" --post-fixed-reply=false":     {"a.go:13x a.go:43", "a.go:13x a.go:43x"},
		" --auto-resolve-threads=false": {"a.go:13+ a.go:43+", "a.go:13+ a.go:43+"},
	} {
		t.Run(options, func(t *testing.T) {
			b := newBot(t)
			b.dedup = " --max-resolves 1" + options
			b.push("a.go:13 a.go:43", suggesting(13, "open(safe)"), suggesting(43, "lock(row)"))
			b.Commit(gittest.Files{
				"a.go": strings.NewReplacer("(path)", "(safe)", "(table)", "(row)").Replace(b.Read("a.go")),
			})
			b.push(want[0])
			b.Replace("b.go", "step(1)\n", "")
			b.push(want[1])
		})
	}
}
