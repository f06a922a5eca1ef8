package test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dokimi/internal/gittest"
)

const (
	leakAnnotation = "::error file=a.go,line=13,endLine=13,title=lint major::The file is never closed.\n"
	// grepTool reports each line that opens a file.
	grepTool = ` --name lint --exhaustive --run 'grep -n "open(" *.go | sed "s/:open.*/: warning: The file is never closed./"'`
	// checkoutState is all that the user would miss.
	checkoutState = `git status --porcelain; git rev-parse HEAD; git for-each-ref refs/heads refs/remotes refs/tags
		git ls-files --stage; cat .git/config`
)

func (w *workflowRun) gainAboveOnMain(lines int) {
	w.OnMain(func() {
		for range 12 {
			w.Commit(nil)
		}
		w.Commit(gittest.Files{"a.go": gittest.Numbered(200, 199+lines) + w.Read("a.go")})
	})
}

func TestTheBotWorksOnAShallowTrialMerge(t *testing.T) {
	w := newWorkflowRun(t)
	w.gainAboveOnMain(15)
	w.onPullRequest("acme/shop")
	state := w.run(checkoutState)
	for range 2 {
		stdout, stderr, err := w.try("GIT_TRACE=$FILES/trace dokimi-bot --pace 1ms --only new" + grepTool)
		if err != nil || stdout != "" || strings.Contains(stderr, "warning") {
			t.Fatalf("got %v:\n%s%s", err, stdout, stderr)
		}
		w.expect("a.go:13")
	}
	if posted := w.run(`grep posted= "$FILES/outputs"`); posted != "posted=1\nposted=0\n" {
		t.Errorf("the two runs give\n%s", posted)
	}
	if now := w.run(checkoutState); now != state {
		t.Errorf("the checkout was\n%s\nand is\n%s", state, now)
	}
	if found, _, _ := w.try(`grep -rlF -e "$GH_TOKEN" -e ` + gitToken + ` .git "$FILES"`); found != "" {
		t.Errorf("the token is in\n%s", found)
	}

	w.Git("reset", "--soft", "HEAD^")
	w.Replace("a.go", "open(path)", "read(path)")
	w.onPullRequest("acme/shop")
	// A checkout may also keep its credentials, and two headers would be refused.
	w.run("git config http." + w.url + "/.extraheader 'AUTHORIZATION: basic " + gitToken + "'")
	w.run("dokimi-bot --pace 1ms --only new" + grepTool)
	w.expect("a.go:13+x")
}

func TestAFailedFetchIsAWarning(t *testing.T) {
	w := newWorkflowRun(t)
	w.onPullRequest("acme/shop")
	w.run("dokimi-bot" + lintOptions)
	w.Replace("a.go", "lock(table)", "lock(row)", "--amend")
	w.onPullRequest("acme/shop")
	w.run(`git fetch -q --unshallow "file://` + w.Dir + `" refs/pull/1/merge`)
	w.origin.refuses.Store(true)
	w.finds(leak, finding("a.go", 43, "The row is never unlocked."))
	_, stderr, err := w.try("dokimi-bot" + lintOptions)
	if err != nil || !strings.Contains(stderr, "warning: some commits cannot be fetched") || strings.Contains(stderr, gitToken) {
		t.Fatalf("got %v:\n%s", err, stderr)
	}
	w.expect("a.go:13 a.go:43")
}

func TestTheTokenGoesOnlyToTheForge(t *testing.T) {
	for _, isRedirected := range []bool{false, true} {
		t.Run("", func(t *testing.T) {
			w := newWorkflowRun(t)
			asked := make(chan string, 100)
			other := httptest.NewServer(http.HandlerFunc(func(answer http.ResponseWriter, r *http.Request) {
				asked <- r.Header.Get("Authorization")
				r.Header.Set("Authorization", "Basic "+gitToken)
				w.origin.ServeHTTP(answer, r)
			}))
			t.Cleanup(other.Close)
			moved := httptest.NewServer(http.HandlerFunc(func(answer http.ResponseWriter, r *http.Request) {
				http.Redirect(answer, r, other.URL+r.RequestURI, http.StatusFound)
			}))
			t.Cleanup(moved.Close)
			w.url = other.URL
			if isRedirected {
				w.url, w.env = moved.URL, append(w.env, "GITHUB_SERVER_URL="+moved.URL)
			}
			w.onPullRequest("acme/shop")
			w.run("dokimi-bot" + lintOptions)
			w.expect("a.go:13")
			for len(asked) > 0 {
				if header := <-asked; header != "" {
					t.Fatalf("another server got %q", header)
				}
			}
		})
	}
}

func TestTheBotAnnotatesWhereItCannotComment(t *testing.T) {
	type scene struct {
		options, warning string
		start            func(w *workflowRun)
	}
	own := func(w *workflowRun) { w.onPullRequest("acme/shop") }
	queued := func(w *workflowRun) {
		w.start("merge_group", "refs/heads/queue", trialMerge(w.Repo, w.main(), w.Head()), mergeGroupEvent(w.main()))
	}
	for name, s := range map[string]scene{
		"a fork":     {start: func(w *workflowRun) { w.onPullRequest("other/shop") }},
		"Dependabot": {start: func(w *workflowRun) { own(w); w.env = append(w.env, "GITHUB_ACTOR=dependabot[bot]") }},
		"by choice":  {start: own, options: " --mode annotations"},
		"no permission": {
			start: func(w *workflowRun) { own(w); w.cannotRead() }, warning: "comments need pull-requests: write",
		},
		"a merge queue": {start: queued},
		"a queue, with no permission": {
			start: func(w *workflowRun) { queued(w); w.cannotRead() }, warning: "no dismissal is known",
		},
		"a push":   {start: func(w *workflowRun) { w.onPush("refs/heads/main", w.main()) }},
		"a branch": {start: func(w *workflowRun) { w.gainAboveOnMain(1); w.onPush("refs/heads/pr1", w.Head()) }},
		"a force-push": {start: func(w *workflowRun) {
			w.onPush("refs/heads/main", w.Git("commit-tree", "-p", "main", "-m", "Old", "main^{tree}"))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkflowRun(t)
			s.start(w)
			stdout, stderr, err := w.try(lintGate + s.options)
			if err == nil || !strings.HasSuffix(stdout, leakAnnotation) || strings.Count(stdout, "::error") != 1 {
				t.Fatalf("got %v, want one annotation and a failed gate:\n%s%s", err, stdout, stderr)
			}
			log := stdout + stderr
			if strings.Contains(log, "warning") != (s.warning != "") || !strings.Contains(log, s.warning) || w.github.writes > 0 {
				t.Errorf("%d writes, and the log is\n%s", w.github.writes, log)
			}
			shown := w.run(`cat "$FILES/outputs" "$FILES/summary"`)
			if !strings.Contains(shown, "standing=1\n") || !strings.Contains(shown, "fail the gate\n\n- a.go:13") {
				t.Errorf("the outputs and the summary are\n%s", shown)
			}
		})
	}
}

func TestADismissalHoldsOnTheDefaultBranch(t *testing.T) {
	for resolver, passes := range map[string]bool{"reviewer": true, "author": false, "": false} {
		t.Run("resolved by "+resolver, func(t *testing.T) {
			w := newWorkflowRun(t)
			w.onPullRequest("acme/shop")
			w.run("dokimi-bot" + lintOptions)
			w.github.threads[0].resolvedBy = resolver
			w.gainAboveOnMain(15)
			before := w.main()
			w.Squash()
			w.Commit(gittest.Files{"notes": "The push has a later commit too.\n"})
			w.onPush("refs/heads/main", before)
			stdout, stderr, err := w.try("dokimi-bot --only new --fail-on minor" + grepTool)
			if (err == nil) != passes || strings.Contains(stdout, "line=28") == passes || strings.Contains(stderr, "warning") {
				t.Errorf("got %v:\n%s%s", err, stdout, stderr)
			}
		})
	}
}

func TestTheBotRetriesItsFirstCall(t *testing.T) {
	w := newWorkflowRun(t)
	w.onPullRequest("acme/shop")
	w.github.faults["read"] = []fault{answer(http.StatusBadGateway, "")}
	w.run("dokimi-bot" + lintOptions)
	w.expect("a.go:13")
}

func TestTheBotWarnsOfACommitThatHasNothingNew(t *testing.T) {
	w := newWorkflowRun(t)
	w.Merge()
	w.onPush("refs/tags/v1", strings.Repeat("0", 40))
	if stdout := w.run(lintGate); !strings.HasPrefix(stdout, "::warning") || !strings.Contains(stdout, "no line is new") {
		t.Errorf("got\n%s", stdout)
	}
}

func TestTheBotFailsWhereItCannotKnow(t *testing.T) {
	for want, start := range map[string]func(w *workflowRun){
		"502": func(w *workflowRun) {
			w.onPullRequest("acme/shop")
			w.github.faults["read"] = slices.Repeat([]fault{answer(http.StatusBadGateway, "")}, 5)
		},
		"head must be checked out": func(w *workflowRun) {
			w.start("pull_request_target", "refs/heads/main", w.main(), pullRequestEvent("other/shop", w.main(), "", w.Head()))
		},
		"as with fetch-depth: 0":       func(w *workflowRun) { w.onPullRequest("acme/shop"); w.origin.refuses.Store(true) },
		"the base is not in the clone": func(w *workflowRun) { w.onPush("refs/heads/main", strings.Repeat("1", 40)) },
		"shares no history": func(w *workflowRun) {
			w.onPush("refs/heads/main", w.Git("commit-tree", "-m", "Another", "main^{tree}"))
		},
		"cannot open the repository": func(w *workflowRun) { w.onPullRequest("acme/shop"); w.dir = w.files },
	} {
		t.Run(want, func(t *testing.T) {
			w := newWorkflowRun(t)
			start(w)
			stdout, stderr, err := w.try("dokimi-bot" + lintOptions)
			if err == nil || !strings.Contains(stderr, want) || w.github.writes > 0 {
				t.Errorf("got %v and %d writes:\n%s%s", err, w.github.writes, stdout, stderr)
			}
		})
	}
}

func TestOutsideCITheBotPrintsWhatIsNew(t *testing.T) {
	w := newWorkflowRun(t)
	w.OnMain(func() { w.Replace("b.go", "step(5)", "open(old)") })
	w.Git("rebase", "main")
	w.Git("remote", "add", "origin", w.url+"/acme/shop")
	w.env = append(w.env, "GITHUB_ACTIONS=", "GH_TOKEN=")
	const want = "a.go:13: The file is never closed.\n"
	for _, options := range []string{grepTool, ` --findings - <"$FILES/findings"`} {
		if stdout, stderr, err := w.try("dokimi-bot" + options); stdout != want || stderr != "" || err != nil {
			t.Errorf("%s gives %v:\n%s%s", options, err, stdout, stderr)
		}
	}
	stdout, stderr, err := w.try("dokimi-bot --fail-on minor" + grepTool)
	if stdout != want || err == nil || stderr != "dokimi-bot: --fail-on: 1 finding of severity minor or worse\n" {
		t.Errorf("the gate gives %v:\n%s%s", err, stdout, stderr)
	}
	if _, stderr, err := w.try("dokimi-bot --findings absent.json"); err == nil || !strings.Contains(stderr, "absent.json") {
		t.Errorf("a missing file gives %v:\n%s", err, stderr)
	}
	if w.origin.requests.Load() > 0 {
		t.Error("origin was asked")
	}
}

func TestTheScriptAndThePrintedPipeDoWhatTheBotDoes(t *testing.T) {
	script := gittest.Read(t, "../bot.sh")
	if lines := strings.Count(script, "\n"); lines > 60 {
		t.Errorf("bot.sh has %d lines", lines)
	}
	for _, command := range []string{"dokimi-bot %s", `bash "$FILES/bot.sh" %s`, `bash "$FILES/bot.sh" --pace 1ms %s`, `eval "$(dokimi-bot --print-pipe %s)"`} {
		t.Run(command, func(t *testing.T) {
			w := newWorkflowRun(t)
			gittest.Write(t, filepath.Join(w.files, "bot.sh"), script)
			w.env = append(w.env, "GITHUB_EVENT_PATH=")
			push := func(want string) {
				options := `--pr 1 --findings "$FILES/findings" --before ` + w.before + " --head " + w.Head()
				w.onPullRequest("acme/shop")
				w.run(strings.Replace(command, "%s", options, 1))
				w.expect(want)
			}
			w.finds(suggesting(13, "read(path)"))
			push("a.go:13")
			w.Replace("a.go", "open(path)", "read(path)", "--amend")
			w.finds()
			push("a.go:13+x")
		})
	}
}

func TestTheBotRefusesAWrongOptionInOneLineAndAtOnce(t *testing.T) {
	w := newWorkflowRun(t)
	w.onPullRequest("acme/shop")
	for _, wrong := range []string{"--fial-on major", "--fail-on grave", "--mode loud", "--pr x", "--judge-dry-run", "stray"} {
		_, stderr, err := w.try(`dokimi-bot --run 'touch ran' ` + wrong + ` || { [[ $? == 2 && ! -e ran ]] && exit; }; false`)
		if err != nil || strings.Count(stderr, "\n") != 1 || w.origin.requests.Load() > 0 {
			t.Errorf("%s gives %v:\n%s", wrong, err, stderr)
		}
	}
	example, options, _ := strings.Cut(w.run("dokimi-bot --help"), "Options:")
	if count := strings.Count(options, "\n  --"); count > 20 || !strings.Contains(example, "dokimi-bot --name") {
		t.Errorf("the help has %d options, after\n%s", count, example)
	}
}

func TestTheBotsDemonstration(t *testing.T) {
	t.Parallel()
	shown := shell{TB: t}.run("../testdata/demo/bot.sh " + t.TempDir())
	for _, want := range []string{"  cart.py:5: Money", "  comment cart.py:4 Use the logger", "  resolve cart.py:"} {
		if strings.Count(shown, want) != 1 || strings.Count(shown, "  comment ") != 2 {
			t.Errorf("want %q once, and two comments, in\n%s", want, shown)
		}
	}
}

func TestTheBotWorksOnASparseCheckout(t *testing.T) {
	w := newWorkflowRun(t)
	w.Git("config", "uploadpack.allowFilter", "true")
	w.Git("config", "uploadpack.allowAnySHA1InWant", "true")
	w.gainAboveOnMain(15)
	w.onPullRequest("acme/shop")
	w.dir = t.TempDir()
	w.run(`git init -q && git remote add origin ` + w.url + `/acme/shop && git sparse-checkout set --no-cone a.go
		git config http.extraHeader 'Authorization: Basic ` + gitToken + `'
		git fetch -q --filter=blob:none --depth 1 origin refs/pull/1/merge:refs/remotes/pull/1/merge
		git checkout -q pull/1/merge && git config --unset http.extraHeader`)
	w.finds(finding("a.go", 28, leak.Message))
	w.run("dokimi-bot" + lintOptions)
	w.expect("a.go:13")
}

func TestAFileThatASparseCheckoutLacksIsNotFixed(t *testing.T) {
	b := newBot(t)
	b.dedup = " --name lint --exhaustive"
	b.Commit(gittest.Files{"a/x.py": "one\n", "b/x.py": "two\n"})
	b.pushOutput("b/x.py:1", toJSON(t, tooLong("b/x.py", 1)))
	b.Commit(gittest.Files{"b/x.py": "two\nthree\n"})
	b.Git("sparse-checkout", "set", "a")
	b.pushOutput("b/x.py:1", "[]")
}

// cloneWithoutBlobs does what actions/checkout does with filter: blob:none and fetch-depth: 0.
func (w *workflowRun) cloneWithoutBlobs() {
	w.Git("config", "uploadpack.allowFilter", "true")
	w.Git("config", "uploadpack.allowAnySHA1InWant", "true")
	w.dir = w.TempDir()
	w.run(`git init -q && git remote add origin ` + w.url + `/acme/shop
		git config http.extraHeader 'Authorization: Basic ` + gitToken + `'
		git fetch -q --filter=blob:none origin refs/pull/1/merge:refs/remotes/pull/1/merge
		git checkout -q pull/1/merge && git config --unset http.extraHeader`)
}

func TestTheBotFetchesTheFilesThatABloblessCloneLacks(t *testing.T) {
	w := newWorkflowRun(t)
	w.gainAboveOnMain(15)
	for _, want := range []string{"a.go:13", "a.go:13+x"} {
		w.onPullRequest("acme/shop")
		w.cloneWithoutBlobs()
		if _, stderr, err := w.try("dokimi-bot --pace 1ms --only new" + grepTool); err != nil || strings.Contains(stderr, "warning") {
			t.Fatalf("got %v:\n%s", err, stderr)
		}
		w.expect(want)
		if want == "a.go:13" {
			w.Replace("a.go", "open(path)", "read(path)")
		}
	}
}

func TestAFileThatCannotBeFetchedPassesNoGate(t *testing.T) {
	w := newWorkflowRun(t)
	w.onPullRequest("acme/shop")
	w.cloneWithoutBlobs()
	w.origin.refuses.Store(true)
	if _, stderr, err := w.try(lintGate); err == nil || !strings.Contains(stderr, "--refetch") || w.github.writes > 0 {
		t.Errorf("got %v and %d writes:\n%s", err, w.github.writes, stderr)
	}
}

func TestAGateOnAllTheDefaultBranchSaysWhatItCannotKnow(t *testing.T) {
	w := newWorkflowRun(t)
	w.Squash()
	before := w.main()
	w.Commit(gittest.Files{"notes": "A later push.\n"})
	w.onPush("refs/heads/main", before)
	if stdout, stderr, err := w.try("dokimi-bot --fail-on minor" + grepTool); err == nil || !strings.Contains(stdout, "with --only new") {
		t.Errorf("got %v:\n%s%s", err, stdout, stderr)
	}
	w.run("dokimi-bot --only new --fail-on minor" + grepTool)
}

func TestOutsideCITheBotFindsItsServerByOrigin(t *testing.T) {
	w := newWorkflowRun(t)
	w.Git("remote", "add", "origin", w.url+"/acme/shop")
	w.env = append(w.env, "GITHUB_ACTIONS=", "GH_HOST=", "GITHUB_GRAPHQL_URL=")
	if _, stderr, _ := w.try("dokimi-bot --pr 1" + grepTool); !strings.Contains(stderr, "give --forge") || strings.Contains(stderr, "dokimi-record") {
		t.Errorf("with no forge named:\n%s", stderr)
	}
	w.run("dokimi-bot --pr 1 --forge gitea --print-pipe" + grepTool)
}

func TestADryRunOnAnotherCommitSaysSo(t *testing.T) {
	w := newWorkflowRun(t)
	w.onPullRequest("acme/shop")
	w.dir = checkOut(w, w.Dir, w.url, w.main())
	w.env = append(w.env, "GITHUB_ACTIONS=")
	w.says("dokimi-bot --pr 1 --forge github --dry-run"+grepTool+" 2>&1", "the pull request is at "+w.Head()[:8])
}
