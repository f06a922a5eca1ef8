package test

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"dokimi/internal/gittest"
)

const (
	replayLine = `dokimi-replay repo --threads threads.json `
	toy        = `--reviewer "bash $PWD/reviewer.sh" `
	// paidJudge leaves a line in the file "paid" for each call.
	paidJudge = `--judge-cmd "echo >>$PWD/paid; echo '{\"same_point\": 1, \"addressed\": true, \"outcome\": \"fixed\", \"rules\": []}'" `
)

// withPipeline is a shell beside the demonstration's clone. Its copy of the script
// finds no source to build, and takes the commands from the PATH.
func withPipeline(t *testing.T) shell {
	t.Helper()
	t.Parallel()
	dir := filepath.Dir(inDemo(t).dir)
	s := shell{TB: t, dir: dir, env: []string{"TMPDIR=" + t.TempDir(), "DOKIMI_JUDGE_CACHE=" + t.TempDir()}}
	source, _ := filepath.Abs("../pipeline.sh")
	s.run(fmt.Sprintf("cp %q .", source))
	return s
}

func (s shell) fails(line, wantSaid string) {
	s.Helper()
	if _, stderr, err := s.try(line); err == nil || !strings.Contains(stderr, wantSaid) {
		s.Errorf("%s\ngave %v, and did not say %q:\n%s", line, err, wantSaid, stderr)
	}
}

func (s shell) says(line string, wants ...string) {
	s.Helper()
	got := strings.Join(strings.Fields(s.run(line)), " ")
	for _, want := range wants {
		if !strings.Contains(got, want) {
			s.Errorf("%s\nlacks %q: %s", line, want, got)
		}
	}
}

func TestDemonstration(t *testing.T) {
	s := withPipeline(t)
	s.fails("./pipeline.sh", "a checkout or a release archive")
	source, _ := filepath.Abs("../testdata")
	s.says(fmt.Sprintf("cp -R %q . && ./pipeline.sh", source), "caught 0% (0 of 2) 100% (2 of 2)")

	s.says(`mv repo 'a repo' && ./pipeline.sh 'a repo' --threads threads.json --out tasks --per revision`,
		`"task":"review_replay_pr1_`)
	report := s.run(`./pipeline.sh 'a repo' --threads threads.json --last 2 --format markdown ` + toy)
	if !strings.Contains(report, "1 task of demo/shop") || report != s.run("cat replay/report.md") {
		t.Errorf("the report is %s", report)
	}
}

func TestOptionsReachTheirStages(t *testing.T) {
	s := withPipeline(t)
	s.says(replayLine+toy+`--rule window --emit.window=9 --by folder -q --answer-format fence --keep-workspaces=false --reviewer-name 'a b'`,
		"reviewed by a b")
	s.says(`cat replay/review_replay_pr1/task.json replay/audit.html; ! grep -q base_rate replay/verdicts.ndjson`,
		`"window": 9`, "by folder")
	s.says(replayLine+`--out kinds --stage 'addressed=dokimi-addressed --jq ".kind = \"own\""' && cat kinds/*/gold.json`, `"kind": "own"`)
	s.says(`./pipeline.sh repo --stage 'mine=dokimi-mine threads.json --last 2' --out own`, "review_replay_pr2")
	for options, said := range map[string]string{
		"--out o --pr 2": "the threads are given", "": "say what to do",
		"--out o --reps 2":   "--reps needs --reviewer",
		toy + "--hold-out 2": "needs --improve", "--out o --nonsense 1": "unknown option",
		"--out o --mine.rule window": "unknown option",
		"--out o --stage nine=cat":   "one of these names", toy + "--improve": "needs a judge",
		"--out o --stage addressed=cat --rule window": "which --stage replaces",
		toy + "--stage grade=false":                   "dokimi-run: 4 answers",
	} {
		s.fails(replayLine+options, said)
	}
}

func TestNothingIsPaidInADryRunOrForNothing(t *testing.T) {
	s := withPipeline(t)
	paying := paidJudge + `--reviewer "echo >>$PWD/paid" `
	estimate := s.run(replayLine + paying + `--dry-run --stage "grade=echo >>$PWD/paid"`)
	if gjson.Get(estimate, "calls").Int() != 4 || gjson.Get(estimate, "judge_calls").Int() < 8 {
		t.Errorf("the estimate is %s", estimate)
	}
	s.says(replayLine+paying+"--dry-run --improve --hold-out 2", `"tasks":1,"calls":2`)
	s.says(replayLine+paidJudge+"--dry-run --out tasks --propose-kinds", `"type":"estimate"`)
	s.run("test ! -e replay -a ! -e tasks")
	s.fails(replayLine+paying+"--last 1 --propose-kinds", "none of the 1 addressed comments is in a task")
	s.says(replayLine+paying+"--dry-run=true", `"calls":4`)
	s.fails(replayLine+paying+"--format md", "--format")
	s.fails(replayLine+paying+"--propose-kinds --baseline typo", `--baseline "typo" is none of`)
	s.fails(replayLine+paying+"--propose-kinds --emit.window 0", "--window must be 1 or more")
	s.run("test ! -e paid")
}

func TestAnArmThatIsSpelledOtherwiseIsNotPaidForAgain(t *testing.T) {
	s := withPipeline(t)
	paying := replayLine + `--reviewer "echo >>$PWD/paid; echo []" --arm `
	s.run("mkdir rules; echo '- One.' >rules/AGENTS.md")
	s.says(paying+"guidance:dir:rules,guidance:rev:HEAD", "Nothing tells guidance:rev:HEAD from guidance:dir:rules: they differ on 0 of 2")
	s.says(paying+"guidance:dir:./rules/,guidance:rev:main >/dev/null; echo $(wc -l <paid) calls", "4 calls")
}

func TestEarlierResultsStayWhole(t *testing.T) {
	s := withPipeline(t)
	const digest = "ls -A replay; cat replay/*.*"
	s.run(replayLine + toy)
	before := s.run(digest)
	s.fails("./pipeline.sh repo --threads mistyped.json "+toy, "mistyped.json")
	for _, stage := range []string{"mine", "addressed", "check", "run", "grade", "report"} {
		s.fails(replayLine+toy+"--stage "+stage+"=true", "dokimi-replay: ")
	}
	s.fails(replayLine+toy+"--stage 'grade=dokimi-grade; exit 3'", "the command in place of grade failed: exit status 3")

	slow := s.command("exec " + replayLine + paidJudge + `--jobs 1 --reviewer "touch $PWD/started; sleep 60"`)
	if err := slow.Start(); err != nil {
		t.Fatal(err)
	}
	s.waitFor("started")
	s.fails(replayLine+toy, "another run is writing to replay")
	s.run("rm -f paid started")
	if err := slow.Process.Signal(syscall.SIGINT); err != nil || slow.Wait() == nil {
		t.Errorf("an interrupted run ends with %v, %v", err, slow.ProcessState)
	}
	s.run("test ! -e paid -a ! -e started")
	if after := s.run(digest); after != before {
		t.Errorf("the results have changed:\n%s", s.run("ls -A replay"))
	}
	s.says(replayLine+toy, "100% (2 of 2)")
}

func TestAReviewerThatRunsOutOfCredit(t *testing.T) {
	s := withPipeline(t)
	limited := `--reviewer "test -e $PWD/credit || { echo You have hit your usage limit.; exit; }; bash $PWD/reviewer.sh" `
	s.says("! "+replayLine+limited, "No conclusion: every answer of guidance:raw failed.", "You have hit your usage limit.")
	s.says("touch credit; "+replayLine+limited+"--retry-failed", "100% (2 of 2)")

	s.fails(replayLine+`--reviewer 'echo Credit balance is too low; exit 1 # -H "x-api-key: sk-FAKE"'`, "Credit balance is too low")
	s.run("grep -q 'Credit balance is too low' replay/report.md && ! grep -r sk-FAKE replay")

	s.fails(replayLine+toy+"--judge-cmd false --fail-under 0", "the judge failed")
	s.run("! grep -i 'judge decided' replay/report.md")
}

func TestImprove(t *testing.T) {
	s := withPipeline(t)
	gittest.Write(t, filepath.Join(s.dir, "judge.sh"), "case $(cat) in\n"+
		"*'Find the rules'*) echo '{\"rules\": [{\"rule\": \"No `sleep(`: it blocks\", \"comments\": [1, 2, 3]}]}' ;;\n"+
		`*'Check each rule'*) echo '{"rules": [{"number": 1, "keep": true}]}' ;;`+"\n"+
		`*'which of the rules'*) echo '{"comments": [{"number": 1, "rules": [1, 2, 3, 4, 5]}, {"number": 2, "rules": [1, 2, 3, 4, 5]}]}' ;;`+"\n"+
		`*) echo '{"same_point": 1, "addressed": true, "outcome": "fixed"}' ;;`+"\nesac\n")
	s.run(`cd repo; git mv AGENTS.md CLAUDE.md; ln -s CLAUDE.md AGENTS.md; git add .; git -c user.name=a -c user.email=a@example.invalid commit -qm Link`)
	// The third pull request has no task, so it is made the earliest.
	improve := replayLine + toy +
		`--improve --hold-out 1 --mine.jq 'if .pr.number == 3 then .pr.merged_at = "2020-01-01T00:00:00Z" else . end' `
	improve += `--judge-cmd "sh $PWD/judge.sh" `
	s.says(improve+`--anchor.jq '.task = null' --out untasked`, "Rules cover 100%", "no reviewer is")
	s.says(improve, "Rules cover 100%", "no reviewer is")
	s.run("test -s replay/draft.diff && test -s replay/report.html && test ! -e replay/answers.ndjson")
	s.says(improve+"--always-replay",
		"guidance:dir:replay/draft from guidance:rev:HEAD",
		"The tasks of 1 pull request", "- No `sleep(`: it blocks", "Left out: 1 task")
	s.says(`cd repo; git diff --quiet; git apply ../replay/draft.diff; cmp AGENTS.md ../replay/draft/AGENTS.md; git diff --stat; git checkout .`,
		"4 insertions(+)")
	s.run("echo '- Mine.' >>replay/draft/AGENTS.md")
	s.says(improve+"2>&1", "has your edits")
	s.run("grep -q '^+- Mine' replay/draft.diff")
}
