// Package prose reads what the people in a review thread say: what the
// first comment asks for, and where the replies leave it. It knows English only.
package prose

import (
	"regexp"
	"strconv"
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
	// nothing. Insisted says that they came back with a request.
	Accepted, Insisted bool
	// Layout says that the reviewer came to speak of layout, and Test that a
	// test was promised.
	Layout, Test bool
	// Commits are what looks like a SHA in the replies that claim a fix.
	Commits []string
	// Code is the inline code of the replies, and Suggestions the texts that
	// they propose in place of the commented lines.
	Code, Suggestions []string
}

var (
	sha  = regexp.MustCompile(`\b[0-9a-f]{7,64}\b`)
	inPR = regexp.MustCompile(`(?i)\b(?:in|to|opened) (?:PR )?(?:#|https://\S+/pull/)(\d+)(?:[\s.,)]|$)`)
	// Review bots append this to their own comment.
	selfReport = regexp.MustCompile(`(?m)^✅ Addressed in commits? [0-9a-f]{7}.*`)
)

// ReadReplies reads a thread's replies in order.
func ReadReplies(thread *record.Mined) Exchange {
	var e Exchange
	if thread.Bot {
		e.Quote = selfReport.FindString(thread.Comment)
		if e.Quote != "" {
			e.Stance, e.Commits = Done, sha.FindAllString(e.Quote, -1)
		}
	}
	replies := thread.Replies
	if len(replies) == 0 && thread.Reply != "" {
		replies = []record.Reply{{Author: thread.PR.Author, Body: string(thread.Reply)}}
	}
	for _, reply := range replies {
		b := Parse(reply.Body)
		text := clauses(b.Prose)
		e.Code, e.Suggestions = append(e.Code, b.Spans...), append(e.Suggestions, b.Suggestions...)
		var stance Stance
		if record.SameLogin(reply.Author, thread.Reviewer) {
			stance, e.Layout = e.rejoinder(text), e.Layout || asksLayout.in(text)
		} else {
			stance = answer(text)
			if stance == Discussed && wordCount(text) <= brief && (len(b.Suggestions) > 0 || sha.MatchString(reply.Body)) {
				stance = Agreed
			}
			if stance > Discussed {
				e.Accepted, e.Insisted = false, false
			}
		}
		if (stance == Done || stance == Promised) && namesOtherPR(reply.Body, thread.PR.Number) {
			stance = Deferred
		}
		e.Test = e.Test || (stance == Done || stance == Promised) && asksTest.in(text)
		if stance == Done {
			e.Commits = append(e.Commits, sha.FindAllString(reply.Body, -1)...)
		}
		if e.yieldsTo(stance) {
			e.Stance, e.Quote = stance, strings.TrimSpace(b.Prose)
		}
	}
	return e
}

func namesOtherPR(reply string, own int) bool {
	if !strings.Contains(reply, "#") && !strings.Contains(reply, "/pull/") {
		return false
	}
	match := inPR.FindStringSubmatch(reply)
	return match != nil && match[1] != strconv.Itoa(own)
}

func (e *Exchange) yieldsTo(next Stance) bool {
	switch {
	case next <= Discussed:
		return e.Stance < next
	case next == Objected:
		return e.Stance < Done
	case next == Agreed: // which takes back a refusal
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
	}
	conceded, objected := concedes.stated(text), objects.stated(text)
	if conceded < 0 && wordCount(text) <= brief {
		conceded = assents.stated(text)
	}
	takenBack := conceded >= 0 && conceded+1 < len(text) && text[conceded+1].contrast
	switch {
	case conceded >= 0 && conceded >= objected && !takenBack:
		return Agreed
	case objected >= 0 || takenBack:
		return Objected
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
		e.Insisted = requests.in(text) || proposes.in(text)
		e.Accepted = accepts.in(text[:min(len(text), 2)]) && !e.Insisted
		// A refusal that the reviewer contests is not the last word.
		if e.Insisted && e.Stance == Declined {
			e.Stance = Objected
		}
	}
	return Silent
}
