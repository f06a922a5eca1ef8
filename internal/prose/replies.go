// Package prose reads what the people in a review thread say: what the
// first comment asks for, and where the replies leave it. It reads English, and
// the common short replies of other languages.
package prose

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"dokimi/internal/marker"
	"dokimi/internal/record"
)

// Stance is where a reply leaves the request.
type Stance int

// The stances. Those from Done on settle a thread, until a later one does.
const (
	Silent    Stance = iota
	Unread           // an emoji, or a language that is not known
	Discussed        // no side is taken
	Objected         // argued against, short of refusing
	Agreed
	Done
	Promised
	Declined
	Deferred
	Withdrawn // by the reviewer
)

// Acts reports whether it says that the change is made, or will be.
func (s Stance) Acts() bool { return s == Done || s == Promised }

// Exchange is the upshot of a thread's replies.
type Exchange struct {
	Stance Stance
	// Quote is the reply that gives the stance.
	Quote string
	// Answered says that somebody other than the reviewer replied.
	Answered bool
	// Accepted says that the reviewer assented, after an answer that promised nothing.
	Accepted bool
	// Disputed says that the reviewer did not find a change that was said to be made.
	Disputed bool
	// Layout says that the reviewer came to speak of layout, and Test that a
	// test was promised.
	Layout, Test bool
	// Commits are what looks like a SHA in the replies that claim a fix.
	Commits []string
	// Code is the inline code of the replies, and Suggestions the texts that
	// they propose in place of the commented lines.
	Code, Suggestions []string
	// Blocks is their other fenced code.
	Blocks []string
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
	for _, reply := range Conversation(thread) {
		e.read(reply.Body, record.SameLogin(reply.Author, thread.Reviewer), thread.PR.Number)
	}
	return e
}

// RepliesOf returns a thread's replies, of which a script may have kept only the author's first.
func RepliesOf(thread *record.Mined) []record.Reply {
	if len(thread.Replies) == 0 && thread.Reply != "" {
		return []record.Reply{{Author: thread.PR.Author, Body: string(thread.Reply)}}
	}
	return thread.Replies
}

// Conversation is RepliesOf less what dokimi-post wrote, which is no person's word, whoever's token it had.
func Conversation(thread *record.Mined) []record.Reply {
	return slices.DeleteFunc(slices.Clone(RepliesOf(thread)), func(reply record.Reply) bool {
		_, _, isOurs := marker.Parse(reply.Body)
		return isOurs
	})
}

func (e *Exchange) read(reply string, byReviewer bool, pr int) {
	b := Parse(reply)
	text := clauses(b.spoken())
	e.Code = append(e.Code, b.Texts(InlineCode)...)
	e.Suggestions = append(e.Suggestions, b.Texts(Suggestion)...)
	e.Blocks = append(e.Blocks, b.Texts(CodeBlock, Diff)...)
	var stance Stance
	if byReviewer {
		stance = e.rejoinder(text)
		e.Layout = e.Layout || asksLayout.in(text)
	} else {
		stance, e.Answered = readAnswer(reply, b, text), true
	}
	if !byReviewer && stance > Discussed {
		e.Accepted, e.Disputed = false, false
	}
	if stance.Acts() && namesOtherPR(reply, pr) {
		stance = Deferred
	}
	if stance.Acts() && asksTest.in(text) {
		e.Test = true
	}
	if stance == Done {
		e.Commits = append(e.Commits, sha.FindAllString(reply, -1)...)
	}
	if e.yieldsTo(stance) {
		e.Stance, e.Quote = stance, strings.TrimSpace(b.Text())
	}
}

// readAnswer reads a reply by the author or a bystander, in any language.
func readAnswer(reply string, b Body, text []clause) Stance {
	stance := answer(text)
	if stance != Discussed && IsEnglish(b.Prose()) {
		return stance
	}
	if foreign := foreignStance(b.Prose()); foreign != Silent {
		return foreign
	}
	switch {
	case stance != Discussed:
		return stance
	case wordCount(text) <= brief && showsChange(reply, b):
		return Agreed
	case !IsEnglish(b.Prose()):
		return Unread
	}
	return Discussed
}

func showsChange(reply string, b Body) bool {
	return len(b.Texts(Suggestion)) > 0 || sha.MatchString(reply)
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
	case done >= 0 && explainsPast.stated(text) >= done, done >= 0 && declined == done:
		return Declined // "I added this on purpose"
	case done >= 0 && standsIn.in(text):
		return Deferred // "added a TODO"
	case done >= 0 && putsOffTheFix(text):
		return Deferred // "changed the message; the real fix comes later"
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

// putsOffTheFix reports whether a reply that tells of a change leaves the fix itself for later.
func putsOffTheFix(text []clause) bool {
	isLater := defers.in(text) || saysLater.in(text)
	if namesRealFix.in(text) {
		return isLater || saysWill.in(text)
	}
	if saysFixed.stated(text) >= 0 {
		return false
	}
	return isLater && (saysWill.in(text) || saysStopgap.in(text))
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
	case saysDone.stated(text) >= 0 && !explainsPast.in(text):
		return Done
	case defers.in(text):
		return Deferred
	case declines.stated(text) >= 0, withdraws.stated(text) >= 0:
		return Withdrawn
	case e.Stance == Done && missesIt.in(text):
		e.Stance, e.Disputed = Agreed, true
	case e.Stance == Silent || e.Stance.Acts():
	default:
		insists := requests.in(text) || proposes.in(text)
		e.Accepted = accepts.in(text[:min(len(text), 2)]) && !insists
		// A refusal that the reviewer contests is not the last word.
		if insists && e.Stance == Declined {
			e.Stance = Objected
		}
	}
	return Silent
}
