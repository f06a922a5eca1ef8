package overrides

import (
	"encoding/json"
	"fmt"
	"iter"
	"reflect"
	"strings"
	"testing"

	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// FuzzRead holds that what is read can be saved again, as the pages do, and then reads the same.
func FuzzRead(f *testing.F) {
	f.Add(`{"url": "u", "addressed": true, "kind": "bug"} {"id": "t", "drop": false}`)
	f.Add(`[{"url": "u", "finding": "Floats lose cents.", "same_point": true}]`)
	f.Add(`{"url": "u", "finding": {"file": "a", "line": "3"}, "same_point": false}`)
	f.Fuzz(func(t *testing.T, input string) {
		set, err := Read(stream.Objects("in", strings.NewReader(input)))
		if err != nil || len(set.Lines) == 0 {
			return
		}
		saved, err := json.Marshal(set.Lines)
		if err != nil {
			t.Fatal(err)
		}
		again, err := Read(stream.Objects("saved", strings.NewReader(string(saved))))
		if err != nil || !reflect.DeepEqual(again.Lines, set.Lines) {
			t.Fatalf("%s does not read back as %q did: %v", saved, input, err)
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
		if checked, agreed := set.Checked(&g, thread); got != c.want || checked != c.checked || agreed != c.agreed || (set.Idle() != "") != c.idle {
			t.Errorf("%s credits %q; checked %t, agreed %t, idle %q", c.lines, got, checked, agreed, set.Idle())
		}
	}
}
