package judge

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"
)

func TestAnswerIn(t *testing.T) {
	const none = ""
	for output, want := range map[string]string{
		`Code has {braces}. {"a": 1} then {"b": "}"} and {more}.`:         `{"b": "}"}`,
		`<think>{"fixed": true}</think>{"fixed": false}`:                  `{"fixed": false}`,
		`<think>{"fixed": true}</think>{"fixed": false, "reason": "it st`: none,
		`<think>So {"fixed": true}`:                                       none,
		`<think>{"fixed": true}</think>I`:                                 none,
		`{"fixed": true} No: {"fixed": fal`:                               none,
		"{\"fixed\": true} No: {\"fixed\": false, \"reason\": \"it\n":     none,
		`{"outer": {"fixed": true}, "reas`:                                none,
		`{"type": "result", "result": "{\"a\": 1}"}`:                      `{"a": 1}`,
		`{"type": "result", "structured_output": {"a": 2}}`:               `{"a": 2}`,
		`{"type": "result", "is_error": true, "result": "{\"a\": 1}"}`:    none,
		strings.Repeat("{", 1e6):                                          none,
		strings.Repeat(`{"a":`, 1e6):                                      none,
	} {
		if got, err := answerIn(output); got.Raw != want || (err != nil) != (want == none) {
			t.Errorf("%.80q gives %q, %v; want %q", output, got.Raw, err, want)
		}
	}
}

func FuzzAnswerIn(f *testing.F) {
	f.Add(`<think>{"a</think> {"b": [1]} {`)
	f.Fuzz(func(t *testing.T, output string) {
		if answer, err := answerIn(output); err == nil && !answer.IsObject() {
			t.Errorf("%q gives %q", output, answer.Raw)
		}
	})
}

func TestServersHabits(t *testing.T) {
	busy := true
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		reason := "stop"
		switch {
		case r.URL.String() != "/openai/chat/completions?api-version=1":
			http.NotFound(w, r)
			return
		case strings.Contains(string(body), `"temperature"`):
			http.Error(w, "Unsupported value: 'temperature'", http.StatusBadRequest)
			return
		case busy:
			busy = false
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		case strings.Contains(string(body), "long"):
			reason = "length"
		}
		fmt.Fprintf(w, `{"choices": [{"finish_reason": %q, "message": {"content": "{\"yes\": true}"}}]}`, reason)
	}))
	defer server.Close()
	cache := t.TempDir()
	j := New(Config{
		URL: server.URL + "/openai/?api-version=1", Model: "m", Timeout: time.Minute, MaxCalls: 9, CacheDir: cache,
	})
	answers := Ask(t.Context(), j, []Question[YesNo]{
		{Task: "short", Parse: ParseYesNo("yes")}, {Task: "long", Parse: ParseYesNo("yes")},
	})
	if !answers[0].Value.Yes || answers[1].Value.Yes || !errors.Is(answers[1].Err, errCutOff) {
		t.Errorf("the answers are %+v", answers)
	}
	if cached, _ := os.ReadDir(cache); len(cached) != 1 {
		t.Errorf("%d answers are cached, want 1", len(cached))
	}
}

func TestEachJudgeHasItsOwnAnswersInTheCache(t *testing.T) {
	files := map[string]Config{}
	for _, config := range []Config{{Command: "a"}, {Command: "b"}, {URL: "u", Model: "a"}, {URL: "u", Model: "b"}, {URL: "v", Model: "a"}} {
		file := New(config).cacheFile("question")
		if other, taken := files[file]; taken {
			t.Errorf("%+v and %+v share their answers", config, other)
		}
		files[file] = config
	}
}
