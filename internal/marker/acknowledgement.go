package marker

import (
	"slices"

	"dokimi/internal/forge"
	"dokimi/internal/record"
)

// Acknowledgement is what a thread's opener has last said of its being fixed.
type Acknowledgement struct {
	// Given says that it called the thread fixed, and has not taken that back. Seen is where it saw the fix.
	Given bool
	Seen  Seen
	// Contested says that a person has since reopened the thread or replied.
	Contested bool
	// Count is how often it has called the thread fixed or taken that back.
	Count int
	// ClosedByOpener says that the thread is resolved, and that nobody else resolved it.
	ClosedByOpener bool
}

// Acknowledged reads a thread's replies.
func Acknowledged(thread *record.Mined) Acknowledgement {
	isOwn := func(reply record.Reply) bool {
		return record.SameLogin(reply.Author, thread.Reviewer) && reply.Bot == thread.Bot
	}
	isPersons := func(reply record.Reply) bool { return !reply.Bot && !isOwn(reply) }
	var said Acknowledgement
	for i, reply := range thread.Replies {
		mark, _, _ := Parse(reply.Body)
		if !isOwn(reply) || !mark.Fixed && !mark.Back {
			continue
		}
		answered, reopened := slices.ContainsFunc(thread.Replies[i+1:], isPersons), mark.Closed && !thread.IsResolved()
		said = Acknowledgement{
			Given: mark.Fixed, Seen: mark.Seen, Contested: mark.Fixed && (answered || reopened), Count: said.Count + 1,
		}
	}
	// Where no reply says that we resolved the thread, its first comment does.
	first, _, _ := Parse(thread.Comment)
	said.Contested = said.Contested || first.Closed && !thread.IsResolved()
	saysSo := said.Count > 0 || first.Fixed || first.Closed
	// A forge may name nobody where an app has resolved a thread.
	byNobody := thread.ResolvedBy == "" && saysSo
	// An account that is no bot's may be a person's too, whose own resolve leaves no mark.
	isOnlyOurs := thread.Bot && !thread.Borrowed
	byOpener := forge.SameAccount(thread.ResolvedBy, thread.Reviewer) && (isOnlyOurs || saysSo)
	said.ClosedByOpener = thread.IsResolved() && (byNobody || byOpener)
	return said
}
