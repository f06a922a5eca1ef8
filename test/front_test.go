package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"dokimi/internal/gittest"
)

func (s shell) waitFor(file string) {
	s.Helper()
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(filepath.Join(s.dir, file)); err == nil {
			return
		}
	}
	s.Fatalf("%s does not appear", file)
}

func (s shell) paid() int { return strings.Count(s.run("cat paid 2>/dev/null; rm -f paid"), "\n") }

func TestTheScriptThePrintedPipeAndTheCommandAgree(t *testing.T) {
	s := withPipeline(t)
	if lines := strings.Count(s.run("cat pipeline.sh"), "\n"); lines > 60 {
		t.Errorf("pipeline.sh has %d lines", lines)
	}
	// The stored answers stay, since they hold the time that a call took.
	const results = "; cat replay/{verdicts,grades}.ndjson replay/report.{md,html} replay/*/gold.json; rm -r replay/review_* replay/*.*"
	want := s.run(replayLine + toy + results)
	for _, line := range []string{"./pipeline.sh repo --threads threads.json " + toy, replayLine + toy + "--print-pipe | bash"} {
		if got := s.run(line + results); got != want {
			t.Errorf("%s gives another result:\n%.2000s", line, got)
		}
	}
	const tasks = "--out tasks; ls -R tasks; cat tasks/*/*.json; rm -r tasks"
	if got, want := s.run("./pipeline.sh repo --threads threads.json "+tasks), s.run(replayLine+tasks); got != want {
		t.Errorf("the script builds other tasks:\n%s", got)
	}
}

func TestHelpIsShortAndAWrongOptionGetsOneLine(t *testing.T) {
	s := withPipeline(t)
	option := regexp.MustCompile(`(?m)^  --`)
	for _, command := range commands(t) {
		help := s.run(command + " --help")
		listed := option.FindAllStringIndex(help, -1)
		if example := strings.Index(help, "Example:"); example < 0 || example > listed[0][0] {
			t.Errorf("%s has no example before its options", command)
		}
		if isFront := command == "dokimi-bot" || command == "dokimi-replay"; isFront && len(listed) > 20 {
			t.Errorf("%s lists %d options", command, len(listed))
		}
		_, said, err := s.try(command + " --help-al")
		if err == nil || strings.Count(said, "\n") != 1 || !strings.Contains(said, "did you mean --help-all?") {
			t.Errorf("%s says %q", command, said)
		}
	}
	s.says("dokimi-replay --help-all", "--judge-timeout TIME", "[addressed, emit]")
}

func TestAReplayRecordsByItself(t *testing.T) {
	s := withPipeline(t)
	github := &standIn{t: t}
	github.serveRecording(s.run("cat threads.json"))
	s.env = append(append(s.env, github.serve()...), "DOKIMI_RECORD_CACHE="+t.TempDir())
	s.says("dokimi-replay repo --project demo/shop --last 25 "+toy, "100% (2 of 2)")
	s.says("dokimi-replay repo --threads replay/recording.ndjson "+toy, "100% (2 of 2)")
	s.says("dokimi-replay repo --project demo/shop --last 200 --by reviewer", "Addressed, by reviewer")
	s.run("test -e scorecard/audit.html -a -e replay/report.md -a -e replay/recording.ndjson")
}

func TestCallsStopInAnOutageAndTheSameCommandResumes(t *testing.T) {
	s := withPipeline(t)
	gittest.Write(t, filepath.Join(s.dir, "model.sh"), `cd "$(dirname "$0")"; echo >>paid
		test -e credit || { echo "Request req_$$: credit balance is too low"; exit 1; }; echo "$1"`)
	reviewing := replayLine + `--reps 3 --jobs 1 --reviewer "sh $PWD/model.sh []"`
	judging := replayLine + toy + `--reps 3 --propose-kinds --judge-jobs 1 --judge-cmd "sh $PWD/model.sh '{\"same_point\": 1, \"outcome\": \"fixed\", \"kind\": \"bug\"}'"`
	for _, line := range []string{reviewing, reviewing, judging} {
		s.fails(line, "failed the same way 5 times in a row")
		if calls := s.paid(); calls != 5 {
			t.Errorf("%s made %d calls", line, calls)
		}
	}
	if said := s.run("touch credit; " + reviewing); strings.Contains(said, "failed") || s.paid() != 12 {
		t.Errorf("after the outage: %s", said)
	}
	s.run(judging)
}

func TestAKilledReplayStartsNoCallAndHoldsNoLock(t *testing.T) {
	for name, how := range map[string]string{
		"a stage":  `--jobs 1 --reviewer "$REVIEWER"`,
		"a script": `--stage 'run=dokimi-run --jobs 1 --reviewer "$REVIEWER" --out runs | cat'`,
	} {
		t.Run(name, func(t *testing.T) {
			s := withPipeline(t)
			s.env = append(s.env, "REVIEWER=cd "+s.dir+"; echo >>paid; touch started; sleep 600")
			front := s.command("exec " + replayLine + how)
			// Every descendant that could make a call holds this pipe, so Wait returns when all have ended.
			front.Stderr = &strings.Builder{}
			if err := front.Start(); err != nil {
				t.Fatal(err)
			}
			s.waitFor("started")
			if err := front.Process.Kill(); err != nil || front.Wait() == nil {
				t.Fatal(err)
			}
			if calls := s.paid(); calls != 1 {
				t.Errorf("%d calls were made", calls)
			}
			s.says(replayLine+toy, "100% (2 of 2)")
		})
	}
}

func TestAFolderThatCannotBeWrittenIsNoOtherRun(t *testing.T) {
	s := withPipeline(t)
	s.fails("touch file; "+replayLine+toy+"--out file/replay", "cannot write to file/replay")
}

func TestTwoReviewersAreComparedWithEachOther(t *testing.T) {
	s := withPipeline(t)
	named := func(model string) string {
		return `--reviewer-name ` + model + ` --reviewer "echo >>$PWD/paid; echo '{\"findings\": [], \"model\": \"` + model + `-1\"}'" `
	}
	s.says(replayLine+named("big")+named("small"), "Nothing tells small from big", "different models", "big-1 for big; small-1 for small")
	if calls := s.paid(); calls != 4 {
		t.Errorf("%d calls were made for two tasks", calls)
	}
}

func TestATaskWithNoAddressedCommentIsNotPaidFor(t *testing.T) {
	s := withPipeline(t)
	s.says(replayLine+`--reviewer "echo >>$PWD/paid; echo []" --addressed.jq 'if .pr.number == 2 and .addressed then .addressed = false else . end' 2>&1`,
		"1 task left out, since no comment in the task was addressed")
	if calls := s.paid(); calls != 2 {
		t.Errorf("%d calls were made for one task", calls)
	}
}

func TestTheJudgeAndTheReviewerShareOneLimitOnCost(t *testing.T) {
	s := withPipeline(t)
	gittest.Write(t, filepath.Join(s.dir, "judge.sh"),
		`echo '{"type": "result", "total_cost_usd": 0.001, "structured_output": {"outcome": "fixed", "kind": "bug"}}'`)
	line := replayLine + `--propose-kinds --judge-cmd "sh $PWD/judge.sh" --jobs 1 --reviewer "echo >>$PWD/paid; echo '{\"findings\": [], \"cost_usd\": 1}'" `
	s.fails(line+"--max-cost 1.0005", "3 calls not made")
	s.fails(line+"--max-cost 0.002 --judge-cache= --judge-jobs 1", "--max-cost is")
	if calls := s.paid(); calls != 1 {
		t.Errorf("the reviewer was called %d times", calls)
	}
}

func TestAKeyThatAReviewerEchoesIsKeptNowhere(t *testing.T) {
	s := withPipeline(t)
	s.env = append(s.env, "ACME_API_KEY=Zq7-in-the-environment")
	s.fails(replayLine+`--reviewer 'OWN_TOKEN=Zq7-on-the-line; printf "%190s$ACME_API_KEY\n" no: | tr " " x; echo "refused $OWN_TOKEN" >&2; exit 1' >printed`,
		"refused ***")
	s.run("! grep -r Zq7 replay printed")
}

func TestProgressIsShownOnlyToAPerson(t *testing.T) {
	if exec.Command("script", "-qec", "true", os.DevNull).Run() != nil {
		t.Skip("this needs util-linux's script, for a terminal")
	}
	s := withPipeline(t)
	s.run(replayLine + "--out tasks")
	for variables, want := range map[string]bool{"CI= TERM=xterm": true, "CI=true TERM=xterm": false, "CI= TERM=dumb": false} {
		shown := s.run(variables + ` script -qec "dokimi-check --repo repo tasks" /dev/null`)
		if strings.Contains(shown, "\x1b[K") != want {
			t.Errorf("with %s: %q", variables, shown)
		}
	}
}
