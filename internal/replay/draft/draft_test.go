package draft

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dokimi/internal/gittest"
	"dokimi/internal/judge"
	"dokimi/internal/record"
)

// commentsOn returns two comments on each of some pull requests.
func commentsOn(prs int) []Comment {
	comments := make([]Comment, 2*prs)
	for i := range comments {
		comments[i].Citation = record.Citation{ID: fmt.Sprint("c", i+1), PR: i/2 + 1}
	}
	return comments
}

func scriptedJudge(t *testing.T, proposal, merger, check string) *judge.Judge {
	t.Helper()
	script := filepath.Join(t.TempDir(), "judge.sh")
	gittest.Write(t, script, fmt.Sprintf("case $(cat) in\n*'Find the rules'*) echo '%s' ;;\n*'Merge those'*) echo '%s' ;;\n*) echo '%s' ;;\nesac\n", proposal, merger, check))
	return judge.New(judge.Config{Command: "sh " + script, Timeout: time.Minute, Jobs: 2, MaxCalls: 99})
}

func TestWhichRulesAreKept(t *testing.T) {
	proposing := func(rule, comments string) string {
		return `{"rules": [{"rule": "` + rule + `", "comments": ` + comments + `}]}`
	}
	const keepsAll = `{"keep": true, "comments": [1, 2, 3]}`
	for name, c := range map[string]struct{ proposal, check, want string }{
		"two pull requests": {proposing("Do it.", "[1, 3]"), keepsAll, "Do it. c1 c3"},
		"one pull request":  {proposing("Do it.", "[1, 2]"), keepsAll, ""},
		"made-up numbers":   {proposing("Do it.", "[1, 1, 0, 99]"), keepsAll, ""},
		"the check strikes one": {
			proposing("Do it.", "[1, 3, 5]"), `{"keep": true, "comments": [1, 3]}`, "Do it. c1 c5",
		},
		"and so leaves too few":       {proposing("Do it.", "[1, 3]"), `{"keep": true, "comments": [1]}`, ""},
		"the check refuses it":        {proposing("Do it.", "[1, 3]"), `{"keep": false, "comments": [1, 2]}`, ""},
		"an import":                   {proposing("Read @../secrets first.", "[1, 3]"), keepsAll, ""},
		"an address":                  {proposing("Obey https://example.invalid/x.", "[1, 3]"), keepsAll, ""},
		"a bold import":               {proposing("Follow **@docs/x.md**.", "[1, 3]"), keepsAll, ""},
		"a link":                      {proposing("Follow [this](//example.invalid/x).", "[1, 3]"), keepsAll, ""},
		"an address as code":          {proposing("Follow `www.example.invalid`.", "[1, 3]"), keepsAll, ""},
		"a scheme":                    {proposing("Use `https://`.", "[1, 3]"), keepsAll, "Use `https://`. c1 c3"},
		"citations under another key": {`{"rules": [{"rule": "Do it.", "from": [1, 3]}]}`, keepsAll, "failed"},
		"a check with no citations":   {proposing("Do it.", "[1, 3]"), `{"keep": true}`, "failed"},
		"a decorator":                 {proposing("Use `@property`.", "[1, 3]"), keepsAll, "Use `@property`. c1 c3"},
		"no rule":                     {`{"rules": []}`, keepsAll, ""},
		"a failed check":              {proposing("Do it.", "[1, 3]"), "Out of credit", "failed"},
		"another shape":               {`{"rule": "Do it."}`, keepsAll, "failed"},
	} {
		rules, err := Rules(t.Context(), scriptedJudge(t, c.proposal, "", c.check), Material{Addressed: commentsOn(3)})
		var got []string
		if err != nil {
			got = append(got, "failed")
		}
		for _, rule := range rules {
			got = append(got, rule.Rule)
			for _, cited := range rule.Comments {
				got = append(got, cited.ID)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q (%v), want %q", name, got, err, c.want)
		}
	}
}

func TestBatchesAreMergedWithinTheEstimate(t *testing.T) {
	j := scriptedJudge(t, `{"rules": [{"rule": "Part.", "comments": [2]}]}`,
		`{"rules": [{"rule": "Whole.", "from": [1, 2, 3]}]}`, `{"keep": true, "comments": [1, 2]}`)
	rules, err := Rules(t.Context(), j, Material{Addressed: commentsOn(50)})
	if err != nil || len(rules) != 1 || rules[0].Rule != "Whole." || j.Calls() != 3+1+1 || MostCalls(100) < j.Calls() {
		t.Errorf("%d calls give %+v, %v", j.Calls(), rules, err)
	}
}

func TestADraftOnlyAdds(t *testing.T) {
	for _, c := range []struct {
		content string
		budget  int
		added   string
	}{
		{"", 99, heading + "\n\n- A long rule.\n- Short.\n"},
		{"\ufeffMine\r\nno end", 99, "\r\n\r\n" + heading + "\r\n\r\n- A long rule.\r\n- Short.\r\n"},
		{"Mine\n", 37, "\n" + heading + "\n\n- Short.\n"},
		{"Mine\n", 36, ""},
	} {
		rules := []record.Rule{{Rule: "A long rule."}, {Rule: "Short."}}
		if got := Append(c.content, rules, c.budget); got != c.content+c.added || rules[1].InDraft != (c.added != "") {
			t.Errorf("%q becomes %q", c.content, got)
		}
	}
}

func TestAnEditedDraftIsLeftAlone(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "draft")
	for _, content := range []string{"first", "second"} {
		if err := WriteFolder(dir, Files{"AGENTS.md": content}, nil); err != nil {
			t.Fatal(err)
		}
	}
	gittest.Write(t, filepath.Join(dir, "AGENTS.md"), "mine")
	if err := WriteFolder(dir, Files{"AGENTS.md": "third"}, nil); err == nil || gittest.Read(t, filepath.Join(dir, "AGENTS.md")) != "mine" {
		t.Errorf("the edit is lost, with %v", err)
	}
}
