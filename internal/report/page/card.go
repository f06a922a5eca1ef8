package page

import (
	"dokimi/internal/marker"
	"dokimi/internal/prose"
	"dokimi/internal/record"
	"dokimi/internal/threads/overrides"
)

// card is one thread, with the decisions that the report was made with.
type card struct {
	ID    string          `json:"id"`
	URL   record.Optional `json:"url,omitempty"`
	PR    int             `json:"pr,omitempty"`
	Place string          `json:"place"`
	Tags  []string        `json:"tags"`
	// Notes stand in its header.
	Notes []string `json:"notes,omitempty"`
	// Remarks are the comment, and then its replies.
	Remarks []remark `json:"remarks"`

	Outcome record.Outcome `json:"outcome"`
	// OutcomeBefore is what an undo brings back, where that is known.
	OutcomeBefore record.Outcome `json:"outcomeBefore,omitempty"`
	Kind          string         `json:"kind,omitempty"`
	Dropped       bool           `json:"dropped,omitempty"`
	Decided       bool           `json:"decided,omitempty"`
	// Undos take back the decisions that were made in this page.
	Undos []overrides.Override `json:"undos,omitempty"`

	// These are of the audit.
	Code     *comparison `json:"code,omitempty"`
	Evidence []sign      `json:"evidence,omitempty"`
	// These are of the replay.
	File    string   `json:"file,omitempty"`
	Line    int      `json:"line,omitempty"`
	Lines   string   `json:"lines,omitempty"`
	Answers []answer `json:"answers,omitempty"`
}

// noteDecisions takes the matters that the thread's record shows as decided.
func (c *card) noteDecisions(set *overrides.Set, page string, matters []string) {
	if c.Dropped {
		matters = append([]string{overrides.Drop}, matters...)
	}
	c.Decided = len(matters) > 0 || set.Has(c.URL, c.ID)
	c.Undos = set.Undos(c.URL, c.ID, page, matters)
}

// remark is what somebody wrote.
type remark struct {
	By    record.Optional `json:"by,omitempty"`
	Parts []part          `json:"parts"`
}

// part is a stretch of it.
type part struct {
	// As is empty for prose, and else "code", "block" or "suggestion".
	As   string `json:"as,omitempty"`
	Text string `json:"text"`
}

// remarkOf leaves out a bot's boilerplate, and nothing of a person's words.
func remarkOf(by record.Optional, isBot bool, markdown string) remark {
	_, markdown, _ = marker.Parse(markdown)
	read := prose.Split
	if isBot {
		read = prose.Parse
	}
	r := remark{By: by, Parts: []part{}}
	for _, segment := range read(markdown) {
		p := part{Text: segment.Text}
		switch {
		case segment.Kind == prose.InlineCode:
			p.As = "code"
		case segment.Kind == prose.Suggestion:
			p.As = "suggestion"
		case segment.IsBlock():
			p.As = "block"
		}
		r.Parts = append(r.Parts, p)
	}
	return r
}
