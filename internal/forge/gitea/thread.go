package gitea

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"dokimi/internal/forge"
	"dokimi/internal/marker"
	"dokimi/internal/record"
)

// thread is rebuilt from comments, since the API has none. Gitea shows the comments of one line
// as one conversation. Each finding of ours in it is a thread, and they share what people say and do.
type thread struct {
	// first is as it was posted, and inner is what we have edited into it since.
	first   comment
	inner   inner
	replies []comment
	// resolver is who resolved the conversation.
	resolver user
	// isShared says that the server cannot reply to or resolve this thread alone.
	isShared bool
}

// replyPrefix tells a reply of ours from a second finding on the line.
const replyPrefix = "<!-- dokimi:reply -->\n"

// threadsOf groups comments, which are oldest first.
func threadsOf(comments []comment) (all []*thread) {
	type place struct {
		path             string
		newLine, oldLine int
	}
	onLine := map[place][]*thread{}
	for _, c := range comments {
		at := place{c.Path, c.NewLine, c.OldLine}
		joined := conversationOf(c, onLine[at])
		body, isReply := strings.CutPrefix(c.Body, replyPrefix)
		_, _, isOurs := marker.Parse(c.Body)
		if len(joined) > 0 && (isReply || !isOurs) {
			c.Body = body
			for _, t := range joined {
				t.replies, t.resolver = append(t.replies, c), cmp.Or(t.resolver, c.Resolver)
			}
			continue
		}
		t := &thread{first: c, resolver: c.Resolver}
		t.inner, t.first.Body = unwrap(c.Body)
		if len(joined) > 0 && joined[0].first.review == c.review { // only a conversation's first comment names a resolver
			t.resolver = cmp.Or(t.resolver, joined[0].resolver)
		}
		for _, other := range onLine[at] {
			other.isShared, t.isShared = true, true
		}
		onLine[at], all = append(onLine[at], t), append(all, t)
	}
	return all
}

// conversationOf returns those of a line's threads that a comment goes on from. A reply has the review
// of the first comment. One that is part of a later review is known only by being about the same code.
func conversationOf(c comment, onLine []*thread) []*thread {
	isApart := func(t *thread) bool { return t.first.review != c.review }
	isOtherCode := func(t *thread) bool { return c.Hunk == "" || lastLine(t.first.Hunk) != lastLine(c.Hunk) }
	if inReview := slices.DeleteFunc(slices.Clone(onLine), isApart); len(inReview) > 0 {
		return inReview
	}
	return slices.DeleteFunc(slices.Clone(onLine), isOtherCode)
}

func lastLine(hunk string) string { return hunk[strings.LastIndexByte(hunk, '\n')+1:] }

func (t *thread) neutral() forge.Thread {
	first := t.first.neutral()
	whole := forge.Thread{
		ID: record.Optional(first.ID), Path: t.first.Path, Side: record.SideRight, Line: record.Line(t.first.NewLine),
		// A comment's own commit is the one that last touched its line.
		Commit: record.Optional(t.first.review.Commit), Hunk: record.Optional(t.first.Hunk),
		Resolved: new(t.resolver.Login != "" || t.inner.Resolved), ResolvedBy: t.resolver.account().Login,
		Comments: []forge.Comment{first},
	}
	if t.first.OldLine > 0 {
		whole.Side, whole.Line = record.SideLeft, record.Line(t.first.OldLine)
	}
	if t.inner.Resolved && t.resolver.Login == "" {
		whole.ResolvedBy = first.Author.Login
	}
	replies := t.replies
	for _, own := range t.inner.Replies {
		for len(replies) > 0 && replies[0].ID <= own.After {
			whole.Comments, replies = append(whole.Comments, replies[0].neutral()), replies[1:]
		}
		whole.Comments = append(whole.Comments, forge.Comment{Author: first.Author, Body: own.Body, CreatedAt: own.At})
	}
	for _, reply := range replies {
		whole.Comments = append(whole.Comments, reply.neutral())
	}
	return whole
}

// inner is the replies and the resolving that we keep in our own comment, where the server cannot
// do them. Comments stay for good: add fields, and never change the meaning of one.
type inner struct {
	Resolved bool         `json:"resolved,omitempty"`
	Replies  []innerReply `json:"replies,omitempty"`
}

type innerReply struct {
	Body string          `json:"body"`
	At   record.Optional `json:"at"`
	// After is the id of the thread's last real reply at the time.
	After int64 `json:"after,omitempty"`
}

const innerOpening, innerClosing, bannerEnd = "<!-- dokimi:thread ", " -->\n", "<!-- dokimi:finding -->\n"

// wrap puts above a comment's text what has become of it. Once a fix is taken back, that text is all that shows.
func (in inner) wrap(body string) string {
	if !in.Resolved && len(in.Replies) == 0 {
		return body
	}
	var shown []string
	for _, reply := range in.Replies {
		mark, said, _ := marker.Parse(reply.Body)
		if shown = append(shown, said); mark.Back {
			shown = nil
		}
	}
	banner := strings.Join(shown, "\n\n")
	if in.Resolved {
		banner = "**✓ Resolved.** " + banner
	}
	if banner != "" {
		banner = "\n" + banner + "\n\n---\n\n"
	}
	encoded, _ := json.Marshal(in) // never fails, and escapes ">"
	return innerOpening + strings.ReplaceAll(string(encoded), "--", `-\u002d`) + innerClosing + banner + bannerEnd + body
}

// unwrap undoes wrap. Any other body comes back whole.
func unwrap(body string) (in inner, original string) {
	rest, opened := strings.CutPrefix(strings.ReplaceAll(body, "\r\n", "\n"), innerOpening) // a browser's edit brings CRLF
	encoded, rest, _ := strings.Cut(rest, innerClosing)
	_, original, ended := strings.Cut(rest, bannerEnd)
	if !opened || !ended || json.Unmarshal([]byte(encoded), &in) != nil {
		return inner{}, body
	}
	return in, original
}
