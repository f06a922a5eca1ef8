package judge

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/tidwall/gjson"

	"dokimi/internal/prose/text"
	"dokimi/internal/sys/shell"
)

// call returns the JSON object that the model answers with.
func (j *Judge) call(ctx context.Context, prompt string) (gjson.Result, error) {
	send := j.callServer
	if j.Command != "" {
		send = j.callCommand
	}
	output, err := send(ctx, prompt)
	if cost := shell.CostIn(output); cost != nil {
		j.Meter.Charge(*cost)
	}
	if err == nil && j.Command == "" {
		output, err = contentOf(output)
	}
	if err != nil {
		return gjson.Result{}, err
	}
	return answerIn(output)
}

// callCommand runs the judge in an empty folder. In the checkout, an agent
// would load the guidance and run the hooks of the very code that it judges.
func (j *Judge) callCommand(ctx context.Context, prompt string) (string, error) {
	dir, err := os.MkdirTemp("", "dokimi-judge-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	command := shell.Command{
		Line: shell.WithAbsolutePaths(j.Command), Timeout: j.Timeout, Mask: j.mask,
		Dir: dir, Env: append(shell.WithoutTokens(os.Environ(), j.PassEnv), "PWD="+dir),
	}
	output, _, err := command.Run(ctx, prompt)
	return output, err
}

type chatRequest struct {
	Model       string        `json:"model"`
	Temperature *float64      `json:"temperature,omitempty"`
	Messages    []chatMessage `json:"messages"`
}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// callServer asks an OpenAI-compatible server. It waits out a busy one, within the time-out.
func (j *Judge) callServer(ctx context.Context, prompt string) (string, error) {
	const maxTries = 5
	ctx, cancel := context.WithTimeoutCause(ctx, j.Timeout, fmt.Errorf("timed out after %s", j.Timeout))
	defer cancel()
	waits := &backoff.ExponentialBackOff{InitialInterval: time.Second, Multiplier: 2, MaxInterval: time.Minute}
	return backoff.Retry(ctx, func() (string, error) { return j.post(ctx, prompt) },
		backoff.WithBackOff(waits), backoff.WithMaxTries(maxTries), backoff.WithMaxElapsedTime(j.Timeout))
}

// post returns the body of the server's answer. Its error says whether to try again, and when.
func (j *Judge) post(ctx context.Context, prompt string) (string, error) {
	chat := chatRequest{Model: j.Model, Messages: []chatMessage{{"user", prompt}}}
	if !j.refusesTemperature.Load() {
		chat.Temperature = new(0.0)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, j.URL, strings.NewReader(asJSON(chat)))
	if err != nil {
		return "", backoff.Permanent(err)
	}
	// The address may be the server's root, its /v1, or the full one.
	const path = "/chat/completions"
	request.URL.Path = cmp.Or(strings.TrimRight(request.URL.Path, "/"), "/v1")
	if !strings.Contains(request.URL.Path, path) {
		request.URL.Path += path
	}
	request.Header.Set("Content-Type", "application/json")
	if j.Key != "" {
		request.Header.Set("Authorization", "Bearer "+j.Key)
	}
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", backoff.Permanent(err)
	}
	defer answer.Body.Close()
	content, err := io.ReadAll(io.LimitReader(answer.Body, shell.MaxOutput))
	body, status, retryAfter := string(content), answer.StatusCode, answer.Header.Get("Retry-After")
	if err != nil || status == http.StatusOK {
		return body, backoff.Permanent(err)
	}
	refusal := fmt.Errorf("the server answered %s: %s", answer.Status, text.OneLine(j.mask(body), 400))
	switch {
	case status == http.StatusBadRequest && chat.Temperature != nil && strings.Contains(body, "temperature"):
		j.refusesTemperature.Store(true)
		return j.post(ctx, prompt)
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable && retryAfter != "":
		if seconds, err := strconv.Atoi(retryAfter); err == nil {
			return "", fmt.Errorf("%w; %w", refusal, backoff.RetryAfter(seconds))
		}
		return "", refusal
	}
	return "", backoff.Permanent(refusal)
}

// contentOf returns the model's text in a server's answer.
func contentOf(body string) (string, error) {
	if !json.Valid([]byte(body)) {
		return "", fmt.Errorf("the server's answer is no JSON: %q", text.OneLine(text.Cut(body, 400), 80))
	}
	choice := gjson.Get(body, "choices.0")
	if reason := choice.Get("finish_reason").Str; reason == "length" || reason == "content_filter" {
		return "", fmt.Errorf("%w: the server gives the reason %q", errCutOff, reason)
	}
	content := choice.Get("message.content")
	if !content.IsArray() {
		return content.Str, nil
	}
	// A reasoning model gives its thoughts and its text as parts.
	var said strings.Builder
	for _, part := range content.Get(`#(type=="text")#.text`).Array() {
		said.WriteString(part.Str)
	}
	return said.String(), nil
}
