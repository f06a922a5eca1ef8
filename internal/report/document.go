// Package report sums up thread records or grade records, as text, markdown,
// JSON or one self-contained HTML page.
package report

import (
	"fmt"
	"math"
	"strings"
	"text/tabwriter"

	"dokimi/internal/github/markdown"
	"dokimi/internal/prose/text"
)

// Document is a report in words. All its strings are plain text, which each
// format escapes in its own way.
type Document struct {
	Title    string
	Sections []Section
}

// Section is a heading, a table whose first row names the columns, and notes.
type Section struct {
	Heading string
	Table   [][]string
	Notes   []string
}

// Text renders the document for a terminal.
func (d Document) Text() []byte {
	var out strings.Builder
	out.WriteString(line(d.Title) + "\n")
	for _, section := range d.Sections {
		fmt.Fprintf(&out, "\n%s\n", line(section.Heading))
		table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
		for _, row := range section.Table {
			fmt.Fprintf(table, "  %s\n", strings.Join(each(row, line), "\t"))
		}
		_ = table.Flush() // a Builder does not fail
		for _, note := range section.Notes {
			fmt.Fprintf(&out, "  %s\n", line(note))
		}
	}
	return []byte(out.String())
}

// Markdown renders the document for a CI summary.
func (d Document) Markdown() []byte {
	escape := func(s string) string { return markdown.Plain(line(s)) }
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n", escape(d.Title))
	for _, section := range d.Sections {
		fmt.Fprintf(&out, "\n## %s\n", escape(section.Heading))
		for i, row := range section.Table {
			if i == 0 {
				fmt.Fprintf(&out, "\n| %s |\n|%s\n", strings.Join(each(row, escape), " | "), strings.Repeat(" --- |", len(row)))
			} else {
				fmt.Fprintf(&out, "| %s |\n", strings.Join(each(row, escape), " | "))
			}
		}
		for _, note := range section.Notes {
			fmt.Fprintf(&out, "\n%s\n", escape(note))
		}
	}
	return []byte(out.String())
}

func line(s string) string { return text.OneLine(s, 1000) }

func each(cells []string, change func(string) string) []string {
	changed := make([]string, len(cells))
	for i, cell := range cells {
		changed[i] = change(cell)
	}
	return changed
}

// number is null in JSON where it is not defined.
type number float64

func (n number) defined() bool { return !math.IsNaN(float64(n)) && !math.IsInf(float64(n), 0) }

func (n number) MarshalJSON() ([]byte, error) {
	if !n.defined() {
		return []byte("null"), nil
	}
	return fmt.Appendf(nil, "%g", math.Round(float64(n)*1e6)/1e6), nil
}

func (n number) format(verb string) string {
	if !n.defined() {
		return "n/a"
	}
	return fmt.Sprintf(verb, float64(n))
}

func (n number) String() string { return n.format("%.3f") }

func (n number) percent() string { return (100 * n).format("%.1f%%") }

// count shows a mean of whole numbers, with a decimal only if it has one.
func (n number) count() string { return strings.TrimSuffix(n.format("%.1f"), ".0") }
