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
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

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
	token := cmp.Or(getenv("GH_TOKEN"), getenv("GITHUB_TOKEN"))
	if host == "github.com" || strings.HasSuffix(host, ".ghe.com") {
		url = "https://api." + host + "/graphql"
	} else {
		token = cmp.Or(getenv("GH_ENTERPRISE_TOKEN"), getenv("GITHUB_ENTERPRISE_TOKEN"), token)
	}
	c := &Client{
		url:   cmp.Or(getenv("GITHUB_GRAPHQL_URL"), url),
		token: strings.TrimSpace(token),
		// A redirect would turn a write into a read, or take the token elsewhere.
		http: http.Client{Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error {
			return http.ErrUseLastResponse
		}},
	}
	if c.token == "" {
		return nil, errors.New("no token: set GH_TOKEN, or GH_ENTERPRISE_TOKEN for an Enterprise Server, or use --dry-run")
	}
	return c, nil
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
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" { // so nothing was sent
		return data, c.failure(Unsure, err.Error())
	} else if err != nil {
		return data, c.failure(Unanswered, err.Error())
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, stream.MaxValueSize))
	if err != nil {
		return data, c.failure(Unsure, err.Error())
	}
	if response.StatusCode == http.StatusOK && bytes.HasPrefix(body, []byte("[")) {
		return data, c.failure(Refused, "GitHub: the reply is a JSON array, which no GraphQL server sends; check the address")
	}
	var answer gjson.Result
	if json.Valid(body) { // which refuses deep nesting at once, where gjson would recurse
		answer = gjson.ParseBytes(body)
	}
	if response.StatusCode == http.StatusOK && answer.Get("data").IsObject() && !answer.Get("errors.0").Exists() {
		return answer.Get("data"), nil
	}
	return data, c.classify(response, answer)
}
