package judge

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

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
	if err != nil {
		return gjson.Result{}, err
	}
	answer := lastObject(output)
	if !answer.Exists() {
		return answer, fmt.Errorf("the answer holds no JSON object: %q", text.OneLine(output, 80))
	}
	return answer, nil
}

func (j *Judge) callCommand(ctx context.Context, prompt string) (string, error) {
	output, _, err := shell.Command{Line: j.Command, Timeout: j.Timeout}.Run(ctx, prompt)
	return output, err
}

type chatRequest struct {
	Model       string        `json:"model"`
	Temperature float64       `json:"temperature"`
	Messages    []chatMessage `json:"messages"`
}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// endpoint accepts a server's root, its /v1, or the full address.
func (j *Judge) endpoint() string {
	const path = "/chat/completions"
	base := strings.TrimRight(j.URL, "/")
	switch {
	case strings.Contains(base, path):
		return base
	case strings.Count(base, "/") == len("//"):
		return base + "/v1" + path
	}
	return base + path
}

// callServer asks an OpenAI-compatible server.
func (j *Judge) callServer(ctx context.Context, prompt string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, j.Timeout, fmt.Errorf("timed out after %s", j.Timeout))
	defer cancel()
	body, err := json.Marshal(chatRequest{Model: j.Model, Messages: []chatMessage{{"user", prompt}}})
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, j.endpoint(), bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	if j.Key != "" {
		request.Header.Set("Authorization", "Bearer "+j.Key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, shell.MaxOutput))
	if err != nil {
		return "", err
	}
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("the server answered %s: %s", response.Status, text.OneLine(string(answer), 400))
	}
	return gjson.GetBytes(answer, "choices.0.message.content").Str, nil
}
