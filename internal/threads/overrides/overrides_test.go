package overrides

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// FuzzRead holds that what is read can be applied, and has a name by which a page can take it back.
func FuzzRead(f *testing.F) {
	f.Add(`{"url": "u", "addressed": true, "kind": "bug"} {"id": "t", "drop": false}`)
	f.Add(`[{"url": "u", "finding": "Floats lose cents.", "same_point": true}]`)
	f.Add(`{"url": "u", "finding": {"file": "a", "line": "3"}, "same_point": false}`)
	f.Fuzz(func(t *testing.T, input string) {
		set, err := Read(stream.Objects("in", strings.NewReader(input)))
		if err != nil || len(set.all) == 0 {
			return
		}
		saved, err := json.Marshal(set.all)
		if err != nil {
			t.Fatal(err)
		}
		set.Thread(record.Thread{Mined: record.Mined{ID: "t", URL: "u"}})
		if !json.Valid(saved) || slices.Contains(set.Names(), "") {
			t.Fatalf("%q reads as %s", input, saved)
		}
	})
}

func setOf(t *testing.T, files ...string) *Set {
	t.Helper()
	var all []iter.Seq2[stream.Object, error]
	for _, file := range files {
		all = append(all, stream.Objects("file", strings.NewReader(strings.ReplaceAll(file, "{!", `{"url": "u", `))))
	}
	set, err := Read(all...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

const early, late = `"at": "2026-01-01T10:00:00Z"}`, `"at": "2026-01-01T12:00:00+01:00"}`

func TestWhichDecisionStands(t *testing.T) {
	for want, files := range map[string][]string{
		"ignored bug ":   {`{!"kind": "bug", ` + late, `{!"kind": "style", ` + early},
		"ignored style ": {`{!"kind": "bug"} {!"kind": "style"}`},
		"ignored docs ":  {`{!"kind": "bug", ` + late + `{!"kind": "docs"}`, `{!"kind": "style", ` + early},
		"ignored tests ": {`{!"kind": "tests", ` + early, `{!"kind": "style"}`},
		"fixed  dropped": {`{!"addressed": true, "drop": true}`},
		"declined  ":     {`{!"outcome": "declined", "drop": true} {!"drop": false}`},
		"ignored  ": {
			`{!"addressed": true, "kind": "bug"} {!"undo": "addressed"} {!"undo": "kind", "page": "audit"}`,
		},
		"deferred  ": {
			`{!"outcome": "deferred", "page": "audit"} {!"outcome": "fixed", "page": "replay"} {!"undo": "addressed", "page": "replay"}`,
		},
		"ignored  dropped": {`{!"drop": true, "page": "audit"} {!"undo": "drop", "page": "replay"}`},
	} {
		thread := record.Thread{Verdict: record.NewVerdict(record.Ignored, record.Low)}
		thread.URL = "u"
		// A stored thread, which had other decisions, must come out the same if they are taken back.
		if strings.Contains(files[0], "undo") && !strings.Contains(want, "dropped") {
			thread = setOf(t, `{!"addressed": true}`).Thread(thread)
		}
		got := setOf(t, files...).Thread(thread)
		if isDecided := got.Outcome != record.Ignored; got.IsOverridden() != isDecided {
			t.Errorf("%q leaves the evidence %+v", files, got.Evidence)
		}
		if got := fmt.Sprintf("%s %s %s", got.Outcome, got.Kind, got.Skip); got != want {
			t.Errorf("%q gives %q, want %q", files, got, want)
		}
	}
}

func TestAConfirmedVerdictIsTheOneThatWasShown(t *testing.T) {
	thread := record.Thread{Verdict: record.NewVerdict(record.Ignored, record.Low)}
	thread.URL = "u"
	if got := OutcomeBefore(setOf(t, `{!"outcome": "fixed", "was": "fixed"}`).Thread(thread).Verdict); got != record.Fixed {
		t.Errorf("the outcome before was %s", got)
	}
}

func TestCredits(t *testing.T) {
	one, two := record.Finding{File: "a.go", Line: 1, Message: "One."}, record.Finding{
		File: "b.go", Line: 2, Message: "Two.",
	}
	const refuseOne, giveTwo = `{!"finding": "One.", "same_point": false}`, `{!"finding": {"file": "./b.go"}, "same_point": true}`
	for _, c := range []struct {
		lines, want           string
		checked, agreed, idle bool
	}{
		{`{!"finding": "One.", "same_point": true}`, "One.", true, true, false},
		{refuseOne, "", true, false, false},
		{refuseOne + giveTwo, "Two.", true, true, false},
		{giveTwo, "One.", true, true, false},
		{refuseOne + `{!"finding": "One.", "undo": "credit"}`, "One.", false, false, false},
		{refuseOne + `{!"finding": "Two.", "undo": "credit"}`, "", true, false, false},
		{`{!"finding": {"line": 9}, "same_point": false}`, "One.", false, false, true},
	} {
		thread := record.GoldThread{ID: "t", URL: "u"}
		g := record.Grading{
			Gold: []record.GoldThread{thread}, Findings: []record.Finding{one, two},
			Points: []record.Point{{Thread: "t", Finding: one}},
		}
		setOf(t, refuseOne).Credit(&g) // as in a stored grade
		set := setOf(t, c.lines)
		set.Credit(&g)
		got := ""
		for _, point := range g.Points {
			got += point.Finding.Message
		}
		if isOverruled := slices.Contains(g.Gold[0].Overridden, Credit); isOverruled != (c.want != "One.") {
			t.Errorf("%s leaves it overruled in %q", c.lines, g.Gold[0].Overridden)
		}
		if checked, agreed := set.Checked(&g, thread); got != c.want || checked != c.checked || agreed != c.agreed || (set.Idle() != "") != c.idle {
			t.Errorf("%s credits %q; checked %t, agreed %t, idle %q", c.lines, got, checked, agreed, set.Idle())
		}
	}
}

func TestWhatIsRefused(t *testing.T) {
	for line, want := range map[string]string{
		`{"kind": "bug"}`:                                      `needs the thread's "url"`,
		`{"id": "t", "kind": "bug", "at": "noon"}`:             `"at" must be a time`,
		`{"id": "t", "undo": "all"}`:                           `"undo" must be`,
		`{"id": "t", "outcome": "unknown"}`:                    `reverted]`,
		`{"id": "t", "outcome": "done"}`:                       `"outcome" must be`,
		`{"id": "t", "outcome": "fixed", "addressed": false}`:  `disagree`,
		`{"id": "t", "outcome": "ignored", "addressed": true}`: `disagree`,
		`{"id": "t", "same_point": true}`:                      `go together`,
		`{"id": "t", "finding": {}, "same_point": true}`:       `"finding" needs`,
		`{"id": "t", "page": "audit"}`:                         `an override needs "addressed"`,
	} {
		if _, err := Read(stream.Objects("file", strings.NewReader(line))); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v, want %q", line, err, want)
		}
	}
}

func TestDecisionsOnATasksThreads(t *testing.T) {
	set := setOf(t, `{"id": "a", "addressed": false} {"id": "b", "addressed": false, "kind": "bug"}
		{"id": "c", "addressed": true} {"id": "d", "drop": true} {"id": "e", "addressed": false}
		{"id": "gone", "kind": "bug"} {"id": "taken out", "drop": true} {"id": "undone", "undo": "kind"}`)
	kept, dropped := set.Gold([]record.GoldThread{
		{ID: "a", Addressed: true, Outcome: record.Fixed}, {ID: "b", Outcome: record.Deferred},
		{ID: "c", Outcome: record.Declined}, {ID: "d"}, {ID: "e"}, {ID: "f", Outcome: record.Ignored},
	})
	var got []string
	for _, thread := range kept {
		got = append(got, fmt.Sprintf("%t %s %s %s", thread.Addressed, thread.Outcome, thread.Kind, thread.Overridden))
	}
	want := []string{
		"false ignored  [addressed]", "false deferred bug [addressed kind]", "true fixed  [addressed]",
		"false ignored  [addressed]", "false ignored  []",
	}
	if !slices.Equal(got, want) || len(dropped) != 1 || dropped[0].ID != "d" {
		t.Errorf("it keeps %q, and drops %+v", got, dropped)
	}
	if unused := set.Unused(); !strings.HasSuffix(unused, "1 thread that the input lacks, such as gone") {
		t.Errorf("the unused are %q", unused)
	}
	if len(set.Standing("", "a", nil)) != 1 || len(set.Standing("", "undone", nil)) != 0 || set.HasCredits() {
		t.Error("it is wrong about which decisions stand")
	}
}

func TestAStoredDecisionIsTakenBack(t *testing.T) {
	var thread record.Thread
	thread.URL = "u"
	stored := setOf(t, `{!"kind": "bug", "drop": true}`).Thread(thread)
	if got := setOf(t, `{!"undo": "kind", "drop": false}`).Thread(stored); got.Kind != "" || got.Skip != "" {
		t.Errorf("its kind is %q, and its skip %q", got.Kind, got.Skip)
	}
	thread.Skip, thread.Kinded = record.SkipNotFrom, record.Kinded{Kind: "bug", KindBy: record.ByJudge}
	if got := setOf(t, `{!"undo": "kind", "drop": false}`).Thread(thread); got.Kind == "" || got.Skip == "" {
		t.Errorf("what no person decided is gone: kind %q, skip %q", got.Kind, got.Skip)
	}
}

func TestAnUndoTakesBackOnlyWhatItNames(t *testing.T) {
	const theirs, mine = `{!"kind": "docs", "name": "b", ` + early, `{!"kind": "bug", "name": "a", ` + late
	byHand := setOf(t, `{!"kind": "style"}`).Names()[0]
	for _, c := range []struct {
		want  string
		files []string
	}{
		{"docs", []string{theirs, mine + `{!"undo": "kind", "of": "a"}`}},
		{"docs", []string{theirs, mine, mine, `{!"undo": "kind", "of": "a"}`}}, // saved twice, and by a slow clock
		{"bug", []string{theirs, mine + `{!"undo": "kind", "of": "b"}`}},
		{"bug", []string{mine + `{!"undo": "drop", "of": "a"}`}},
		{"docs", []string{theirs + `{!"undo": "kind", "of": "lost"}`}},
		{"tests", []string{`{!"kind": "tests"} {!"kind": "style"} {!"undo": "kind", "of": "` + byHand + `"}`}},
		{"bug", []string{`{"id": "t", "kind": "bug"} {!"drop": false}`}},
	} {
		thread := record.Thread{Mined: record.Mined{ID: "t", URL: "u"}}
		if got := setOf(t, c.files...).Thread(thread).Kind; got != c.want {
			t.Errorf("%q gives %q, want %q", c.files, got, c.want)
		}
	}
}

// The lines are as the pages wrote them when an undo named no decision.
func TestStoredFilesKeepTheirMeaning(t *testing.T) {
	const audit, replay = `"page": "audit"}`, `"page": "replay"}`
	const refusal = `{!"finding": {"file": "a.go", "line": 1, "message": "One."}, `
	for lines, want := range map[string]string{
		`{!"kind": "bug", ` + audit + `{!"undo": "kind", ` + replay:                                     "kind",
		`{!"kind": "bug", ` + audit + `{!"kind": "docs", ` + audit + `{!"undo": "kind", ` + audit:       "",
		`{!"kind": "bug"} {!"undo": "kind", ` + replay:                                                  "",
		`{!"drop": true, ` + audit + `{!"undo": "drop"}`:                                                "",
		`{!"undo": "drop", ` + audit + `{!"drop": true, ` + audit:                                       "drop",
		`{!"undo": "kind", "kind": "bug", "outcome": "fixed"}`:                                          "addressed kind",
		refusal + `"same_point": false, ` + replay + refusal + `"undo": "credit", ` + replay:            "",
		refusal + `"same_point": false, ` + replay + `{!"finding": "Two.", "undo": "credit", ` + replay: "credit",
	} {
		var got []string
		for _, d := range setOf(t, lines).Standing("u", "t", nil) {
			got = append(got, d.Matter)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s leaves %q, want %q", lines, got, want)
		}
	}
}

func TestARefusalFallsBackToTheNextFinding(t *testing.T) {
	one, two, three := record.Finding{Message: "One."}, record.Finding{Message: "Two."}, record.Finding{Message: "Three."}
	const refuseOne = `{!"finding": "One.", "same_point": false}`
	for lines, want := range map[string]string{
		refuseOne: "Two.",
		refuseOne + `{!"finding": "Two.", "same_point": false}`:  "",
		refuseOne + `{!"finding": "Three.", "same_point": true}`: "Three.",
		`{!"finding": "Two.", "same_point": false}`:              "One.",
	} {
		g := record.Grading{
			Gold: []record.GoldThread{{ID: "t", URL: "u"}}, Findings: []record.Finding{one, two, three},
			Points:      []record.Point{{Thread: "t", Finding: one}},
			SparePoints: []record.Point{{Thread: "other", Finding: three}, {Thread: "t", Finding: two}},
		}
		setOf(t, lines).Credit(&g)
		if got := cmp.Or(record.PointOn(g.Points, "t"), &record.Point{}).Finding.Message; got != want {
			t.Errorf("%s credits %q, want %q", lines, got, want)
		}
	}
}

func TestAnUndoReachesStoredGold(t *testing.T) {
	gold := []record.GoldThread{{ID: "t", URL: "u", Outcome: record.Declined, Kind: "design"}}
	const decided, undone = `{!"addressed": true, "kind": "bug"}`, `{!"undo": "addressed"} {!"undo": "kind"}`
	stored, _ := setOf(t, decided).Gold(gold)
	set := setOf(t, decided+undone)
	got, _ := set.Gold(stored)
	if got[0].Addressed || got[0].Outcome != record.Declined || got[0].Kind != "design" || set.Stale() != "" {
		t.Errorf("got %+v, and %q", got, set.Stale())
	}
	stored[0].OutcomeBefore = "" // as an earlier release wrote it
	if set.Gold(stored); set.Stale() == "" {
		t.Error("an undo that cannot apply gives no warning")
	}
}
