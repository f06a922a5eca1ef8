package judge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/tidwall/gjson"

	"dokimi/internal/prose/text"
	"dokimi/internal/sys/shell"
)

type chatRequest struct {
	Model       string        `json:"model"`
	Temperature *float64      `json:"temperature,omitempty"`
	Messages    []chatMessage `json:"messages"`
}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// endpoint accepts a server's root, its /v1, or the full address, each with any query.
func (j *Judge) endpoint() (string, error) {
	const path = "/chat/completions"
	address, err := url.Parse(j.URL)
	if err != nil {
		return "", err
	}
	address.Path = cmp.Or(strings.TrimRight(address.Path, "/"), "/v1")
	if !strings.Contains(address.Path, path) {
		address.Path += path
	}
	return address.String(), nil
}

// callServer asks an OpenAI-compatible server. It waits out a busy one, within the time-out.
func (j *Judge) callServer(ctx context.Context, prompt string) (string, error) {
	const maxTries = 5
	ctx, cancel := context.WithTimeoutCause(ctx, j.Timeout, fmt.Errorf("timed out after %s", j.Timeout))
	defer cancel()
	var refusal error
	waits := &backoff.ExponentialBackOff{InitialInterval: time.Second, Multiplier: 2, MaxInterval: time.Minute}
	content, err := backoff.Retry(ctx, func() (string, error) {
		request := chatRequest{Model: j.Model, Messages: []chatMessage{{"user", prompt}}}
		if !j.refusesTemperature.Load() {
			request.Temperature = new(0.0)
		}
		answer, err := j.send(ctx, request)
		refusal = nil
		if err != nil || answer.status == http.StatusOK {
			return answer.body, backoff.Permanent(err)
		}
		refusal = fmt.Errorf("the server answered %d %s: %s",
			answer.status, http.StatusText(answer.status), text.OneLine(j.mask(answer.body), 400))
		refusesTemperature := answer.status == http.StatusBadRequest && strings.Contains(answer.body, "temperature")
		if refusesTemperature && request.Temperature != nil {
			j.refusesTemperature.Store(true)
			return "", backoff.RetryAfter(0)
		}
		return "", answer.retry(refusal)
	}, backoff.WithBackOff(waits), backoff.WithMaxTries(maxTries), backoff.WithMaxElapsedTime(j.Timeout))
	if err != nil {
		return "", cmp.Or(refusal, err)
	}
	if cost := shell.CostIn(content); cost != nil {
		j.Meter.Charge(*cost)
	}
	return contentOf(content)
}

type response struct {
	status           int
	body, retryAfter string
}

func (j *Judge) send(ctx context.Context, chat chatRequest) (response, error) {
	address, addressErr := j.endpoint()
	body, bodyErr := json.Marshal(chat)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err := cmp.Or(addressErr, bodyErr, err); err != nil {
		return response{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	if j.Key != "" {
		request.Header.Set("Authorization", "Bearer "+j.Key)
	}
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		return response{}, err
	}
	defer answer.Body.Close()
	content, err := io.ReadAll(io.LimitReader(answer.Body, shell.MaxOutput))
	return response{answer.StatusCode, string(content), answer.Header.Get("Retry-After")}, err
}

// retry returns a refusal in the form that says whether to try again, and when.
func (r response) retry(refusal error) error {
	isBackSoon := r.status == http.StatusServiceUnavailable && r.retryAfter != ""
	if r.status != http.StatusTooManyRequests && !isBackSoon {
		return backoff.Permanent(refusal)
	}
	if seconds, err := time.ParseDuration(r.retryAfter + "s"); err == nil {
		return &backoff.RetryAfterError{Duration: seconds}
	}
	if at, err := http.ParseTime(r.retryAfter); err == nil {
		return &backoff.RetryAfterError{Duration: max(time.Until(at), 0)}
	}
	return refusal
}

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
