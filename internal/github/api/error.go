package api

import (
	"cmp"
	"errors"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"dokimi/internal/prose/text"
)

// Kind is the cause of a failure.
type Kind int

// The kinds of failure.
const (
	// Refused requests would fail again.
	Refused Kind = iota
	Forbidden
	// Limited requests met a rate limit.
	Limited
	// Unsure requests ended with no clear answer, and may have been carried out.
	Unsure
	// Unanswered requests are unsure too, and may even be running still.
	Unanswered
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

// classify says why a request failed, and when to try again.
func (c *Client) classify(response *http.Response, answer gjson.Result) *Error {
	first := answer.Get("errors.0")
	message := cmp.Or(first.Get("message").Str, first.Str, answer.Get("message").Str, "no usable answer")
	status := response.StatusCode
	if status != http.StatusOK {
		message = response.Status + ": " + message
	}
	said := strings.ToLower(answer.Get("errors").Raw + message)
	failure := c.failure(Refused, "GitHub: "+message)
	failure.Wait = waitIn(response.Header)
	throttled := status == http.StatusTooManyRequests || status == http.StatusForbidden && namesLimit(response.Header)
	switch {
	case throttled, saysLimit.MatchString(said):
		failure.Kind = Limited
	case status == http.StatusUnauthorized, status == http.StatusForbidden, saysForbidden.MatchString(said):
		failure.Kind = Forbidden
	case status >= http.StatusInternalServerError, status == http.StatusOK && !first.Exists():
		failure.Kind = Unsure
	case strings.Contains(said, "something went wrong"):
		failure.Kind = Unsure
	}
	return failure
}

var (
	saysLimit     = regexp.MustCompile(`"rate_limit|rate limit|"abuse"|abuse detection|submitted too quickly`)
	saysForbidden = regexp.MustCompile(`"forbidden"|not accessible|insufficient_scopes`)
	saysComment   = regexp.MustCompile(`(?i)\b(?:line|path|diff|hunk|position|body)\b`)
)

// BlamesComment reports whether a review was refused for one of its comments.
func BlamesComment(err error) bool { return saysComment.MatchString(err.Error()) }

func namesLimit(header http.Header) bool {
	return header.Get("Retry-After") != "" || header.Get("X-Ratelimit-Remaining") == "0"
}

func waitIn(header http.Header) *time.Duration {
	if seconds, err := strconv.Atoi(header.Get("Retry-After")); err == nil {
		return new(time.Duration(seconds) * time.Second)
	}
	reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64)
	if err != nil || header.Get("X-Ratelimit-Remaining") != "0" {
		return nil
	}
	return new(max(time.Until(time.Unix(reset, 0)), 0) + time.Second)
}

// MayBlameSize reports whether a review may have failed for the number of its comments.
// GitHub then says that it came too quickly, or gives up with no clear answer.
func MayBlameSize(err error) bool {
	failure, known := errors.AsType[*Error](err)
	return known && failure.Wait == nil && (failure.Kind == Unsure || failure.Kind == Limited)
}

// SaysTooQuick reports whether GitHub has refused a review in the words that it has for a large one.
func SaysTooQuick(err error) bool { return strings.Contains(err.Error(), "submitted too quickly") }
