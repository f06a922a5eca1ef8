package gitlab

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"dokimi/internal/forge"
	"dokimi/internal/record"
)

func TestAPipelineNamesItsHeadAndBase(t *testing.T) {
	const mr = "CI_MERGE_REQUEST_IID=3 CI_MERGE_REQUEST_PROJECT_PATH=a/b/c CI_MERGE_REQUEST_DIFF_BASE_SHA=fork "
	const trial = mr + "GITLAB_TOKEN=t CI_MERGE_REQUEST_SOURCE_BRANCH_SHA=source CI_MERGE_REQUEST_TARGET_BRANCH_SHA=target "
	for variables, want := range map[string]forge.Job{
		mr + "GITLAB_TOKEN=t":                               {Number: 3, Head: "checkout", Base: "fork", CanPost: true},
		mr + "CI_JOB_TOKEN=t CI_PROJECT_PATH=stranger/c":    {Number: 3, Head: "checkout", Base: "fork"},
		trial + "CI_MERGE_REQUEST_EVENT_TYPE=merged_result": {Number: 3, Head: "source", Base: "fork", CanPost: true},
		trial + "CI_MERGE_REQUEST_EVENT_TYPE=merge_train":   {Number: 3, Head: "checkout", Base: "target"},
		"GITLAB_TOKEN=t CI_COMMIT_BRANCH=main":              {Head: "checkout", Before: "before", Branch: "main"},
	} {
		env := map[string]string{}
		for pair := range strings.FieldsSeq("GITLAB_CI=true CI_PROJECT_PATH=a/b/c CI_COMMIT_SHA=checkout CI_COMMIT_BEFORE_SHA=before " + variables) {
			name, value, _ := strings.Cut(pair, "=")
			env[name] = value
		}
		got, inCI, err := readJob(func(name string) string { return env[name] })
		want.Site.Project, want.PostOptions, want.Instead = "a/b/c", got.PostOptions, got.Instead
		if err != nil || !inCI || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", variables, got, err)
		}
	}
}

func TestTheReviewedCommitIsTheHeadOfTheNotesTime(t *testing.T) {
	at := func(hour int) time.Time { return time.Date(2024, 1, 1, hour, 0, 0, 0, time.UTC) }
	r := reading{versions: []version{{"a", at(8)}, {"c", at(6)}, {"b", at(4)}, {"a", at(2)}}}
	for _, c := range []struct {
		name           string
		hour           int
		position, want record.Optional
	}{
		{"moved twice", 3, "c", "a"},
		{"moved by a force-push back", 5, "a", "b"},
		{"outdated at once", 5, "b", "b"},
		{"written on a stale page", 7, "b", "b"},
		{"written on one commit of the branch", 5, "x", "x"},
		{"imported, and older than any version", 1, "c", "c"},
	} {
		if got := r.reviewed(note{CreatedAt: at(c.hour), Position: &position{diffRefs: diffRefs{Head: c.position}}}); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
	for head, want := range map[record.Optional]record.Optional{"a": "c", "c": "b", "not listed yet": ""} {
		if r.mr.SHA = head; r.before() != want {
			t.Errorf("before %s is %s, want %s", head, r.before(), want)
		}
	}
}

func TestOnlyASuggestionForTheThreadsLinesGetsThePlainLabel(t *testing.T) {
	got := relabel("```suggestion:-1+2\r\na\n```\n```suggestion\nb\n```\n~~~~suggestion:-1+2\n~~~~", reach{1, 2})
	if want := "```suggestion -1+2\na\n```\n```suggestion:-0+0\nb\n```\n~~~~suggestion -1+2\n~~~~"; got != want {
		t.Errorf("got %q", got)
	}
	if r, found := firstReach("````\n```suggestion:-5+5\n````\n\n```suggestion:-1+999\n```"); !found || r != (reach{1, 100}) {
		t.Errorf("the first suggestion reaches %v", r)
	}
	if fence(100) == "" || fence(101) != "" {
		t.Error("a suggestion may reach 100 lines up, and no more")
	}
}

func TestAMergeWithNoCommitOfItsOwnIsTheSquashOrTheHead(t *testing.T) {
	for mr, want := range map[mergeRequest]record.Optional{
		{State: merged, SHA: "head", SquashCommit: "squash", MergeCommit: "merge"}: "merge",
		{State: merged, SHA: "head", SquashCommit: "squash"}:                       "squash",
		{State: merged, SHA: "head"}:                                               "head",
		{State: "locked", SHA: "head", SquashCommit: "squash"}:                     "",
	} {
		if got := (reading{mr: mr}).ref().Merge; got != want {
			t.Errorf("%+v: got %q", mr, got)
		}
	}
}

func TestAListIsWholeBehindAProxyThatDropsItsHeaders(t *testing.T) {
	unsent := slices.Collect(slices.Chunk(make([]int, 230), 100))
	c := &client{HTTP: &forge.HTTP{Exchange: func(context.Context, string, string, []byte) (forge.Response, error) {
		body, err := json.Marshal(unsent[0])
		unsent = unsent[1:]
		return forge.Response{Status: 200, Body: body, Header: func(string) string { return "" }}, err
	}}}
	if got, err := list[int](t.Context(), c, ""); err != nil || len(got) != 230 {
		t.Errorf("got %d items, %v", len(got), err)
	}
}
