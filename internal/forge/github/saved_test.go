package github_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"dokimi/internal/forge"
	"dokimi/internal/forge/forges"
	"dokimi/internal/record"
	"dokimi/internal/stream"
	"dokimi/internal/threads/mine"
)

// mined returns a recording's results, and all that is said to be wrong with it.
func mined(input string, rules mine.Rules) (results []mine.Result, problems string, err error) {
	spool, err := forge.NewSpool()
	if err != nil {
		return nil, "", err
	}
	defer spool.Close()
	recorded, err := forges.ReadRecording(stream.Objects("in.json", strings.NewReader(input)), spool)
	if err != nil {
		return nil, "", err
	}
	all := recorded.Problems
	for _, entry := range recorded.Entries {
		pr, err := entry.Load()
		if err != nil {
			return nil, "", err
		}
		result, err := rules.Mine(pr)
		if err != nil {
			return nil, "", err
		}
		results, all = append(results, result), append(all, pr.Problems...)
	}
	return results, strings.Join(all, "\n"), nil
}

func records(t *testing.T, input string) string {
	t.Helper()
	results, problems, err := mined(input, mine.Rules{Reviewers: mine.All})
	if err != nil || problems != "" {
		t.Fatalf("%v %s", err, problems)
	}
	encoded, _ := json.Marshal(results)
	return string(encoded)
}

func user(login string) string { return fmt.Sprintf(`{"login":%q,"__typename":"User"}`, login) }

func comment(author, body string) string {
	return fmt.Sprintf(`{"author":%s,"body":%q,"createdAt":"2024-01-01T00:00:00Z","url":"u/%s"}`, author, body, body)
}

func thread(comments ...string) string {
	return `{"path":"a.go","line":3,"originalLine":3,"originalCommit":{"oid":"c"},"isOutdated":false,"comments":{"nodes":[` + strings.Join(comments, ",") + `]}}`
}

func pr(number int, paging string, threads ...string) string {
	return fmt.Sprintf(`{"number":%d,"author":%s,"baseRefOid":"b","mergeCommit":{"oid":"m"},"reviewThreads":{%s"nodes":[%s]}}`,
		number, user("author"), paging, strings.Join(threads, ","))
}

func page(paging string, prs ...string) string {
	return `{"data":{"repository":{"pullRequests":{` + paging + `"nodes":[` + strings.Join(prs, ",") + `]}}}}`
}

const more, last = `"pageInfo":{"hasNextPage":true},`, `"pageInfo":{"hasNextPage":false},`

var (
	first, second = thread(comment(user("reviewer"), "é")), thread(comment(user("reviewer"), "two"))
	one, two      = pr(1, "", first, second), pr(2, "")
	clean         = page("", one, two)
)

func TestEveryWayOfSavingGivesTheSameRecords(t *testing.T) {
	var pretty, zipped bytes.Buffer
	if err := json.Indent(&pretty, []byte(clean), "", "  "); err != nil {
		t.Fatal(err)
	}
	zipper := gzip.NewWriter(&zipped)
	fmt.Fprint(zipper, clean)
	zipper.Close()
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean + "\r\n")
	want := records(t, clean)
	for name, input := range map[string]string{
		"concatenated":     page(more, one) + page(last, two),
		"slurped":          "[" + page(more, one) + "," + page(last, two) + "]",
		"a plain list":     "[" + one + "," + two + "]",
		"NDJSON":           one + "\n" + two + "\n",
		"pretty with CRLF": strings.ReplaceAll(pretty.String(), "\n", "\r\n"),
		"BOMs":             "\ufeff" + one + "\n\ufeff" + two,
		"UTF-16":           utf16,
		"gzip":             zipped.String(),
		"null nodes":       page("", "null", one, two),
		"seen twice":       clean + clean,
		"continued apart":  pr(1, more, first) + two + pr(1, last, second),
	} {
		if got := records(t, input); got != want {
			t.Errorf("%s gives\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestIncompleteRecordingSaysSo(t *testing.T) {
	for input, want := range map[string]string{
		page(more, one):                   "--paginate",
		pr(1, more, first):                "--print-pr-query",
		pr(1, `"totalCount":101,`, first): "101",
		pr(1, "", strings.Replace(first, `{"nodes"`, `{"totalCount":101,"nodes"`, 1)): "comments",
		strings.Replace(one, `"baseRefOid":"b",`, "", 1):                              "baseRefOid",
		strings.ReplaceAll(one, `"originalCommit":{"oid":"c"},`, ""):                  "originalCommit",
		strings.Replace(one, `{"oid":"m"}`, `{"abbreviatedOid":"m"}`,
			1): `mergeCommit lacks the field "oid"`,
		pr(1, "",
			`{"path":"a.go","originalLine":3,"comments":null}`): "incomplete: thread 1 has no comments",
		strings.Replace(restPull, `"merge_commit_sha":"m",`, "", 1): "merge_commit_sha",
		restPull:                       "pulls/comments",
		`{"data":{"repository":null}}`: "no pull request",
		"":                             "no pull request",
		`{"errors":[{"message":"too heavy"}],` + clean[1:]: "too heavy",
	} {
		if _, problems, err := mined(input, mine.Rules{}); err != nil || !strings.Contains(problems, want) {
			t.Errorf("%s\nhas the problems %q, %v; want %q", input, problems, err, want)
		}
	}
}

func TestUnusableRecordingIsRefused(t *testing.T) {
	for _, input := range []string{clean[:200], "<html>502</html>", `{"errors":[{"message":"bad"}]}`, `{"message":"Bad credentials","documentation_url":"d"}`} {
		if _, _, err := mined(input, mine.Rules{}); err == nil || !strings.HasPrefix(err.Error(), "in.json:1") {
			t.Errorf("%s gives %v", input, err)
		}
	}
}

func TestMiningRules(t *testing.T) {
	byAuthors := func(authors ...string) string {
		var threads []string
		for i, author := range authors {
			threads = append(threads, thread(comment(author, fmt.Sprint(i))))
		}
		return pr(1, "", threads...)
	}
	mixed := byAuthors(user("acme"), `{"login":"acme","__typename":"Bot"}`,
		`{"login":"acme[bot]"}`, user("Author"), "null")
	for _, c := range []struct {
		input string
		rules mine.Rules
		want  string
	}{
		{mixed, mine.Rules{Reviewers: mine.Humans}, ",bot,bot,by_author,"},
		{mixed, mine.Rules{Reviewers: mine.Bots}, "human,,,by_author,human"},
		{mixed, mine.Rules{Reviewers: mine.Humans, Bots: []string{"ACME"}}, "bot,bot,bot,by_author,"},
		{mixed, mine.Rules{From: "acme[bot]"}, "other_reviewer,,,other_reviewer,other_reviewer"},
		{strings.Replace(byAuthors("null"), user("author"), "null", 1), mine.Rules{Reviewers: mine.Humans}, ""},
		{strings.Replace(one, `"line":3`, `"subjectType":"FILE","line":1`, 1), mine.Rules{Reviewers: mine.All}, "no_line,"},
	} {
		results, _, err := mined(c.input, c.rules)
		if err != nil {
			t.Fatal(err)
		}
		var skips []string
		for _, thread := range results[0].Threads {
			skips = append(skips, string(thread.Skip))
		}
		if got := strings.Join(skips, ","); got != c.want {
			t.Errorf("%+v skips %q, want %q", c.rules, got, c.want)
		}
	}
}

func TestADeletedAccountsReplyIsKeptAndIsNotTheAuthors(t *testing.T) {
	answered := pr(1, "", thread(comment(user("reviewer"), "Why?"), comment("null", "Done.")))
	for name, input := range map[string]string{
		"the author is known":       answered,
		"the author is deleted too": strings.Replace(answered, user("author"), "null", 1),
	} {
		results, problems, err := mined(input, mine.Rules{Reviewers: mine.Humans})
		if err != nil || problems != "" {
			t.Fatalf("%s: %v %s", name, err, problems)
		}
		got := results[0].Threads[0]
		want := []record.Reply{{Body: "Done.", CreatedAt: "2024-01-01T00:00:00Z"}}
		if !slices.Equal(got.Replies, want) || got.Reply != "" {
			t.Errorf("%s: the replies are %+v, and the author's is %q", name, got.Replies, got.Reply)
		}
	}
}

const (
	restPull = `{"number":1,"user":{"login":"author"},"state":"closed","merged_at":"2024-01-02T00:00:00Z","merge_commit_sha":"m",
		"base":{"sha":"b"},"head":{"sha":"h"},"html_url":"https://github.com/acme/shop/pull/1"}`
	restComment = `{"id":%d,"in_reply_to_id":%s,"user":%s,"body":%q,"created_at":"2024-01-01T00:00:00Z","path":"a.go","line":null,
		"original_line":3,"original_commit_id":"c","diff_hunk":"","pull_request_url":"https://api.github.com/repos/acme/shop/pulls/1"}`
)

func TestREST(t *testing.T) {
	comments := []string{
		fmt.Sprintf(restComment, 3_000_000_003, "3000000001", `{"login":"author"}`, "Done."),
		fmt.Sprintf(restComment, 3_000_000_002, "null", "null", "Hm."),
		fmt.Sprintf(restComment, 3_000_000_001, "null", `{"login":"Copilot","type":"Bot"}`, "Leak."),
	}
	merged := "[" + restPull + "][" + strings.Join(comments, ",") + "]"
	if slurped := "[[" + strings.Join(comments, "],[") + "]][[" + restPull + "]]"; records(t, slurped) != records(t, merged) {
		t.Error("slurped pages give other records")
	}
	if _, problems, _ := mined(`{"review_comments":0,`+restPull[1:], mine.Rules{}); problems != "" {
		t.Errorf("a pull request that counts no comments has the problems %q", problems)
	}
	results, _, _ := mined(merged, mine.Rules{From: "copilot-pull-request-reviewer[bot]"})
	threads := results[0].Threads
	if len(results) != 1 || len(threads) != 2 || threads[0].Skip != "" || threads[0].Reply != "Done." || !*threads[0].Outdated || threads[0].PR.Merge != "m" {
		t.Errorf("got %+v", results)
	}
	byGraphQL, _, _ := mined(pr(1, "", thread(comment(`{"login":"copilot-pull-request-reviewer"}`, "Leak."))), mine.Rules{Reviewers: mine.Bots})
	if got := byGraphQL[0].Threads[0]; got.Skip != "" || got.Reviewer != threads[0].Reviewer {
		t.Errorf("by GraphQL, Copilot is %q with the skip %q", got.Reviewer, got.Skip)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(clean)
	f.Add(restPull + fmt.Sprintf(restComment, 1, "2", "null", ""))
	f.Fuzz(func(t *testing.T, input string) {
		results, _, _ := mined(input, mine.Rules{})
		if slices.ContainsFunc(results, func(r mine.Result) bool { return r.PR.Number <= 0 || r.PR.Threads != len(r.Threads) }) {
			t.Errorf("got %+v", results)
		}
	})
}
