package test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"dokimi/internal/gittest"
)

// lab is a server whose developers work in its own repository, on the branch "work".
type lab struct {
	*gitLab
	*gittest.Repo
	t *testing.T
}

func newLab(t *testing.T, files gittest.Files) lab {
	t.Helper()
	t.Parallel()
	repo := gittest.New(t, files)
	repo.Git("checkout", "-b", "work")
	return lab{newGitLab(t, repo.Dir), repo, t}
}

// terminal is a shell in the repository, with the token of an account.
func (l lab) terminal(account string) shell {
	return shell{TB: l.t, dir: l.Dir, env: []string{
		"GITHUB_ACTIONS=", "GITLAB_CI=", "GITLAB_HOST=", "DOKIMI_RECORD_CACHE=" + l.t.TempDir(), "GITLAB_TOKEN=token-of-" + account,
	}}
}

func (l lab) recordCommand() string {
	return "dokimi-record --pace 1ms --forge gitlab --forge-url " + l.url + " --project " + labProject
}

// pipeline is the job of the first merge request, in a checkout of one commit that has no history.
func (l lab) pipeline(account, commit string, variables ...string) shell {
	s, version := l.terminal(account), l.mrs[0].versions[0]
	s.dir = l.t.TempDir()
	s.env = slices.Concat(s.env, []string{
		"GITLAB_CI=true", "CI_SERVER_URL=" + l.url, "CI_API_V4_URL=" + l.url + "/api/v4", "CI_DEFAULT_BRANCH=main",
		"CI_PROJECT_PATH=" + labProject, "CI_MERGE_REQUEST_PROJECT_PATH=" + labProject, "CI_MERGE_REQUEST_IID=1",
		"CI_COMMIT_SHA=" + commit, "CI_COMMIT_BEFORE_SHA=" + strings.Repeat("0", 40),
		"CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main", "CI_MERGE_REQUEST_DIFF_BASE_SHA=" + version.Base,
	}, variables)
	origin := strings.Replace(l.url, "://", "://gitlab-ci-token:token-of-job@", 1) + "/" + labProject + ".git"
	s.run(fmt.Sprintf("git init -q && git remote add origin %s && git fetch -q --depth 1 origin %s && git checkout -q %[2]s", origin, commit))
	return s
}

// labLint reports each line that has the word "bad".
const labLint = `git grep -n bad | sed -E 's/^([^:]*):([0-9]+):(.*)/{"file": "\1", "line": \2, "message": "do not write \3"}/' | ` + labBotCommand

const labBotCommand = "dokimi-bot --name lint --findings - --pace 1ms --settle 5ms"

// threads lists the threads of the first merge request as GitLab shows them.
func (l lab) threads() string {
	l.Lock()
	defer l.Unlock()
	var shown []string
	for _, d := range l.mrs[0].threads() {
		state := "open"
		if d.resolvedBy != "" {
			state = "resolved"
		}
		shown = append(shown, fmt.Sprintf("%s:%d %s", d.position.NewPath, *d.position.NewLine, state))
	}
	return strings.Join(shown, ", ")
}

func (l lab) wantThreads(want string) {
	l.t.Helper()
	if got := l.threads(); got != want {
		l.t.Fatalf("got the threads %q, want %q", got, want)
	}
}

// review is a person's comment on a line of a.txt at the head.
func (l lab) review(line int, body string) *labDiscussion {
	l.Lock()
	defer l.Unlock()
	at := &labPosition{labRefs: l.mrs[0].versions[0].labRefs, Type: "text", NewPath: "a.txt", NewLine: &line}
	l.complete(at)
	l.tick()
	return l.discuss(l.mrs[0], "reviewer", body, at)
}

func TestGitLabsMovedThreadsAreAnchoredWhereTheyWereWritten(t *testing.T) {
	l := newLab(t, gittest.Files{"a.txt": gittest.Numbered(1, 40)})
	body := gittest.Numbered(1, 10) + "open()\nread()\nparse()\n" + gittest.Numbered(11, 29) + gittest.Numbered(31, 40) + "last()\n"
	reviewed := l.Commit(gittest.Files{"a.txt": body})
	l.open(reviewed)
	l.review(11, "```suggestion:-0+2\nopen()\nread_all()\nparse_strictly()\n```")
	l.review(43, "This needs a lock.").position.Range = object{
		"start": object{"line_code": "c0de_39_41"}, "end": object{"line_code": "c0de_41_43"},
	}
	removed := l.review(1, "Why drop this?").position
	removed.NewLine, removed.OldLine = nil, new(30)
	body = strings.Replace("one\ntwo\n"+body, "read()\nparse()", "read_all()\nparse_strictly()", 1)
	l.push(1, l.Commit(gittest.Files{"a.txt": gittest.Gone, "b.txt": body}))
	head := l.Replace("b.txt", "last()", "locked(last)")
	l.push(1, head)
	l.Git("checkout", "main")
	l.Git("merge", "--no-ff", "work")
	l.mergeAs(1, l.Head())

	records := l.terminal("reader").run(l.recordCommand() + " | dokimi-mine --strict | dokimi-anchor | dokimi-addressed")
	threads := gjson.Get(records, `..#(type=="thread")#`)
	for path, want := range map[string]string{
		"#.commit":    toJSON(t, []string{reviewed, reviewed, reviewed}),
		"#.path":      `["b.txt","b.txt","b.txt"]`,
		"#.outdated":  `[false,true,false]`,
		"#.replies.#": `[0,0,0]`,
		"#.anchor.[file,start_line,line,removed]": `[["a.txt",11,13],["a.txt",41,43],["a.txt",33,true]]`,
		"0.created_at": `"2024-01-02T12:02:00Z"`,
	} {
		if got := threads.Get(path).Raw; got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	if !strings.Contains(threads.Get("0").Raw, "suggestion_applied") {
		t.Errorf("the applied suggestion is no proof: %s", threads.Get("0").Raw)
	}
}

func TestGitLabTakesCommentsOnUnchangedLinesOfARenamedFile(t *testing.T) {
	for _, folds := range []bool{false, true} {
		t.Run(fmt.Sprint("folded ", folds), func(t *testing.T) {
			old := gittest.Numbered(1, 30) + "bad old\n" + gittest.Numbered(31, 40)
			l := newLab(t, gittest.Files{"a b.txt": old})
			l.folds = folds
			head := l.Commit(gittest.Files{"a b.txt": gittest.Gone, "é/b.txt": "bad new\nfine\n" + old, "c.txt": "bad too\n"})
			l.open(head)
			l.pipeline(labBot, head).run("git config core.quotePath false; " + labLint)
			l.wantThreads("c.txt:1 open, é/b.txt:1 open, é/b.txt:33 open")
		})
	}
}

func TestAnAppliedSuggestionResolvesItsThreadOnGitLab(t *testing.T) {
	l := newLab(t, gittest.Files{"a.txt": "start\n"})
	head := l.Commit(gittest.Files{"a.txt": "start\nfirst = open(x)\nsecond = read(x)\n"})
	l.open(head)
	const finding = `{"file": "a.txt", "start_line": 2, "line": 3, "message": "Close it.", "suggestion": "with open(x) as f:\n/usr/bin/cat(f)"}`
	l.pipeline(labBot, head).run("echo '" + finding + "' | " + labBotCommand)
	if body := l.mrs[0].discussions[0].notes[0].body; !strings.Contains(body, "```suggestion:-1+0\n") {
		t.Fatalf("got %s", body)
	}
	head = l.Commit(gittest.Files{"a.txt": "start\nwith open(x) as f:\n/usr/bin/cat(f)\n"})
	l.push(1, head)
	// With no reply, the bot notes its resolve by an edit, which must leave the suggestion as it is.
	l.pipeline(labBot, head).run("echo '[]' | " + labBotCommand + " --post-fixed-reply=false")
	l.wantThreads("a.txt:3 resolved")
	if body := l.mrs[0].discussions[0].notes[0].body; !strings.Contains(body, "```suggestion:-1+0\n") || !strings.Contains(body, `"closed"`) {
		t.Errorf("the edit gives %s", body)
	}
	l.Git("revert", "--no-edit", "HEAD")
	l.push(1, l.Head())
	l.pipeline("project_7_bot_new", l.Head()).run("echo '" + finding + "' | " + labBotCommand)
	l.wantThreads("a.txt:3 open")
}

func TestANewTokenCarriesOnWithTheThreadsOfTheOld(t *testing.T) {
	l := newLab(t, gittest.Files{"a.txt": gittest.Numbered(1, 20)})
	head := l.Commit(gittest.Files{"a.txt": "bad one\n" + gittest.Numbered(1, 20) + "bad two\n"})
	l.open(head)
	const lint = labLint + " --exhaustive --summary"
	l.pipeline(labBot, head).run(lint)
	l.review(5, "Another bot's comment.").notes[0].author = "project_7_bot_other"

	head = l.Replace("a.txt", "bad one", "good")
	l.push(1, head)
	for range 2 {
		l.pipeline("project_7_bot_new", head).run(lint)
		l.wantThreads("a.txt:1 resolved, a.txt:22 open, a.txt:5 open")
	}
	head = l.Replace("a.txt", "good", "bad one")
	l.push(1, head)
	l.pipeline("project_7_bot_newer", head).run(lint)
	l.wantThreads("a.txt:1 open, a.txt:22 open, a.txt:5 open")
	summaries := slices.DeleteFunc(slices.Clone(l.mrs[0].discussions), func(d *labDiscussion) bool { return d.position != nil })
	summaries = slices.DeleteFunc(summaries, func(d *labDiscussion) bool { return d.notes[0].isSystem })
	if len(summaries) != 3 || summaries[0].resolvedBy == "" || summaries[1].resolvedBy == "" || !summaries[2].isIndividual {
		t.Errorf("got %d summaries, want one for each token, and all but the last resolved", len(summaries))
	}
}

func TestAThreadThatAPushResolvesIsNotDismissed(t *testing.T) {
	l := newLab(t, gittest.Files{"a.txt": "bad one\n" + gittest.Numbered(1, 20)})
	l.resolvesOutdated = true
	head := l.Replace("a.txt", "bad one\n", "bad one\nmore\n")
	l.open(head)
	l.pipeline(labBot, head).run(labLint)
	// The file leaves the diff, so that the thread is outdated though its line is the same.
	l.Replace("a.txt", "more\n", "")
	head = l.Commit(gittest.Files{"b.txt": "fine\n"})
	l.push(1, head)
	l.wantThreads("a.txt:1 resolved")
	isResolved := func() bool {
		return gjson.Get(l.terminal(labBot).run(l.recordCommand()+" --pr 1"), "threads.0.resolved").Bool()
	}
	if isResolved() {
		t.Error("the push passes for a person's resolve")
	}
	(&labHost{server: l.gitLab}).dismiss(0, "By design.")
	if !isResolved() {
		t.Error("a person's word does not count")
	}
}

func TestAMergedResultsPipelineCommentsOnTheHeadsLines(t *testing.T) {
	l := newLab(t, gittest.Files{"a.txt": gittest.Numbered(1, 20)})
	head := l.Commit(gittest.Files{"a.txt": gittest.Numbered(1, 20) + "bad one\n"})
	l.open(head)
	l.Git("checkout", "main")
	l.Commit(gittest.Files{"a.txt": "new\nlines\n" + gittest.Numbered(1, 20)})
	l.Git("checkout", "-b", "trial")
	l.Git("merge", "--no-ff", "work")
	l.pipeline(labBot, l.Head(), "CI_MERGE_REQUEST_EVENT_TYPE=merged_result", "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA="+head).run(labLint)
	l.wantThreads("a.txt:21 open")
}

func TestAPipelineThatCannotPostWritesACodeQualityReport(t *testing.T) {
	for name, c := range map[string]struct{ variables, says string }{
		"a fork":             {"GITLAB_TOKEN= CI_PROJECT_PATH=stranger/shop", "gl-code-quality-report.json"},
		"a token that reads": {"GITLAB_TOKEN=token-of-" + labReader, "the scope api"},
		"a wrong token":      {"GITLAB_TOKEN=expired", "does not take the token in GITLAB_TOKEN"},
		"a merge train":      {"CI_MERGE_REQUEST_EVENT_TYPE=merge_train", "gl-code-quality-report.json"},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, gittest.Files{"a.txt": "bad old\n"})
			head := l.Commit(gittest.Files{"a.txt": "bad old\nbad\nbad\n"})
			l.open(head)
			s := l.pipeline(labBot, head, strings.Fields(c.variables)...)
			log, _, err := s.try(labLint + " --only added 2>&1")
			if err != nil {
				t.Fatal(err, log)
			}
			report := gjson.Parse(gittest.Read(t, filepath.Join(s.dir, "gl-code-quality-report.json")))
			const want = `[["lint","minor","do not write bad","a.txt",2],["lint","minor","do not write bad","a.txt",3]]`
			got := report.Get("#.[check_name,severity,description,location.path,location.lines.begin]").Raw
			if got != want || report.Get("0.fingerprint").Str == report.Get("1.fingerprint").Str {
				t.Errorf("got the report %s", report.Raw)
			}
			if !strings.Contains(log, c.says) || !strings.Contains(log, "a.txt:2") || strings.Contains(log, "::") {
				t.Errorf("got the log %s", log)
			}
			l.wantThreads("")
		})
	}
}

func TestAFailedCallToGitLabIsNotPostedTwice(t *testing.T) {
	l := newLab(t, gittest.Files{"a.txt": "start\n"})
	head := l.Commit(gittest.Files{"a.txt": "bad one\n" + gittest.Numbered(1, 20) + "bad two\n"})
	l.open(head)
	writes := 0
	l.trouble = func(method, _ string) (status int, isLate bool) {
		if method == http.MethodGet {
			return 0, false
		}
		writes++
		return []int{500, 429, 502}[writes%3], writes%3 == 0
	}
	l.pipeline(labBot, head).run(labLint)
	l.wantThreads("a.txt:1 open, a.txt:22 open")
}

func TestGitLabsRefusalsNameTheirCause(t *testing.T) {
	l := newLab(t, gittest.Files{"a.txt": "start\n"})
	l.open(l.Commit(gittest.Files{"a.txt": "end\n"}))
	record := l.recordCommand() + " --pr 1"
	for line, want := range map[string]string{
		"GITLAB_TOKEN=wrong " + record:                  "does not take the token in GITLAB_TOKEN",
		"GITLAB_TOKEN= GH_TOKEN=token-of-a " + record:   "set GITLAB_TOKEN",
		record + " --project acme/shop":                 "the project acme/shop",
		record + " --pr 9":                              labProject + "!9",
		record + " --forge-url " + l.url + "/elsewhere": "the address " + l.url + "/elsewhere",
	} {
		if _, said, err := l.terminal(labBot).try(line); err == nil || !strings.Contains(said, want) {
			t.Errorf("%s: got %v, %s", line, err, said)
		}
	}
}
