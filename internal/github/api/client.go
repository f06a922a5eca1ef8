// Package api speaks to GitHub's GraphQL API. It makes one request at a time,
// and says of each failure whether and when to try again.
package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"dokimi/internal/prose/text"
	"dokimi/internal/stream"
)

// Client is an endpoint and a token.
type Client struct {
	url, token string
	http       http.Client
}

// NewClient reads the endpoint and the token from the environment, as gh does.
func NewClient(getenv func(string) string, timeout time.Duration) (*Client, error) {
	host := cmp.Or(getenv("GH_HOST"), "github.com")
	url := "https://" + host + "/api/graphql"
	if host == "github.com" || strings.HasSuffix(host, ".ghe.com") {
		url = "https://api." + host + "/graphql"
	}
	c := &Client{
		url:   cmp.Or(getenv("GITHUB_GRAPHQL_URL"), url),
		token: strings.TrimSpace(cmp.Or(getenv("GH_TOKEN"), getenv("GITHUB_TOKEN"))),
		// A redirect would turn a write into a read, or take the token elsewhere.
		http: http.Client{Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}
	if c.token == "" {
		return nil, errors.New("no token: set GH_TOKEN or GITHUB_TOKEN, or use --dry-run")
	}
	return c, nil
}

// Kind is the cause of a failure.
type Kind int

// The kinds of failure.
const (
	// Refused requests would fail again.
	Refused Kind = iota
	Forbidden
	// Limited requests met a rate limit.
	Limited
	// Unsure requests got no clear answer, and may have been carried out.
	Unsure
)

// Error is a failed request.
type Error struct {
	Kind    Kind
	Message string
	// Wait is how long GitHub asked to be left alone, if it said.
	Wait *time.Duration
}

func (e *Error) Error() string { return e.Message }

// KindOf returns the kind of any error.
func KindOf(err error) Kind {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Kind
	}
	return Refused
}

func (c *Client) failure(kind Kind, message string) *Error {
	return &Error{Kind: kind, Message: text.OneLine(strings.ReplaceAll(message, c.token, "***"), 500)}
}

// do sends a request. Users' text travels only in the variables.
func (c *Client) do(ctx context.Context, query string, variables any) (data gjson.Result, err error) {
	payload, err := json.Marshal(struct {
		Query     string `json:"query"`
		Variables any    `json:"variables"`
	}{query, variables})
	if err != nil {
		return data, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(payload))
	if err != nil {
		return data, c.failure(Refused, err.Error())
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "dokimi-post")
	response, err := c.http.Do(request)
	if err != nil {
		return data, c.failure(Unsure, err.Error())
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, stream.MaxValueSize))
	if err != nil {
		return data, c.failure(Unsure, err.Error())
	}
	answer := gjson.ParseBytes(body)
	if response.StatusCode == http.StatusOK && gjson.ValidBytes(body) && answer.Get("data").IsObject() && !answer.Get("errors.0").Exists() {
		return answer.Get("data"), nil
	}
	return data, c.classify(response, answer)
}

func (c *Client) classify(response *http.Response, answer gjson.Result) *Error {
	first := answer.Get("errors.0")
	message := cmp.Or(first.Get("message").Str, first.Str, answer.Get("message").Str, "no usable answer")
	if response.StatusCode != http.StatusOK {
		message = response.Status + ": " + message
	}
	said := strings.ToLower(answer.Get("errors").Raw + message)
	says := func(words ...string) bool {
		for _, word := range words {
			if strings.Contains(said, word) {
				return true
			}
		}
		return false
	}
	header, status := response.Header, response.StatusCode
	failure := c.failure(Refused, "GitHub: "+message)
	switch {
	case status == http.StatusTooManyRequests, says(`"rate_limit`, "rate limit", `"abuse"`, "abuse detection", "submitted too quickly"),
		status == http.StatusForbidden && (header.Get("Retry-After") != "" || header.Get("X-Ratelimit-Remaining") == "0"):
		failure.Kind = Limited
	case status == http.StatusUnauthorized, status == http.StatusForbidden, says(`"forbidden"`, "not accessible", "insufficient_scopes"):
		failure.Kind = Forbidden
	case status >= http.StatusInternalServerError, status == http.StatusOK && !first.Exists(), says("something went wrong"):
		failure.Kind = Unsure
	}
	if seconds, err := strconv.Atoi(header.Get("Retry-After")); err == nil {
		failure.Wait = new(time.Duration(seconds) * time.Second)
	} else if reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && header.Get("X-Ratelimit-Remaining") == "0" {
		failure.Wait = new(max(time.Until(time.Unix(reset, 0)), 0) + time.Second)
	}
	return failure
}
