// Package document is a report in words, and its rendering as text and as Markdown.
package document

import (
	"fmt"
	"html"
	"strings"
	"text/tabwriter"

	"dokimi/internal/github"
	"dokimi/internal/github/markdown"
	"dokimi/internal/prose/text"
)

// Document is a report. All its strings are plain text, which each format escapes in its own way.
type Document struct {
	Title string
	// Lead is the conclusion, in paragraphs.
	Lead     []string
	Sections []Section
}

// Section is a heading, a table and notes.
type Section struct {
	Heading string
	Columns []string
	Rows    []Row
	Notes   []string
	// Folded sections show only their heading until they are opened.
	Folded bool
}

// Row is one line of a table. If it has a URL, the cell at Link leads there.
type Row struct {
	Cells []string
	URL   string
	Link  int
}

// Add appends a row with no link.
func (s *Section) Add(cells ...string) { s.Rows = append(s.Rows, Row{Cells: cells}) }

// Note appends a note.
func (s *Section) Note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

// Text renders the document for a terminal.
func (d Document) Text() []byte {
	var out strings.Builder
	out.WriteString(line(d.Title) + "\n")
	if len(d.Lead) > 0 {
		out.WriteString("\n" + strings.Join(each(d.Lead, line), "\n") + "\n")
	}
	for _, section := range d.Sections {
		fmt.Fprintf(&out, "\n%s\n", line(section.Heading))
		table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
		if len(section.Rows) > 0 {
			fmt.Fprintf(table, "  %s\n", strings.Join(each(section.Columns, line), "\t"))
		}
		for _, row := range section.Rows {
			cells := each(row.Cells, func(cell string) string { return text.OneLine(cell, textCell) })
			if row.URL != "" {
				cells = append(cells, line(row.URL))
			}
			fmt.Fprintf(table, "  %s\n", strings.Join(cells, "\t"))
		}
		_ = table.Flush() // a Builder does not fail
		for _, note := range section.Notes {
			fmt.Fprintf(&out, "  %s\n", line(note))
		}
	}
	return []byte(out.String())
}

// The most characters of a cell.
const textCell, markdownCell = 70, 160

// Markdown renders the document as one comment on GitHub. The longest tables
// are cut until it fits.
func (d Document) Markdown() []byte {
	const room = github.MaxBodyBytes - 500
	most := 0
	for _, section := range d.Sections {
		most = max(most, len(section.Rows), len(section.Notes))
	}
	for {
		out := d.markdown(most)
		if len(out) <= room || most <= 1 {
			return []byte(text.Cut(out, room))
		}
		most = min(most*9/10, most-1)
	}
}

func (d Document) markdown(most int) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n", escape(d.Title))
	for i, paragraph := range d.Lead {
		if i == 0 {
			fmt.Fprintf(&out, "\n**%s**\n", escape(paragraph))
		} else {
			fmt.Fprintf(&out, "\n%s\n", escape(paragraph))
		}
	}
	for _, section := range d.Sections {
		if section.Folded {
			fmt.Fprintf(&out, "\n<details><summary>%s</summary>\n%s\n</details>\n", html.EscapeString(line(section.Heading)), section.markdown(most))
		} else {
			fmt.Fprintf(&out, "\n## %s\n%s", escape(section.Heading), section.markdown(most))
		}
	}
	return out.String()
}

func (s Section) markdown(most int) string {
	var out strings.Builder
	if len(s.Rows) > 0 {
		fmt.Fprintf(&out, "\n| %s |\n|%s\n", strings.Join(each(s.Columns, escape), " | "), strings.Repeat(" --- |", len(s.Columns)))
	}
	for _, row := range s.Rows[:min(len(s.Rows), most)] {
		cells := each(row.Cells, func(cell string) string { return markdown.Plain(text.OneLine(cell, markdownCell)) })
		if row.URL != "" {
			cells[row.Link] = markdown.Link(text.OneLine(row.Cells[row.Link], markdownCell), row.URL)
		}
		fmt.Fprintf(&out, "| %s |\n", strings.Join(cells, " | "))
	}
	for _, note := range s.Notes[:min(len(s.Notes), most)] {
		fmt.Fprintf(&out, "\n%s\n", escape(note))
	}
	if cut := max(len(s.Rows)-most, 0) + max(len(s.Notes)-most, 0); cut > 0 {
		fmt.Fprintf(&out, "\n%d more do not fit in a comment; the other formats have them.\n", cut)
	}
	return out.String()
}

func escape(s string) string { return markdown.Plain(line(s)) }

func line(s string) string { return text.OneLine(s, 1000) }

func each(cells []string, change func(string) string) []string {
	changed := make([]string, len(cells))
	for i, cell := range cells {
		changed[i] = change(cell)
	}
	return changed
}
