// Package page renders a report as one HTML file that needs no server, in which
// a person can correct it. The cards are data, which a script lays out as they come into view.
package page

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/report/document"
	"dokimi/internal/report/replay"
)

var (
	//go:embed page.html
	layout string
	//go:embed style.css
	style string
	//go:embed *.js
	scripts embed.FS
)

// scriptParts make one script, in this order.
var scriptParts = []string{"decisions", "state", "cards", "answers", "actions", "search", "navigate"}

// view is what the template shows.
type view struct {
	Title string
	Lead  []string
	Plot  []replay.Arm
	// Beside stands next to the plot, and Sections below them.
	Beside, Sections []document.Section
	Data             data
}

// data is what the script reads.
type data struct {
	// Page is empty for one that has no cards. With Repo, it keeps apart what the browser stores of two reports.
	Page string          `json:"page"`
	Repo record.Optional `json:"repo"`
	// Folder is where saved decisions belong, if that is known.
	Folder string `json:"folder"`
	// Reported names the overrides that the report was made with, which the browser need keep no longer.
	Reported []string         `json:"reported,omitempty"`
	Outcomes []record.Outcome `json:"outcomes"`
	Kinds    []string         `json:"kinds"`
	Cards    []card           `json:"cards"`
	*replayData
}

// Document is a page that has nothing to correct.
func Document(d document.Document) ([]byte, error) {
	return view{Title: d.Title, Lead: d.Lead, Sections: d.Sections}.render()
}

func (v view) render() ([]byte, error) {
	v.Data.Outcomes = record.Outcomes
	v.Data.Kinds = append(slices.Clone(record.Kinds), record.UnknownKind)
	v.Data.Cards = append([]card{}, v.Data.Cards...)
	var script []byte
	for _, name := range scriptParts {
		part, _ := scripts.ReadFile(name + ".js") // it is embedded
		script = append(script, part...)
	}
	digest := sha256.Sum256(script)
	page, err := template.New("page").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(style) },
		"script": func() template.JS { return template.JS(script) },
		// The policy lets this one script run, and nothing that a comment might bring.
		"scriptHash": func() string { return base64.StdEncoding.EncodeToString(digest[:]) },
		"json":       forScriptElement,
		"line":       func(s string) string { return text.OneLine(text.Cut(s, 2000), 400) },
		"pieces":     func(name string) []string { return namePiece.FindAllString(name, -1) },
		"isSetUnder": func(cell string) bool { return strings.HasPrefix(cell, "  ") },
	}).Parse(layout)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, v)
	return out.Bytes(), err
}

// namePiece is a stretch of an arm's name, after which a line may break.
var namePiece = regexp.MustCompile(`[^:/]*[:/]|.+`)

// tagStart matches all that could end a script element, or be taken for markup.
var tagStart = regexp.MustCompile(`<([/!a-zA-Z])`)

// forScriptElement escapes less than the template would, which takes six bytes for each < and &.
func forScriptElement(value data) (template.JS, error) {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return template.JS(tagStart.ReplaceAllString(encoded.String(), `\u003c$1`)), err
}
