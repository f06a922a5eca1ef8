// Package page renders a report as one HTML file that needs no server, in which
// a person can correct it.
package page

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/git"
	"dokimi/internal/github/markdown"
	"dokimi/internal/github/marker"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/report/document"
	"dokimi/internal/threads/overrides"
)

var (
	//go:embed *.html style.css
	templates embed.FS
	//go:embed correct.js
	script string
)

// eagerCards is how many cards are laid out at once. The others wait in
// templates until they are scrolled to, which keeps a long page quick.
const eagerCards = 100

// frame is what both pages have.
type frame struct {
	document.Document
	// Store names the place in the browser where unsaved decisions are kept.
	// Pages on one repository share it, and so save one file.
	Store string
	// Overrides is the lines that the report was made with, as JSON.
	Overrides string
}

func newFrame(d document.Document, repo record.Optional, decisions *overrides.Set) (frame, error) {
	lines := []overrides.Override{}
	if decisions != nil {
		lines = append(lines, decisions.Lines...)
	}
	encoded, err := json.Marshal(lines)
	return frame{d, "dokimi:" + string(repo), string(encoded)}, err
}

// card is what a person can decide of a thread, as it stands.
type card struct {
	URL, ID string
	Outcome record.Outcome
	Kind    string
	Dropped bool
	// Decided names what a person has decided already.
	Decided string
	// Tags are what the page can be filtered by.
	Tags string
	Lazy bool
}

func render(name string, data any) ([]byte, error) {
	digest := sha256.Sum256([]byte(script))
	page, err := template.New(name).Funcs(template.FuncMap{
		"short":   func(sha string) string { return git.ID(sha).Short() },
		"rows":    rows,
		"percent": func(share *float64) string { return document.Number(100 * *share).Show("%.0f%%") },
		"prose":   proseHTML,
		"code":    printable,
		// An attribute would not keep a message's control characters.
		"json":     func(s string) string { return string(gjson.AppendJSONString(nil, s)) },
		"outcomes": func() []record.Outcome { return record.Outcomes[:len(record.Outcomes)-1] },
		"kinds":    func() []string { return slices.Concat(record.Kinds, []string{record.UnknownKind}) },
		"script":   func() template.JS { return template.JS(script) },
		// The policy lets this one script run, and nothing that a comment might bring.
		"scriptHash": func() string { return base64.StdEncoding.EncodeToString(digest[:]) },
	}).ParseFS(templates, name, "common.html", "style.css")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, data)
	return out.Bytes(), err
}

func printable(s string) string { return text.Printable(strings.ReplaceAll(s, "\r\n", "\n")) }

func proseHTML(comment string) template.HTML {
	_, comment, _ = marker.Parse(comment)
	return template.HTML(markdown.HTML(printable(comment)))
}

// addTags counts a card's tags among the filters, and returns them for the card.
func addTags(filters text.Tally, tags []string) string {
	for _, tag := range tags {
		filters[tag]++
	}
	return strings.Join(tags, "|")
}
