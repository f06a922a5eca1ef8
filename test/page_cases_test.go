package test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"dokimi/internal/gittest"
)

const (
	regrade   = "dokimi-grade answers --overrides saved | dokimi-report --overrides saved --save . "
	firstCard = `[data-id="pr1-t1"] `
)

// withThreeArms has an arm with two findings on the first point, one with the second of them, and one with neither.
func withThreeArms(t *testing.T) shell {
	t.Helper()
	s := withGold(t)
	best, second := findingAt(10, shopPoints[0]), findingAt(12, "Note: "+shopPoints[0])
	near, far := findingAt(9, "Add a docstring."), findingAt(90, "Add a licence header.")
	gittest.Write(t, filepath.Join(s.dir, "answers"), toJSON(t, []object{
		s.answerOf(1, "guidance:dir:replay/draft", 1, second, best, far),
		s.answerOf(1, "guidance:rev:origin/main", 1, second),
		s.answerOf(1, "guidance:none", 1, near, far),
	}))
	s.run(regrade)
	return s
}

func TestEachColumnSaysWhatCounts(t *testing.T) {
	s := withThreeArms(t)
	page := newProfile(t, s).open("report.html")
	page.MustElement(firstCard + "input").MustClick()
	page.shows(firstCard+".answer .tag", "caught caught missed")
	page.shows(firstCard+".why:not(:empty)", " · refused by a person  · credited by text  · credited by text")
	page.shows(firstCard+"header .tag", "addressed bug arms differ credits checked")

	// The far finding is folded away in two answers, until it is ticked in one.
	page.MustElement(firstCard + ".more").MustClick()
	page.MustElement(firstCard + ".offer:last-of-type input").MustClick()
	page.shows(firstCard+".answer .tag", "caught caught caught")
	page.shows(firstCard+".arms > :last-child .offer:has(:checked) .prose", "Add a licence header.")
	page.shows("#totals b", "33% (1 of 3) 33% (1 of 3) 33% (1 of 3)")
	page.press("uu")
	page.shows(firstCard+"header .tag", "addressed bug arms differ")
	page.shows("#totals b", "33% (1 of 3) 33% (1 of 3) 0% (0 of 3)")
}

func TestAJudgesCreditCountsInEachAnswerThatHasTheFinding(t *testing.T) {
	s := withGold(t)
	one, other := findingAt(10, "Add a docstring."), findingAt(90, "Add a licence header.")
	gittest.Write(t, filepath.Join(s.dir, "answers"), toJSON(t, []object{
		s.answerOf(1, "both", 1, one, other), s.answerOf(1, "other", 1, other),
	}))
	gittest.Write(t, filepath.Join(s.dir, "saved/a.ndjson"), `{"id": "pr1-t1", "finding": {"line": 10}, "same_point": false}`)
	s.says(`dokimi-grade answers --judge-cmd "echo '{\"same_point\": 1}'" |
		dokimi-report --overrides saved --jq '[.credits[] | select(.thread.id == "pr1-t1") | [.finding.line, .by]]'`,
		`[[90,"judge"],[90,"judge"]]`)
}

func TestSavedWorkIsNeverLost(t *testing.T) {
	s := withThreeArms(t)
	page := newProfile(t, s).open("report.html")
	page.shows("#totals b", "33% (1 of 3) 33% (1 of 3) 0% (0 of 3)")
	page.press("jyjy")
	if err := os.Remove(page.save()); err != nil { // as if the download were cancelled
		t.Fatal(err)
	}
	page.MustReload().MustWaitLoad()
	page.shows("article .person, #save", "Save again credits checked credits checked")
	page.press("j2")
	page.save()
	if got := page.MustElement("#filter :checked").MustText(); got != "to check (1)" {
		t.Errorf("the filter says %q", got)
	}
	s.says(regrade+`--jq '[.credits_checked, .overruled.kinds]'`, "[6,1]")
	page = page.profile.open("report.html")
	page.shows("article .kind, #save", "Save design")
}

func TestAnUndoSparesAnothersDecision(t *testing.T) {
	s := withThreeArms(t)
	mine, theirs := newProfile(t, s).open("report.html"), newProfile(t, s).open("report.html")
	theirs.on("pr1-t1", "n")
	theirs.save()
	mine.on("pr1-t1", "a")
	mine.save()
	mine.on("pr1-t1", "u")
	mine.save()
	s.says(regrade+`--jq '.arms[0].caught'`, `{"caught":0,"comments":2}`)

	mine.MustReload().MustWaitLoad()
	mine.on("pr1-t1", "u")
	mine.shows(firstCard+"header .tag", "addressed bug arms differ")
	mine.MustElement(firstCard + "[name=redo]").MustClick()
	mine.shows(firstCard+"header .tag, #save", "Save ignored bug not counted a person's verdict")
}

func TestAPageShowsTheDecisionsOfItsGrades(t *testing.T) {
	s := withThreeArms(t)
	gittest.Write(t, filepath.Join(s.dir, "saved/a.ndjson"), `{"id": "pr1-t1", "finding": {"line": 12}, "same_point": false}
		{"id": "pr1-t2", "finding": {"line": 9}, "same_point": true} {"id": "pr1-t3", "addressed": false}`)
	s.run("dokimi-grade answers --overrides saved | dokimi-report --save .")
	page := newProfile(t, s).open("report.html")
	page.shows("#totals b", "50% (1 of 2) 0% (0 of 2) 50% (1 of 2)")
	page.on("pr1-t3", "u")
	page.shows("#save", "Save")
}

func TestAnUndoThatGradesCannotFollowIsNamed(t *testing.T) {
	s := withThreeArms(t)
	// The second is of a thread that dokimi-emit has left out of its task.
	for _, id := range []string{"pr1-t1", "pr1-t9"} {
		s.run(`echo '{"id": "` + id + `", "drop": true, "name": "a"}' >saved/A.NDJSON
			echo '[ZoneTransfer]' >saved/A.NDJSON:Zone.Identifier
			dokimi-grade answers --overrides saved >grades
			dokimi-report grades --overrides saved 2>warnings; test ! -s warnings
			echo '{"id": "` + id + `", "undo": "drop", "of": "a"}' >>saved/A.NDJSON`)
		s.says("dokimi-report grades --overrides saved 2>&1", "such as "+id+"; make the tasks and grade again")
	}
}

func TestKeysStayInTheirControls(t *testing.T) {
	s := withThreeArms(t)
	page := newProfile(t, s).open("report.html")
	page.MustElement(firstCard + "input").MustFocus()
	page.press("dn")
	page.shows("#save", "Save")
	page.MustElement(firstCard + "[name=outcome]").MustFocus()
	page.press("d")
	page.shows(firstCard+".verdict, .dropped", "declined")
	page.Keyboard.MustType(input.Escape)
	page.press("/")
	page.Keyboard.MustType(input.Escape)
	page.press("d")
	page.shows(".dropped", "pr1-t1")
}

func TestThreeArmsFitAWideAndANarrowScreen(t *testing.T) {
	s := withThreeArms(t)
	page := newProfile(t, s).open("report.html")
	page.MustSetViewport(1280, 800, 1, false)
	page.shows("th", " guidance:dir:replay/draft guidance:rev:origin/main guidance:none")
	page.MustSetViewport(390, 700, 1, false)
	faults := page.MustEval(`() => {
		const controls = [...document.querySelectorAll("button, select, #search, .offer")].filter((e) => e.checkVisibility());
		const pieces = [...document.querySelectorAll("th, .name")].flatMap((e) => [...e.childNodes]).filter((node) => node.data);
		const isBroken = (node) => {
			const range = new Range();
			range.selectNode(node);
			return range.getClientRects().length > 1;
		};
		const faults = [...controls.filter((e) => e.offsetHeight < 32), ...pieces.filter(isBroken)];
		return faults.map((e) => e.textContent).join() + (document.documentElement.scrollWidth > innerWidth ? " too wide" : "");
	}`).Str()
	if faults != "" {
		t.Errorf("too small, or broken in mid-word: %s", faults)
	}
}

func TestTheSearchPutsWhatIsNamedFirst(t *testing.T) {
	t.Parallel()
	s := shell{TB: t, dir: t.TempDir()}
	gittest.Write(t, filepath.Join(s.dir, "threads"), `
		{"type": "thread", "id": "a", "pr": {"number": 1}, "url": "https://example.invalid/1#r12", "path": "x.py", "comment": "See Nodes.py."}
		{"type": "thread", "id": "b", "pr": {"number": 1}, "url": "https://example.invalid/1#r1", "path": "c/ExprNodes.py", "comment": "?"}
		{"type": "thread", "id": "c", "pr": {"number": 12}, "url": "https://example.invalid/12#r3", "path": "c/Nodes.py", "comment": "?"}`)
	s.run("dokimi-report --format html threads >audit.html")
	page := newProfile(t, s).open("audit.html")
	for words, want := range map[string]string{
		"Nodes.py": "c b a", "https://example.invalid/1#r1": "b", "https://example.invalid/1": "a b",
	} {
		page.MustElement("#search").MustSelectAllText().MustInput(words)
		page.Keyboard.MustType(input.Escape)
		page.shows("article", want)
	}
}
