package test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dokimi/internal/gittest"
)

var shopPoints = []string{
	"Using float for money loses cents; use Decimal.",
	"The timeout of five minutes keeps a customer waiting too long.",
	"Close the receipt file, or its descriptor leaks.",
}

// withGold is a shell with the demonstration's two tasks, whose gold has a comment for each of shopPoints.
func withGold(t *testing.T) shell {
	t.Helper()
	t.Parallel()
	s := shell{TB: t, dir: filepath.Dir(inDemo(t).dir), env: []string{"DOKIMI_JUDGE_CACHE=" + t.TempDir()}}
	s.run(`export DOKIMI_REPO=repo; mkdir saved
		dokimi-mine threads.json | dokimi-anchor | dokimi-addressed | dokimi-emit --out tasks`)
	for pr := 1; pr <= 2; pr++ {
		var gold []object
		for i, comment := range shopPoints {
			id := fmt.Sprintf("pr%d-t%d", pr, i+1)
			gold = append(gold, object{
				"id": id, "url": "https://example.invalid/" + id, "file": "cart.py", "line": 10 * (i + 1),
				"comment": comment, "addressed": id != "pr2-t3", "kind": "bug",
			})
		}
		gittest.Write(t, filepath.Join(s.dir, fmt.Sprintf("tasks/review_replay_pr%d/gold.json", pr)), toJSON(t, gold))
	}
	return s
}

func findingAt(line int, message string) object {
	return object{"file": "cart.py", "line": line, "message": message}
}

func (s shell) answerOf(pr int, arm string, rep int, found ...object) object {
	task := fmt.Sprint("review_replay_pr", pr)
	return object{
		"type": "answer", "task": task, "dir": "tasks/" + task, "arm": arm, "rep": rep,
		"answer": toJSON(s, append([]object{}, found...)),
	}
}

// randomAnswers draws from few findings, so that answers share them, and several make one point.
func (s shell) randomAnswers(random *rand.Rand) []object {
	pool := []object{findingAt(5, "Add a licence header."), {"file": "cart.py", "message": shopPoints[0]}}
	for i, point := range shopPoints {
		pool = append(pool, findingAt(10*(i+1), point), findingAt(10*(i+1)+1, "Note: "+point))
	}
	var answers []object
	for _, arm := range []string{"none", "old", "new"} {
		for attempt := range 4 {
			found := slices.DeleteFunc(slices.Clone(pool), func(object) bool { return random.IntN(2) == 0 })
			random.Shuffle(len(found), func(i, j int) { found[i], found[j] = found[j], found[i] })
			answers = append(answers, s.answerOf(1+attempt/2, arm, 1+attempt%2, found...))
		}
	}
	answers[random.IntN(len(answers))]["error"] = "exit status 1"
	return answers
}

// clickAround takes three numbers a step: they choose a card, what to do, and with which control.
const clickAround = `(steps) => steps.forEach(([card, deed, control]) => {
	const pick = (list, n) => list[n % list.length];
	const article = pick(document.querySelectorAll("article"), card);
	const click = (selector) => pick([...article.querySelectorAll(selector)].filter((e) => e.checkVisibility()), control)?.click();
	const press = (key) => {
		article.focus();
		article.scrollIntoView();
		article.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
	};
	const choose = (list) => {
		list.value = pick([...list.options].filter((option) => !option.disabled), control).value;
		list.dispatchEvent(new Event("change"));
	};
	pick([
		() => click("input:checked"), () => click("input:checked"), () => click("input"), () => click("input"),
		() => click(".more"), () => click("footer button"), () => press("u"), () => press("u"),
		() => press(pick("aaccyd1n", control)), () => choose(pick(article.querySelectorAll("select"), control)),
	], deed)();
})`

// creditsInView lists each answer that says "caught", with the place of the finding that it shows as credited.
const creditsInView = `() => [...document.querySelectorAll("article:not(.dropped) .answer:has(.tag.good)")].map((answer) => {
	const credited = [...answer.querySelectorAll(".offer:has(:checked)")].find((e) => e.checkVisibility() && e.innerText.includes("credited by"));
	const line = credited?.innerText.match(/cart.py(:\d+)?/)[0];
	return [answer.closest("article").dataset.id, answer.parentNode.firstChild.innerText, answer.innerText.match(/repetition (\d)/)?.[1], line].join(" ");
})`

const (
	totalsInReport  = `[.arms[] | "\(.name) \(.caught.caught) of \(.caught.comments)"] | join(", ")`
	creditsInReport = `.credits[] | "\(.thread.id) \(.name) \(.rep) cart.py\(.finding.line | if . and . > 0 then ":\(.)" else "" end)"`
	totalsInView    = `() => [...document.querySelectorAll("#totals > div")].map((e) => e.title + " " + e.innerText.match(/\((.*)\)/)[1]).join(", ")`
)

func TestWhatThePageShowsIsWhatTheRerunCounts(t *testing.T) {
	// The judge answers by a checksum of the question, so it treats one finding differently in two answers.
	const judged = `--judge-cmd 'echo "{\"same_point\": $([ $(($(cksum | cut -d" " -f1) % 4)) = 0 ] && echo null || echo 1)}"'`
	for seed, c := range []struct{ grade, report string }{{}, {grade: judged}, {report: "--kind bug"}} {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s, random := withGold(t), rand.New(rand.NewPCG(uint64(seed), 0))
			gittest.Write(t, filepath.Join(s.dir, "answers"), toJSON(t, s.randomAnswers(random)))
			rerun := func(query string) []string {
				const line = `dokimi-grade answers --overrides saved %s | dokimi-report --overrides saved --save . %s --jq '%s'`
				quoted, said, err := s.try(fmt.Sprintf(line, c.grade, c.report, query))
				if err == nil || !strings.Contains(said, "there is no conclusion: 1 of the 4 answers") {
					t.Fatalf("one of an arm's four answers has failed, and the report ends with %v: %s", err, said)
				}
				return strings.Split(strings.ReplaceAll(strings.TrimSpace(quoted), `"`, ""), "\n")
			}
			rerun(".type")
			page := newProfile(t, s).open("report.html#filter=all")
			for round := range 4 {
				var steps [15][3]int
				for i := range steps {
					steps[i] = [3]int{random.IntN(1000), random.IntN(1000), random.IntN(1000)}
				}
				page.MustEval(clickAround, steps)
				page.save()
				got := []string{page.MustEval(totalsInView).Str()}
				for _, credit := range page.MustEval(creditsInView).Arr() {
					got = append(got, credit.Str())
				}
				want := rerun("(" + totalsInReport + "), (" + creditsInReport + ")")
				if c.report != "" { // a comment of another kind keeps its card, but has no credits in the report
					got, want = got[:1], want[:1]
				}
				slices.Sort(got[1:])
				slices.Sort(want[1:])
				if !slices.Equal(got, want) {
					t.Fatalf("in round %d the page shows\n%q\nand the rerun counts\n%q", round, got, want)
				}
				if round%2 == 1 { // otherwise the work goes on in a tab that is out of date
					page.MustReload().MustWaitLoad()
				}
			}
		})
	}
}
