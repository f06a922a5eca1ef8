// Package document is a report in words, and its rendering as text and as Markdown.
package document

import (
	"fmt"
	"slices"

	"dokimi/internal/prose/text"
)

// Document is a report. All its strings are plain text, which each format escapes in its own way.
type Document struct {
	Title string
	// Lead is the conclusion, in paragraphs.
	Lead     []string
	Sections []Section
}

// Section is a heading, a table or a list, and notes.
type Section struct {
	Heading string
	Columns []string
	Rows    []Row
	Items   []Item
	Notes   []string
	// Folded sections show only their heading until they are opened.
	Folded bool
	// IsWide tables are not cut to fit a terminal, but shown in parts that each repeat the first column.
	IsWide bool
}

// Row is one line of a table. If it has a URL, its first cell leads there.
type Row struct {
	Cells []string
	URL   string
}

// Item is a sentence, with the rows that it is about.
type Item struct {
	Text string
	Rows []Row
}

// IsEmpty reports whether the section has nothing to say.
func (s Section) IsEmpty() bool { return len(s.Rows)+len(s.Items)+len(s.Notes) == 0 }

// Add appends a row with no link.
func (s *Section) Add(cells ...string) { s.Rows = append(s.Rows, Row{Cells: cells}) }

// WithoutEmptyColumns returns the section with just the columns in which some row says something.
func (s Section) WithoutEmptyColumns() Section {
	kept := s
	kept.Columns, kept.Rows = nil, make([]Row, len(s.Rows))
	for c, column := range s.Columns {
		if !slices.ContainsFunc(s.Rows, func(row Row) bool { return row.Cells[c] != "" }) {
			continue
		}
		kept.Columns = append(kept.Columns, column)
		for r, row := range s.Rows {
			kept.Rows[r].Cells = append(kept.Rows[r].Cells, row.Cells[c])
		}
	}
	return kept
}

// Note appends a note, unless the section has it already.
func (s *Section) Note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(s.Notes, note) {
		s.Notes = append(s.Notes, note)
	}
}

func line(s string) string { return text.OneLine(s, 1000) }

func each(cells []string, change func(string) string) []string {
	changed := make([]string, len(cells))
	for i, cell := range cells {
		changed[i] = change(cell)
	}
	return changed
}
