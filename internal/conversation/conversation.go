// Package conversation reads what the people in a review thread say: what the
// first comment asks for, and where the replies leave it. It knows English only.
package conversation

import (
	"regexp"
	"slices"
	"strings"

	"dokimi/internal/record"
)

// Stance is where a reply leaves the request.
type Stance int

// The stances. Those from Done on settle a thread, until a later one does.
const (
	Silent    Stance = iota
	Discussed        // no side is taken
	Objected         // argued against, short of refusing
	Agreed
	Done
	Promised
	Declined
	Deferred
	Withdrawn // by the reviewer
)

// Exchange is the upshot of a thread's replies.
type Exchange struct {
	Stance Stance
	// Quote is the reply that gives the stance.
	Quote string
	// Accepted says that the reviewer assented, after an answer that promised
	// nothing. Insisted says that they came back without assenting.
	Accepted, Insisted bool
	// Commits are what looks like a SHA in the replies that claim a fix.
	Commits []string
	// Names are the identifiers that the replies quote.
	Names []string
}

var (
	sha = regexp.MustCompile(`\b[0-9a-f]{7,64}\b`)
	// Review bots append this to their own comment.
	selfReport = regexp.MustCompile(`(?m)^✅ Addressed in commits? [0-9a-f]{7}.*`)
)

// ReadReplies reads a thread's replies in order.
func ReadReplies(thread *record.Mined) Exchange {
	var e Exchange
	if thread.Bot {
		if e.Quote = selfReport.FindString(thread.Comment); e.Quote != "" {
			e.Stance, e.Commits = Done, sha.FindAllString(e.Quote, -1)
		}
	}
	replies := thread.Replies
	if len(replies) == 0 && thread.Reply != "" {
		replies = []record.Reply{{Author: thread.PR.Author, Body: string(thread.Reply)}}
	}
	for _, reply := range replies {
		b := parse(reply.Body)
		text := clauses(b.prose)
		e.Names = append(e.Names, b.spans...)
		stance := answer(text)
		if record.SameLogin(reply.Author, thread.Reviewer) {
			stance = e.rejoinder(text)
		} else if stance > Discussed {
			e.Accepted, e.Insisted = false, false
		}
		if stance == Done {
			e.Commits = append(e.Commits, sha.FindAllString(reply.Body, -1)...)
		}
		if e.yieldsTo(stance) {
			e.Stance, e.Quote = stance, strings.TrimSpace(b.prose)
		}
	}
	return e
}

func (e *Exchange) yieldsTo(next Stance) bool {
	switch {
	case next <= Discussed:
		return e.Stance < next
	case next == Objected:
		return e.Stance < Done
	case next == Agreed: // takes back a refusal only if the reviewer pressed on
		return e.Stance < Done || e.Stance == Declined
	case next == Withdrawn, next == Deferred: // about something else, once the change is made
		return e.Stance != Done
	}
	return true
}

// answer reads a reply by the author or a bystander.
func answer(text []clause) Stance {
	declined, promised := declines.stated(text), saysWill.stated(text)
	switch done := saysDone.stated(text); {
	case done >= 0:
		return Done
	case defers.in(text):
		return Deferred
	case declined >= 0 && declined >= promised:
		return Declined
	case promised >= 0:
		return Promised
	case objects.stated(text) >= 0:
		return Objected
	case agrees.stated(text[:min(len(text), 2)]) >= 0 && (wordCount(text) <= brief || !slices.ContainsFunc(text, func(c clause) bool { return c.question })):
		return Agreed
	}
	return Discussed
}

// brief is the length in words up to which a reply is no explanation.
const brief = 12

func wordCount(text []clause) int {
	n := 0
	for _, c := range text {
		n += len(c.words)
	}
	return n
}

// rejoinder reads a later comment by the reviewer.
func (e *Exchange) rejoinder(text []clause) Stance {
	switch {
	case saysDone.stated(text) >= 0:
		return Done
	case defers.in(text):
		return Deferred
	case declines.stated(text) >= 0, withdraws.stated(text) >= 0:
		return Withdrawn
	case e.Stance == Silent || e.Stance == Done || e.Stance == Promised:
	default:
		e.Accepted = accepts.in(text[:min(len(text), 2)]) && !requests.in(text)
		e.Insisted = !e.Accepted && requests.in(text)
	}
	return Silent
}
