package test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"

	"dokimi/internal/gittest"
)

// profile is a browser with storage of its own.
type profile struct {
	*rod.Browser
	shell
}

// newProfile starts Chromium, or skips the test.
func newProfile(t *testing.T, s shell) profile {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("the pages are driven in chromium, which is not on the PATH")
	}
	start := launcher.New().Bin(path).Leakless(false).UserDataDir(t.TempDir()).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update").Set("disable-background-networking")
	browser := rod.New().ControlURL(start.MustLaunch()).MustConnect()
	t.Cleanup(func() {
		browser.MustClose()
		start.Cleanup()
	})
	return profile{browser.Timeout(8 * time.Minute).WithPanic(func(failure any) { t.Fatal(failure) }), s}
}

type tab struct {
	*rod.Page
	profile profile
}

func (p profile) open(name string) tab {
	return tab{p.MustPage("file://" + filepath.Join(p.dir, name)).MustWaitLoad(), p}
}

func (t tab) press(keys string) {
	for _, key := range keys {
		t.Keyboard.MustType(input.Key(key))
	}
}

// on goes to a card by its link, and presses some keys.
func (t tab) on(id, keys string) {
	t.MustActivate().MustEval(`(id) => new Promise((done) => {
		history.replaceState(null, "", "#");
		addEventListener("hashchange", done, { once: true });
		location.hash = "card=" + id;
	}).then(() => {})`, id)
	t.press(keys)
}

func (t tab) shows(selector, want string) {
	t.profile.Helper()
	got := t.MustEval(`(s) => [...document.querySelectorAll(s)].filter((e) => e.checkVisibility()).map((e) => e.dataset.id ?? e.textContent).join(" ")`, selector).Str()
	if got != want {
		t.profile.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

// save puts the file where the page says, and returns its path.
func (t tab) save() string {
	t.profile.Helper()
	downloaded := t.profile.MustWaitDownload()
	t.MustActivate().MustElement("#save").MustClick()
	content := string(downloaded())
	said := regexp.MustCompile(`Saved as (\S+)\. Put it into (\S+),`).FindStringSubmatch(t.MustElement("#status").MustText())
	path := filepath.Join(t.profile.dir, said[2], said[1])
	if _, err := os.Stat(path); err == nil {
		t.profile.Errorf("%s is saved twice", path)
	}
	gittest.Write(t.profile.shell, path, content)
	return path
}

func TestTwoRoundsOfCorrectionsLoseNothing(t *testing.T) {
	s := withPipeline(t)
	mine, colleague := newProfile(t, s), newProfile(t, s)
	rerun := func(want string) {
		t.Helper()
		s.says(replayLine+toy+`--format json --report.jq '[.overruled[], .credits_checked, .credits_agreed]'`, want)
	}
	rerun("[0,0,0,0,0,0]") // credits, dropped, kinds, verdicts, checked, agreed

	audit, replay := mine.open("replay/audit.html"), mine.open("replay/report.html")
	audit.on("pr1-t2", "a2")
	audit.on("pr3-t1", "nud")
	audit.MustReload().MustWaitLoad()
	audit.shows(`[data-id="pr1-t2"] .tag`, "addressed design a person's verdict")
	audit.save()
	replay.shows("article", "pr1-t1 pr2-t2")
	replay.on("pr1-t1", "cc")
	replay.shows("#save", "Save")
	replay.on("pr1-t1", "y")
	replay.on("pr2-t2", "c")
	replay.save()
	rerun("[1,1,1,1,2,1]")

	// The first two tabs are now stale.
	audit.on("pr1-t1", "1")
	audit.save()
	theirs := colleague.open("replay/report.html")
	theirs.on("pr2-t1", "u")
	theirs.shows("#status", "There is no decision on this thread to take back.")
	theirs.on("pr2-t1", "7")
	theirs.on("pr2-t2", "u")
	theirFile := theirs.save()
	fresh := mine.open("replay/audit.html#filter=decided")
	fresh.on("pr3-t1", "u")
	fresh.save()
	rerun("[0,0,3,1,1,1]")

	// The decisions of a file that a report has had do not come back from the browser.
	theirs.MustReload().MustWaitLoad()
	s.run(fmt.Sprintf("rm %q", theirFile))
	rerun("[1,0,2,1,2,1]")
	theirs.MustReload().MustWaitLoad()
	theirs.on("pr2-t1", "")
	theirs.shows(`[data-id="pr2-t1"] header .tag, #save`, "Save reverted not counted")

	// A dropped comment leaves its task, and can still be taken back. So can a verdict that is in a task.
	theirs.on("pr2-t1", "d")
	theirs.save()
	rerun("[1,1,2,1,2,1]")
	theirs.MustReload().MustWaitLoad()
	theirs.on("pr2-t1", "u")
	theirs.on("pr1-t2", "uu")
	theirs.shows(`[data-id="pr1-t2"] header .tag`, "declined not counted")
	theirs.save()
	rerun("[1,0,1,0,2,1]")
}

func TestAnyThreadOfALongPageIsFound(t *testing.T) {
	t.Parallel()
	s := shell{TB: t, dir: t.TempDir()}
	var records strings.Builder
	for n := range 5000 {
		fmt.Fprintf(&records, `{"type": "thread", "id": "t%d", "pr": {"number": %d}, "path": "f%[1]d.go", "reviewer": "r%[2]dx",
			"comment": "</script><!--<script> <img src=x onerror=alert(1)> %[1]d"}`+"\n", n, n/2+1)
	}
	gittest.Write(t, filepath.Join(s.dir, "threads"), records.String())
	s.run("dokimi-report --format html threads >audit.html")
	page := newProfile(t, s).open("audit.html")
	page.MustSetViewport(390, 700, 1, false)
	if filled := page.MustEval(`() => document.querySelectorAll("blockquote").length`).Int(); filled > 100 {
		t.Errorf("%d cards are laid out", filled)
	}
	page.press("jj")
	page.MustEval(`() => document.querySelector('[data-id="t3000"]').scrollIntoView()`)
	// The cards around it change their height as they are laid out, which must not move it.
	page.MustElement(`[data-id="t2998"] blockquote`)
	page.press("d")
	page.shows(".dropped", "t3000")
	page.MustEval(`() => scrollTo(0, 0)`)
	page.MustElement("#search").MustInput("#2500")
	page.shows("article", "t4998 t4999")
	page.MustElement("#search").MustSelectAllText().MustInput("R2500x f4999.go onerror")
	page.Keyboard.MustType(input.Enter)
	page.MustReload().MustWaitLoad()
	page.shows("article, .current .prose", "t4999 </script><!--<script> <img src=x onerror=alert(1)> 4999")
	page.MustElement("#search").MustSelectAllText().MustInput("")
	page.MustElement("#filter").MustSelect("decided")
	page.shows("article", "t3000")
}

func TestEachFindingIsStoredOnceAndCanBeCredited(t *testing.T) {
	s := withPipeline(t)
	var found []object
	for n := range 25 {
		found = append(found, object{
			"file": "cart.py", "line": 20 + n, "message": fmt.Sprint(n, strings.Repeat(" a < b & c", 3000)),
		})
	}
	gittest.Write(t, filepath.Join(s.dir, "answer"), toJSON(t, found))
	replayed := replayLine + `--reviewer "cat $PWD/answer" --reps 2 `
	s.run(replayed)
	if size := len(gittest.Read(t, filepath.Join(s.dir, "replay/report.html"))); size > 25*30_000+100_000 {
		t.Errorf("the page has %d bytes", size)
	}
	page := newProfile(t, s).open("replay/report.html")
	page.MustSetViewport(390, 700, 1, false)
	page.MustElement(`[data-id="pr1-t1"] .more`).MustClick()
	page.MustElement(`[data-id="pr1-t1"] .offer:last-of-type input`).MustClick()
	if page.MustEval(`() => document.documentElement.scrollWidth > innerWidth || document.querySelector("nav").scrollHeight > 50`).Bool() {
		t.Error("the page or its toolbar does not fit 390 pixels")
	}
	page.save()
	s.says(replayed+`--report.jq '[.credits[].finding.line]'`, "[44,44,44,44]")
}
