package draft

import (
	"cmp"
	"slices"

	"dokimi/internal/diff"
	"dokimi/internal/diff/unified"
	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// Comment is a review comment, with what the judge is shown of it.
type Comment struct {
	record.Citation
	Repo record.Optional
	// Code is what it is about, and Change what answered it.
	Code, Change string
	Replies      []string
}

// The most bytes of each part of a comment.
const maxText, maxCode, maxReply, maxReplies = 1200, 700, 300, 3

// FromThread takes a thread that has its verdict.
func FromThread(thread *record.Thread) Comment {
	c := Comment{Repo: thread.PR.Repo, Citation: record.Citation{
		ID: thread.ID, URL: thread.URL, PR: thread.PR.Number, File: thread.Path,
		Line: int(thread.Line), Comment: said(thread.Comment),
	}}
	replies := prose.RepliesOf(&thread.Mined)
	for _, reply := range replies[:min(len(replies), maxReplies)] {
		c.Replies = append(c.Replies, text.Cut(prose.Parse(reply.Body).Markdown(), maxReply))
	}
	rows := unified.ParseHunk(string(thread.Hunk)).NewSide()
	for _, row := range rows[max(len(rows)-max(thread.LinesAbove()+1, 3), 0):] {
		c.Code += row.Text + "\n"
	}
	if code := thread.Code; code != nil {
		before, after := diff.NewFile(code.Before.Text), diff.NewFile(code.After.Text)
		c.Code = cmp.Or(c.Code, code.Before.Text)
		c.Change = text.Cut(unified.Format(diff.Compare(before, after), before, after), maxText)
	}
	c.Code = text.Cut(c.Code, maxCode)
	return c
}

// FromGold takes a comment of a grade, which knows less of it than its thread.
func FromGold(thread record.GoldThread, pr record.PRKey) Comment {
	c := Comment{Repo: pr.Repo, Code: text.Cut(thread.Code, maxCode), Citation: record.Citation{
		ID: thread.ID, URL: thread.URL, PR: pr.Number, File: thread.File,
		Line: thread.Line, Comment: said(thread.Comment),
	}}
	if thread.Reply != "" {
		c.Replies = []string{text.Cut(string(thread.Reply), maxReply)}
	}
	return c
}

func said(comment string) string { return text.Cut(prose.Parse(comment).Markdown(), maxText) }

// Key is its pull request.
func (c Comment) Key() record.PRKey { return record.PRKey{Repo: c.Repo, Number: c.PR} }

// shownComment is a comment as the judge sees it. Number is 0 for one that cannot be cited.
type shownComment struct {
	Number  int      `json:"number,omitempty"`
	PR      int      `json:"pull_request"`
	File    string   `json:"file"`
	Code    string   `json:"code"`
	Comment string   `json:"comment"`
	Replies []string `json:"replies,omitempty"`
	Change  string   `json:"change_that_answered_it,omitempty"`
}

func showNumbered(comments []Comment) []shownComment {
	shown := make([]shownComment, len(comments))
	for i, c := range comments {
		shown[i] = shownComment{i + 1, c.PR, c.File, c.Code, c.Comment, c.Replies, c.Change}
	}
	return shown
}

func showDeclined(comments []Comment) []shownComment {
	shown := make([]shownComment, len(comments))
	for i, c := range comments {
		shown[i] = shownComment{PR: c.PR, File: c.File, Comment: text.Cut(c.Comment, maxCode), Replies: c.Replies}
	}
	return shown
}

func countPRs(comments []Comment) int {
	var keys []record.PRKey
	for _, c := range comments {
		if !slices.Contains(keys, c.Key()) {
			keys = append(keys, c.Key())
		}
	}
	return len(keys)
}
