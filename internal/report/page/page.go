// Package page renders a report as one HTML file that needs no server, in which
// a person can correct it. The cards are data, which a script lays out as they come into view.
package page

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"encoding/json"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/report/document"
)

var (
	//go:embed page.html
	layout string
	//go:embed style.css
	style string
	//go:embed decisions.js
	decisionsScript string
	//go:embed cards.js
	cardsScript string
	//go:embed navigate.js
	navigateScript string
)

// view is what the template shows.
type view struct {
	Title string
	Lead  []string
	Plot  []bar
	// Beside stands next to the plot, and Sections below them.
	Beside, Sections []document.Section
	// Heading and Hint stand above the cards.
	Heading, Hint string
	Data          data
}

// data is what the script reads.
type data struct {
	// Page is the name that its decisions carry, and Repo keeps apart the unsaved ones of two projects.
	Page string          `json:"page"`
	Repo record.Optional `json:"repo"`
	// Folder is where saved decisions belong, if that is known.
	Folder string `json:"folder"`
	// Filters are the cards' tags, in the order in which they are offered. Filter is the one to start with.
	Filters  []string         `json:"filters"`
	Filter   string           `json:"filter"`
	Outcomes []record.Outcome `json:"outcomes"`
	Kinds    []string         `json:"kinds"`
	Cards    []card           `json:"cards"`
	findingTable
}

func (v view) render() ([]byte, error) {
	v.Data.Outcomes = slices.DeleteFunc(slices.Clone(record.Outcomes), func(o record.Outcome) bool {
		return o == record.Unknown
	})
	v.Data.Kinds = append(slices.Clone(record.Kinds), record.UnknownKind)
	v.Data.Cards = append([]card{}, v.Data.Cards...)
	script := decisionsScript + cardsScript + navigateScript
	digest := sha256.Sum256([]byte(script))
	page, err := template.New("page").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(style) },
		"script": func() template.JS { return template.JS(script) },
		// The policy lets this one script run, and nothing that a comment might bring.
		"scriptHash": func() string { return base64.StdEncoding.EncodeToString(digest[:]) },
		"json":       forScriptElement,
		"line":       func(s string) string { return text.OneLine(text.Cut(s, 2000), 400) },
		"isSetUnder": func(cell string) bool { return strings.HasPrefix(cell, "  ") },
	}).Parse(layout)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, v)
	return out.Bytes(), err
}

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
