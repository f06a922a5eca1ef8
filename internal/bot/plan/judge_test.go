package plan

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"dokimi/internal/judge"
	"dokimi/internal/record"
)

func TestWhatTheJudgeIsShown(t *testing.T) {
	saved := filepath.Join(t.TempDir(), "prompt")
	saving := judge.New(judge.Config{
		Command: "cat >" + saved + `; echo '{"duplicate": false}'`, Timeout: time.Minute, Jobs: 1, MaxCalls: 9,
	})
	comments := append(opened(leak), closed(says(16, otherWords), "owner", "No.", "By design.")...)
	newStage(t).plan(scene{
		head: "mended", comments: comments, found: all(rated("nit", says(16, leakReworded))),
		options: func(o *Options) { o.Judge = saving },
	})
	prompt, err := os.ReadFile(saved)
	if err != nil {
		t.Fatal(err)
	}
	_, data, _ := strings.Cut(string(prompt), "\n{")
	var got judgeData
	if err := json.NewDecoder(strings.NewReader("{" + data)).Decode(&got); err != nil {
		t.Fatal(err)
	}
	want := judgeData{Path: "a.go", New: judgeRemark{"step(16)\n", leakReworded, "nit"}, Earlier: []earlierRemark{
		{Number: 1, judgeRemark: judgeRemark{flawed, leakWords, "minor"}, LinesApart: 3},
		{
			Number: 2, judgeRemark: judgeRemark{"step(16)\n", otherWords, "minor"},
			Dismissed: true, Replies: []string{"No.", "By design."},
		},
	}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAJudgesFailuresAreCounted(t *testing.T) {
	comments := []posted{
		{Finding: leak, judged: &record.Judgement{Error: "no credit"}},
		{Finding: says(50, otherWords), judged: &record.Judgement{}},
		{Finding: says(60, otherWords), judged: &record.Judgement{}},
	}
	plan := newStage(t).plan(scene{comments: comments, found: all(says(14, otherWords)), options: judgeSays("?")})
	counts := func(warning string) bool { return strings.HasPrefix(warning, "the judge failed on 2 questions") }
	if !slices.ContainsFunc(plan.Closing.Warnings, counts) {
		t.Errorf("got %q", plan.Closing.Warnings)
	}
}

func TestRuleEvidence(t *testing.T) {
	worstFirst := []float64{
		ruleEvidence("a", "b", true), ruleEvidence("a", "b", false), ruleEvidence("a", "", true), ruleEvidence("a", "a", true),
	}
	if !slices.IsSorted(worstFirst) || len(slices.Compact(worstFirst)) != 4 || worstFirst[2] != 0 {
		t.Errorf("got %v", worstFirst)
	}
}
