package test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"

	"dokimi/internal/gittest"
)

// newBrowser starts Chromium, or skips the test.
func newBrowser(t *testing.T) *rod.Browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("the pages are driven in chromium, which is not on the PATH")
	}
	start := launcher.New().Bin(path).Leakless(false).UserDataDir(t.TempDir()).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update")
	browser := rod.New().ControlURL(start.MustLaunch()).MustConnect()
	t.Cleanup(func() {
		browser.MustClose()
		start.Cleanup()
	})
	return browser.Timeout(time.Minute).WithPanic(func(failure any) { t.Fatal(failure) })
}

func TestAPersonCorrectsBothPages(t *testing.T) {
	t.Parallel()
	browser, s := newBrowser(t), inDemo(t)
	s.run(`dokimi-mine ../threads.json | dokimi-anchor | dokimi-addressed | tee verdicts | dokimi-emit --out ../tasks |
		dokimi-run --reviewer "bash $PWD/../reviewer.sh" --out ../runs | dokimi-grade >grades
		dokimi-report --format html verdicts >audit.html; dokimi-report --format html grades >replay.html`)
	open := func(name string) *rod.Page {
		return browser.MustPage("file://" + filepath.Join(s.dir, name)).MustWaitLoad()
	}

	audit := open("audit.html")
	audit.MustElement(`[data-id="pr1-t2"] button[data-outcome="fixed"]`).MustClick()
	audit.Keyboard.MustType(input.Digit2)
	audit.MustElement(`[data-id="pr3-t1"] blockquote`).MustClick()
	audit.Keyboard.MustType(input.KeyN, input.KeyU, input.KeyD)
	audit.MustReload().MustWaitLoad()
	if got := audit.MustElement(`[data-id="pr1-t2"] header`).MustText(); !strings.Contains(got, "addressed\ndesign\na person's decision") {
		t.Errorf("after a reload the thread shows %q", got)
	}
	audit.MustElement(`code.language-suggestion`)

	replay := open("replay.html")
	replay.MustElement(`input[value="arms differ"]`).MustClick()
	replay.Keyboard.MustType(input.KeyJ, input.KeyC)
	replay.MustElement(`input[value=""]`).MustClick()
	replay.MustElement(`[data-id="pr1-t2"] .offer input`).MustClick()
	downloaded := browser.MustWaitDownload()
	replay.MustElement("#save").MustClick()
	gittest.Write(t, filepath.Join(s.dir, "overrides.ndjson"), string(downloaded()))

	got := s.run(`dokimi-report verdicts grades --overrides overrides.ndjson --jq '[.overruled, [.credits[] | select(.thread.addressed) | [.thread.id, .by]]]'`)
	if want := `[{"credits":2,"dropped":1,"kinds":1,"verdicts":1},[["pr1-t2","override"],["pr2-t2","text"]]]` + "\n"; got != want {
		t.Errorf("the report has %swant %sfrom\n%s", got, want, s.run("cat overrides.ndjson"))
	}

	// A page that was made with the decisions no longer calls them new.
	s.run(`dokimi-report --format html verdicts --overrides overrides.ndjson >audit.html`)
	if status := open("audit.html").MustElement("#status").MustText(); status != "" {
		t.Errorf("the page says %q", status)
	}
}

func TestALongPageLaysOutOnlyWhatIsNear(t *testing.T) {
	t.Parallel()
	browser, s := newBrowser(t), shell{TB: t, dir: t.TempDir()}
	var records strings.Builder
	for n := range 5000 {
		fmt.Fprintf(&records, `{"type": "thread", "id": "t%d", "pr": {"number": 1}, "path": "a", "comment": "<img src=x onerror=alert(1)> %[1]d"}`+"\n", n)
	}
	gittest.Write(t, filepath.Join(s.dir, "threads"), records.String())
	s.run("dokimi-report --format html threads >audit.html")
	page := browser.MustPage("file://" + filepath.Join(s.dir, "audit.html")).MustWaitLoad()
	if filled := page.MustEval(`() => document.querySelectorAll("blockquote, img").length`).Int(); filled != 100 {
		t.Errorf("%d cards are laid out, want 100", filled)
	}
	page.MustSetViewport(500, 600, 1, false).MustWaitStable().Keyboard.MustType(input.KeyJ, input.KeyJ)
	if page.MustEval(`() => document.querySelector(".current").getBoundingClientRect().top < document.querySelector("nav").offsetHeight`).Bool() {
		t.Error("the toolbar covers the current card")
	}
	page.MustEval(`() => document.querySelector('[data-id="t4999"]').scrollIntoView()`)
	if got := page.MustElement(`[data-id="t4999"] blockquote p`).MustText(); got != "<img src=x onerror=alert(1)> 4999" {
		t.Errorf("the last card shows %q", got)
	}
}
