package grade

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"dokimi/internal/judge"
	"dokimi/internal/record"
	"dokimi/internal/replay/taskdir"
)

const (
	cents = "Using float for money loses cents; use Decimal."
	slow  = "Five minutes is too long to keep a customer waiting."
	// The likeliest finding for the first comment is the last.
	review = `[{"file": "pay.py", "line": 20, "message": "Finish this TODO before merging."},
		{"file": "./pay.py", "line": 11, "message": "A float loses cents here. Money should be a Decimal."}]`
)

func graded(answer record.Answer, options Options, comments ...string) Provisional {
	task := &taskdir.Task{}
	task.Window = 5
	for i, comment := range comments {
		task.Threads = append(task.Threads, record.GoldThread{
			ID: fmt.Sprint("t", i+1), File: "pay.py", Line: 11 + 9*i, Comment: comment, Addressed: true,
		})
	}
	return Grade(&Source{Task: task, lines: map[string]map[int]string{"pay.py": {11: "amount = float(text)"}}}, answer, options)
}

func credits(g record.Grading) string {
	parts := []string{g.PointsBy}
	for _, p := range g.Points {
		parts = append(parts, fmt.Sprintf("%s:%d by %s", p.Thread, p.Finding.Line, p.By))
	}
	return fmt.Sprintf("%s; %v, %d unjudged%s",
		strings.Join(parts, ", "), *g.Metrics.RecallSamePoint, g.Unjudged, g.JudgeError)
}

func TestWhoDecidesACredit(t *testing.T) {
	names := func(number int) judge.Answer[Choice] { return judge.Answer[Choice]{Value: Choice{Number: number}} }
	fails := judge.Answer[Choice]{Err: errors.New(": no credit")}
	for want, answers := range map[string][]judge.Answer[Choice]{
		"text, t1:11 by text; 0.5, 0 unjudged":                          nil,
		"judge; 0, 0 unjudged":                                          {names(0), names(0)},
		"judge, t1:20 by judge, t2:11 by judge; 1, 0 unjudged":          {names(1), names(2)},
		"text, t1:11 by text, t2:20 by judge; 1, 1 unjudged: no credit": {fails, names(1)},
		"text, t1:11 by text; 0.5, 2 unjudged: no credit":               {fails, fails},
	} {
		if got := credits(graded(record.Answer{Answer: review}, Options{}, cents, slow).Finish(answers)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	questions := graded(record.Answer{Answer: review}, Options{}, cents, slow).Questions()
	if shown := questions[0].Data.(judgeData).Findings; len(questions) != 2 || shown[0].Number != 1 || shown[0].Line != 20 || shown[1].Number != 2 {
		t.Errorf("the judge is shown %+v", shown)
	}
}

func TestWhatTextIsCredited(t *testing.T) {
	for _, c := range []struct {
		comment, message string
		line             int
		want             int
	}{
		{"qry -> query", "qry -> query", 11, 1},
		{cents, cents, 90, 1},
		{cents, "This is not needed, please remove it or rename it.", 11, 0},
		{cents, slow, 11, 0},
		{cents, "", 11, 0},
	} {
		gold := []record.GoldThread{{File: "pay.py", Line: 11, Comment: c.comment, Code: "amount = float(text)\n"}}
		if got := CountByText(gold, []record.Finding{{File: "pay.py", Line: record.Line(c.line), Message: c.message}}); got != c.want {
			t.Errorf("%q on %q gets %d", c.message, c.comment, got)
		}
	}
}

func TestTheSamePointCountsOnlyForItsComment(t *testing.T) {
	gold := []record.GoldThread{{ID: "t1", Addressed: true}, {ID: "t2", Addressed: true}, {ID: "t3", Addressed: true}, {ID: "t4"}}
	named := []scored{{}}
	provisional := Provisional{
		grading:  record.Grading{Gold: gold, Metrics: &record.Metrics{}},
		contests: []contest{{gold[0], named}, {gold[3], named}},
	}
	first := judge.Answer[Choice]{Value: Choice{Number: 1}}
	if got := *provisional.Finish([]judge.Answer[Choice]{first, first}).Metrics.RecallSamePoint; got != 0.333 {
		t.Errorf("got %v", got)
	}
}

func TestALongCommentIsShownWhole(t *testing.T) {
	long := strings.Repeat(cents+" ", 100) + "The end."
	if shown := graded(record.Answer{Answer: review}, Options{}, long).Questions()[0].Data.(judgeData); shown.Comment.Text != long {
		t.Errorf("the judge is shown %d of %d bytes", len(shown.Comment.Text), len(long))
	}
}

func TestWhatAnAnswerIsWorth(t *testing.T) {
	for _, c := range []struct {
		answer record.Answer
		strict bool
		want   string
	}{
		{record.Answer{Answer: review}, false, "2 findings"},
		{record.Answer{Answer: "[]"}, false, "0 findings"},
		{record.Answer{Answer: review, Error: "exit status 1"}, false, "0 findings reviewer_failed"},
		{record.Answer{Answer: `{"type": "result", "is_error": true}`}, false, "0 findings reviewer_failed"},
		{record.Answer{Answer: "You've hit your usage limit."}, false, "0 findings no_findings_block"},
		{record.Answer{Answer: "pay.py:1:1: invalid-syntax: Expected"}, false, "1 findings partial"},
		{record.Answer{Answer: review}, true, "0 findings no_findings_block warned"},
		{record.Answer{Answer: review, Error: "exit status 1"}, true, "0 findings reviewer_failed"},
		{record.Answer{Answer: "```json\n[{\"file\": \"pay.py\", \"line\": 3}]\n```"}, true, "1 findings"},
		{record.Answer{Answer: "```json\n[{\"file\": \"pay.py\", \"line\": \"3-4\"}]\n```"}, true, "1 findings warned"},
	} {
		g := graded(c.answer, Options{Strict: c.strict}, cents).Finish(nil)
		got := strings.TrimSpace(fmt.Sprintf("%d findings %s", g.Metrics.Findings, g.Failure))
		if g.Partial != "" {
			got += " partial"
		}
		if g.Warning != "" {
			got += " warned"
		}
		if got != c.want {
			t.Errorf("%q: got %q, want %q", c.answer.Answer, got, c.want)
		}
	}
}

func TestStrictnessCountsWhatItLoses(t *testing.T) {
	if g := graded(record.Answer{Answer: review}, Options{Strict: true}, cents).Finish(nil); !strings.Contains(g.Warning, "of 2 findings") {
		t.Errorf("the warning is %q", g.Warning)
	}
}

func TestTheJudgesChoice(t *testing.T) {
	const refused = -1
	for named, want := range map[string]int{"null": 0, "false": 0, "[]": 0, "1": 1, `"2"`: 2, "[2, 1]": 2, "0": refused, "3": refused, "true": refused} {
		choice, err := parseChoice(2)(gjson.Parse(`{"same_point": ` + named + `}`))
		if (err != nil) != (want == refused) || err == nil && choice.Number != want {
			t.Errorf("%s gives %+v, %v", named, choice, err)
		}
	}
	if choice, err := parseChoice(1)(gjson.Parse(`{"same_point": true}`)); err != nil || choice.Number != 1 {
		t.Errorf("a yes to one finding gives %+v, %v", choice, err)
	}
}

func TestNumbersAsIDsGoByTheirValue(t *testing.T) {
	for _, ordered := range [][2]string{{"9", "10"}, {"10", "11"}, {"t10", "t9"}, {"10", "9a"}, {"10a", "9"}} {
		if compareIDs(ordered[0], ordered[1]) >= 0 || compareIDs(ordered[1], ordered[0]) <= 0 {
			t.Errorf("%s does not come before %s", ordered[0], ordered[1])
		}
	}
}
