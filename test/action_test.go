package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dokimi/internal/gittest"
	"dokimi/internal/record"
)

// ghStub prints the recorded pull request, unless it is told to fail.
const ghStub = `#!/bin/sh
[ -z "$GH_FAILURE" ] && exec cat "$FILES/pr"
echo "gh: $GH_FAILURE" >&2
exit 1
`

// actionDefaults are the variables that action.yml gives its last step, whatever the event.
const actionDefaults = `NUMBER= QUEUE_REF= HEAD= HEAD_REPOSITORY= BASE= BEFORE= DEFAULT_BRANCH=main
	FINDINGS=$FILES/findings NAME=lint EXHAUSTIVE=true ERRORFORMAT= ONLY=added MIN_SEVERITY= FAIL_ON=major
	MODE=auto JUDGE_CMD= MORE_OPTIONS= ACCOUNT='acme[bot]'
	GITHUB_REPOSITORY=acme/shop GITHUB_SERVER_URL=https://git.example.invalid GITHUB_ACTOR=author
	GITHUB_REF=refs/heads/main GH_FAILURE=
	GITHUB_OUTPUT=$FILES/outputs GITHUB_STEP_SUMMARY=$FILES/summary GH_HOST= GH_ENTERPRISE_TOKEN=$GH_TOKEN`

// The events, as changes to actionDefaults.
const (
	onPullRequest = `GITHUB_EVENT_NAME=pull_request NUMBER=1 HEAD=$(git rev-parse HEAD) BASE=$(git rev-parse main) ` +
		`HEAD_REPOSITORY=acme/shop`
	onFork       = onPullRequest + ` HEAD_REPOSITORY=other/shop`
	onMergeGroup = `GITHUB_EVENT_NAME=merge_group BASE=$(git rev-parse main) QUEUE_REF=refs/heads/queue/main/pr-1-$BASE`
	onPush       = `GITHUB_EVENT_NAME=push BEFORE=$(git rev-parse main)`
	onBranch     = `GITHUB_EVENT_NAME=push GITHUB_REF=refs/heads/topic; git update-ref refs/remotes/origin/main main`
	cannotRead   = ` GH_FAILURE='Resource not accessible by integration'`
)

const leakAnnotation = "::error file=a.go,line=13,endLine=13,title=lint major::The file is never closed.\n"

// newAction is a bot whose tool has a finding on an added line, and one on an old line.
func newAction(t *testing.T) *bot {
	t.Helper()
	b := newBot(t)
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	b.env = append(b.env, "ROOT="+root, "GIT_CONFIG_GLOBAL="+os.DevNull, "EMAIL=test@example.invalid",
		"GIT_AUTHOR_NAME=author", "GIT_COMMITTER_NAME=author")
	leak := record.Finding{File: "a.go", Line: 13, Severity: "major", Message: "The file is never closed."}
	old := record.Finding{File: "b.go", Line: 5, Severity: "major", Message: "An old warning."}
	b.planFrom(toJSON(t, []record.Finding{leak, old}))
	gittest.Write(t, filepath.Join(b.files, "gh"), ghStub)
	// In its own folder, bot.sh would take the commands of an earlier build.
	b.run(`chmod +x "$FILES/gh" && cp "$ROOT/bot.sh" "$FILES"`)
	return b
}

// review runs the action's last step after some lines of shell, which give the event.
func (b *bot) review(event string) (stdout, stderr string, err error) {
	return b.try("set -a\n" + actionDefaults + "\n" + event + "\n" + `PATH=$FILES:$PATH "$ROOT/action/review.sh"`)
}

func TestTheActionAnnotatesWhereItCannotComment(t *testing.T) {
	const (
		// A force-push leaves the old head only on the server.
		forcePushed = `git clone -q --bare . "$FILES/origin"; git remote add origin "$FILES/origin"
			BEFORE=$(git -C "$FILES/origin" commit-tree -p main -m old 'main^{tree}')
			git -C "$FILES/origin" update-ref refs/pull/9/head "$BEFORE"; GITHUB_EVENT_NAME=push`
	)
	for name, event := range map[string]string{
		"a fork":                        onFork,
		"Dependabot":                    onPullRequest + ` GITHUB_ACTOR='dependabot[bot]'`,
		"by choice":                     onPullRequest + ` MODE=annotations`,
		"by choice, with no permission": onPullRequest + ` MODE=annotations` + cannotRead,
		"a merge queue":                 onMergeGroup + `; git commit -q --allow-empty -m queued`,
		"a queue, with no permission":   onMergeGroup + cannotRead,
		"a push":                        onPush,
		"a force-push":                  forcePushed,
		"a branch's first push":         onBranch + `; BEFORE=0000000`,
		"a branch's later push":         onBranch + `; BEFORE=$(git rev-parse HEAD); git commit -q --allow-empty -m later`,
	} {
		t.Run(name, func(t *testing.T) {
			b := newAction(t)
			stdout, stderr, err := b.review(event)
			if stdout != leakAnnotation || err == nil || !strings.Contains(stderr, "1 finding of severity major or worse") {
				t.Fatalf("got %v, want one annotation and a failed gate:\n%s%s", err, stdout, stderr)
			}
			if strings.Contains(stderr, "warning") || b.github.writes > 0 {
				t.Errorf("%d writes, and the log is\n%s", b.github.writes, stderr)
			}
			if shown := b.run(`cat "$FILES/outputs" "$FILES/summary"`); !strings.Contains(shown, "standing=1\n") || !strings.Contains(shown, "never closed") {
				t.Errorf("the outputs and the summary are\n%s", shown)
			}
		})
	}
}

func TestTheActionPassesAPushBelowItsGate(t *testing.T) {
	b := newAction(t)
	if stdout, stderr, err := b.review(onPush + " FAIL_ON=blocker"); err != nil || stdout != leakAnnotation {
		t.Errorf("got %v:\n%s%s", err, stdout, stderr)
	}
}

func TestTheActionWarnsOfWhatItCouldNotDo(t *testing.T) {
	for name, c := range map[string]struct{ event, want string }{
		"no permission": {onPullRequest + cannotRead, "comments need pull-requests: write\n" + leakAnnotation},
		"a release's tag": {
			`GITHUB_EVENT_NAME=push GITHUB_REF=refs/tags/v1; git update-ref refs/remotes/origin/main HEAD`, "no line is new",
		},
	} {
		t.Run(name, func(t *testing.T) {
			stdout, stderr, err := newAction(t).review(c.event + "\nFAIL_ON=")
			if err != nil || !strings.HasPrefix(stdout, "::warning") || !strings.Contains(stdout, c.want) {
				t.Errorf("got %v, want a warning with %q:\n%s%s", err, c.want, stdout, stderr)
			}
		})
	}
}

func TestTheActionCommentsOnceOnTheRepositorysOwnPullRequest(t *testing.T) {
	b := newAction(t)
	for range 2 {
		if stdout, stderr, err := b.review(onPullRequest + " FAIL_ON="); err != nil || stdout != "" {
			t.Fatalf("got %v:\n%s%s", err, stdout, stderr)
		}
		b.expect("a.go:13")
	}
	if posted := b.run(`grep posted= "$FILES/outputs"`); posted != "posted=1\nposted=0\n" {
		t.Errorf("the two runs give\n%s", posted)
	}
}

func TestTheActionFailsWhereItCannotKnow(t *testing.T) {
	const shallow = `; git commit -q --allow-empty -m second
		git clone -q --depth 1 "file://$PWD" "$FILES/shallow"; cd "$FILES/shallow"`
	for name, c := range map[string]struct{ event, want string }{
		"an unread pull request": {onPullRequest + ` GH_FAILURE="HTTP 502"`, "HTTP 502"},
		"another head":           {onFork + `; git commit -q --allow-empty -m merge`, "head must be checked out"},
		"a base that is gone":    {onPush + " BEFORE=" + strings.Repeat("1", 40), "the base is not in the clone"},
		"another history":        {onPush + `; git checkout -q --orphan new; git commit -q -m new`, "shares no history"},
		"no checkout":            {onPush + `; cd "$FILES"`, "working-directory"},
		"a shallow clone":        {onPush + shallow, "its diff is unknown"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newAction(t)
			stdout, stderr, err := b.review(c.event + "\nFAIL_ON=")
			if err == nil || !strings.Contains(stdout+stderr, c.want) || b.github.writes > 0 {
				t.Errorf("got %v and %d writes, want a failure with %q:\n%s%s", err, b.github.writes, c.want, stdout, stderr)
			}
		})
	}
}
