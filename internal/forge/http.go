package forge

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"dokimi/internal/prose/text"
)

// HTTP calls the API of one site. Its token goes nowhere else: a path is always below the API, and no redirect is followed.
type HTTP struct {
	Site
	Retrier
	// Title names the forge in messages.
	Title string
	// Exchange makes one request with the token. It is given, so that the offline stages link no network code.
	Exchange func(ctx context.Context, method, url string, body []byte) (Response, error)
}

// Response is a server's answer.
type Response struct {
	Status int
	Header func(name string) string
	Body   []byte
}

// The statuses that forges treat apart.
const (
	statusUnauthorized = 401
	StatusForbidden    = 403
	StatusNotFound     = 404
	StatusNotAllowed   = 405
	statusTooMany      = 429
)

// JSON is the body, or nothing if that is no JSON.
func (r Response) JSON() gjson.Result {
	if !json.Valid(r.Body) { // which refuses deep nesting at once, where gjson would recurse
		return gjson.Result{}
	}
	return gjson.ParseBytes(r.Body)
}

// Get reads JSON into a value, and tries again if that may help.
func (h *HTTP) Get(ctx context.Context, path string, into any) (response Response, err error) {
	err = h.Retry(ctx, func(error) error {
		response, err = h.Send(ctx, "GET", path, nil)
		if err == nil && json.Unmarshal(response.Body, into) != nil {
			return h.Errorf(Unsure, "%s%s does not answer as its API does; check --forge and --forge-url", h.API, path)
		}
		return err
	})
	return response, err
}

// Pages yields a list page by page. The path has a query, to which the page's number is added:
// a Link header is not followed, since it may name another address.
func Pages[T any](ctx context.Context, h *HTTP, path string, isLast func(page Response, onPage, inAll int) bool) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for page, seen := 1, 0; ; page++ {
			var items []T
			response, err := h.Get(ctx, fmt.Sprint(path, "&page=", page), &items)
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
			if seen += len(items); isLast(response, len(items), seen) {
				return
			}
		}
	}
}

// Write is Send for an answer that says nothing.
func (h *HTTP) Write(ctx context.Context, method, path string, value any) error {
	_, err := h.Send(ctx, method, path, value)
	return err
}

// Send makes one request, with a value as JSON unless it is nil. Any status but a success is an *Error.
func (h *HTTP) Send(ctx context.Context, method, path string, value any) (response Response, err error) {
	var body []byte
	if value != nil {
		if body, err = json.Marshal(value); err != nil {
			return response, err
		}
	}
	response, err = h.Exchange(ctx, method, h.API+path, body)
	switch {
	case err != nil:
		return response, h.Errorf(Failure(err).Kind, "%v", err)
	case response.Status/100 != 2:
		return response, h.refusal(response)
	}
	return response, nil
}

// Errorf returns a failure whose message is one line, and does not show the token.
func (h *HTTP) Errorf(kind Kind, format string, args ...any) *Error {
	message := fmt.Sprintf(format, args...)
	if h.Token != "" {
		message = strings.ReplaceAll(message, h.Token, "***")
	}
	return &Error{Kind: kind, Message: h.Title + ": " + text.OneLine(message, 500)}
}

// refusal says why a request failed, what to check, and when to try again.
func (h *HTTP) refusal(response Response) *Error {
	answer, status, wait := response.JSON(), response.Status, response.Wait()
	said := cmp.Or(answer.Get("errors.0.message").Str, answer.Get("errors.0").Str,
		answer.Get("message").String(), answer.Get("error").Str, "no reason given")
	kind, remedy := Refused, ""
	switch {
	case status == statusTooMany, status == StatusForbidden && wait != nil:
		kind = Limited
	case status/100 == 5:
		kind = Unsure
	case status/100 == 3:
		said, remedy = "it has moved to "+response.Header("Location"), "; check --forge-url and --project"
	case status == statusUnauthorized:
		kind, remedy = Forbidden, fmt.Sprintf("; %s does not take the token in %s", h.URL, h.TokenName)
	case status == StatusForbidden:
		kind = Forbidden
	case status == StatusNotFound:
		remedy = fmt.Sprintf("; check that the address %s and the project %s are right, and that %s may see it",
			h.URL, h.Project, h.TokenName)
	}
	switch {
	case kind == Forbidden && h.Token == "":
		remedy = "; set " + h.TokenName
	case status == StatusNotFound && h.Token == "": // which is how a private project answers a stranger
		remedy += "; that is not set"
	case status/100 == 4 && kind != Limited && !answer.Exists():
		remedy += fmt.Sprintf("; this is not how %s answers, so check --forge and --forge-url", h.Title)
	}
	failure := h.Errorf(kind, "status %d: %s%s", status, text.OneLine(said, 300), remedy)
	failure.Status, failure.Wait = status, wait
	return failure
}

// Wait is how long the server asks to be left alone, if it says.
func (r Response) Wait() *time.Duration {
	if seconds, err := strconv.Atoi(r.Header("Retry-After")); err == nil {
		return new(time.Duration(seconds) * time.Second)
	}
	reset, err := strconv.ParseInt(r.Header("X-Ratelimit-Reset"), 10, 64)
	if err != nil || r.Header("X-Ratelimit-Remaining") != "0" {
		return nil
	}
	return new(max(time.Until(time.Unix(reset, 0)), 0) + time.Second)
}
