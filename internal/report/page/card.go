package page

import (
	"dokimi/internal/marker"
	"dokimi/internal/prose"
	"dokimi/internal/record"
	"dokimi/internal/threads/overrides"
)

// card is one thread as it is without any decision, and the decisions that the report was made with.
type card struct {
	ID   string          `json:"id"`
	URL  record.Optional `json:"url,omitempty"`
	PR   int             `json:"pr,omitempty"`
	File string          `json:"file"`
	Line int             `json:"line,omitempty"`
	// Queued says that it is worth a person's look.
	Queued bool `json:"queued,omitempty"`
	// Remarks are the comment, and then its replies.
	Remarks []remark `json:"remarks"`

	Outcome   record.Outcome        `json:"outcome"`
	Kind      string                `json:"kind,omitempty"`
	Decisions []*overrides.Decision `json:"decisions,omitempty"`

	// These are of the audit.
	Probability *float64    `json:"probability,omitempty"`
	LeftOut     string      `json:"leftOut,omitempty"`
	Code        *comparison `json:"code,omitempty"`
	Evidence    []sign      `json:"evidence,omitempty"`
	// These are of the replay.
	Lines   string   `json:"lines,omitempty"`
	Answers []answer `json:"answers,omitempty"`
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
