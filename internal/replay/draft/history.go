package draft

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/guidance"
	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// Comment is a review comment. Its JSON is what the judge is shown of it.
type Comment struct {
	// Number is 0 for one that cannot be cited.
	Number   int      `json:"number,omitempty"`
	PR       int      `json:"pull_request"`
	Date     string   `json:"date,omitempty"`
	File     string   `json:"file"`
	Code     string   `json:"code,omitempty"`
	Comment  string   `json:"comment"`
	Replies  []string `json:"replies,omitempty"`
	Change   string   `json:"change_that_answered_it,omitempty"`
	Declined bool     `json:"declined,omitempty"`

	citation record.Citation
	key      record.PRKey
	inTask   bool
}

// The most bytes of each part of a comment.
const maxText, maxCode, maxReply, maxReplies = 1200, 700, 300, 3

func commentOf(thread *record.Thread) Comment {
	c := Comment{
		PR: thread.PR.Number, File: thread.Path, Comment: said(thread.Comment, maxText),
		Declined: !thread.IsAddressed(), key: thread.PR.Key(), inTask: thread.Task != nil,
	}
	c.Date, _, _ = strings.Cut(string(cmp.Or(thread.CreatedAt, thread.PR.MergedAt)), "T")
	c.citation = record.Citation{
		ID: thread.ID, URL: thread.URL, PR: c.PR, Date: c.Date, File: c.File, Line: int(thread.Line), Comment: c.Comment,
	}
	replies := prose.RepliesOf(&thread.Mined)
	for _, reply := range replies[:min(len(replies), maxReplies)] {
		c.Replies = append(c.Replies, said(reply.Body, maxReply))
	}
	rows := diff.ParseHunk(string(thread.Hunk)).NewSide()
	shown := min(max(thread.LinesAbove()+1, 3), len(rows))
	for _, row := range rows[len(rows)-shown:] {
		c.Code += row.Text + "\n"
	}
	if code := thread.Code; code != nil {
		before, after := diff.NewFile(code.Before.Text), diff.NewFile(code.After.Text)
		c.Code = cmp.Or(c.Code, code.Before.Text)
		c.Change = text.Cut(diff.Unified(diff.Compare(before, after), before, after), maxText)
	}
	c.Code = text.Cut(c.Code, maxCode)
	return c
}

func said(body string, limit int) string { return text.Cut(prose.Parse(body).Markdown(), limit) }

func numbered(comments []Comment) []Comment {
	comments = slices.Clone(comments)
	for i := range comments {
		comments[i].Number = i + 1
	}
	return comments
}

func sampleOf(comments []Comment) record.Sample {
	prs := map[record.PRKey]bool{}
	for _, c := range comments {
		prs[c.key] = true
	}
	return record.Sample{Comments: len(comments), PullRequests: len(prs)}
}

// History gathers verdicts and grades. With any grade, rules are drafted only from the comments that were missed.
type History struct {
	// comments are the addressed and the declined ones.
	comments []Comment
	seen     map[commentKey]bool
	merged   map[record.PRKey]record.Optional
	// missed has each comment that a reviewer had its chance at, and is true if none took it.
	missed map[commentKey]bool
}

type commentKey struct {
	pr int
	id string
}

// NewHistory returns an empty one.
func NewHistory() *History {
	return &History{seen: map[commentKey]bool{}, merged: map[record.PRKey]record.Optional{}}
}

// AddThread takes a thread that has its verdict. One that comes twice counts once.
func (h *History) AddThread(thread *record.Thread) {
	key := commentKey{thread.PR.Number, thread.ID}
	if thread.Skip != "" || h.seen[key] {
		return
	}
	h.seen[key], h.merged[thread.PR.Key()] = true, thread.PR.MergedAt
	if thread.IsAddressed() || thread.Outcome == record.Declined {
		h.comments = append(h.comments, commentOf(thread))
	}
}

// AddGrade takes a grade. One of a failed answer shows no miss.
func (h *History) AddGrade(grade *record.Grade) {
	if h.missed == nil {
		h.missed = map[commentKey]bool{}
	}
	for _, thread := range grade.Gold {
		key := commentKey{grade.PR().Number, thread.ID}
		if _, known := h.missed[key]; !known && grade.IsWhole() {
			h.missed[key] = true
		}
	}
	for _, point := range grade.Points {
		h.missed[commentKey{grade.PR().Number, point.Thread}] = false
	}
}

// IsGraded reports whether it has any grade.
func (h *History) IsGraded() bool { return h.missed != nil }

// PullRequests lists them in the order of their merges.
func (h *History) PullRequests() []record.PRKey {
	return slices.SortedFunc(maps.Keys(h.merged), h.byMerge)
}

func (h *History) byMerge(a, b record.PRKey) int {
	return cmp.Or(cmp.Compare(h.merged[a], h.merged[b]), a.Number-b.Number, cmp.Compare(a.Repo, b.Repo))
}

// Material is the comments on each side of a draft.
type Material struct {
	// Earlier are the addressed comments that rules may stand on, and Declined the requests refused in that time.
	Earlier, Declined []Comment
	// Later are the addressed comments that no rule was drafted from.
	Later []Comment
}

// Split divides the comments by whether a draft is made from their pull request.
func (h *History) Split(draft guidance.Provenance) Material {
	var m Material
	for _, c := range h.comments {
		isEarlier := draft.Has(c.key.Repo, c.PR)
		switch {
		case c.Declined && isEarlier:
			m.Declined = append(m.Declined, c)
		case c.Declined:
		case !isEarlier:
			m.Later = append(m.Later, c)
		case !h.IsGraded() || h.missed[commentKey{c.PR, c.citation.ID}]:
			m.Earlier = append(m.Earlier, c)
		}
	}
	return m
}
